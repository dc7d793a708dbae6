"""Estimating areas, such as counties, from a poll that records only those around them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, distinct, factor, numbers, require, totals
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.problem import Request
from poststrat.multilevel.prediction.cells import require_levels


def with_recorded_level(request: Request) -> Request:
    """The model's area becomes the finest level that the survey has."""
    levels, survey = request.levels, request.survey
    recorded = [name in survey.columns and bool(survey[name].notna().any()) for name in levels]
    if recorded[0] or not any(recorded) or request.name == DIRECT:
        return request
    first = recorded.index(True)
    roles = request.roles.changed(area=[levels[first]], region=levels[first + 1 :])
    survey = survey.drop(columns=levels[:first], errors="ignore")
    return replace(request, survey=survey, roles=roles, unrecorded=levels[:first])


def with_expected_covariates(request: Request) -> Request:
    """Each respondent gets the mean covariates of the places where people like them live."""
    roles, survey, frame = request.roles, request.survey, request.frame
    names = [x for x in roles["context"] + roles["coordinates"] if x in request.columns]
    if not (request.unrecorded and names):
        return request
    traits = [x for x in roles["demographics"] + roles["stratum"] if x in request.columns]
    keys = [request.recorded, *roles["time"], *traits]
    require(survey, keys, "survey")
    require(frame, [*keys, *names, "n"], "frame")
    is_whole = survey[keys].notna().all(axis=1).to_numpy()
    codes = [_codes_in_both(frame, survey[is_whole], name) for name in keys]
    people, expected = amounts(frame, "n", "frame"), np.full((len(names), len(survey)), np.nan)
    # Where the frame has nobody like them, the area's own mean stays.
    for used in (1, len(keys)):
        group, example = distinct(codes[:used], len(codes[0]))
        of_cell, of_respondent = np.split(group, [len(frame)])
        sizes = totals(of_cell, people, len(example))[of_respondent]
        for row, name in zip(expected, names, strict=True):
            sums = totals(of_cell, people * numbers(frame, name, "frame"), len(example))
            row[is_whole] = np.divide(
                sums[of_respondent], sizes, out=row[is_whole], where=sizes > 0
            )
    return replace(request, survey=survey.assign(**dict(zip(names, expected, strict=True))))


def _codes_in_both(frame: pd.DataFrame, survey: pd.DataFrame, name: str) -> np.ndarray:
    """The frame's rows, and then the survey's."""
    ours, theirs = factor(frame, name, "frame"), factor(survey, name, "survey")
    require_levels(name, theirs.labels, ours.labels)
    places = pd.Index(ours.labels).get_indexer(pd.Index(theirs.labels))
    return np.concatenate([ours.codes, places[theirs.codes]])
