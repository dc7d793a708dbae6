"""Every interface poses its problem here, so all make the same checks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from poststrat.core.columns import levels_present, numbers
from poststrat.core.errors import ConfigError
from poststrat.core.geography import Geography
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.estimators.calibration.known_results import (
    calibrated_groupings,
    check_known_against_poll,
    other_question,
    read_known,
)
from poststrat.estimators.components import Tables, components_of
from poststrat.estimators.context.automatic import with_known_context
from poststrat.estimators.elections.ballots import as_election, on_the_ballot
from poststrat.estimators.levels import people_by_area
from poststrat.estimators.limits import ONE_AREA, PROJECTED
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.categories import numbered_answers
from poststrat.estimators.problem.checks import check_frame, check_groupings, slopes_in
from poststrat.estimators.problem.completion import completed
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.evidence import read_history
from poststrat.estimators.problem.matching import counted_for, matched_survey
from poststrat.estimators.problem.placing import placed_by_zip_code
from poststrat.estimators.problem.poll_weights import with_poll_weights
from poststrat.estimators.problem.problem import Posed, Problem
from poststrat.estimators.problem.scale import with_scale
from poststrat.estimators.problem.states import in_states
from poststrat.estimators.problem.unsampled import unsampled_levels
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.record import Inputs
from poststrat.estimators.spec import TABLES, Spec, one
from poststrat.frames.us.lines import require_frame_lines
from poststrat.io.dates import with_days
from poststrat.multilevel.families import GAUSSIAN, SCALE, Family, family_named
from poststrat.multilevel.outcomes.response import Response, is_scale, read_response
from poststrat.multilevel.structures.neighbours import Neighbours


def pose(spec: Spec, survey: pd.DataFrame, frame: pd.DataFrame) -> Posed:
    """Match and check all that `estimate` is given. This fits nothing."""
    spec, frame = with_known_context(spec, frame)
    spec, survey = with_scale(spec, survey)
    spec, survey = as_election(spec, survey)
    if spec.zip:
        survey = placed_by_zip_code(spec, survey, frame)
    survey, frame = in_states(survey, counted_for(frame, spec), spec)
    survey, labels = numbered_answers(survey, spec.outcome, _stated_family(spec), spec.categories)
    require_frame_lines(spec.area, frame, spec.year, **{x: getattr(spec, x) for x in TABLES})
    asked, unused = spec.groupings, spec.unused
    first, *others = asked if spec.known is None else calibrated_groupings(spec)
    tables, unrecorded = completed(Tables(spec.changed(by=first, also_by=others), survey, frame))
    for limit, holds in ((PROJECTED, unrecorded), (ONE_AREA, frame[spec.area].nunique() == 1)):
        unused = {x: limit for x in limit.options if holds and spec.is_given(x)} | unused
    defaults = {
        x: Spec.model_fields[x].default for x in (*TABLES, "recalled", "party") if x in unused
    }
    tables = tables._replace(spec=tables.spec.changed(**defaults))
    for component in components_of(tables.spec, unrecorded):
        tables = component.prepared(tables, [*unrecorded, tables.spec.area][0])
    problem = _matched(Design(tables.spec, tables.frame, unrecorded), tables.survey, labels)
    if (known := problem.known) and not known.has_categories:
        is_own = known.question == spec.outcome
        check_known_against_poll(
            problem if is_own else reposed(problem, **other_question(problem)), known
        )
    return Posed(problem, asked, unused)


def reposed(problem: Problem, **changes: Any) -> Problem:
    """Pose another question of the same tables, with no calibration."""
    spec = problem.spec.changed(**changes, known=None)
    survey, labels = problem.survey, problem.response.labels
    if spec.outcome != problem.spec.outcome:
        survey, labels = numbered_answers(survey, spec.outcome, _stated_family(spec), None)
    return _matched(Design(spec, problem.frame, problem.unrecorded), survey, labels)


def with_covariates(problem: Problem, covariates: pd.DataFrame, **changes: Any) -> Problem:
    """Pose the same question with further covariates, which have a row for each of the frame's."""
    spec = problem.spec.changed(**changes, context=[*problem.spec.context, *covariates.columns])
    frame = problem.frame.assign(**{x: covariates[x].to_numpy() for x in covariates.columns})
    design = Design(spec, frame, problem.unrecorded)
    return _matched(design, problem.survey, problem.response.labels)


