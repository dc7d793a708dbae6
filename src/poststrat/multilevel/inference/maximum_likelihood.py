"""The likelihood is maximised as lme4 defines it, and a model with no maximum is refused."""

import numpy as np
from scipy.optimize import linprog

from poststrat.core.columns import Floats
from poststrat.core.errors import FitError, listing
from poststrat.multilevel.design import INTERCEPT
from poststrat.multilevel.inference.laplace import LatentModel
from poststrat.multilevel.inference.optimise import (
    LARGEST_VARIANCE,
    SMALLEST_VARIANCE,
    Point,
    maximise,
)
from poststrat.multilevel.outcomes.likelihood import (
    BinomialLikelihood,
    CumulativeLikelihood,
    GaussianLikelihood,
    Likelihood,
)
from poststrat.multilevel.structures.groupings import Grouping

FEW_RESPONDENTS = 300
_ADVICE = "so the maximum-likelihood estimate does not exist. Use inference='posterior'."


def maximise_likelihood(
    problem: LatentModel, terms: list[Grouping], fixed: Floats, names: list[str], start: Floats
) -> Point:
    """Integrate over the random effects; maximise over their variances and the fixed effects."""
    likelihood = problem.likelihood
    _refuse_unbounded_variance([x for x in terms if x.term.is_plain], likelihood)
    point = maximise(problem, fixed, start)
    if likelihood.size.sum() < FEW_RESPONDENTS:
        # A small sample can have a second, higher maximum where variances are zero.
        point = max(point, maximise(problem, fixed, start, 1e-3), key=lambda found: found.value)
    if isinstance(likelihood, GaussianLikelihood):
        if point.mode.parameters[-1] < 10 * SMALLEST_VARIANCE:
            raise FitError(
                "The predictors give the outcome exactly, so there is no error to model."
            )
    else:
        at_cuts = likelihood.binomial
        shares = point.mode.at.mean[: len(at_cuts.size)]
        # The exact test is slow, and a separated fit always has cells this close to certain.
        if names and np.minimum(shares, 1 - shares).min() < 1e-3:
            _refuse_separation(fixed[: len(shares)], names, at_cuts)
    for term, factor in zip(terms, problem.prior.factors(point.mode.parameters[None]), strict=True):
        if (factor**2).sum() > 0.9 * LARGEST_VARIANCE:
            raise FitError(f"The variance of {term.term.name} grows without bound, {_ADVICE}")
    return point


def _refuse_unbounded_variance(terms: list[Grouping], likelihood: Likelihood) -> None:
    if isinstance(likelihood, CumulativeLikelihood):
        return
    for term, codes in ((each.term.name, each.codes) for each in terms):
        size = np.bincount(codes, likelihood.size)
        if isinstance(likelihood, BinomialLikelihood):
            share = np.bincount(codes, likelihood.successes) / size
            if size.max() > 1 and (np.minimum(share, 1 - share) < 1e-12).all():
                raise FitError(f"Each level of {term} is unanimous, {_ADVICE}")
        elif len(size) == len(codes) and not likelihood.within:
            raise FitError(f"Each level of {term} has one value, {_ADVICE}")


def _refuse_separation(fixed: Floats, names: list[str], likelihood: BinomialLikelihood) -> None:
    """Look for a direction that moves no cell away from its answers, and some towards them."""
    signed = np.unique(
        np.vstack(
            [fixed[likelihood.successes > 0], -fixed[likelihood.successes < likelihood.size]]
        ),
        axis=0,
    )
    best = linprog(-signed.sum(axis=0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    if best.success and -best.fun > 1e-5:
        involved = [n for n, x in zip(names, best.x, strict=False) if abs(x) > 1e-6]
        raise FitError(
            f"The fixed effects {listing(n for n in involved if n != INTERCEPT)} predict some "
            f"answers perfectly (separation), {_ADVICE}"
        )
