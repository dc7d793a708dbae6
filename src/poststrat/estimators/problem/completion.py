"""Filling in the regions, times and clusters that a survey and frame leave unsaid."""

import warnings
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, factor, factorized, require, totals
from poststrat.core.errors import DataError
from poststrat.core.limits import MOST_CELLS, refuse_over
from poststrat.core.vocabulary import us_states
from poststrat.estimators.components.projection import with_expected_covariates, with_recorded_level
from poststrat.estimators.components.recalled import with_recalled_vote
from poststrat.estimators.problem.matching import in_frame_terms
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.states import FEWEST_US_STATES
from poststrat.frames.us.lines import require_frame_lines
from poststrat.io.dates import as_days
from poststrat.multilevel.structures.neighbours import Neighbours

US_REGION = "us_region"


def completed(request: Request, neighbours: pd.DataFrame | None = None) -> Request:
    require(request.survey, [], "survey")
    require(request.frame, [request.area], "frame")
    request = _without_idle_history(_with_days(request))
    known = list(request.known.columns) if isinstance(request.known, pd.DataFrame) else []
    questions = [request.roles.outcome, *(name for name in known if name != request.area)]
    survey = in_frame_terms(request.survey, request.frame, questions, request.roles["cluster"])
    request = _with_regions(with_recorded_level(replace(request, survey=survey)))
    request = with_recalled_vote(_with_own_clusters(request))
    request = with_expected_covariates(_with_times(request))
    if neighbours is None:
        return request
    require_frame_lines(request.area, request.frame, request.year, neighbours=neighbours)
    return replace(request, neighbours=Neighbours.read(neighbours, _by_population(request)))


def _by_population(request: Request) -> list[str]:
    """The frame's areas, in an order that owes nothing to their names."""
    require(request.frame, ["n"], "frame")
    areas, people = (
        factor(request.frame, request.area, "frame"),
        amounts(request.frame, "n", "frame"),
    )
    order = totals(areas.codes, people, len(areas.labels)).argsort(kind="stable")
    return [areas.labels[code] for code in order]


def _without_idle_history(request: Request) -> Request:
    """A history tells areas apart, so it has no use in a poll of one."""
    if not request.uses_history or request.frame[request.area].nunique() > 1:
        return request
    warnings.warn(f"With one {request.area}, history and recalled go unused.", stacklevel=5)
    return replace(request, history=None, roles=request.roles.changed(recalled=[]))


def _with_days(request: Request) -> Request:
    """Each table's dates may settle whether the other's put the day or the month first."""
    name, survey, frame = request.roles.one("time"), request.survey, request.frame
    if name is None:
        return request
    require(survey, [name], "survey")
    in_frame = [x for x in frame.columns if x == name]
    require(frame, in_frame, "frame")
    days = as_days(survey[name], "survey", frame[name].unique() if in_frame else [])
    if in_frame:
        frame = frame.assign(**{name: as_days(frame[name], "frame", survey[name].unique())})
    return replace(request, survey=survey.assign(**{name: days}), frame=frame)


def _with_times(request: Request) -> Request:
    """A frame of one time serves for each that the survey has."""
    name = request.roles.one("time")
    if name is None or name in request.frame.columns:
        return request
    times = request.survey[[name]].dropna().drop_duplicates()
    advice = f"Give the frame a column {name!r} with the times that you want."
    refuse_over(
        len(times) * len(request.frame), MOST_CELLS, "The frame of all times", "rows", advice
    )
    return replace(request, frame=request.frame.merge(times, how="cross"))


def _with_regions(request: Request) -> Request:
    """Without regions, neighbours' shared errors would pass for noise that cancels."""
    name, frame = request.roles.one("region"), request.frame
    if len(request.roles["region"]) > 1:
        return request
    if name in frame.columns or (name is None and request.keeps_published_model):
        return request
    areas = factor(frame, request.recorded, "frame")
    shipped = pd.Series([_us_regions().get(x.casefold()) for x in areas.labels], areas.labels)
    is_us = shipped.notna().all() and len(shipped) >= FEWEST_US_STATES
    if name is not None and name in request.survey.columns:
        regions = _of_survey(request.survey, request.recorded, name).reindex(areas.labels)
        sampled = regions.notna()
        if is_us and (regions == shipped)[sampled].all():
            regions = shipped
        # An area that nobody placed stands in a region of its own, with all the doubt of one.
        regions = regions.fillna("unknown: " + regions.index.to_series())
        request = replace(request, survey=request.survey.drop(columns=name))
    elif is_us:
        regions, name = shipped, name or US_REGION
        request = replace(request, roles=request.roles.changed(region=[name]))
    else:
        return request
    column = regions.astype("str").array.take(areas.codes)
    return replace(request, frame=frame.assign(**{name: column}))


@cache
def _us_regions() -> dict[str, str]:
    """By postal code and by name, in lower case."""
    states = us_states()
    keys = pd.concat([states["state"], states["name"]]).str.casefold()
    return dict(zip(keys, [*states["region"]] * 2, strict=True))


def _of_survey(survey: pd.DataFrame, area: str, name: str) -> "pd.Series[str]":
    require(survey, [area, name], "survey")
    placed = survey[[area, name]].replace({"": None, " ": None}).dropna()
    if placed.empty:
        return pd.Series([], dtype="str")
    areas, regions = (factor(placed, column, "survey") for column in (area, name))
    pairs = np.unique(np.column_stack([areas.codes, regions.codes]), axis=0)
    result = pd.Series(np.take(regions.labels, pairs[:, 1]), np.take(areas.labels, pairs[:, 0]))
    if result.index.has_duplicates:
        twice = result.index[result.index.duplicated()][0]
        raise DataError(
            f"Column {name!r} of the survey puts {area} {twice!r} in both "
            f"{result[twice].iloc[0]!r} and {result[twice].iloc[1]!r}. Give each area one region."
        )
    return result


def _with_own_clusters(request: Request) -> Request:
    """Someone with no cluster, as in the telephone half of a poll, was sampled alone."""
    name, survey = request.roles.one("cluster"), request.survey
    if name is None or name == request.recorded:
        return request
    require(survey, [name], "survey")
    codes, values = factorized(survey[name], "survey")
    alone = np.append([not str(value).strip() for value in values], True)[codes].astype(bool)
    if np.bincount(codes[~alone], minlength=1).max() <= 1:
        return replace(request, roles=request.roles.changed(cluster=[]))
    if not alone.any():
        return request
    clusters = np.where(alone, len(values) + alone.cumsum(), codes)
    return replace(request, survey=survey.assign(**{name: clusters}))