def pose_formula(spec: Spec, survey: pd.DataFrame) -> Problem:
    """Make the same checks for `fit`, which has no frame yet."""
    design, weights = Design(spec, pd.DataFrame(), ()), one(spec.weights)
    formula, family = design.formula, _stated_family(spec)
    survey, labels = numbered_answers(survey, spec.outcome, family, spec.categories)
    survey = with_days(survey, formula.times, "survey")
    survey, unweighted = with_poll_weights(survey, spec.outcome, weights)
    response = read_response(formula, survey, family, weights, one(spec.counts))
    for name in slopes_in(formula, survey):
        refuse_missing_codes(numbers(response.rows, name, "survey"), name, "survey")
    neighbours, maps = None, [x.group[0] for x in formula.random if x.structure == "car"]
    if spec.neighbours is not None:
        if len(maps) != 1:
            raise ConfigError(
                "neighbours serve one term such as car(county), which names their areas."
            )
        areas = sorted(levels_present(response.rows, maps[0]))
        neighbours = Neighbours.read(spec.neighbours, areas, keeps_others=True)
    response, inputs = replace(response, labels=labels), Inputs(unweighted_polls=unweighted)
    return Problem(spec, design.frame, (), survey, response, inputs, neighbours)


def _stated_family(spec: Spec) -> Family | None:
    return None if spec.family is None else family_named(spec.family)


def _matched(design: Design, everyone: pd.DataFrame, labels: Sequence[object] | None) -> Problem:
    spec, frame, columns, survey = design.spec, design.frame, design.columns, everyone
    for component in design.components:
        survey = component.described(design, survey)
    groups = [Groups(frame, by, spec.draws) for by in spec.groupings]
    in_every_grouping = set(design.by).intersection(*spec.groupings)
    check_frame(frame, survey, [design.area], columns, [design.area, *in_every_grouping])
    nested = [x for x in design.levels if x in [*design.unrecorded, *columns]]
    is_strict = len(nested) > 2 or design.unrecorded
    # This refuses an area that lies in two of the larger ones.
    Geography.of_frame(frame, nested if is_strict else nested[:1])

    survey, unweighted = with_poll_weights(survey, spec.outcome, one(spec.weights), spec.nuisance)
    survey, lacking = matched_survey(survey, design)
    ballots = None
    if spec.standing is not None:
        survey, ballots = on_the_ballot(design, survey, labels)
    if spec.method != DIRECT:
        check_groupings(design, survey)
    response = read_response(design.formula, survey, _stated_family(spec), one(spec.weights))
    response = replace(response, family=_family(design, response), labels=labels)
    not_levels = [*spec.context, *spec.coordinates, *design.sample_only]
    levels = [x for x in dict.fromkeys([*columns, *design.by]) if x not in not_levels]
    inputs = Inputs(lacking, unsampled_levels(response.rows, frame, levels), unweighted)

    areas, neighbours, history = design.area_names, None, None
    if spec.neighbours is not None:
        neighbours = Neighbours.read(spec.neighbours, _by_population(design))
    if spec.history is not None:
        history = read_history(spec, design.area, areas, response.family, response.categories)
    known = None if spec.known is None else read_known(design, everyone, response)
    parts = everyone, response, inputs, neighbours, groups, history, known, ballots
    problem = Problem(spec, frame, design.unrecorded, *parts)
    for component in design.components:
        component.check(problem)
    return problem


def _by_population(design: Design) -> list[str]:
    """List the frame's areas in an order that owes nothing to their names."""
    order = people_by_area(design.frame, design.area).argsort(kind="stable")
    return [design.area_names[code] for code in order]


def _family(design: Design, response: Response) -> Family:
    """Choose the family. A short scale is taken as one, unless true results rule that out."""
    spec, family = design.spec, response.family
    if spec.history is not None or spec.known is not None:
        return GAUSSIAN if family is SCALE and not design.takes_fractions else family
    is_open = spec.family is None and not spec.keeps_published_model and spec.kind != "stack"
    return SCALE if is_open and is_scale(response.scores) else family
