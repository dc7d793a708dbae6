"""Checks of the true results that an estimate is calibrated to."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, factor, numbers, require
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.estimators.problem.evidence import in_recorded_areas, poll_by_area, values_by_area
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.reversal import refuse_reversed_known
from poststrat.multilevel.families import GAUSSIAN, Family
from poststrat.multilevel.outcomes.response import Response

LEAST_PAIRED_ANSWERS = 50


def known_question(request: Request, known: pd.DataFrame) -> str:
    area = request.area
    if not request.draws:
        raise ConfigError("Calibration needs draws.")
    require(known, [area], "known results")
    questions = [name for name in known.columns if name != area]
    if len(questions) != 1:
        raise ConfigError(
            f"known has {area!r} and one more column, named as the survey's question whose results "
            f"it holds; it has {listing(known.columns)}."
        )
    (question,) = questions
    require(request.survey, [question], "survey")
    results, answers = (
        pd.Series(numbers(table, question, what, gaps=True))
        for table, what in ((known, "known results"), (request.survey, "survey"))
    )
    if not answers.min() <= results.mean() <= answers.max():
        raise DataError(
            f"The known results of {question!r} average {results.mean():g}, but the survey's "
            f"answers run from {answers.min():g} to {answers.max():g}. Put both on one scale."
        )
    return question


def known_request(request: Request) -> Request:
    """The same method, asked for the question whose results are known."""
    assert request.known is not None
    question = known_question(request, request.known)
    answers = numbers(request.survey, question, "survey", gaps=True)
    results = numbers(request.known, question, "known results", gaps=True)
    # The question has no `family` of its own. Results that are no shares show it to be a scale.
    is_stated = request.family is not None or ((results < 0) | (results > 1)).any()
    is_scale = is_stated and not np.isin(answers[~np.isnan(answers)], [0, 1]).all()
    return replace(
        request,
        roles=replace(request.roles, outcome=question),
        groupings=[[request.area]],
        history=None,
        family=GAUSSIAN if is_scale else None,
    )


def paired_answers(survey: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """The respondents who can show how two questions go together."""
    require(survey, names, "survey")
    both = survey[list(dict.fromkeys(names))].dropna()
    if len(both) < LEAST_PAIRED_ANSWERS:
        raise DataError(
            f"Only {len(both)} respondents have all of {listing(both.columns)}; "
            f"calibration needs {LEAST_PAIRED_ANSWERS}."
        )
    return both


def check_known_against_poll(request: Request, response: Response) -> None:
    """For a request whose own question is the known one."""
    assert request.known is not None
    poll, leans = poll_by_area(request, response)
    areas = factor(request.frame, request.area, "frame")
    name = request.roles.outcome
    results = known_by_area(request.known, request.area, name, areas.labels, poll.family)
    refuse_reversed_known(poll, in_recorded_areas(request, results), leans, name)


def known_by_area(
    known: pd.DataFrame, area: str, name: str, areas: list[str], family: Family
) -> Floats:
    """The result of each of `areas`, or NaN."""
    require(known, [area, name], "known results")
    values = values_by_area(known, area, name, areas, family, "known results")
    if values.index.has_duplicates:
        twice = values.index[values.index.duplicated()][0]
        raise DataError(f"The known results have two rows for {area} {twice!r}.")
    return np.asarray(values.reindex(areas))
