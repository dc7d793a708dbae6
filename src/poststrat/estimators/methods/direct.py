"""Disaggregation estimates each group by its own mean, with no model."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtri, stdtrit

from poststrat.core.columns import Floats, Ints, distinct, factor, totals
from poststrat.estimators.problem.placing import has_split_units, misplacement
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import interval_ends
from poststrat.estimators.results.record import Record
from poststrat.estimators.spec import one
from poststrat.multilevel.ordering import own_seed


def direct(problem: Problem, groups: Groups, record: Record) -> Estimates:
    """Estimate weighted means. Weights, clusters and split ZIP codes shrink the effective size."""
    response, seed, draws = problem.response, problem.spec.seed, problem.spec.draws
    # Slot 0 collects the respondents who are in no group.
    group, slots = groups.of_respondents(response.rows) + 1, len(groups) + 1
    rng = np.random.default_rng(own_seed(seed, response, group))
    counts = groups.count_respondents(response)
    moments = partial(_moments, problem, group, slots, _blending(problem, group, slots))
    if response.family.has_categories:
        chosen = (response.category == np.arange(len(response.scores))[:, None]).astype(float)
        each = [moments(x) for x in chosen]
        mean, _, size = np.transpose(each, (1, 2, 0))
        values = _dirichlet(mean, size.mean(axis=1, keepdims=True), draws, rng)
        mean, (sd, lower, upper) = mean.ravel(), _shares(mean.ravel(), size.ravel(), record.level)
    elif response.family.are_shares:
        mean, _, size = moments(response.total)
        sampled, values = ~np.isnan(mean), np.full((len(mean), draws), np.nan)
        yes, no = (x[sampled, None] * size[sampled, None] + 0.5 for x in (mean, 1 - mean))
        values[sampled] = rng.beta(yes, no, (sampled.sum(), draws))
        sd, lower, upper = _shares(mean, size, record.level)
    else:
        mean, variance, size = moments(response.total)
        values, sd, lower, upper = _means(mean, variance, size, draws, rng, record.level)
        values, lower, upper = (x.clip(*response.scores[[0, -1]]) for x in (values, lower, upper))
    return groups.estimates(record, values, counts, estimate=mean, sd=sd, lower=lower, upper=upper)


def _moments(
    problem: Problem, group: Ints, slots: int, blending: Floats, outcome: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return each group's mean, variance and effective sample size."""
    response, cluster = problem.response, one(problem.spec.cluster)
    weight, respondents = response.weight, np.bincount(group, minlength=slots)
    mass = np.where(respondents > 0, totals(group, weight, slots), np.nan)
    mean = totals(group, weight * outcome, slots) / mass
    squares = totals(group, weight**2, slots)
    if cluster is not None:
        codes = factor(response.rows, cluster, "survey").codes
        unit, example = distinct([group, codes], len(group))
        together = totals(group[example], totals(unit, weight, len(example)) ** 2, slots)
        squares += _intraclass_correlation(outcome, unit, group[example]) * (together - squares)
    variance = totals(group, weight * (outcome - mean[group]) ** 2, slots) / mass
    if blending.any():
        areas = factor(response.rows, problem.recorded, "survey").codes
        squares += blending * _intraclass_correlation(
            outcome, areas, np.zeros(areas.max() + 1, int)
        )
    return mean[1:], variance[1:], (mass**2 / squares)[1:]


def _blending(problem: Problem, group: Ints, slots: int) -> Floats:
    """Respondents who are allotted to the wrong area bring its difference, however many they are.

    Areas are taken to differ independently, and by more than their blended answers show. Return
    what that adds to each group's sum of squared weights, for each unit of the areas' ICC.
    """
    rows, weight = problem.response.rows, problem.response.weight
    if not has_split_units(rows):
        return np.zeros(slots)
    moves = misplacement(rows, problem.recorded, problem.recorded_names)
    of_groups = csr_array((weight, (group, np.arange(len(group)))), (slots, len(group))) @ moves
    seen = 1 - moves.maximum(0).sum() / len(group)
    return np.asarray(of_groups.power(2).sum(axis=1) / seen**2)


def _shares(mean: Floats, size: Floats, level: float) -> tuple[Floats, Floats, Floats]:
    """Return Jeffreys' posterior SD and Wilson's interval, which stay wide when a few all agree."""
    square = ndtri(interval_ends(level)[1]) ** 2 / size
    middle, reach = mean + square / 2, np.sqrt(square * (mean * (1 - mean) + square / 4).clip(0))
    lower, upper = ((middle + x) / (1 + square) for x in (-reach, reach))
    sd = np.sqrt((mean * size + 0.5) * ((1 - mean) * size + 0.5) / (size + 2)) / (size + 1)
    return sd, lower.clip(0, mean), upper.clip(mean, 1)


def _dirichlet(shares: Floats, size: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """Draw each group's category shares from a Dirichlet, with one respondent's worth of prior."""
    sampled, values = ~np.isnan(size[:, 0]), np.full((*shares.shape, draws), np.nan)
    counts = (shares * size + 1 / shares.shape[1])[sampled, :, None]
    gammas = rng.standard_gamma(counts, values[sampled].shape)
    values[sampled] = gammas / gammas.sum(axis=1, keepdims=True)
    return values.reshape(shares.size, draws)


def _means(
    mean: Floats, variance: Floats, size: Floats, draws: int, rng: np.random.Generator, level: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return draws, the SD and Student's interval, which are NaN for a lone respondent."""
    degrees = np.where(size > 1 + 1e-9, size - 1, np.nan)
    sd = np.sqrt(variance / degrees)
    degrees = np.fmax(degrees, 1)
    values = mean[:, None] + sd[:, None] * rng.standard_t(degrees[:, None], (len(mean), draws))
    lower, upper = (mean + sd * stdtrit(degrees, end) for end in interval_ends(level))
    return values, sd, lower, upper


def _intraclass_correlation(outcome: Floats, unit: Ints, group_of_unit: Ints) -> float:
    """Return the ANOVA estimate of the ICC, pooled over groups as most have very few clusters."""
    units, slots = len(group_of_unit), int(group_of_unit.max()) + 1
    size, total = np.bincount(unit).astype(float), totals(unit, outcome, units)
    group_size = np.bincount(group_of_unit, size, slots)[group_of_unit]
    group_mean = totals(group_of_unit, total, slots)[group_of_unit] / group_size
    degrees_between, degrees_within = units - len(set(group_of_unit)), len(outcome) - units
    if not degrees_between or not degrees_within:
        return 0.0
    between = size @ (total / size - group_mean) ** 2 / degrees_between
    within = totals(unit, (outcome - (total / size)[unit]) ** 2, units).sum() / degrees_within
    typical_size = (size - size**2 / group_size).sum() / degrees_between
    if between <= within:
        return 0.0
    return float((between - within) / (between + (typical_size - 1) * within))
