"""A fractional logit (Papke and Wooldridge 1996) fits numbers as fractions of their range.

The logit is nearly straight in the middle of the range, and nearly a logarithm at its ends. So one
model adds the effects on a symmetric outcome, multiplies those on a skewed amount, and keeps a mean
inside its scale. It assumes no distribution, and each group's answers have a dispersion of their
own, which is estimated first and becomes part of the weights.

A skewed amount has far longer tails than this likelihood expects, and one huge answer would carry
its small cell away. So the most extreme answers are drawn in, and all rise to keep the mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from poststrat.core.columns import Floats, weighted_mean
from poststrat.multilevel.families import GAUSSIAN
from poststrat.multilevel.families.binomial import Binomial
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.formula.terms import Term, complete_terms
from poststrat.multilevel.outcomes.response import Response

# This floor is a share of the answers' own dispersion, as the predictors may explain them exactly.
LEAST_DISPERSION = 1e-4
LARGEST_USUAL_RESIDUAL, ROUNDS = 5.0, 8  # in SDs of the residuals, once they are drawn in


@dataclass(frozen=True)
class Fractional(Binomial):
    """The answers are fractions of the way from `low` to `high`, with this mean and SD."""

    mean: float
    sd: float
    low: float = 0.0
    high: float = 1.0
    shared_error: float = 0.0
    name, prior_looseness = "fractional", GAUSSIAN.prior_looseness

    @property
    def logit_unit(self) -> float:  # type: ignore[override]
        # However skewed an amount is, its effects are no larger than a rare yes/no answer's.
        return min(GAUSSIAN.logit_unit * self.sd / (self.mean * (1 - self.mean)), 1.0)

    def usable_results(self, values: Floats, name: str, what: str) -> Floats:
        fractions = (values - self.low) / (self.high - self.low)
        return super().usable_results(fractions.clip(0, 1), name, what)


def as_fractions(response: Response, formula: Formula, groups: Sequence[str]) -> Response:
    """Rescale answers to fractions, weighted by each group's dispersion around the `formula`."""
    low, high = response.scores[[0, -1]]
    # Without rounding, answers in other units would differ in their last bits.
    fractions = ((response.answers - low) / (high - low)).round(10)
    people = response.weight * response.respondents
    mean = np.full(len(fractions), weighted_mean(fractions, people))
    first = _winsorised(fractions, mean, 1.0, response)
    alike, whole = _with_one_dispersion(response, first)
    means, determined = _fitted(alike, formula.unstructured())

    def squares(values: Floats, means: Floats) -> Floats:
        pearson = (values - means) ** 2 / (means * (1 - means)) / (1 - determined / people.sum())
        return np.asarray(np.maximum(pearson, LEAST_DISPERSION * whole))

    dispersion = _dispersions(squares(first, means), response, formula, groups)
    kept = _winsorised(fractions, means, dispersion, response)
    excess = float(people @ (fractions - kept))
    kept, means = _raised(kept, excess, people), _raised(means, excess, people)
    dispersion *= weighted_mean(squares(kept, means) / dispersion, people)
    # That rise has a sampling error too, which all groups share.
    lost = response.weight * people @ ((fractions - means) ** 2 - (kept - means) ** 2)
    error = np.sqrt(max(lost, 0)) / (people @ (means * (1 - means)))
    alike = _with_one_dispersion(response, kept, float(error))[0]
    return replace(alike, weight=response.weight / dispersion)


def _dispersions(
    squares: Floats, response: Response, formula: Formula, groups: Sequence[str]
) -> Floats:
    """Return the mean of the squared Pearson residuals in each row's `groups`."""
    dispersion, people = np.ones(len(squares)), response.weight * response.respondents
    of_groups = replace(formula, fixed=(), random=complete_terms(Term((x,)) for x in groups))
    # Absolute residuals show a group's spread far more precisely, and their squares show the rest.
    for power in (0.5, 1) if groups and np.ptp(squares) else ():
        sizes = (squares / dispersion) ** power
        relative = _with_one_dispersion(response, sizes / (2 * sizes.max()))[0]
        dispersion *= _fitted(relative, of_groups)[0] ** (1 / power)
    return dispersion * weighted_mean(squares / dispersion, people)


def _winsorised(
    fractions: Floats, means: Floats, dispersion: Floats | float, response: Response
) -> Floats:
    """Draw in the largest residuals, by at most one standard error of the answers' mean in all.

    So a large poll keeps its groups' own tails.
    """
    people, residuals = response.weight * response.respondents, fractions - means
    sds = np.sqrt(dispersion * means * (1 - means))
    sizes, error = abs(residuals / sds), np.sqrt(response.weight * people @ residuals**2)

    def moved(limit: float) -> float:
        return float(people @ (sds * (sizes - limit).clip(0)))

    limit = np.inf
    for _ in range(ROUNDS):
        limit = LARGEST_USUAL_RESIDUAL * weighted_mean(sizes.clip(0, limit) ** 2, people) ** 0.5
    if moved(limit) > error:
        limit = brentq(lambda x: moved(x) - error, limit, sizes.max())
    return np.asarray(fractions.clip(means - limit * sds, means + limit * sds).round(10))


def _raised(fractions: Floats, excess: float, people: Floats) -> Floats:
    """Raise every logit alike, to first order, so that the sum regains what was drawn in."""
    slopes = fractions * (1 - fractions)
    rise = excess and excess / (people @ slopes)
    return np.asarray((fractions + rise * slopes).clip(0, 1).round(10))


def _with_one_dispersion(
    response: Response, fractions: Floats, shared_error: float = 0.0
) -> tuple[Response, float]:
    """Return the response and its dispersion: its variance over a yes/no answer's of that mean."""
    people = response.weight * response.respondents
    mean = weighted_mean(fractions, people)
    variance = weighted_mean((fractions - mean) ** 2, people)
    dispersion, (low, high) = variance / (mean * (1 - mean)), response.scores[[0, -1]]
    family = Fractional(mean, variance**0.5, low, high, shared_error)
    total, weight = fractions * response.respondents, response.weight / dispersion
    return replace(response, family=family, total=total, weight=weight, labels=None), dispersion


def _fitted(response: Response, formula: Formula) -> tuple[Floats, float]:
    """Return each row's mean, and the effective number of parameters."""
    fit = Fit(formula, response, "posterior", 0, 0)
    means = expit(fit.system.design @ fit.peak.effects)[fit.cells.of_row]
    return means, float(fit.peak.moments.determined.sum())
