"""Opinion's slopes and the standard deviations are drawn by adaptive importance sampling.

Given those few, all else is normal: true opinion, the controls' coefficients and any random
effects. They are integrated out exactly for a numeric outcome, and by Laplace's method for a logit.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit, logsumexp, softmax

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import FitError
from poststrat.estimators.regression.opinion import Opinion
from poststrat.multilevel.inference.proposal import Proposal
from poststrat.multilevel.prediction.cells import flattening

_LOGISTIC_VARIANCE = np.pi**2 / 3
_POINTS_IN_A_ROUND, _MOST_ROUNDS, _FEWEST = 128, 60, 50
# A logit's intervals come from these points, and a numeric outcome takes little more than its SDs.
_ENOUGH_FOR_A_LOGIT, _ENOUGH = 600, 150
_VALUES_AT_ONCE, _NEWTON_STEPS, DRAWS = 500_000, 30, 20_000


@dataclass(frozen=True)
class Regression:
    """Every array is laid out by area and row. A point has the slopes and the SDs."""

    outcome: Floats  # standardised, unless it is binary
    is_row: Floats
    is_binary: bool
    controls: Floats  # scaled so that their coefficients' priors are standard normal
    multipliers: Floats  # of opinion, for each slope
    expected: Floats  # their products with its mean, net of the controls
    opinion: Opinion
    kernels: list[Floats]  # the correlations of each random effect that stays within an area
    indicators: list[Floats]  # the levels of each that crosses the areas
    reported: Floats  # which takes the controls' coefficients to the user's units

    def errors(self, slopes: Floats, sds: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the three parts of each point's covariance: by row, by area, and shared.

        The controls are the first of the shared effects.
        """
        opinion, each = self.opinion, iter(sds.T[..., None, None, None])
        slope = np.einsum("atk,pk->pat", self.multipliers, slopes)
        within = opinion.within * slope[..., None] * slope[..., None, :]
        within += sum(next(each) ** 2 * kernel for kernel in self.kernels)
        controls = np.broadcast_to(self.controls, (len(slopes), *self.controls.shape))
        crossed = [next(each) * levels for levels in self.indicators]
        shared = np.concatenate([controls, slope[..., None] * opinion.loadings, *crossed], axis=-1)
        own = slope**2 * opinion.own
        if not self.is_binary:
            own = np.where(self.is_row, next(each)[..., 0] ** 2 + own + 1e-8, 1)
        return own, within, shared

    def _unexplained(self, own: Floats, within: Floats, shared: Floats) -> Floats:
        """Return each point's variance of a row's errors, net of what the controls take up."""
        basis = self.controls / np.sqrt((self.controls**2).sum(axis=(0, 1)))
        count, rest = basis.shape[-1], self.is_row - (basis**2).sum(axis=-1)
        blocks = np.eye(rest.shape[1]) * self.is_row[..., None] - basis @ basis.mT
        effects = shared[..., count:].reshape(len(own), rest.size, -1)
        squares = (own * rest).sum(axis=(1, 2)) + (within * blocks).sum(axis=(1, 2, 3))
        squares += (effects**2).sum(axis=(1, 2))
        squares -= ((basis.reshape(rest.size, count).T @ effects) ** 2).sum(axis=(1, 2))
        return np.asarray(squares / rest.sum())

    def conditional(self, slopes: Floats, sds: Floats) -> tuple[Floats, Floats, Floats]:
        """Return each point's log likelihood, and its controls' posterior means and variances."""
        own, within, shared = self.errors(slopes, sds)
        count, reach = self.controls.shape[-1], np.ones((len(slopes), 1))
        mean = np.einsum("atk,pk->pat", self.expected, slopes)
        if self.is_binary:
            # The controls' prior widens with the errors, or a huge slope would serve to narrow it.
            reach = np.sqrt(
                1 + self._unexplained(own, within, shared)[:, None] / _LOGISTIC_VARIANCE
            )
            shared[..., :count] *= reach[:, None, None]
            # A row's own doubt flattens its logistic curve, which Laplace's method would miss.
            steepness, linear = self.is_row * flattening(own), 0 * mean
            for _ in range(_NEWTON_STEPS):
                chance = expit(steepness * linear)
                noise = 1 / (steepness**2 * chance * (1 - chance)).clip(1e-9)
                working = linear + noise * steepness * (self.outcome - chance)
                solved = Solved.of(working - mean, noise, within, shared)
                linear, before = working - noise * solved.weights, linear
                if abs(linear - before).max() < 0.01:
                    break
            fit = log_expit((2 * self.outcome - 1) * steepness * linear) + np.log(noise) / 2
            fit -= solved.weights * (linear - mean) / 2
        else:
            solved = Solved.of(self.outcome - mean, own, within, shared)
            fit = -solved.weights * (self.outcome - mean) / 2
        covariance = np.linalg.inv(solved.precision)[:, :count, :count]
        return (
            fit.sum(axis=(1, 2)) - solved.log_determinant / 2,
            reach * solved.effects[:, :count] @ self.reported.T,
            reach**2 * (self.reported @ covariance * self.reported).sum(axis=-1),
        )

    def draws(self, rng: np.random.Generator) -> tuple[Floats, Floats, Floats]:
        """Return draws (rows) of the slopes, the SDs and the controls' coefficients."""
        count = self.multipliers.shape[-1]
        size = count + len(self.kernels) + len(self.indicators) + (not self.is_binary)
        is_sd = np.arange(size) >= count
        proposals = [Proposal(0.7 * is_sd, np.diag(np.where(is_sd, 0.3, 1.5) ** 2), is_sd)]
        parts = [self.controls, self.opinion.loadings, self.opinion.within, *self.indicators]
        at_once = max(_VALUES_AT_ONCE // sum(x.size for x in parts), 1)
        enough = _ENOUGH_FOR_A_LOGIT if self.is_binary else _ENOUGH
        found: list[tuple[Floats, ...]] = []
        for _ in range(_MOST_ROUNDS):
            drawn = proposals[-1].draw(_POINTS_IN_A_ROUND, 1, np.zeros(size, bool), rng)[:, 0]
            drawn = drawn[(drawn[:, is_sd] > 0).all(axis=1)]
            for some in np.split(drawn, range(at_once, len(drawn), at_once)):
                found.append((some, *self.conditional(some[:, :count], some[:, count:] ** 3)))
            points, heights, means, variances = map(np.concatenate, zip(*found, strict=True))
            slopes, roots = np.split(points, [count], axis=1)
            # Each SD has a standard exponential prior, and the points hold their cube roots.
            heights += (2 * np.log(roots) - roots**3).sum(axis=1) + log_prior(slopes)
            heights -= logsumexp([x.log_density(points) for x in proposals], axis=0)
            if _effective(weights := softmax(heights)) >= enough:
                break
            # While few points count, flatter weights keep the next proposal from collapsing.
            while (effective := _effective(softmax(heights))) < min(10 * size, len(points) / 2):
                heights *= 0.8
            proposals.append(proposals[-1].refitted(points, softmax(heights), effective))
        if _effective(weights) < _FEWEST:
            raise FitError("The regression's posterior could not be sampled. Use fewer terms.")
        taken = resampled(weights)
        errors = np.sqrt(variances[taken]) * rng.standard_normal(means[taken].shape)
        return slopes[taken], roots[taken] ** 3, means[taken] + errors


def log_prior(slopes: Floats) -> Floats:
    """In a logit, this is a flat prior on opinion's correlation with the latent outcome."""
    return np.asarray(-1.5 * np.log1p(slopes**2 / _LOGISTIC_VARIANCE).sum(axis=1))


def resampled(weights: Floats) -> Ints:
    return weights.cumsum()[:-1].searchsorted((np.arange(DRAWS) + 0.5) / DRAWS)


def _effective(weights: Floats) -> float:
    return float(1 / (weights @ weights))


@dataclass(frozen=True)
class Solved:
    """A covariance of blocks and shared effects is solved here by Woodbury's identity."""

    weights: Floats  # the values, divided by their covariance
    log_determinant: Floats
    effects: Floats
    precision: Floats  # of the effects

    @classmethod
    def of(cls, values: Floats, noise: Floats, within: Floats, shared: Floats) -> "Solved":
        blocks = within + noise[..., None] * np.eye(noise.shape[-1])
        inverse, flat = np.linalg.inv(blocks), (len(values), -1, shared.shape[-1])
        divided = (inverse @ shared).reshape(flat)
        precision = np.eye(flat[-1]) + shared.reshape(flat).mT @ divided
        effects = np.linalg.solve(precision, divided.mT @ values.reshape(len(values), -1, 1))
        weights = (inverse @ values[..., None])[..., 0] - (divided @ effects).reshape(values.shape)
        sizes = np.linalg.slogdet(blocks)[1].sum(axis=1) + np.linalg.slogdet(precision)[1]
        return cls(weights, sizes, np.asarray(effects[..., 0], float), precision)
