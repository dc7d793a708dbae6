"""A fractional logit (Papke and Wooldridge 1996) fits numbers as fractions of their range.

The logit is nearly straight in the middle of the range, and nearly a logarithm at its ends. So one
model adds the effects on a symmetric outcome, multiplies those on a skewed amount, and keeps a mean
inside its scale. It assumes no distribution, and each group's answers have a dispersion of their
own, which is estimated first and becomes part of the weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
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


@dataclass(frozen=True)
class Fractional(Binomial):
    """The answers are fractions of the way from `low` to `high`, with this mean and SD."""

    mean: float
    sd: float
    low: float = 0.0
    high: float = 1.0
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
    means, determined = _fitted(alike, formula.unstructured())
    people = response.weight * response.respondents
    squares = (fractions - means) ** 2 / (means * (1 - means)) / (1 - determined / people.sum())
    squares = np.maximum(squares, LEAST_DISPERSION * whole)

    dispersion = np.ones(len(squares))
    of_groups = replace(formula, fixed=(), random=complete_terms(Term((x,)) for x in groups))
    # Absolute residuals show a group's spread far more precisely, and their squares show the rest.
    for power in (0.5, 1) if groups and np.ptp(squares) else ():
        sizes = (squares / dispersion) ** power
        relative = _with_one_dispersion(response, sizes / (2 * sizes.max()))[0]
        dispersion *= _fitted(relative, of_groups)[0] ** (1 / power)
    dispersion *= weighted_mean(squares / dispersion, people)
    return replace(alike, weight=response.weight / dispersion)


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
