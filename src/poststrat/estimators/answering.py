"""A problem is answered here: it is fitted, poststratified and calibrated."""

from dataclasses import replace

from poststrat.estimators.calibration.known import calibrated
from poststrat.estimators.components.poll_error import poll_error_of
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.direct import direct
from poststrat.estimators.methods.fitted import Target
from poststrat.estimators.models.contradiction import contradicted
from poststrat.estimators.models.model import Model
from poststrat.estimators.models.solution import Solution
from poststrat.estimators.problem.problem import Posed, Problem
from poststrat.estimators.problem.states import FrameStates
from poststrat.estimators.results.estimates import Estimates, with_all_intervals
from poststrat.estimators.results.record import Record
from poststrat.frames.joints import modelled_interactions


def answer(posed: Posed) -> list[Estimates]:
    """Return the estimates for each grouping that was asked for."""
    problem = posed.problem
    results = _uncalibrated(problem)
    if problem.known:
        model = results[0].model
        results = calibrated(problem, results, posed.groupings, _uncalibrated)
        return [with_all_intervals(replace(result, model=model)) for result in results]
    pairs = zip(problem.groups, results, strict=True)
    return [with_all_intervals(groups.with_answers(x, problem.response)) for groups, x in pairs]


def _uncalibrated(problem: Problem) -> list[Estimates]:
    spec, response, solution = problem.spec, problem.response, Solution.of(problem)
    record = _record(problem)
    if spec.method == DIRECT:
        results = [direct(problem, groups, record) for groups in problem.groups]
    else:
        fitted, people = solution.fitted, problem.groups[0].counts
        target = Target(problem.frame, solution.omitted, solution.clusters, people)
        details = fitted.details() | record.details
        record = replace(record, formula=str(fitted.formula), details=details)
        results = fitted.estimates(target, response, problem.groups, record)
        found = (contradicted(problem, result) for result in results)
        record = replace(record, contradicted=next((x for x in found if x is not None), None))
    return [replace(result.with_record(record), model=Model(solution)) for result in results]


def _record(problem: Problem) -> Record:
    spec, error = problem.spec, poll_error_of(problem.spec)
    return replace(
        Record.of(problem.response, spec.level),
        method=spec.method,
        seed=spec.seed,
        every=spec.every,
        details={"poll_error": error} if error or spec.kind == "auto" else {},
        intervals="sampling and poll error" if error else "sampling error",
        projected_from=problem.recorded if problem.unrecorded else None,
        states=FrameStates(problem.frame, problem.area).short_of_nation,
        roles=problem.roles_used,
        places=[*problem.levels, *problem.area_groups],
        inputs=problem.inputs,
        modelled_interactions=modelled_interactions(
            problem.frame.attrs, problem.interactions, problem.area
        ),
        sentences=[x for each in problem.components if (x := each.sentence(problem))] or None,
    )
