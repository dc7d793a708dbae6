"""The one door: every check of a survey and frame that needs no fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pandas as pd

from poststrat.core.columns import numbers, require
from poststrat.core.counts import people_counts
from poststrat.core.errors import ConfigError
from poststrat.core.geography import Geography
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.estimators.components.known_results import (
    check_known_against_poll,
    known_request,
    paired_answers,
)
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.evidence import check_history, check_history_against_poll
from poststrat.estimators.problem.matching import (
    NOT_IN_FRAME,
    matched_survey,
    refuse_unmodelled_groups,
)
from poststrat.estimators.problem.poll_weights import with_poll_weights
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.unsampled import unsampled_levels
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.record import Inputs
from poststrat.frames.double_counting import refuse_double_counting
from poststrat.frames.support import refuse_unsupported_groups
from poststrat.frames.us.lines import require_frame_lines
from poststrat.multilevel.families import SCALE, Family
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT, Formula
from poststrat.multilevel.outcomes.response import Response, read_response

MOST_TRAIT_LEVELS = 12  # a column with more is taken for areas
_WEIGHT = "(weight)"


@dataclass(frozen=True)
class Admitted:
    """A request's survey, lined up with its frame."""

    response: Response
    groups: list[Groups]  # for each grouping
    inputs: Inputs


def admit(request: Request) -> Admitted:
    """Check all that `estimate` is given."""
    roles, frame, columns = request.roles, request.frame, request.columns
    is_direct, weights = request.name == DIRECT, roles.one("weights")
    if request.history is not None:
        check_history(request.history, request.year, request.area)
    require(request.survey, [roles.outcome], "survey")
    require_frame_lines(
        request.area, frame, request.year, history=request.history, known=request.known
    )
    for name in roles["time"]:
        if name in request.survey and request.survey[name].dtype.kind in "iuf":
            refuse_missing_codes(numbers(request.survey, name, "survey", gaps=True), name, "survey")
    groups = [Groups(frame, by, request.draws) for by in request.groupings]
    in_every_grouping = set(request.by).intersection(*request.groupings)
    _check_frame(frame, request.survey, [request.area], columns, [request.area, *in_every_grouping])
    nested = [x for x in request.levels if x in [*request.unrecorded, *columns]]
    Geography.of_frame(frame, nested if len(nested) > 2 or request.unrecorded else nested[:1])

    survey, unweighted = with_poll_weights(
        request.survey, roles.outcome, weights, roles["nuisance"]
    )
    survey, lacking = matched_survey(survey, frame, roles, columns, request.by, is_direct)
    if not is_direct:
        refuse_unmodelled_groups(frame, request.area, [x for x in request.by if x not in columns])
        for by in request.groupings:
            refuse_unsupported_groups(
                survey,
                frame,
                request.recorded,
                columns,
                by,
                outcome=roles.outcome,
                weights=weights,
                samples=[*roles["time"], *roles["nuisance"]],
            )
    known = None if request.known is None else known_request(request)
    response = read_response(request.formula, survey, request.family, weights)
    response = replace(response, family=_family(request, response), labels=request.labels)

    if request.uses_history:
        check_history_against_poll(request, response)
    if known is not None and known.roles.outcome == roles.outcome:
        check_known_against_poll(request, response)
    elif known is not None:
        admit(known)
        traits = [*roles["demographics"], *roles["stratum"], *roles["nuisance"]]
        paired_answers(survey, [roles.outcome, known.roles.outcome, *traits])
    not_levels = [*roles["context"], *roles["coordinates"], *request.sample_only]
    levels = [x for x in dict.fromkeys([*columns, *request.by]) if x not in not_levels]
    unsampled = unsampled_levels(response.rows, frame, levels)
    return Admitted(response, groups, Inputs(lacking, unsampled, unweighted))


def _family(request: Request, response: Response) -> Family:
    """Unless told otherwise, a short scale is fitted as one, so that its ends are respected."""
    family, has_results = response.family, request.uses_history or request.known is not None
    if has_results and (
        family.has_categories or (family.is_ordered and not request.takes_fractions)
    ):
        raise ConfigError(
            f"history and known hold one number for an area, which family={family.name!r} cannot "
            "take. Estimate a yes/no share, or set family to 'gaussian'."
        )
    is_open = request.may_be_scale and not (has_results or request.keeps_published_model)
    return SCALE if is_open and request.method.kind != "stack" and response.is_scale else family


def admit_survey(
    formula: Formula,
    survey: pd.DataFrame,
    family: Family | None,
    weights: str | None,
    counts: str | None,
) -> tuple[Response, Inputs]:
    """The same checks for `fit`, which has no frame yet; and what its results should record."""
    survey, unweighted = with_poll_weights(survey, formula.outcome, weights)
    response = read_response(formula, survey, family, weights, counts)
    for name in _slopes(formula, survey):
        refuse_missing_codes(numbers(response.rows, name, "survey"), name, "survey")
    return response, Inputs(unweighted_polls=unweighted)


def admit_frame(
    formula: Formula, response: Response, frame: pd.DataFrame, by: list[str], left_out: list[str]
) -> dict[str, list[str]]:
    """The same checks for the frame of a fitted model, which has no terms of `left_out` columns.

    Returns the levels that no respondent has.
    """
    modelled = [x for x in formula.predictors if x not in [*left_out, CLUSTER_WEIGHT]]
    require(frame, modelled, "frame", NOT_IN_FRAME)
    levels = [x for x in modelled if x not in _slopes(formula, response.rows)]
    _check_frame(frame, response.rows, levels, modelled, by)
    # A formula names no area, so its finest factor stands in.
    require(frame, by, "frame")
    finest = max(levels, key=lambda name: frame[name].nunique(), default=None)
    if finest and frame[finest].nunique() > MOST_TRAIT_LEVELS:
        lacking = [x for x in by if x not in modelled and frame[x].nunique() <= MOST_TRAIT_LEVELS]
        refuse_unmodelled_groups(frame, finest, lacking)
    if formula.failures is None and formula.trials is None:
        rows = response.rows.assign(**{_WEIGHT: response.weight * response.respondents})
        refuse_unsupported_groups(
            rows,
            frame,
            finest,
            levels,
            by,
            outcome=formula.outcome,
            weights=_WEIGHT,
            samples=left_out,
        )
    return unsampled_levels(response.rows, frame, levels)


def _check_frame(
    frame: pd.DataFrame,
    survey: pd.DataFrame,
    within: Sequence[str],
    modelled: Sequence[str],
    apart: Sequence[str],
) -> None:
    require(frame, within, "frame")
    people_counts(frame, "n", "frame")
    refuse_double_counting(frame, "frame", within, modelled=modelled, apart=apart, survey=survey)


def _slopes(formula: Formula, survey: pd.DataFrame) -> list[str]:
    fixed = set(formula.slopes) - formula.factors
    return sorted(name for name in fixed if survey[name].dtype.kind in "iuf")
