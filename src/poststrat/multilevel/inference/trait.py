"""A multilevel model of a latent trait is fitted together with the items that measure it.

A respondent's likelihood for the mean of people like them is nearly normal. So it stands in the
linear model as one pseudo-answer with its own precision, matched to what everyone else predicts for
that respondent (expectation propagation). Between such fits the items take Newton's steps on the
likelihood with all effects integrated out, whose curvature then gives their uncertainty.

The trait has a mean of 0 and a standard deviation of 1 among the respondents, in every draw.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from poststrat.core.columns import Floats
from poststrat.core.errors import FitError
from poststrat.frames.raking import sum_rows
from poststrat.multilevel.draws import Draws, mirrored
from poststrat.multilevel.fitting import Fit, one_thread
from poststrat.multilevel.inference.laplace import Mode
from poststrat.multilevel.outcomes.items import Items, Measurement
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.priors.distributions import COEFFICIENT_SD

MOST_ROUNDS = 60
SETTLED = 0.3  # a step, in posterior standard deviations
LONGEST_STEP = 0.75  # in logits


@dataclass(frozen=True)
class TraitRound:
    """A round fits the linear model once, around the last round's predictions."""

    items: Items
    response: Response  # with the weights to fit
    people: Floats  # each respondent's share in the trait's zero and unit
    fitted: Callable[[Response], Fit]
    parameters: Floats
    residual_variance: float  # of the trait, among people whom the model takes to be alike
    predicted: Floats  # each respondent's mean, without their own answers
    doubt: Floats  # its variance

    @cached_property
    def _measured(self) -> Measurement:
        variance = self.residual_variance + self.doubt
        return self.items.measured(self.parameters, self.predicted, variance, self.response.weight)

    @property
    def _answers(self) -> Floats:
        return self.predicted + self._measured.score / self._measured.curvature

    @cached_property
    def _sharpening(self) -> Floats:
        """This takes the doubt about a respondent's mean back out of their curvature."""
        return 1 / (1 - self.doubt * self._measured.curvature)

    @cached_property
    def _precision(self) -> Floats:
        return self.response.weight * self._measured.curvature * self._sharpening

    @cached_property
    def _noise(self) -> float:
        """Under weights of this times the precisions, the fit finds this residual variance."""
        squares = self._measured.score**2 / self._measured.curvature
        return float(self.response.weight @ squares / self._precision.sum())

    @cached_property
    def fit(self) -> Fit:
        weight = self._noise * self._precision
        return self.fitted(replace(self.response, total=self._answers, weight=weight))

    @cached_property
    def _mode(self) -> Mode:
        peak, residual = self.fit.peak, self._noise / self.fit.likelihood.scale**2
        return peak.problem.mode(np.append(peak.parameters[:-1], residual), peak.effects)

    @cached_property
    def _means(self) -> Floats:
        fit = self.fit
        linear = fit.system.design @ self._mode.effects + fit.offset_of_priors
        return np.asarray(fit.center + fit.likelihood.scale * linear[fit.cells.of_row])

    @cached_property
    def _variances(self) -> Floats:
        return self.fit.likelihood.scale**2 * self._mode.leverage[self.fit.cells.of_row]

    def _by_effect(self, values: Floats) -> Floats:
        """Carry columns of slopes in the respondents' means to slopes in the effects."""
        fit = self.fit
        of_cells = sum_rows(values, fit.cells.of_row, fit.cells.count)
        return np.asarray(fit.likelihood.scale * (fit.system.design_transposed @ of_cells))

    @cached_property
    def _pulls(self) -> Floats:
        """These say how each parameter pulls on each respondent's mean."""
        return (self.response.weight * self._sharpening)[:, None] * self._measured.mixed

    @cached_property
    def _shifts(self) -> Floats:
        """These say how far each effect moves with each parameter."""
        return self._mode.cholesky.solve(self._by_effect(self._pulls))

    @cached_property
    def _newton(self) -> tuple[Floats, Floats]:
        """Return a square root of the parameters' covariance, and their step in its units."""
        at, items, reach = self._measured, self.items, self.response.weight * self.doubt
        gradient = at.gradient + (self._means - self.predicted - reach * at.score) @ self._pulls
        information = at.information + (reach * at.mixed.T) @ self._pulls
        information -= self._by_effect(self._pulls).T @ self._shifts
        prior = (np.arange(len(gradient)) < len(items.names)) / COEFFICIENT_SD**2
        # No answer could show a move of everybody and every threshold, so none is allowed.
        level = items.restated(self.parameters, 1.0, 1.0) - self.parameters
        information += np.diag(prior) + len(reach) * np.outer(level, level) / (level @ level)
        sizes, directions = np.linalg.eigh(information)
        root = directions / np.sqrt(np.abs(sizes).clip(prior[0]))
        return root, (gradient - prior * self.parameters) @ root

    @property
    def is_settled(self) -> bool:
        return bool(np.linalg.norm(self._newton[1]) < SETTLED)

    def _zero_and_unit(self, means: Floats) -> tuple[float, float]:
        zero = float(self.people @ means)
        between = self.people @ ((means - zero) ** 2 + self._variances)
        return zero, float(np.sqrt(between + self.residual_variance))

    def following(self) -> "TraitRound":
        fit, step = self.fit, np.matmul(*self._newton)
        step *= LONGEST_STEP / max(np.abs(step).max(), LONGEST_STEP)
        while not self.items.are_in_order(self.parameters + 2 * step):
            step /= 2
        moves = fit.likelihood.scale * (fit.system.design @ (self._shifts @ step))
        means = self._means + moves[fit.cells.of_row]
        doubt = self._variances / (1 - self._variances * self._precision)
        predicted = means - doubt * self._precision * (self._answers - self._means)
        zero, unit = self._zero_and_unit(means)
        unit = np.copysign(unit, (self.parameters + step)[0])
        return replace(
            self,
            parameters=self.items.restated(self.parameters + step, zero, unit),
            residual_variance=self.residual_variance / unit**2,
            predicted=(predicted - zero) / unit,
            doubt=doubt / unit**2,
        )

    def draws(self) -> tuple[Draws, Floats]:
        """Return joint draws of the fit's effects, and of the items' parameters."""
        fit, (root, step) = self.fit, self._newton
        noise = mirrored(np.random.default_rng([fit.seed, 8]), len(step) + 1, fit.draw_count)
        changes = root @ (step[:, None] + noise[1:])
        parts = [x.reshape(-1, fit.draw_count) for x in (*fit.draws.terms, fit.draws.fixed)]
        effects = np.concatenate(parts, dtype=np.float32)
        effects += self._as_stacked(self._shifts) @ changes.astype(effects.dtype)

        zero, unit = self._zero_and_unit(self._means)
        leans = self.people * (self._means - zero)
        slopes = self._as_stacked(self._by_effect(np.column_stack([self.people, leans])))
        zeros, spreads = slopes.T @ effects
        # The respondents' own deviations have a mean too, which no answer shows.
        zeros = zeros + np.sqrt(self.residual_variance * self.people @ self.people) * noise[0]
        units = unit * np.exp((spreads - leans @ self._means) / unit**2)

        scale = fit.likelihood.scale
        effects[-len(fit.draws.fixed)] -= (zeros + fit.center * units) / scale
        effects /= units
        *terms, fixed = np.split(effects, np.cumsum([x[..., 0].size for x in fit.draws.terms]))
        values = replace(
            fit.draws,
            terms=[x.reshape(y.shape) for x, y in zip(terms, fit.draws.terms, strict=True)],
            fixed=fixed.astype(np.float64),
            factors=[x / units[:, None, None] for x in fit.draws.factors],
            residual=np.sqrt(self.residual_variance) / scale / units[None],
        )
        parameters = self.parameters[:, None] + changes
        return values, self.items.restated(parameters, fit.center + zeros, units)

    def _as_stacked(self, columns: Floats) -> np.ndarray:
        """Put columns that have a row for each slot of the system in the order of the draws."""
        return np.asarray(columns[self.fit.prior.in_order], np.float32)


def fit_trait(
    items: Items, response: Response, people: Floats, fitted: Callable[[Response], Fit]
) -> tuple[Draws, Floats]:
    """Return draws for the last model that was `fitted`, and those of the items' parameters."""
    nothing = np.zeros(len(people))
    shares = people / people.sum()
    current = TraitRound(items, response, shares, fitted, items.start(), 1.0, nothing, nothing)
    with one_thread():
        for _ in range(MOST_ROUNDS):
            current = current.following()
            if current.is_settled:
                return current.draws()
    raise FitError(
        "The items' parameters did not converge. The answers say too little of one trait: add "
        "items, or leave out those that go with no other."
    )
