"""A formula is fitted to a survey here."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from math import comb
from typing import Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from poststrat.core.columns import Floats, totals, weighted_mean
from poststrat.core.errors import ConfigError, FitError
from poststrat.multilevel.algebra.blocks import BlockSystem
from poststrat.multilevel.algebra.layout import Layout, TermColumn
from poststrat.multilevel.design import check_design, fixed_effects, offsets_of, survey_cells
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.inference.laplace import LatentModel, Mode
from poststrat.multilevel.inference.maximum_likelihood import maximise_likelihood
from poststrat.multilevel.inference.optimise import Point
from poststrat.multilevel.inference.posterior import find_peak, sample_posterior
from poststrat.multilevel.ordering import in_data_order, own_seed
from poststrat.multilevel.outcomes.likelihood import (
    CumulativeLikelihood,
    GaussianLikelihood,
    Likelihood,
)
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.rows import Rows
from poststrat.multilevel.priors.distributions import COEFFICIENT_SD, Priors
from poststrat.multilevel.structures.groupings import Walk, grouping
from poststrat.multilevel.structures.neighbours import Neighbours
from poststrat.multilevel.structures.precision import EffectPrior

Inference = Literal["posterior", "ml"]

MAX_STORED_EFFECTS = 2_000_000_000
MAX_PAIRS = 1_000_000_000  # of terms, over all the cells
LARGEST_DENSE_MAP = 100  # areas; a larger map is factored as the sparse matrix that it is
# The peak need be found only to this share of a posterior standard deviation.
PEAK_TOLERANCE = 0.05


@cache
def _thread_pools(with_learners: bool) -> ThreadpoolController:
    """Find the loaded thread pools. That is slow, so it is repeated only once learners load."""
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """Use one thread: more would slow small matrices, and make last digits depend on the cores."""
    with _thread_pools("sklearn" in sys.modules).limit(limits=1):
        yield


class Fit:
    """This is a model of a survey. Each of its results is computed when it is first asked for."""

    def __init__(
        self,
        formula: Formula,
        response: Response,
        inference: Inference,
        draws: int,
        seed: int,
        neighbours: Neighbours | None = None,
        least_noise: float = 0.0,
    ) -> None:
        for term in formula.random:
            if inference == "ml" and term.structure != "independent":
                raise ConfigError(f"{term.written()} is fitted only as a posterior, not by ML.")
        if response.family.is_ordered:
            formula = replace(formula, intercept=True)  # its cuts are intercepts
        self.formula, self.response, self.draw_count = formula, response, draws
        self._given_seed = seed
        self.is_ml, self.neighbours, self.priors = inference == "ml", neighbours, Priors()
        cells = survey_cells(formula, response.rows)
        # Contrasts are against the first level by name.
        self.cells = cells if self.is_ml else in_data_order(cells, response, formula.slopes)
        cell, count = self.cells.of_row, self.cells.count
        check_design(count, comb(len(formula.random) + 1, 2), "pairs of terms", MAX_PAIRS)
        offsets, people = offsets_of(formula, self.cells), response.weight * response.respondents
        # An intercept takes up the offsets' mean, which then cannot strain its prior.
        self.mean_offset = weighted_mean(offsets[cell], people) * formula.intercept
        with one_thread():
            offsets = offsets - self.mean_offset
            self.rows = Rows.of(response, cell, offsets, formula.intercept, least_noise)
            self.likelihood: Likelihood = self.rows.likelihood
            self.size = self.likelihood.size
            if response.family.is_ordered:
                self.size = totals(cell, people, count)
            self.groupings = [
                grouping(x, self.cells, self.size, neighbours) for x in formula.random
            ]
            self.fixed = fixed_effects(formula, self.cells, self.size)
            self._matrix = self.rows.matrix(self.fixed.matrix(self.cells))
        self._check_size()
        if not formula.intercept and isinstance(self.likelihood, GaussianLikelihood):
            # The outcome is not centred, so the prior must be centred on its mean.
            level = np.full(count, self.likelihood.null_predictor())
            self.priors = Priors(coefficient_mean=np.linalg.lstsq(self._matrix, level)[0])

    @property
    def center(self) -> float:
        """The intercept is fitted less this, in the linear predictor's own units."""
        return self.likelihood.center - self.mean_offset

    def _check_size(self) -> None:
        """Refuse a model that is too large, before any other work."""
        effects = sum(each.width * each.count for each in self.groupings)
        if effects * self.draw_count > MAX_STORED_EFFECTS:
            raise FitError(
                f"{self.draw_count:,} draws of {effects:,} effects are more than the limit of "
                f"{MAX_STORED_EFFECTS:,} values. Ask for fewer draws."
            )
        self._components = [self.rows.component(x) for g in self.groupings for x in g.components()]
        maps = [k for k, x in enumerate(self.formula.random) if x.structure == "car"]
        maps = [k for k in maps if self.groupings[k].count > LARGEST_DENSE_MAP]
        self._on_map = max(maps, key=lambda k: self.groupings[k].count, default=None)
        before = self.groupings[: self._on_map]
        self._field = sum(each.width for each in before) if maps else None
        if not self.is_ml:
            Layout(self._components, self._matrix.shape[1], self._field)

    @cached_property
    def seed(self) -> int:
        return own_seed(self._given_seed, self.response, self.cells.of_row)

    def terms_with(self, names: Collection[str]) -> list[int]:
        """Return the places of the random terms whose groups hold any of these columns."""
        return [k for k, term in enumerate(self.formula.random) if set(term.group) & set(names)]

    def _follows(self, index: int) -> int | None:
        """Return the first term of this term's pool, or None if there is no earlier one."""
        pools = [term.pool for term in self.formula.random]
        first = pools.index(pools[index])
        return first if pools[index] and first < index else None

    @property
    def deviations(self) -> list[tuple[int, int]]:
        """This lists the term and column of each standard deviation, in their priors' order."""
        own = (k for k in range(len(self.groupings)) if self._follows(k) is None)
        return [(term, column) for term in own for column in range(self.groupings[term].width)]

    @cached_property
    def information(self) -> Floats:
        """This is the Fisher information in each cell's answers about its linear predictor."""
        rows = self.rows.component(TermColumn.of(np.arange(self.cells.count)))
        squares = 1 if rows.values is None else rows.values**2
        return totals(rows.codes, self.peak.at.weight * squares, self.cells.count)

    def variant(self, priors: Priors, offset: Floats | None = None) -> "Fit":
        """Return this fit under other priors. `offset` is in the fit, but in no prediction."""
        other = copy(self)
        for fitted in ("prior", "peak", "draws", "information"):
            vars(other).pop(fitted, None)
        other.priors = priors
        other.likelihood = self.likelihood if offset is None else self.likelihood.shifted(offset)
        return other

    def _effect_prior(self, system: BlockSystem, priors: Priors | None) -> EffectPrior:
        patterns = []
        for index, each in enumerate(self.groupings):
            pattern = each.pattern
            if isinstance(each, Walk) and index in self.priors.jumps:
                pattern = each.with_steps(self.priors.jumps[index])
            patterns.append(replace(pattern, follows=self._follows(index)))
        return EffectPrior(system, patterns, priors, self.likelihood.own_variances, self._on_map)

    def _of_coefficients(
        self, of_columns: Floats | float, of_cuts: Floats | float | None
    ) -> Floats:
        return self.rows.coefficients(of_columns, len(self.fixed.columns), of_cuts)

    @cached_property
    def optimum(self) -> Point:
        """This is the maximum of the likelihood."""
        with one_thread():
            prior = self._effect_prior(BlockSystem(self._components, self._matrix[:, :0]), None)
            start = np.zeros(len(self.fixed.columns))
            if self.formula.intercept and not isinstance(self.likelihood, CumulativeLikelihood):
                start[0] = self.likelihood.null_predictor()
            start = self._of_coefficients(start, self.rows.cuts)
            names = self.fixed.names[self.rows.cuts is not None :]
            problem = LatentModel(prior, self.likelihood)
            return maximise_likelihood(problem, self.groupings, self._matrix, names, start)

    @cached_property
    def system(self) -> BlockSystem:
        """This is the layout of the fixed and random effects together."""
        return BlockSystem(self._components, self._matrix, self._field)

    @cached_property
    def prior(self) -> EffectPrior:
        priors, basis = self.priors, self.priors.coefficient_basis
        if basis is not None and self.rows.cuts is not None:
            whole = np.eye(self._matrix.shape[1])
            whole[: len(basis) - 1, : len(basis) - 1] = basis[1:, 1:]
            basis = whole
        priors = replace(
            priors,
            coefficient_sd=self._of_coefficients(priors.coefficient_sd, COEFFICIENT_SD),
            pools=self._of_coefficients(np.asarray(priors.pools), -1).astype(np.intp),
            coefficient_basis=basis,
        )
        return self._effect_prior(self.system, priors)

    def _prior_means(self) -> Floats:
        return self._of_coefficients(self.priors.coefficient_mean, self.rows.cuts)

    @property
    def offset_of_priors(self) -> Floats:
        return self._matrix @ self._prior_means()

    def peak_of(self, likelihood: Likelihood, tolerance: float = PEAK_TOLERANCE) -> Mode:
        """Find the posterior mode for other answers in the same cells, from a fresh start."""
        with one_thread():
            problem = LatentModel(self.prior, likelihood.shifted(self.offset_of_priors))
            return find_peak(problem, tolerance)

    @cached_property
    def peak(self) -> Mode:
        """This is the posterior at the most probable parameters, less the effects' prior means."""
        return self.peak_of(self.likelihood)

    @cached_property
    def posterior(self) -> "Fit":
        """This is the fit that gives the intervals. ML's own would take the variances as known."""
        if not self.is_ml:
            return self
        return Fit(self.formula, self.response, "posterior", self.draw_count, self._given_seed)

    @cached_property
    def draws(self) -> Draws:
        if not self.draw_count:
            raise ConfigError("A posterior needs draws. For point estimates, use inference='ml'.")
        with one_thread():
            sample = sample_posterior(self.peak, self.draw_count, np.random.default_rng(self.seed))
        values = self._values(self.prior, sample.effects, self._prior_means(), sample.parameters)
        return replace(
            values, diagnostics={"sampler": sample.sampler, "effective_size": sample.effective_size}
        )

    @cached_property
    def estimate(self) -> Draws:
        """These are the maximum-likelihood estimates and the conditional modes."""
        mode = self.optimum.mode
        return self._at_mode(mode, mode.effects, self.optimum.coefficients)

    def at_peak(self, peak: Mode | None = None) -> Draws:
        """Return the effects' mean at the most probable parameters."""
        peak = peak or self.peak
        return self._at_mode(peak, peak.mean, self._prior_means())

    def _at_mode(self, mode: Mode, effects: Floats, coefficients: Floats) -> Draws:
        """Return effects as one draw, adding `coefficients` to any that the mode's system holds."""
        prior = mode.problem.prior
        ordered = effects[prior.in_order, None]
        return self._values(prior, ordered, coefficients, mode.parameters[None])

    def _values(
        self, prior: EffectPrior, effects: np.ndarray, coefficients: Floats, parameters: Floats
    ) -> Draws:
        *terms, found = np.split(effects, np.cumsum([x.size for x in prior.slots], dtype=int))
        fixed, cuts = (
            coefficients[:, None] + (found if len(found) else 0),
            np.empty((0, len(parameters))),
        )
        fixed = np.broadcast_to(fixed, (len(fixed), len(parameters)))
        if self.rows.cuts is not None:
            slopes, cuts = np.split(fixed, [-len(self.rows.cuts)])
            fixed, cuts = np.vstack([0 * cuts[:1], slopes]), np.sort(cuts, axis=0)
        shaped = [
            x.reshape(*slots.T.shape, -1) for x, slots in zip(terms, prior.slots, strict=True)
        ]
        residual = np.sqrt(parameters[:, prior.residual].T)
        return Draws(shaped, fixed, cuts, prior.factors(parameters), residual)

    def diagnostics(self) -> dict[str, float | str]:
        """Return which sampler gave the posterior and its effective size, or nothing for ML."""
        return {} if self.is_ml else dict(self.draws.diagnostics)
