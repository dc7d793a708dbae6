"""The frame is split by how its people voted last time, to the known result."""

import numpy as np
import pandas as pd

from poststrat.core.columns import as_numbers, factor, level_name, numbers, require
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import respelled
from poststrat.estimators.components import Component, Tables
from poststrat.estimators.levels import people_by_area
from poststrat.estimators.problem.evidence import CATEGORY, read_history
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.spec import one
from poststrat.frames.extension import extend_frame
from poststrat.multilevel.families import BINOMIAL, CATEGORICAL

YES, NO, NEITHER = "yes", "no", "neither"


class RecalledVote(Component):
    inputs, place = ("recalled",), 1
    written_terms = ("recalled", "recalled:demographics")

    def prepared(self, tables: Tables, area: str) -> Tables:
        """Split the frame by recalled vote. Those who recall neither side keep their poll share."""
        spec, survey, frame = tables
        (name,) = spec.recalled
        if name in frame.columns:
            return tables
        require(survey, [name, spec.outcome, *spec.demographics], "survey")
        survey, result = (_of_parties if CATEGORY in spec.history else _of_two_sides)(tables, area)
        answered = survey[survey[spec.outcome].notna()]
        shares = answered[name].value_counts(normalize=True)
        result = result[shares.index.intersection(result.columns)]
        result = result.div(result.sum(axis="columns"), axis=0) * (1 - shares.get(NEITHER, 0.0))
        margin = result.assign(**shares.filter([NEITHER])).rename_axis(area).reset_index()
        frame = extend_frame(
            frame,
            margin.melt(area, var_name=name, value_name="share"),
            name,
            survey=answered.dropna(subset=spec.weights),
            demographics=spec.demographics,
            weights=one(spec.weights),
        )
        return Tables(spec, survey, frame)

    def sentence(self, problem: Problem) -> str:
        (name,) = problem.spec.recalled
        return f"We also poststratified on recalled vote ({name}), to the known result."


def _of_two_sides(tables: Tables, area: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the survey with the recalled sides named, and each side's last result by area."""
    spec, survey, frame = tables
    (name,) = spec.recalled
    survey = survey.reset_index(drop=True).assign(**{name: sides_of(survey, name, "survey")})
    answered = survey[survey[spec.outcome].notna()]
    if not {YES, NO} <= set(answered[name]):
        raise DataError(f"Column {name!r} of the survey must have both sides, as 1 and 0.")
    _refuse_other_side(answered, name, spec.outcome)
    areas = factor(frame, area, "frame").labels
    last = read_history(spec, area, areas, BINOMIAL).by_year(areas, BINOMIAL).iloc[:, -1]
    return survey, _filled(pd.DataFrame({YES: last, NO: 1 - last}), frame, area)


def _of_parties(tables: Tables, area: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Do the same for categories. Any answer that is none of the last result's is neither."""
    spec, survey, frame = tables
    (name,), areas = spec.recalled, factor(frame, area, "frame").labels
    listed = spec.history[CATEGORY].dropna().unique()
    last = read_history(spec, area, areas, CATEGORICAL, listed).latest()
    last = last.loc[:, last.sum() > 0]
    recalled = respelled(survey[name], last.columns, "survey").map(level_name).astype("str")
    if recalled[recalled.isin(last.columns)].nunique() < 2:
        raise DataError(
            f"Column {name!r} of the survey has {listing(recalled.unique())}, but the history's "
            f"last result is of {listing(last)}. Spell them alike."
        )
    survey = survey.assign(**{name: recalled.where(recalled.isin(last.columns), NEITHER)})
    return survey.reset_index(drop=True), _filled(last.reindex(areas), frame, area)


def sides_of(table: pd.DataFrame, name: str, what: str) -> np.ndarray:
    """Name the side that each row recalls."""
    column = as_numbers(table[name].mask(table[name].isin([NEITHER])), what)
    answers = numbers(column.to_frame(name), name, what, gaps=True)
    if others := set(answers[~np.isnan(answers)]) - {0, 1}:
        raise DataError(
            f"Column {name!r} of the {what} has {listing(f'{x:g}' for x in sorted(others))}. Write "
            "1 for the side that the history counts, 0 for the other, and nothing for anyone else."
        )
    return np.select([answers == 1, answers == 0], [YES, NO], NEITHER)


def _refuse_other_side(answered: pd.DataFrame, name: str, outcome: str) -> None:
    answers = pd.Series(numbers(answered, outcome, "survey"), answered.index)
    means = answers.groupby(answered[name]).mean()
    if means[YES] < means[NO]:
        raise DataError(
            f"Column {name!r} of the survey counts the other side from {outcome!r}, which averages "
            f"{means[YES]:.2g} where it is 1 and {means[NO]:.2g} where it is 0. Code the two, and "
            "the history, the same way round."
        )


def _filled(last: pd.DataFrame, frame: pd.DataFrame, area: str) -> pd.DataFrame:
    """Give the nation's last result to each area that lacks it."""
    people, is_known = people_by_area(frame, area), last.notna().all(axis="columns")
    return last.fillna(pd.Series(np.average(last[is_known], 0, people[is_known]), last.columns))
