"""Running one method on one question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from poststrat.columns import require
from poststrat.estimators.auto import auto_fit
from poststrat.estimators.direct import direct
from poststrat.estimators.matching import matched_survey, refuse_unmodelled_groups
from poststrat.estimators.methods import DIRECT, Method
from poststrat.estimators.poststratification import poststratify
from poststrat.estimators.results import Estimates, Groups, as_list
from poststrat.estimators.roles import Roles
from poststrat.frames.joints import modelled_interactions
from poststrat.multilevel.fitting import Fit, Inference
from poststrat.multilevel.formula import Formula
from poststrat.multilevel.prediction import CellPredictions
from poststrat.multilevel.response import Family, Response, read_response


@dataclass(frozen=True)
class Request:
    """The checked arguments of `estimate`."""

    survey: pd.DataFrame
    frame: pd.DataFrame
    roles: Roles
    name: str
    method: Method
    by: list[str]
    history: pd.DataFrame | None
    family: Family | None
    inference: Inference
    learners: Sequence[Any] | Mapping[str, Any] | None
    draws: int
    seed: int


@dataclass(frozen=True)
class _Job:
    """A request, lined up with its frame."""

    request: Request
    formula: Formula
    response: Response
    groups: Groups
    sample_only: list[str]


_Result = tuple[Estimates, dict[Any, Any]]  # with what the method adds to the record


def run(request: Request) -> Estimates:
    roles, method, (area,) = request.roles, request.method, request.roles["area"]
    formula = roles.formula(request.name, method)
    columns = _columns(request, formula)
    if is_direct := request.name == DIRECT:
        formula = replace(formula, fixed=(), random=())
    require(request.survey, [roles.outcome], "survey")
    groups = Groups(request.frame, request.by, request.draws)
    survey, lacking = matched_survey(
        request.survey, request.frame, roles, columns, request.by, is_direct
    )
    if not is_direct:
        refuse_unmodelled_groups(request.frame, area, [x for x in request.by if x not in columns])
    response = read_response(formula, survey, request.family, roles.one("weights"))
    job = _Job(request, formula, response, groups, roles.sample_only(columns))
    result, record = _estimator(request)(job)

    used = roles.used_by(columns + roles["weights"])
    if "history_trust" in record:
        used["history"] = [area, "year", "value"]
    # A tree can interact any of its columns.
    in_trees = [roles["demographics"] + roles["stratum"]] if method.learners else []
    terms = [*formula.random, *in_trees]
    result.table.attrs = {
        "method": request.name,
        "family": response.family,
        "seed": request.seed,
        "roles": used,
        "left_out": lacking,
        "modelled_interactions": modelled_interactions(request.frame.attrs, terms, area),
        **record,
    }
    return result


def _columns(request: Request, formula: Formula) -> list[str]:
    """What the method reads of each respondent, besides the answer and the weight."""
    roles, method = request.roles, request.method
    if request.name == DIRECT:
        return as_list(roles["area"] + roles["cluster"])
    for_learners = roles["coordinates"] + roles["cluster"] if method.learners else []
    return as_list(roles["area"] + formula.predictors + for_learners)


def _estimator(request: Request) -> Callable[[_Job], _Result]:
    if request.name == DIRECT:
        return _direct
    if request.method.learners:
        return _stack
    return _auto if request.method.scales else _multilevel


def _direct(job: _Job) -> _Result:
    request, cluster = job.request, job.request.roles.one("cluster")
    return direct(job.response, job.groups, cluster, request.draws, request.seed), {}


def _stack(job: _Job) -> _Result:
    request = job.request
    fit = Fit(job.formula, job.response, "posterior", request.draws, request.seed)
    from poststrat.estimators.stacking.stack import stacked_estimates

    learners = request.method.learners if request.learners is None else request.learners
    result, stack = stacked_estimates(
        fit, request.roles, learners, request.frame, job.groups, job.sample_only
    )
    return result, {"formula": str(job.formula), "learners": stack}


def _auto(job: _Job) -> _Result:
    request, roles = job.request, job.request.roles
    scales = {term: x for key, x in request.method.scales.items() for term in roles.terms(key)}
    fit, frame, record = auto_fit(
        job.formula,
        scales,
        job.response,
        request.frame,
        roles,
        request.history,
        request.draws,
        request.seed,
    )
    result, of_fit = _poststratified(job, fit, frame)
    return result, record | of_fit


def _multilevel(job: _Job) -> _Result:
    request = job.request
    fit = Fit(job.formula, job.response, request.inference, request.draws, request.seed)
    return _poststratified(job, fit, request.frame)


def _poststratified(job: _Job, fit: Fit, frame: pd.DataFrame) -> _Result:
    averaged = [name for name in job.request.roles["cluster"] if name in job.sample_only]
    result = poststratify(CellPredictions(fit, frame, job.sample_only, averaged), job.groups)
    inference = "posterior" if fit.optimum is None else "ml"
    return result, {"formula": str(fit.formula), "inference": inference, **fit.diagnostics()}
