"""Running a method and calibrating it to a question's known results."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.estimators.components.carry import carry_over, estimate_carry
from poststrat.estimators.components.known_results import known_question, known_request
from poststrat.estimators.methods.dispatch import run
from poststrat.estimators.options import as_list
from poststrat.estimators.problem.matching import with_area_columns
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.results.calibration import added_up, calibrate, known_by_row, matched_to
from poststrat.estimators.results.estimates import Estimates


def run_calibrated(request: Request, known: pd.DataFrame) -> list[Estimates]:
    """Calibrate the areas, shift the finest groups to match them, and add those up to the rest."""
    area, question = request.area, known_question(request, known)
    wanted = {frozenset([*by, area]): as_list([*by, area]) for by in request.groupings}
    finest = [by for key, by in wanted.items() if by[1:] and not any(key < x for x in wanted)]
    areas, *results = run(replace(request, groupings=[[area], *finest]))
    record = replace(areas.record, calibrated_to=question)
    if question == request.roles.outcome:
        areas = calibrate(areas, known.rename(columns={question: "value"}), area)
        record = replace(record, contradicted=None)
    else:
        areas, carry = _carried(request, areas, known, question)
        record = replace(record, carry=carry)
    calibrated = [([area], areas)]
    calibrated += [(by, matched_to(x, areas, area)) for by, x in zip(finest, results, strict=True)]
    tables = []
    for by in request.groupings:
        source, result = next(each for each in calibrated if set(by) <= set(each[0]))
        tables.append((result if by == source else added_up(result, by)).with_record(record))
    return tables


def _carried(
    request: Request, result: Estimates, known: pd.DataFrame, question: str
) -> tuple[Estimates, float]:
    roles, area, recorded = request.roles, request.area, request.recorded
    plain = replace(request, groupings=[[area]], history=None, known=None)
    (other,) = run(replace(known_request(request), known=None))
    answered = request.survey.dropna(subset=[roles.outcome, question, recorded])
    carry = estimate_carry(
        with_area_columns(answered, request.frame, recorded, roles["context"], []),
        {roles.outcome: result.record.family, question: other.record.family},
        roles["demographics"] + roles["stratum"] + roles["nuisance"],
        roles["context"],
        [recorded, *roles["cluster"]],
    )
    left = np.ones(len(result.table))
    if "history" in result.record.roles:
        # History has already removed part of the error that the other question would reveal.
        (without,) = run(plain)
        left = np.minimum(_spread(result) / _spread(without), 1) ** 2
    truth = known_by_row(other, known, area, question, other.record.family)
    return carry_over(result, other, truth, carry, left, request.seed), carry.slope


def _spread(estimates: Estimates) -> np.ndarray:
    """Each group's standard deviation, net of the nation's."""
    return np.asarray((estimates.draws - np.nanmean(estimates.draws, axis=0)).std(axis=1))
