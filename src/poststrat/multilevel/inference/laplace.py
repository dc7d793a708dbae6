"""The Laplace approximation is made at the effects' mode, and has an exact gradient."""

from dataclasses import dataclass
from functools import cached_property

from poststrat.core.columns import Floats
from poststrat.core.errors import FitError
from poststrat.multilevel.algebra.blocks import BlockSystem
from poststrat.multilevel.algebra.cholesky import Cholesky
from poststrat.multilevel.inference.moments import Moments
from poststrat.multilevel.outcomes.likelihood import Expansion, GaussianLikelihood, Likelihood
from poststrat.multilevel.structures.precision import EffectPrior, Precision

MAX_NEWTON_STEPS = 200
NEARBY_TOLERANCE = 0.02


@dataclass(frozen=True)
class LatentModel:
    """The effects to integrate over have mean zero: the offset holds their prior means."""

    prior: EffectPrior
    likelihood: Likelihood

    @property
    def system(self) -> BlockSystem:
        return self.prior.system

    def log_joint(
        self,
        effects: Floats,
        parameters: Floats,
        precision: Precision,
        offset: Floats | float = 0.0,
    ) -> tuple[Expansion, float, Floats]:
        """Return the likelihood's expansion at some effects, the log joint density, and the prior
        precision times the effects."""
        at = self.likelihood.expand(self.system.design @ effects + offset, parameters)
        pull = precision.times(effects)
        return at, at.loglik + precision.half_logdet - 0.5 * float(effects @ pull), pull

    def mode(
        self,
        parameters: Floats,
        start: Floats,
        offset: Floats | float = 0.0,
        tolerance: float = 1e-9,
    ) -> "Mode":
        """Find the mode by Newton's method, until a step would gain under half of `tolerance`."""
        system, precision = self.system, self.prior.precision(parameters)
        effects = start
        at, height, pull = self.log_joint(effects, parameters, precision, offset)
        for _ in range(MAX_NEWTON_STEPS):
            curvature = system.curvature(at.weight)
            cholesky = Cholesky(system, curvature, precision)
            gradient = system.design_transposed @ at.score - pull
            step = cholesky.solve(gradient)
            gain = float(gradient @ step)
            if gain < tolerance + 1e-13 * abs(height) or self.likelihood.is_quadratic:
                marginal = height + gain / 2 - cholesky.half_logdet
                found = effects + step
                if self.likelihood.is_quadratic:
                    at, height, _ = self.log_joint(found, parameters, precision, offset)
                    marginal, step = height - cholesky.half_logdet, 0 * step
                return Mode(
                    self, parameters, precision, found, step, at, curvature, cholesky, marginal
                )
            floor = height - 1e-11 * (1 + abs(height))
            at, height, pull = self.log_joint(effects + step, parameters, precision, offset)
            while height < floor:
                step = step / 2
                at, height, pull = self.log_joint(effects + step, parameters, precision, offset)
            effects = effects + step
        raise FitError("The fit did not converge. Check the outcome, and simplify the model.")


@dataclass(frozen=True)
class Mode:
    """This is the normal approximation to the effects at one setting of the parameters."""

    problem: LatentModel
    parameters: Floats
    precision: Precision
    effects: Floats
    last_step: Floats  # what follows was evaluated before it
    at: Expansion
    curvature: Floats
    cholesky: Cholesky
    _uncorrected: float

    @cached_property
    def moments(self) -> Moments:
        return Moments(self.parameters, self.precision, self.cholesky.inverse())

    @cached_property
    def leverage(self) -> Floats:
        return self.problem.system.leverage(self.moments.inverse.stored)

    @cached_property
    def _tilt(self) -> Floats | float:
        """This is the slope of the log-determinant term in each cell's linear predictor."""
        if self.problem.likelihood.is_quadratic:
            return 0.0
        return -0.5 * self.at.weight_slope * self.leverage

    @cached_property
    def _pull(self) -> Floats:
        """This is the slope of the log-determinant term in the effects."""
        if self.problem.likelihood.is_quadratic:
            return 0 * self.effects
        pull: Floats = self.problem.system.design_transposed @ self._tilt
        return pull

    @cached_property
    def skew_shift(self) -> Floats:
        """This is the mean of the effects less their mode, to second order."""
        return self.cholesky.solve(self._pull)

    @property
    def log_marginal(self) -> float:
        """This is Laplace's approximation, corrected for the last step without refactoring."""
        return self._uncorrected + float(self._pull @ self.last_step)

    @property
    def height(self) -> float:
        return self.log_marginal + self.problem.prior.log_prior(self.parameters)

    @property
    def mean(self) -> Floats:
        return self.effects + self.skew_shift

    def gradient(self) -> Floats:
        """Return the gradient of `height` in the parameters."""
        moments, likelihood = self.moments, self.problem.likelihood
        gradient = moments.gradient(self.effects, self.skew_shift)
        if isinstance(likelihood, GaussianLikelihood):
            gradient[-1] += likelihood.own_gradient(
                self.at, moments.determined.sum(), self.parameters
            )
        return gradient

    def offset_gradient(self) -> Floats:
        moved: Floats = self.problem.system.design @ (self.last_step + self.skew_shift)
        return self.at.score + self._tilt - self.at.weight * moved

    def guess(self, parameters: Floats, pull: Floats | float = 0.0) -> Floats:
        """Approximate the mode at other parameters and a further `pull`, without the cells."""
        precision = self.problem.prior.precision(parameters)
        change = self.precision.times(self.effects) - precision.times(self.effects) + pull
        return self.effects + Cholesky(self.problem.system, self.curvature, precision).solve(change)

    def nearby(self, parameters: Floats) -> "Mode":
        """Find the mode at other parameters, to the accuracy that sampling needs."""
        return self.problem.mode(parameters, self.guess(parameters), tolerance=NEARBY_TOLERANCE)
