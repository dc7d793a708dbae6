"""Likelihoods are computed over cells of respondents who share every predictor."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from poststrat.core.columns import Floats

_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(4)


class Expansion(NamedTuple):
    """This holds the log-likelihood and its derivatives in each cell's linear predictor."""

    loglik: float
    score: Floats
    weight: Floats  # minus the second derivative
    mean: Floats

    @property
    def weight_slope(self) -> Floats:
        """This is the weight's own derivative, in a likelihood that is not quadratic."""
        return self.weight * (1 - 2 * self.mean)


@dataclass(frozen=True)
class BinomialLikelihood:
    size: Floats
    successes: Floats
    log_constant: float
    offset: Floats | float = 0.0
    center = 0.0
    scale = 1.0
    own_variances = 0
    is_quadratic = False

    @property
    def binomial(self) -> "BinomialLikelihood":
        """This is the binomial part of the likelihood, which here is all of it."""
        return self

    def expand(self, predictor: Floats, variances: Floats) -> Expansion:
        of_rows, score, weight, mean = self.by_row(predictor)
        return Expansion(float(of_rows.sum()) + self.log_constant, score, weight, mean)

    def by_row(self, predictor: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return what `expand` does, with a log-likelihood for each row along the last axis."""
        predictor = predictor + self.offset
        magnitude = np.abs(predictor)
        odds = np.exp(-magnitude)  # of the less likely answer, so it cannot overflow
        likelier = 1 / (1 + odds)
        mean = 0.5 + np.copysign(likelier - 0.5, predictor)
        log_partition = 0.5 * (predictor + magnitude) - np.log(likelier)
        return (
            self.successes * predictor - self.size * log_partition,
            self.successes - self.size * mean,
            self.size * odds * likelier**2,
            mean,
        )

    def expected(self, mean: Floats, variance: Floats) -> Floats:
        """Return each row's log-likelihood, score and weight, averaged over a normal predictor."""
        spread, total = np.sqrt(np.maximum(variance, 0)), np.zeros((3, *mean.shape))
        for node, share in zip(_NODES, _NODE_WEIGHTS / _NODE_WEIGHTS.sum(), strict=True):
            for part, values in zip(total, self.by_row(mean + node * spread), strict=False):
                part += share * values
        return total

    def shifted(self, offset: Floats) -> "BinomialLikelihood":
        """Return the likelihood with an offset added to each cell's linear predictor."""
        return replace(self, offset=self.offset + offset)

    def null_predictor(self) -> float:
        share = self.successes.sum() / self.size.sum()
        return float(np.log(share / (1 - share)))


@dataclass(frozen=True)
class GaussianLikelihood:
    """The outcome is standardised, and its residual variance is the model's last variance."""

    size: Floats
    mean: Floats
    within: float  # the sum of squares around the cell means
    center: float
    scale: float
    own_variances = 1
    is_quadratic = True

    def expand(self, predictor: Floats, variances: Floats) -> Expansion:
        residual, weight = self.mean - predictor, self.size / variances[-1]
        score = weight * residual
        normaliser = self.size.sum() * np.log(2 * np.pi * variances[-1] * self.scale**2)
        squares = self.within / variances[-1] + score @ residual
        return Expansion(float(-0.5 * (normaliser + squares)), score, weight, predictor)

    def shifted(self, offset: Floats) -> "GaussianLikelihood":
        return replace(self, mean=self.mean - offset)

    def own_gradient(self, at: Expansion, determined: float, variances: Floats) -> float:
        """Return the marginal log-likelihood's slope in the residual variance, given how many
        effects the data determine."""
        squares = self.within / variances[-1] + at.score @ (self.mean - at.mean)
        return float(0.5 * (squares + determined - self.size.sum()) / variances[-1])

    def null_predictor(self) -> float:
        return 0.0 if self.center else float(self.size @ self.mean / self.size.sum())


@dataclass(frozen=True)
class CumulativeLikelihood:
    """Ordered answers have a cumulative logit, written as a binomial likelihood with further rows.

    With s the logistic curve, an answer between the cuts a and b has the chance
    s(x - a) s(b - x) (1 - exp(a - b)). So it is a success at the cut below it and a failure at the
    cut above, times a factor in the gap between the two. The gaps are the last rows.
    """

    binomial: BinomialLikelihood  # a row for each cell and cut
    between: Floats  # the respondents in each category but the first and last
    least_gap: Floats  # below it a quadratic stands in, so that crossed cuts are merely unlikely
    gap_offset: Floats | float = 0.0
    center = 0.0
    scale = 1.0
    own_variances = 0
    is_quadratic = False

    @property
    def size(self) -> Floats:
        return self.binomial.size

    def expand(self, predictor: Floats, variances: Floats) -> Expansion:
        at = self.binomial.expand(predictor[: len(self.size)], variances)
        given = predictor[len(self.size) :] + self.gap_offset
        gap = given.clip(self.least_gap, 50)
        ratio, short = 1 / np.expm1(gap), np.minimum(given - gap, 0)
        score, weight = self.between * ratio, self.between * ratio * (1 + ratio)
        loglik = short @ (score - weight * short / 2) - self.between @ np.log1p(ratio)
        # The last item for the gaps is what `weight_slope` needs in the place of a mean.
        of_gaps = score - weight * short, weight, np.where(short < 0, 0.5, 1 + ratio)
        return Expansion(at.loglik + loglik, *map(np.append, at[1:], of_gaps))

    def shifted(self, offset: Floats) -> "CumulativeLikelihood":
        of_cuts, of_gaps = np.split(offset, [len(self.size)])
        return replace(
            self, binomial=self.binomial.shifted(of_cuts), gap_offset=self.gap_offset + of_gaps
        )


Likelihood = BinomialLikelihood | GaussianLikelihood | CumulativeLikelihood
