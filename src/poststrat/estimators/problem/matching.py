"""A survey is matched to a frame here, before any method sees it."""

import re
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np
import pandas as pd

from poststrat.core.columns import (
    Factor,
    as_numbers,
    distinct,
    factor,
    factorized,
    level_name,
    levels_present,
    numbers,
    require,
    without_na,
)
from poststrat.core.errors import ConfigError, DataError, listing, warn
from poststrat.core.levels import spelled_like
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.core.polls import MOST_LOST, refuse_lost_polls
from poststrat.estimators.levels import places_among
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.spec import Spec, one
from poststrat.frames.counted import as_frame
from poststrat.multilevel.design import find_cells
from poststrat.multilevel.outcomes.response import answered_rows
from poststrat.multilevel.prediction.cells import require_levels, require_one_scale

if TYPE_CHECKING:
    from poststrat.estimators.problem.design import Design

NOT_IN_FRAME = (
    "If it describes the interview, as a firm or mode does, name it as `nuisance`. If it describes "
    "people, as party does, add it to the frame with extend_frame."
)


class IncompleteRespondentsWarning(UserWarning):
    """Some respondents were left out because the model needs something they did not give."""


def counted_for(frame: pd.DataFrame, spec: Spec) -> pd.DataFrame:
    """Put the frame's counts in `n`. With `add_up`, keep just the columns that have a role."""
    advice = "Name its column of counts or of person weights as `count`."
    require(frame, [spec.count], "frame", advice)
    if spec.count == "n" and not spec.add_up:
        return frame
    named = [*(spec.by or []), *(name for names in spec.roles.values() for name in names)]
    kept = [name for name in named if name in frame and name not in spec.weights]
    return as_frame(frame, spec.count, [spec.area, *kept] if spec.add_up else False)


def in_frame_terms(
    survey: pd.DataFrame, frame: pd.DataFrame, questions: list[str], cluster: list[str]
) -> pd.DataFrame:
    """Return the survey under the frame's spelling of levels, with yes and no as 1 and 0.

    R's `NA` is a missing value, unless the frame has a level of that name.
    """
    survey = spelled_like(survey, frame.drop(columns=questions, errors="ignore"), "survey")
    in_frame = frame.columns.drop_duplicates(keep=False)
    for name in survey.columns.drop_duplicates(keep=False):
        if name in questions:
            survey[name] = as_numbers(survey[name], "survey")
        elif name in in_frame or name in cluster:
            cleared = without_na(survey[name], "survey")
            has_gaps = cleared.count() < survey[name].count()
            if has_gaps and not (name in in_frame and "NA" in levels_present(frame, name)):
                survey[name] = cleared
    return survey


def matched_survey(survey: pd.DataFrame, design: "Design") -> tuple[pd.DataFrame, dict[str, int]]:
    """Return the respondents that a method can use, and how many lacked each of its columns."""
    spec, frame, columns, by = design.spec, design.frame, design.columns, design.by
    needs_groups = spec.method == DIRECT
    numeric = [name for name in columns if name in spec.context + spec.coordinates]
    area_level = numeric + [name for name in columns if name in spec.region]
    # A variant may name a column outright, such as the division that an area lies in.
    in_roles = {name for names in spec.roles.values() for name in names}
    others = [x for x in columns if x not in in_roles and x in frame]
    area_level += [x for x in others if x not in survey or gathers(frame, x, spec.area)]
    require(frame, numeric, "frame")
    in_frame = {name: numbers(frame, name, "frame") for name in numeric}
    personal = [name for name in columns if name not in area_level]
    survey, lacking = _complete_respondents(survey, spec, personal)
    required = by if needs_groups else area_level
    changing = [x for x in required if x in numeric and x not in survey.columns and spec.time]
    changing = [x for x in changing if _changes(frame, x, spec.area)]
    required = [name for name in required if name not in [*changing, *spec.time]]
    timeless = [name for name in by if name not in spec.time]
    survey = with_area_columns(survey, frame, spec.area, required, timeless)
    if time := one(spec.time):
        survey = _with_columns_of_times(survey, frame, spec.area, time, changing)
    for name in sorted({*columns, *by} - {*design.sample_only, *numeric}):
        require(frame, [name], "frame", NOT_IN_FRAME)
        levels = factor(frame, name, "frame").labels
        sampled = []
        if name in survey.columns and survey[name].notna().any():
            sampled = factor(survey[[name]].dropna(), name, "survey").labels
        _require_one_spelling(name, levels, set(sampled))
        # A frame may ask for other times than were polled.
        require_levels(name, [] if name in spec.time and not needs_groups else sampled, levels)
    for name in numeric:
        survey[name] = values = numbers(survey, name, "survey")
        if name in spec.context:
            require_one_scale(name, values, in_frame[name], partial=False)
        else:
            refuse_missing_codes(in_frame[name], name, "frame")
    return survey, lacking


def _require_one_spelling(name: str, levels: list[str], sampled: set[str]) -> None:
    """Refuse a frame's second spelling of a level, which would pass for an unsampled level."""
    spellings: dict[str, list[str]] = {}
    for level in levels:
        key = re.sub(r"\s|[.,;]$", "", normalize("NFKC", level).casefold())
        spellings.setdefault(key, []).append(level)
    for alike in spellings.values():
        if len(alike) > 1 and not sampled.issuperset(alike):
            raise DataError(f"Column {name!r} of the frame has {listing(alike)}. Use one spelling.")


