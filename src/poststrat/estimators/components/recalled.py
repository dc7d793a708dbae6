"""Splitting a frame by how its people voted last time, to the known result."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, as_numbers, factor, numbers, require, totals
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.estimators.problem.evidence import check_history, history_table
from poststrat.estimators.problem.problem import Request
from poststrat.frames.extension import extend_frame
from poststrat.multilevel.families import BINOMIAL

YES, NO, NEITHER = "yes", "no", "neither"


def with_recalled_vote(request: Request) -> Request:
    """Those who recall neither side keep the share that they have in the poll."""
    roles, area = request.roles, request.area
    name, weights = roles.one("recalled"), roles.one("weights")
    if name is None or request.method.kind != "auto" or name in request.frame.columns:
        return request
    if request.history is None or not roles["demographics"]:
        raise ConfigError(
            "recalled needs demographics, and a history whose last year is the election that "
            f"{name!r} recalls."
        )
    check_history(request.history, request.year, area)
    require(request.survey, [name, roles.outcome, *roles["demographics"]], "survey")
    survey = request.survey.reset_index(drop=True)
    survey = survey.assign(**{name: _sides(survey, name)})
    answered = survey[survey[roles.outcome].notna()]
    shares = answered[name].value_counts(normalize=True)
    if not {YES, NO} <= set(shares.index):
        raise DataError(f"Column {name!r} of the survey must have both sides, as 1 and 0.")
    _refuse_other_side(answered, name, roles.outcome)

    result, neither = _last_result(request), shares.get(NEITHER, 0.0)
    sides = {YES: (1 - neither) * result, NO: (1 - neither) * (1 - result), NEITHER: neither}
    margin = pd.DataFrame({x: sides[x] for x in shares.index}).rename_axis(area).reset_index()
    frame = extend_frame(
        request.frame,
        margin.melt(area, var_name=name, value_name="share"),
        name,
        survey=answered.dropna(subset=roles["weights"]),
        demographics=roles["demographics"],
        weights=weights,
    )
    return replace(request, survey=survey, frame=frame)


def _sides(survey: pd.DataFrame, name: str) -> np.ndarray:
    answers = numbers(as_numbers(survey[name], "survey").to_frame(name), name, "survey", gaps=True)
    if others := set(answers[~np.isnan(answers)]) - {0, 1}:
        raise DataError(
            f"Column {name!r} of the survey has {listing(f'{x:g}' for x in sorted(others))}. Write "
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


def _last_result(request: Request) -> "pd.Series[float]":
    """An area that lacks it has the nation's, and a wide effect of its own in the model."""
    areas = factor(request.frame, request.area, "frame")
    people = totals(areas.codes, amounts(request.frame, "n", "frame"), len(areas.labels))
    last = history_table(request, areas.labels, BINOMIAL).iloc[:, -1]
    return last.fillna(np.average(last.dropna(), weights=people[last.notna()]))
