"""The proposal is the samplers' first guess at the posterior of the parameters.

They work on the cube roots of the standard deviations. An exponential prior, and a posterior that
leans on zero, are close to normal on that scale; on the log scale they have a long left tail.
"""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtri, ndtri

from poststrat.core.columns import Floats
from poststrat.multilevel.inference.laplace import Mode
from poststrat.multilevel.inference.optimise import LARGEST_VARIANCE, SMALLEST_VARIANCE
from poststrat.multilevel.inference.quadratic import QuadraticModel
from poststrat.multilevel.structures.tails import Tails

TAIL_DEGREES = 12
LARGEST_ANGLE = 2.5  # a partial correlation of 0.9999
# The prior alone has a curvature of about this, so a flatter direction is a ridge that bends.
LEAST_CURVATURE = 9.0
MOST_REFITS = 8
SETTLED = 0.3  # a step, in posterior standard deviations

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Proposal:
    """A proposal is a multivariate t distribution of points, which stand for parameters."""

    center: Floats
    covariance: Floats
    is_variance: Mask

    def parameters(self, points: Floats) -> Floats:
        return np.where(self.is_variance, points**6, points)

    def in_range(self, points: Floats) -> Mask:
        low = np.where(self.is_variance, SMALLEST_VARIANCE ** (1 / 6), -LARGEST_ANGLE)
        high = np.where(self.is_variance, LARGEST_VARIANCE ** (1 / 6), LARGEST_ANGLE)
        return np.asarray(((points > low) & (points < high)).all(axis=-1))

    def draw(self, count: int, each: int, free: Mask, rng: np.random.Generator) -> Floats:
        """Draw `count` x `each` points. Those of one row differ in the `free` coordinates alone."""
        order, held = np.argsort(free, kind="stable"), int((~free).sum())
        first = _spread_evenly(count, held + 1, rng)
        second = _spread_evenly(count * each, len(free) - held + 1, rng).reshape(count, each, -1)
        shared = ndtri(first[:, 1:]) * np.sqrt(TAIL_DEGREES / chdtri(TAIL_DEGREES, first[:, :1]))
        distance = TAIL_DEGREES + (shared**2).sum(axis=1)[:, None, None]
        own = ndtri(second[..., 1:]) * np.sqrt(
            distance / chdtri(TAIL_DEGREES + held, second[..., :1])
        )
        standard = np.concatenate([shared[:, None].repeat(each, axis=1), own], axis=2)
        factor = np.linalg.cholesky(self.covariance[np.ix_(order, order)])
        return np.asarray(self.center + (standard @ factor.T)[..., order.argsort()])

    def log_density(self, points: Floats) -> Floats:
        """Return the log density at the points, up to a constant that all proposals share."""
        factor = np.linalg.cholesky(self.covariance)
        distance = (np.linalg.solve(factor, (points - self.center).T) ** 2).sum(axis=0)
        tail: Floats = -0.5 * (TAIL_DEGREES + len(self.center)) * np.log1p(distance / TAIL_DEGREES)
        return tail - float(np.log(factor.diagonal()).sum())

    def refitted(self, points: Floats, weights: Floats, effective_size: float) -> "Proposal":
        """Move towards a weighted sample, as far as its effective size justifies."""
        trust = effective_size / (effective_size + 3 * len(self.center))
        center = self.center + trust * (weights @ points - self.center)
        spread = (points - center).T * weights @ (points - center)
        covariance = self.covariance + trust * (spread - self.covariance)
        return Proposal(center, covariance, self.is_variance)


def _spread_evenly(count: int, width: int, rng: np.random.Generator) -> Floats:
    """Draw a Latin hypercube: each column has a value in each of `count` equal parts of 0 to 1."""
    parts = rng.permuted(np.tile(np.arange(count)[:, None], width), axis=0)
    return np.asarray((parts + rng.random(parts.shape).clip(1e-9)) / count)


def settle(peak: Mode) -> tuple[QuadraticModel, Proposal]:
    """From Laplace's mode, refit the quadratic approximation and climb it until the two agree."""
    problem, is_variance = peak.problem, peak.problem.prior.is_variance
    leverage = 0 * peak.at.weight if problem.likelihood.is_quadratic else peak.leverage
    model = QuadraticModel.around(
        problem, problem.system.design @ peak.mean, leverage, Tails.of(problem.prior)
    )
    center = np.where(is_variance, np.abs(peak.parameters) ** (1 / 6), peak.parameters)
    proposal = Proposal(center, np.eye(len(center)), is_variance)
    if model.tails:
        model = model.refitted(peak.parameters).refitted(peak.parameters)

    def slope(point: Floats) -> Floats:
        rates = np.where(is_variance, 6 * point**5, 1)
        return model.at(proposal.parameters(point)).gradient() * rates

    here, steps = slope(center), 0.01 * np.where(is_variance, center, 1)
    hessian = np.array([slope(center + step) - here for step in np.diag(steps)])
    hessian = hessian.reshape(2 * center.shape) / steps[:, None]
    sizes, directions = np.linalg.eigh(-0.5 * (hessian + hessian.T))
    covariance = directions / np.maximum(sizes, LEAST_CURVATURE) @ directions.T
    for _ in range(MOST_REFITS):
        reach = np.where(is_variance, center, 1) / 6
        step = np.clip(covariance @ here, -reach, reach)
        # Where whole areas answer alike, the variances can run off to where no point is in range.
        center = np.minimum(center + step, LARGEST_VARIANCE ** (1 / 6))
        if model.tails or not problem.likelihood.is_quadratic:
            model = model.refitted(proposal.parameters(center))
        if step @ here < SETTLED**2:
            break
        here = slope(center)
    return model, replace(proposal, center=center, covariance=covariance)