def _complete_respondents(
    survey: pd.DataFrame, spec: Spec, needed: list[str]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """Return the rows with an answer and every needed column, and how many lacked each."""
    require(survey, [spec.outcome, *needed], "survey")
    answered, _ = answered_rows(survey, spec.outcome)
    gaps = pd.DataFrame({name: _is_blank(answered[name]) for name in needed}, answered.index)
    lacking = {str(name): int(count) for name, count in gaps.sum().items() if count}
    if not lacking:
        return answered, {}
    incomplete = gaps.any(axis=1)
    cause = f"none of them has all of {listing(lacking)}"
    advice = "Leave that column out of the model, or drop that poll yourself."
    refuse_lost_polls(answered, incomplete.to_numpy(), cause, advice, spec.nuisance)
    detail = ", ".join(f"{name!r} in {count:,}" for name, count in lacking.items())
    message = f"{incomplete.sum():,} of {len(answered):,} respondents lack a value ({detail})"
    if incomplete.mean() > MOST_LOST:
        raise DataError(f"{message}. Leave that column out, or drop those rows yourself.")
    warn(f"{message} and are left out.", IncompleteRespondentsWarning)
    return answered[~incomplete], lacking


def _is_blank(column: pd.Series) -> np.ndarray:
    codes, values = factorized(column, "survey")
    blank = (
        pd.Index(values).isin(["", " "])
        if column.dtype.kind in "OU"
        else np.zeros(len(values), bool)
    )
    return np.asarray(np.append(blank, True)[codes])


def with_area_columns(
    survey: pd.DataFrame, frame: pd.DataFrame, area: str, required: list[str], optional: list[str]
) -> pd.DataFrame:
    """Copy the frame's area-level columns to the survey, or check the survey's against them."""
    require(frame, [area, *required, *optional], "frame")
    in_frame, in_survey = factor(frame, area, "frame"), factor(survey, area, "survey")
    require_levels(area, in_survey.labels, in_frame.labels)
    row_of_area = distinct([in_frame.codes], len(frame))[1]
    rows = row_of_area[places_among(survey, area, in_frame.labels)]
    survey = survey.copy(deep=False)
    for name in dict.fromkeys(required + optional):
        if name == area:
            continue
        varies_in = _area_where_it_varies(frame, name, in_frame)
        if varies_in is None:
            values = frame[name].iloc[rows].set_axis(survey.index)
            if name in survey.columns:
                _require_agreement(survey, values, name, area)
            survey[name] = values
        elif name in required and name not in survey.columns:
            raise DataError(
                f"The survey has no column {name!r}, and the frame cannot supply it because it "
                f"varies within {area} {varies_in!r}."
            )
    return survey


def gathers(frame: pd.DataFrame, name: str, area: str) -> bool:
    """Say whether a column of the frame puts whole areas into a smaller number of groups."""
    return not _changes(frame, name, area) and 1 < frame[name].nunique() < frame[area].nunique()


def _changes(frame: pd.DataFrame, name: str, area: str) -> bool:
    return _area_where_it_varies(frame, name, factor(frame, area, "frame")) is not None


def _with_columns_of_times(
    survey: pd.DataFrame, frame: pd.DataFrame, area: str, time: str, names: list[str]
) -> pd.DataFrame:
    """Copy the covariates that an area has anew at each time."""
    if not names:
        return survey
    both = f"{area} and {time}"

    def keyed(table: pd.DataFrame, what: str) -> pd.DataFrame:
        cells = find_cells(table, [area, time], [], what)
        labels = [" ".join(x) for x in cells.labels((area, time), np.arange(cells.count))]
        return table.assign(**{both: pd.Categorical.from_codes(cells.of_row, pd.Index(labels))})

    joined = with_area_columns(keyed(survey, "survey"), keyed(frame, "frame"), both, names, [])
    return joined.drop(columns=both)


def _area_where_it_varies(frame: pd.DataFrame, name: str, areas: Factor) -> str | None:
    is_number = frame[name].dtype.kind == "f"
    values = numbers(frame, name, "frame") if is_number else factor(frame, name, "frame").codes
    one = np.empty(len(areas.labels))
    one[areas.codes] = values
    differs = np.abs(values - one[areas.codes]) > 1e-9 * np.ptp(values) * is_number
    return areas.labels[areas.codes[differs].min()] if differs.any() else None


def _require_agreement(survey: pd.DataFrame, expected: pd.Series, name: str, area: str) -> None:
    """Refuse a column on which the survey and frame disagree, as when only one was rescaled."""
    require(survey, [name], "survey")
    if expected.dtype.kind == "f":
        # The tolerance allows for a copy that was rounded on its way through a file.
        tolerance = 0.01 * np.ptp(expected.to_numpy()) + 1e-9
        differs = np.abs(numbers(survey, name, "survey") - expected.to_numpy()) > tolerance
    else:
        known = survey[name].notna().to_numpy()
        if not known.any():
            return
        survey, expected = survey[known], expected[known]
        given = factor(survey, name, "survey")
        wanted = factor(expected.to_frame(name), name, "frame")
        differs = np.array(given.labels)[given.codes] != np.array(wanted.labels)[wanted.codes]
    if differs.any():
        row = int(differs.argmax())
        raise DataError(
            f"For {area} {level_name(survey[area].iloc[row])!r}, column {name!r} is "
            f"{survey[name].iloc[row]} in the survey but {expected.iloc[row]} in the frame. "
            "Make them agree, or drop the survey's column to use the frame's."
        )


def refuse_unmodelled_groups(frame: pd.DataFrame, area: str, names: list[str]) -> None:
    """Refuse groups that the model has no term for, as it would report that they do not differ."""
    for name in names:
        if _changes(frame, name, area):
            raise ConfigError(
                f"To estimate by {name!r}, add it to demographics, or use a method or formula that "
                "has a term for it."
            )
