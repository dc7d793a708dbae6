"""The components put a multilevel model together here: its terms, slopes, priors and columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poststrat.core.columns import numbers
from poststrat.estimators.methods.areas import AreaColumns, DerivedColumns
from poststrat.estimators.methods.composition import Composition
from poststrat.estimators.methods.defaults import usual_priors
from poststrat.estimators.methods.fitted import FittedMultilevel
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT, Formula
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.jumps import with_jumps
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import STEP
from poststrat.multilevel.prediction.unseen import Error, Unseen, UnseenEffect
from poststrat.multilevel.priors.distributions import (
    COEFFICIENT_SD,
    Deviations,
    Gamma,
    LogStudent,
    Overruled,
    Priors,
)
from poststrat.multilevel.priors.stated import with_stated_priors
from poststrat.multilevel.structures.mixtures import Outliers, ScaleMixture
from poststrat.multilevel.weighting import Weighted

if TYPE_CHECKING:
    from poststrat.estimators.problem.problem import Problem

COMPOSITION = "area composition"
MANY_AREAS = 100


@dataclass(frozen=True)
class ScalePrior:
    """A standard deviation's prior has a `median` in logits, and a `spread` on the log scale."""

    median: float
    spread: float
    has_outliers: bool = False
    is_of_change: bool = False  # Where one effect changes little over time, so do the others.


@dataclass(frozen=True)
class Slopes:
    """The named columns' slopes are normal around a mean, with a known or an estimated `sd`."""

    names: list[str]
    mean: float
    sd: float | ScalePrior


def fit_multilevel(
    problem: "Problem", weighted: Weighted, constants: dict[str, str | float] | None = None
) -> FittedMultilevel:
    """Build and fit the model. `constants` are columns of the response that a frame holds fixed."""
    model = ModelBuilder(problem, weighted, constants or {})
    for component in problem.components:
        component.build(model)
    fit, jumps = (model.fit(), []) if problem.is_textbook_model else with_jumps(model.fit())
    model.notes |= {"jumps": jumps} if jumps else {}
    fit = with_stated_priors(fit, problem.spec.priors)
    return FittedMultilevel(fit, Unseen(model.biases, model.unseen), model.derived, model.notes)


def plain_fit(problem: "Problem", formula: Formula, response: Response) -> Fit:
    """Lay a model out under the engine's own priors. It is fitted only when it is asked for."""
    spec = problem.spec
    inference = spec.inference if spec.is_ml else "posterior"
    return Fit(formula, response, inference, spec.draws, spec.seed, problem.neighbours)


def without_flat_slopes(formula: Formula, rows: pd.DataFrame) -> Formula:
    """Drop any slope by group whose covariate is one value, as for a party of a single region."""
    terms = (
        x for x in formula.random if x.is_switched or all(rows[y].nunique() > 1 for y in x.slopes)
    )
    return replace(formula, random=tuple(terms))


