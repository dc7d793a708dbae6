"""The model while it is put together: its terms, its slopes and the columns that it works out."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from poststrat.core.columns import Floats, factor
from poststrat.estimators.methods import defaults as beliefs
from poststrat.estimators.methods.areas import Places
from poststrat.estimators.problem.problem import Request
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import CHOICE, OWN_TO_A_CHOICE
from poststrat.multilevel.priors.distributions import COEFFICIENT_SD, LogStudent, Priors
from poststrat.multilevel.structures.mixtures import Outliers, Stretch

COMPOSITION = "area composition"
MANY_AREAS = 100


@dataclass(frozen=True)
class Scale:
    """A standard deviation's prior median, in logits, and the spread of its logarithm."""

    median: float
    spread: float
    has_tails: bool = False


@dataclass(frozen=True)
class Slopes:
    """Columns whose slopes are normal around a mean, with a known or an estimated `sd`."""

    names: list[str]
    mean: float
    sd: float | Scale


class Blueprint:
    def __init__(self, request: Request, response: Response) -> None:
        self.request, self.response, self.beliefs = request, response, beliefs.BELIEFS
        self.family, roles = response.family, request.roles
        # A history holds one forecast for each area, whatever the time.
        self.areas = Places(
            request, response.rows, roles["time"] if request.history is None else []
        )
        self.sample_only = {*roles["nuisance"], *roles["cluster"]} - {request.recorded}
        self.terms = self._usual_scales()
        self.slopes: list[Slopes] = []
        self.of_respondents: dict[str, Any] = {}
        self.notes: dict[str, Any] = {}

    @cached_property
    def names(self) -> list[str]:
        areas = factor(self.areas.keys, self.request.area, "frame")
        return [areas.labels[code] for code in areas.codes]

    @cached_property
    def of_people(self) -> Fit:
        """The model with no term for places."""
        terms = {x: y for x, y in self.terms.items() if not (x.slopes or self.is_geographic(x))}
        return self._fit(terms, [])

    @property
    def unit(self) -> float:
        """What one unit of the fit's scale comes to on the link's."""
        return float(self.of_people.likelihood.scale)

    @property
    def has_many_areas(self) -> bool:
        return len(set(self.names)) > MANY_AREAS

    @property
    def has_traits(self) -> bool:
        others = {*self.sample_only, *self.request.roles["time"], CHOICE}
        return any(not set(term.group) & others for term in self.of_people.formula.random)

    def is_geographic(self, term: Term) -> bool:
        group = set(term.group)
        return (
            bool(group & {*self.request.levels, *self.request.places})
            and not group & self.sample_only
        )

    def add_column(self, name: str, values: Floats) -> None:
        self.areas.columns[name] = values
        self.of_respondents[name] = self.areas.of_each_respondent(values)

    def fit(self) -> Fit:
        return self._fit(self.terms, self.slopes)

    def _usual_scales(self) -> dict[Term, Scale]:
        request, held = self.request, self.beliefs
        roles, area = request.roles, Term((request.recorded,))
        given = {term: x for key, x in request.method.scales.items() for term in roles.terms(key)}
        open_ended = {Term((x,)) for x in roles["demographics"] + roles["recalled"]}
        scales = {
            term: Scale(median, held.open_spread if term in open_ended else held.firm_spread)
            for term, median in given.items()
        }
        if area in scales:
            median = scales[area].median
            scales |= {
                Term((x,)): scales[area] for x in request.places[1:] if [x] != roles["region"][-1:]
            }
            if self.has_many_areas and not (roles["context"] or request.unrecorded):
                median *= held.among_many
            scales[replace(area, structure="car")] = Scale(median, held.open_spread)
            scales[area] = Scale(median, held.firm_spread, held.odd_areas > 0)

        def scale(term: Term) -> Scale:
            if term in scales:
                return scales[term]
            if term in request.departures and term.group != (CHOICE,):
                group = tuple(x for x in term.group if x != CHOICE)
                own = scale(Term(group, structure=term.structure))
                return Scale(OWN_TO_A_CHOICE * own.median, held.open_spread)
            steady = Term(tuple(x for x in term.group if x not in roles["time"]))
            if steady.group != term.group and (steady in scales or term.slopes):
                median = held.context_scale if term.slopes else scales[steady].median
                has_tails = steady == area and term.is_plain and held.odd_areas > 0
                return Scale(held.over_time * median, held.open_spread, has_tails)
            return Scale(held.open_scale, held.open_spread)

        return {term: scale(term) for term in request.formula.random}

    def _fit(self, terms: dict[Term, Scale], slopes: list[Slopes]) -> Fit:
        request, held = replace(self.request, priors=None), self.beliefs
        fixed = tuple((name,) for each in slopes for name in each.names)
        formula = replace(request.formula, fixed=fixed, random=(*terms,), scaled=False)
        rows = self.response.rows.assign(**self.of_respondents)
        fit = request.fit(formula, replace(self.response, rows=rows))
        of_term = list(terms.values())
        scales = [of_term[term] for term, _ in fit.deviations]
        means, sds, pools, of_terms = [0.0], [COEFFICIENT_SD], [-1], len(scales)
        for each in slopes:
            sd, pool = each.sd, -1
            if isinstance(sd, Scale):
                scales.append(sd)
                sd, pool = 1.0, len(scales) - of_terms - 1
            means += [each.mean] * len(each.names)
            sds += [sd] * len(each.names)
            pools += [pool] * len(each.names)
        medians = [self.family.logit_unit * x.median for x in scales]
        # The scales come from yes/no opinion, and are a rough guide to any other outcome.
        looseness = self.family.prior_looseness
        spreads = [max(x.spread, min(looseness * x.spread, held.open_spread)) for x in scales]
        medians += [1.0] * fit.likelihood.own_variances
        spreads += [1.0] * fit.likelihood.own_variances
        # Among many areas, a few odd ones are expected, and not a share of them.
        chance = held.odd_areas * min(MANY_AREAS / len(set(self.names)), 1)
        tails: dict[int, Stretch] = {
            index: Outliers(chance, held.odd_scale / scale.median)
            for index, scale in enumerate(of_term)
            if scale.has_tails
        }
        deviations = LogStudent(np.array(medians), np.array(spreads))
        return fit.variant(
            Priors(deviations, np.array(means), np.array(sds), np.array(pools), tails=tails)
        )
