"""Each cell's log-likelihood gets a quadratic approximation, so that no step needs the cells.

For a continuous outcome that is the model itself. Otherwise each quadratic has the log-likelihood's
mean slope and curvature over the cell's posterior, which corrects both the skew and the variances
that Laplace's approximation at the mode gets wrong.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from poststrat.core.columns import Floats
from poststrat.multilevel.algebra.cholesky import Cholesky
from poststrat.multilevel.inference.laplace import LatentModel
from poststrat.multilevel.inference.moments import Moments
from poststrat.multilevel.outcomes.likelihood import GaussianLikelihood
from poststrat.multilevel.structures.precision import EffectPrior, Precision
from poststrat.multilevel.structures.tails import CellApproximation, Conditional, Tails


@dataclass(frozen=True)
class QuadraticModel:
    """Each cell's log-likelihood is pull x - weight x² / 2, at a residual variance of one."""

    problem: LatentModel
    weight: Floats
    pull: Floats
    tails: Tails | None = None

    @classmethod
    def around(
        cls, problem: LatentModel, mean: Floats, variance: Floats, tails: Tails | None
    ) -> "QuadraticModel":
        """Build the approximation from the mean and variance of each cell's linear predictor."""
        likelihood = problem.likelihood
        if isinstance(likelihood, GaussianLikelihood):
            return cls(problem, likelihood.size, likelihood.size * likelihood.mean, tails)
        # The gaps of an ordered outcome could turn negative, so they are taken at their means.
        _, score, weight, _ = likelihood.expand(mean, np.empty(0))
        rows = slice(len(likelihood.size))
        _, score[rows], weight[rows] = likelihood.binomial.expected(mean[rows], variance[rows])
        return cls(problem, weight, score + weight * mean, tails)

    @property
    def prior(self) -> EffectPrior:
        return self.tails.prior if self.tails else self.problem.prior

    @cached_property
    def curvature(self) -> Floats:
        return self.problem.system.curvature(self.weight)

    @cached_property
    def linear(self) -> Floats:
        return np.asarray(self.problem.system.design_transposed @ self.pull)

    @cached_property
    def squares(self) -> tuple[float, float]:
        """These are a continuous outcome's sum of squares, and its number of respondents."""
        likelihood = self.problem.likelihood
        if not isinstance(likelihood, GaussianLikelihood):
            return 0.0, 0.0
        return likelihood.within + float(self.pull @ likelihood.mean), float(self.weight.sum())

    def at(self, parameters: Floats, given: Conditional | None = None) -> "NormalPosterior":
        prior, pull = given or (self.tails.usual if self.tails else Conditional(self.prior))
        precision = prior.precision(parameters)
        curvature, linear, noise = self.curvature, self.linear, 1.0
        if len(self.prior.residual):
            noise = parameters[-1]
            curvature, linear = curvature / noise, linear / noise
        cholesky = Cholesky(self.problem.system, curvature, precision)
        return NormalPosterior(
            self, parameters, noise, precision, cholesky, cholesky.forward(linear + pull)
        )

    def refitted(self, parameters: Floats) -> "QuadraticModel":
        """Return the approximation refitted around its own posterior at some parameters."""
        solution, likelihood, tails = self.at(parameters), self.problem.likelihood, self.tails
        if tails:
            cells = None
            if not isinstance(likelihood, GaussianLikelihood):
                cells = CellApproximation(
                    likelihood.binomial, self.weight, self.pull, *solution.of_cells
                )
            variance = solution.moments.inverse.stored[self.problem.system.diagonal]
            tails = tails.refitted(parameters, solution.mean, variance, cells)
            solution = self.at(parameters, tails.usual)
        if likelihood.is_quadratic:
            return replace(self, tails=tails)
        return QuadraticModel.around(self.problem, *solution.of_cells, tails)


@dataclass(frozen=True)
class NormalPosterior:
    """Under the quadratic approximation, the effects have this posterior at given parameters."""

    model: QuadraticModel
    parameters: Floats
    noise: float
    precision: Precision
    cholesky: Cholesky
    whitened: Floats  # the factor times the mean

    @cached_property
    def mean(self) -> Floats:
        return self.cholesky.backward(self.whitened)

    @cached_property
    def moments(self) -> Moments:
        return Moments(self.parameters, self.precision, self.cholesky.inverse())

    @cached_property
    def of_cells(self) -> tuple[Floats, Floats]:
        """These are the mean and the variance of each cell's linear predictor."""
        system = self.model.problem.system
        return system.design @ self.mean, system.leverage(self.moments.inverse.stored)

    @property
    def height(self) -> float:
        """This is the parameters' log posterior, up to a constant."""
        model, (squares, respondents) = self.model, self.model.squares
        fit = (
            self.whitened @ self.whitened - squares / self.noise - respondents * np.log(self.noise)
        )
        height = fit / 2 + self.precision.half_logdet - self.cholesky.half_logdet
        height += model.tails.gain(self.parameters) if model.tails else 0
        return float(height + model.prior.log_prior(self.parameters))

    def gradient(self) -> Floats:
        model, mean = self.model, self.mean
        gradient = self.moments.gradient(mean, 0 * mean)
        if len(model.prior.residual):
            squares, respondents = model.squares
            unexplained = (squares - model.linear @ mean) / self.noise
            unexplained += self.moments.determined.sum() - mean @ self.precision.times(mean)
            gradient[-1] += (unexplained - respondents) / (2 * self.noise)
        return gradient + model.tails.slope(self.parameters) if model.tails else gradient