class ModelBuilder:
    """A builder collects terms and priors. A term not in `scales` keeps the engine's own prior."""

    def __init__(
        self, problem: "Problem", weighted: Weighted, constants: dict[str, str | float]
    ) -> None:
        self.problem, self.usual, self._constants = problem, usual_priors(), constants
        self.response, self.family = weighted.response, weighted.response.family
        self._formula, self.terms = weighted.formula, list(weighted.formula.random)
        self.scales: dict[Term, ScalePrior] = {}
        error = self.family.shared_error
        self.unseen: list[UnseenEffect] = [Error((), error)] if error else []
        self.biases: list[str] = []  # columns whose effects are in no prediction
        self.notes: dict[str, Any] = {}
        self.units: dict[str, tuple[float, float]] = {}  # each covariate's mean and SD
        self.bounds: dict[str, tuple[float, float]] = {}  # at which some of them are cut
        self._slopes: list[Slopes] | None = None
        self._sample_only = {*problem.spec.nuisance, *problem.spec.cluster} - {problem.recorded}

    @property
    def slopes(self) -> list[Slopes]:
        """A component that reads the slopes takes them over, and must add the covariates' own."""
        if self._slopes is None:
            # The whole model is laid out first, so one past the limits is refused before any fit.
            plain_fit(self.problem, replace(self._formula, scaled=False), self.response)
            self._standardised = {x: self._mean_and_sd(x) for x in self.problem.spec.context}
            self.units = dict(self._standardised)
            is_weighted = CLUSTER_WEIGHT in self._formula.predictors
            self._slopes = [Slopes([CLUSTER_WEIGHT], 0.0, COEFFICIENT_SD)] * is_weighted
        return self._slopes

    def add_term(self, term: Term, scale: ScalePrior) -> None:
        self.terms.append(term)
        self.scales[term] = scale

    @cached_property
    def areas(self) -> AreaColumns:
        return AreaColumns(self.problem)

    @property
    def derived(self) -> DerivedColumns:
        if self._slopes is None:
            return DerivedColumns(self._constants)
        return DerivedColumns(
            self._constants, self._standardised, *self.areas.lookups(), self.bounds
        )

    @cached_property
    def of_people(self) -> Fit:
        """This fit has no slopes and no term for places."""
        return self._fit([x for x in self.terms if not (x.slopes or self.is_geographic(x))], [])

    @cached_property
    def composition(self) -> Composition:
        frame = self.problem.frame.assign(**self._constants)
        return Composition.of(self.of_people, frame, self.areas, self._sample_only)

    @property
    def unit(self) -> float:
        """The unit converts the fit's scale to the link scale."""
        return float(self.of_people.likelihood.scale)

    @property
    def has_many_areas(self) -> bool:
        return len(set(self.areas.names)) > MANY_AREAS

    @property
    def has_traits(self) -> bool:
        others = {*self._sample_only, *self.problem.spec.copies, STEP}
        return any(not set(term.group) & others for term in self.of_people.formula.random)

    def is_geographic(self, term: Term) -> bool:
        group, places = set(term.group), {*self.problem.levels, *self.problem.places}
        return bool(group & places) and not group & self._sample_only

    def fit(self) -> Fit:
        if self._slopes is not None:
            return self._fit(self.terms, self._slopes)
        fit = plain_fit(self.problem, self._formula, self.response)
        return self._with_scales(fit, fit.priors, []) if self.scales else fit

    def _mean_and_sd(self, name: str) -> tuple[float, float]:
        """Return a covariate's mean and SD over the frame's areas, as few may have respondents."""
        values = numbers(self.problem.frame, name, "frame")
        mean = self.areas.means(values).mean()
        sd = np.sqrt(self.areas.means((values - mean) ** 2).mean())
        return float(mean), float(sd) if np.ptp(values) else 1.0

    def _fit(self, terms: Sequence[Term], slopes: list[Slopes]) -> Fit:
        fixed = tuple((name,) for each in slopes for name in each.names)
        units = tuple((name, *each) for name, each in self.units.items())
        rows = self.derived.added_to(self.response.rows, are_respondents=True)
        formula = replace(self._formula, fixed=fixed, random=(*terms,), scaled=False, units=units)
        formula = without_flat_slopes(formula, rows)
        fit = plain_fit(self.problem, formula, replace(self.response, rows=rows))

        pooled = [each.sd for each in slopes if isinstance(each.sd, ScalePrior)]
        means, sds, pools, pool = [0.0], [COEFFICIENT_SD], [-1], -1
        for each in slopes:
            pool += isinstance(each.sd, ScalePrior)
            sd, own = (1.0, pool) if isinstance(each.sd, ScalePrior) else (each.sd, -1)
            means += [each.mean] * len(each.names)
            sds += [sd] * len(each.names)
            pools += [own] * len(each.names)
        priors = Priors(Gamma(), np.array(means), np.array(sds), np.array(pools), len(pooled))
        return self._with_scales(fit, priors, pooled)

    def _with_scales(self, fit: Fit, priors: Priors, pooled: list[ScalePrior]) -> Fit:
        terms = fit.formula.random
        scales = [*(self.scales.get(terms[index]) for index, _ in fit.deviations), *pooled]
        deviations = self._deviations(scales, fit.likelihood.own_variances)
        return fit.variant(replace(priors, deviations=deviations, tails=self._outliers(terms)))

    def _deviations(self, scales: Sequence[ScalePrior | None], residuals: int) -> Deviations:
        # The scales come from yes/no opinion, and are a rough guide to any other outcome.
        looseness, widest = self.family.prior_looseness, self.usual.open_spread
        given = [scale or ScalePrior(1.0, 1.0) for scale in scales]
        medians = [self.family.logit_unit * x.median for x in given] + [1.0] * residuals
        spreads = [max(x.spread, min(looseness * x.spread, widest)) for x in given]
        informative = LogStudent(
            np.array(medians),
            np.array(spreads + [1.0] * residuals),
            are_alike=np.array([x.is_of_change for x in given] + [False] * residuals, bool),
            correlation=self.usual.changes_alike,
        )
        others: dict[int, Deviations] = {k: Gamma() for k, x in enumerate(scales) if x is None}
        return Overruled(informative, others) if others else informative

    def _outliers(self, terms: Sequence[Term]) -> dict[int, ScaleMixture]:
        # Among many areas, a few outliers are expected, and not a share of them.
        chance = self.usual.outlier_chance * min(MANY_AREAS / len(set(self.areas.names)), 1)
        if self.problem.spec.known_context:
            # What sets an area far apart, as DC is, is then mostly known.
            chance *= self.usual.left_by_known_context**2
        # An area has that chance once over all the times, and not again at each.
        times = {name: self.response.rows[name].nunique() for name in self.problem.spec.time}
        return {
            index: Outliers(
                chance / prod(times.get(name, 1) for name in term.group),
                self.usual.outlier_scale / self.scales[term].median,
            )
            for index, term in enumerate(terms)
            if term in self.scales and self.scales[term].has_outliers
        }
