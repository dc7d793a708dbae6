"""Running one method on one question: check, fit, predict and poststratify."""

from dataclasses import replace

from poststrat.estimators.components.informative_priors import fit_auto
from poststrat.estimators.components.poll_error import poll_error_of
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.direct import direct
from poststrat.estimators.methods.fitted import (
    FittedChoices,
    FittedFraction,
    FittedModel,
    FittedOrdered,
    fit_multilevel,
)
from poststrat.estimators.models.contradiction import contradicted
from poststrat.estimators.problem.checks import admit
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.states import FrameStates
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.poststratification import poststratify
from poststrat.estimators.results.record import Record
from poststrat.frames.joints import modelled_interactions
from poststrat.multilevel.families import CATEGORICAL, GAUSSIAN, ORDINAL
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.weighting import Weighted, net_of_predictors


def run(request: Request) -> list[Estimates]:
    """Estimates for each grouping, before any calibration."""
    admitted = admit(request)
    response, groupings = admitted.response, admitted.groups
    record = replace(
        Record.of(response, request.level),
        method=request.name,
        seed=request.seed,
        intervals="sampling error",
        projected_from=request.recorded if request.unrecorded else None,
        states=FrameStates(request.frame, request.area).short_of_nation,
        roles=request.roles_used,
        inputs=admitted.inputs,
        modelled_interactions=modelled_interactions(
            request.frame.attrs, request.interactions, request.area
        ),
    )
    if request.name == DIRECT:
        options = request.roles.one("cluster"), request.draws, request.seed, record
        results = [direct(response, groups, *options) for groups in groupings]
    else:
        model = fit_method(request, response)
        predictions = model.predict(request.frame, groupings[0].counts)
        record = replace(record, formula=str(model.formula), details=model.details())
        if size := poll_error_of(request):
            record = replace(record, intervals="sampling and poll error")
        if size or request.method.kind == "auto":
            record = replace(record, details=record.details | {"poll_error": size})
        results = poststratify(predictions, response, groupings, record)
        found = (contradicted(request, response, result) for result in results)
        record = replace(record, contradicted=next((x for x in found if x is not None), None))
        results = [result.with_record(record) for result in results]
    if request.known is not None:
        return results
    pairs = zip(groupings, results, strict=True)
    return [groups.with_answers(result, response) for groups, result in pairs]


def fit_method(request: Request, response: Response) -> FittedModel:
    weighted, family = _weighted(request, response), response.family
    if request.method.kind == "stack":
        # Its libraries take a second to load.
        from poststrat.estimators.methods.stacking.stack import Stack

        # Its learners know nothing of order.
        if family.has_categories or (family.is_ordered and request.as_published):
            return FittedChoices.of(Stack, request, weighted)
        as_numbers = replace(weighted.response, family=family if family.are_shares else GAUSSIAN)
        return Stack(request, replace(weighted, response=as_numbers))
    fit = fit_auto if request.method.kind == "auto" else fit_multilevel
    if family is CATEGORICAL:
        return FittedChoices.of(fit, request, weighted)
    if family is ORDINAL and not request.is_textbook_model:
        return FittedOrdered.of(fit, request, weighted)
    if not family.are_shares and request.takes_fractions:
        return FittedFraction.of(fit, request, weighted)
    return fit(request, weighted)


def _weighted(request: Request, response: Response) -> Weighted:
    if request.keeps_published_model:
        return Weighted(request.formula, response, response.weight)
    formula = request.formula
    if request.method.kind == "auto":
        # It takes covariates that are collinear, which a plain fit would refuse.
        formula = replace(formula, fixed=())
    return net_of_predictors(formula, response, request.clusters, request.roles["nuisance"])
