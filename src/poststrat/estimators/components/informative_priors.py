"""`auto` starts from what is usual in polls, and lets the answers overrule it.

Other models do so only for their terms by time or arm. Those are many, and are in no paper. Under
vague priors their noise would swamp real change, and flatten any regression on it.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from poststrat.core.columns import numbers
from poststrat.estimators.components import Component
from poststrat.estimators.methods.builder import ModelBuilder, ScalePrior, Slopes
from poststrat.estimators.methods.catalogue import shipped_methods
from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.spec import KNOWN, Spec
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.outcomes.sequential import OWN_TO_A_STEP, STEP

SIZE = "area size"


class InformativePriors(Component):
    place = 7

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        return spec.kind == "auto" or (bool(spec.copies) and not spec.keeps_published_model)

    def build(self, model: ModelBuilder) -> None:
        spec, steady = model.problem.spec, _listed_scales(model)
        is_auto = spec.kind == "auto"
        terms = [x for x in model.terms if is_auto or set(x.group) & set(spec.copies)]
        model.scales |= {term: _scale(model, steady, term) for term in terms}
        if is_auto and model.problem.history is None:
            _add_slopes(model)


def _listed_scales(model: ModelBuilder) -> dict[Term, ScalePrior]:
    spec, places, usual = model.problem.spec, model.problem.places, model.usual
    open_ended = {Term((x,)) for x in spec.demographics + spec.recalled + spec.party}
    open_ended |= {x for x in model.terms if set(x.group) & set(spec.treatment)}
    scales = {
        term: ScalePrior(median, usual.open_spread if term in open_ended else usual.firm_spread)
        for written, median in (spec.definition.scales or shipped_methods()["auto"].scales).items()
        for term in terms_of(spec, written)
    }
    for term in [Term((x,)) for x in places if spec.known_context and Term((x,)) in scales]:
        scales[term] = replace(
            scales[term], median=usual.left_by_known_context * scales[term].median
        )
    if (area := Term((spec.area,))) in scales:
        median = scales[area].median
        scales |= {Term((x,)): scales[area] for x in places[1:] if [x] != spec.region[-1:]}
        # A new party's covariates are only the other parties' results, which say little of it.
        is_unexplained = spec.history is not None or not spec.context
        if model.has_many_areas and is_unexplained and not model.problem.unrecorded:
            median *= usual.among_many_areas
        scales[replace(area, structure="car")] = ScalePrior(median, usual.open_spread)
        # Where single answers are extreme, any one of them would pass for an outlying area.
        has_outliers = spec.kind == "auto" and usual.outlier_chance > 0
        has_outliers &= not model.family.shared_error
        scales[area] = ScalePrior(median, usual.firm_spread, has_outliers)
    return scales


def _scale(model: ModelBuilder, listed: dict[Term, ScalePrior], term: Term) -> ScalePrior:
    """Return a term's prior. One by time or by logit step follows the term that it varies."""
    usual = model.usual
    if term in listed:
        return listed[term]
    if term not in model.problem.formula.random and term.group != (STEP,):
        whole = Term(tuple(x for x in term.group if x != STEP), structure=term.structure)
        own = listed.get(whole) or _over_time(model, listed, whole)
        # A whole nation may move to the ends of a scale as far as it moves along it.
        is_nation = set(model.problem.spec.time) == set(whole.group)
        return ScalePrior((1 if is_nation else OWN_TO_A_STEP) * own.median, usual.open_spread)
    return _over_time(model, listed, term)


def _over_time(model: ModelBuilder, listed: dict[Term, ScalePrior], term: Term) -> ScalePrior:
    usual = model.usual
    steady = Term(tuple(x for x in term.group if x not in model.problem.spec.time))
    if steady.group == term.group or not (steady in listed or term.slopes):
        return ScalePrior(usual.open_scale, usual.open_spread)
    median = usual.context_scale if term.slopes else listed[steady].median
    has_outliers = term.is_plain and listed[steady].has_outliers
    return ScalePrior(usual.over_time * median, usual.open_spread, has_outliers, is_of_change=True)


def _add_slopes(model: ModelBuilder) -> None:
    usual, slopes, areas = model.usual, model.slopes, model.areas
    spec = model.problem.spec
    lesser = [x for x in spec.known_context if x.removeprefix(KNOWN) in usual.other_context]
    for name in spec.known_context[1:]:
        values = areas.means(numbers(model.problem.frame, name, "frame"))
        mean = np.average(values, weights=areas.population)
        sd = np.sqrt(np.average((values - mean) ** 2, weights=areas.population))
        model.bounds[name] = mean - usual.furthest_context * sd, mean + usual.furthest_context * sd
    for names, together in [
        ([x for x in spec.context if x not in spec.known_context], usual.context_scale),
        ([x for x in spec.known_context if x not in lesser], usual.context_scale),
        (lesser, usual.other_context_scale),
    ]:
        if names:
            scale = ScalePrior(together / np.sqrt(len(names)), usual.firm_spread)
            slopes.append(Slopes(names, 0.0, scale))
    if model.has_many_areas:
        # Most areas are small, and most respondents live in the large ones.
        people = areas.population
        sizes = np.log(people.clip(people[people > 0].min()))
        areas.add(SIZE, sizes - np.average(sizes, weights=people))
        slopes.append(Slopes([SIZE], 0.0, usual.size_sd * model.family.logit_unit))
