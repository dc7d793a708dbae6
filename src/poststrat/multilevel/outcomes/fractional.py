"""A fractional logit (Papke and Wooldridge 1996) fits numbers as fractions of their range.

The logit is nearly straight in the middle of the range, and nearly a logarithm at its ends. So one
model adds the effects on a symmetric outcome, multiplies those on a skewed amount, and keeps a mean
inside its scale. It assumes no distribution, and each group's answers have a dispersion of their
own, which is estimated first and becomes part of the weights.

A skewed amount has far longer tails than this likelihood expects, and one huge answer would carry
its small cell away. So the most extreme answers are drawn in, and their excess is shared by all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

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
LARGEST_USUAL_RESIDUAL = 5.0  # in standard deviations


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
        return GAUSSIAN.logit_unit * self.sd / (self.mean * (1 - self.mean))

    def usable_results(self, values: Floats, name: str, what: str) -> Floats:
        fractions = (values - self.low) / (self.high - self.low)
        return super().usable_results(fractions.clip(0, 1), name, what)


def as_fractions(response: Response, formula: Formula, groups: Sequence[str]) -> Response:
    """Rescale answers to fractions, weighted by each group's dispersion around the `formula`."""
    low, high = response.scores[[0, -1]]
    # Without rounding, answers in other units would differ in their last bits.
    fractions = ((response.answers - low) / (high - low)).round(10)
    alike, whole = _with_one_dispersion(response, fractions)
    people = response.weight * response.respondents
    mean = np.full(len(fractions), weighted_mean(fractions, people))
    first = _winsorised(fractions, mean, whole, response) * response.respondents
    means, determined = _fitted(replace(alike, total=first), formula.unstructured())
    variances = means * (1 - means) * (1 - determined / people.sum())
    squares = np.maximum((fractions - means) ** 2 / variances, LEAST_DISPERSION * whole)
    dispersion = _dispersions(squares, response, formula, groups)

    kept = _winsorised(fractions, means, dispersion, response)
    lost = (fractions - means) ** 2 - (kept - means) ** 2
    dispersion *= weighted_mean((squares - lost / variances).clip(0) / dispersion, people)
    # The excess has a sampling error too, which all groups now share.
    error = np.sqrt(max(response.weight * people @ lost, 0)) / (people @ (means * (1 - means)))
    family = replace(cast(Fractional, alike.family), shared_error=float(error))
    total = kept * response.respondents
    return replace(alike, family=family, total=total, weight=response.weight / dispersion)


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
    """Draw in the largest residuals, and keep the mean of all the answers.

    At most one standard error of that mean is moved, so a large poll keeps its groups' own tails.
    """
    people, slopes = response.weight * response.respondents, means * (1 - means)
    residuals, sds = fractions - means, np.sqrt(dispersion * slopes)
    error = np.sqrt(response.weight * people @ residuals**2)

    def excess(limit: float) -> Floats:
        return np.asarray(residuals - residuals.clip(-limit * sds, limit * sds))

    limit = LARGEST_USUAL_RESIDUAL
    if people @ abs(excess(limit)) > error:
        limit = brentq(lambda x: people @ abs(excess(x)) - error, limit, abs(residuals / sds).max())
    shared = slopes * (people @ excess(limit)) / (people @ slopes)
    return np.asarray((fractions - excess(limit) + shared).clip(0, 1).round(10))


def _with_one_dispersion(response: Response, fractions: Floats) -> tuple[Response, float]:
    """Return the response and its dispersion: its variance over a yes/no answer's of that mean."""
    people = response.weight * response.respondents
    mean = weighted_mean(fractions, people)
    variance = weighted_mean((fractions - mean) ** 2, people)
    dispersion, family = (
        variance / (mean * (1 - mean)),
        Fractional(mean, variance**0.5, *response.scores[[0, -1]]),
    )
    total, weight = fractions * response.respondents, response.weight / dispersion
    return replace(response, family=family, total=total, weight=weight, labels=None), dispersion


def _fitted(response: Response, formula: Formula) -> tuple[Floats, float]:
    """Return each row's mean, and the effective number of parameters."""
    fit = Fit(formula, response, "posterior", 0, 0)
    means = expit(fit.system.design @ fit.peak.effects)[fit.cells.of_row]
    return means, float(fit.peak.moments.determined.sum())
