"""A method's estimates are calibrated to a question's known results."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from poststrat.estimators.calibration.carry import carry_over, estimate_carry
from poststrat.estimators.calibration.known_results import other_question
from poststrat.estimators.calibration.shifting import added_up, matched_to, shifted_to
from poststrat.estimators.problem.evidence import Evidence
from poststrat.estimators.problem.matching import with_area_columns
from poststrat.estimators.problem.posing import reposed
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.estimates import Estimates

Answering = Callable[[Problem], list[Estimates]]


def calibrated(
    problem: Problem, results: list[Estimates], groupings: list[list[str]], run: Answering
) -> list[Estimates]:
    """Calibrate the areas, shift the finest groups to match them, and add those up to the rest."""
    (areas, *finer), (keys, *finest), known = results, problem.spec.groupings, problem.known
    assert known is not None
    record = replace(areas.record, calibrated_to=known.question)
    if known.question == problem.spec.outcome:
        areas = shifted_to(areas, keys, known.of_rows(areas.table)[:, None])
        record = replace(record, contradicted=None)
    else:
        areas, carry = _carried(problem, areas, known, run)
        record = replace(record, carry=carry)
    shifted = [(keys, areas)]
    shifted += [(by, matched_to(x, areas, keys)) for by, x in zip(finest, finer, strict=True)]
    tables = []
    for by in groupings:
        source, result = next(each for each in shifted if set(by) <= set(each[0]))
        tables.append((result if by == source else added_up(result, by)).with_record(record))
    return tables


def _carried(
    problem: Problem, result: Estimates, known: Evidence, run: Answering
) -> tuple[Estimates, float]:
    spec, rows = problem.spec, problem.response.rows
    (other,) = run(reposed(problem, **other_question(problem)))
    lacking = [name for name in spec.context if name not in rows]
    carry = estimate_carry(
        with_area_columns(rows, problem.frame, problem.recorded, lacking, []),
        {spec.outcome: result.record.family, known.question: other.record.family},
        spec.demographics + spec.stratum + spec.nuisance + spec.time,
        spec.context,
        [problem.recorded, *spec.cluster],
    )
    left = np.ones(len(result.table))
    if problem.history:
        # History has already removed part of the error that the other question would reveal.
        (without,) = run(reposed(problem, also_by=[], history=None))
        left = np.minimum(_spread(result) / _spread(without), 1) ** 2
    truth = known.of_rows(other.table)
    return carry_over(result, other, truth, carry, left, spec.seed), carry.slope


def _spread(estimates: Estimates) -> np.ndarray:
    """Return each group's standard deviation, net of the nation's."""
    return np.asarray((estimates.draws - np.nanmean(estimates.draws, axis=0)).std(axis=1))
