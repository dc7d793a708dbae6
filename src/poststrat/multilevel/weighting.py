"""Survey weights are stripped of what a model already allows for.

A weight that follows from the predictors corrects nothing, since the model conditions on them and
the frame restores their shares; it only throws interviews away. So each weight is divided by what
the predictors predict for it (Pfeffermann and Sverchkov's q-weights).
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from poststrat.core.columns import Floats, distinct, totals, weighted_mean
from poststrat.multilevel.families import GAUSSIAN
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT, Formula
from poststrat.multilevel.inference.optimise import GRADIENT_TOLERANCE
from poststrat.multilevel.outcomes.response import Response

PARTS = np.linspace(1, 0, 11)  # of the predicted log weights, that may be divided out
# This is added to the standardised log weights' variance, which predictors may explain exactly.
LEAST_UNEXPLAINED = 1e-4
# Clusters' weights that vary less than this, as a share of their mean, could correct little.
LEAST_CLUSTER_VARIATION = 0.05
# A firm with fewer respondents cannot show what its own weights cost.
FEWEST_FOR_OWN_SCALE = 50


@dataclass(frozen=True)
class Weighted:
    """This holds a model and its response. `across_clusters` suits a learner without clusters."""

    formula: Formula
    response: Response
    across_clusters: Floats


def net_of_predictors(
    formula: Formula, response: Response, clusters: Collection[str], nuisance: Collection[str]
) -> Weighted:
    """Divide out the predictors, and move what the `clusters` predict into a covariate.

    A cluster's own effect would absorb its weight. With a slope on that weight, the prediction at
    its weighted mean is the weighted mean of the clusters.
    """
    if not np.ptp(response.weight):
        return Weighted(formula, response, response.weight)
    # Without rounding, weights in other units would differ in their last bits and seem to vary.
    logs = np.log(response.weight / response.weight.max()).round(10)
    fit = _fit_of(logs, formula, response)
    # A saved model of format 1 finds its weights again, and they must be the ones that it had.
    effects = fit.peak_of(fit.likelihood, GRADIENT_TOLERANCE).mean
    of_clusters = np.zeros_like(effects)
    for term in fit.terms_with(clusters):
        of_clusters[fit.prior.slots[term]] = effects[fit.prior.slots[term]]
    predicted, between = (
        fit.likelihood.scale * (fit.system.design @ x)[fit.cells.of_row]
        for x in (effects, of_clusters)
    )
    # Any function of the predictors may be divided out. A few tiny weights pull the logarithms' fit
    # far down, and all of it would then leave the weights less even than they were.
    nets = [_effective(np.exp(logs - part * predicted), fit, nuisance) for part in PARTS]
    best = (np.array(nets) @ response.respondents).round(6).argmax()
    part, within = PARTS[best], nets[best]
    between = np.exp(part * between)
    whole = _effective(within * between, fit, nuisance)
    mean = weighted_mean(between, whole * response.respondents)
    if weighted_mean((between / mean - 1) ** 2, response.respondents) < LEAST_CLUSTER_VARIATION**2:
        return Weighted(formula, replace(response, weight=whole), whole)
    rows = response.rows.assign(**{CLUSTER_WEIGHT: (between / mean - 1).round(10)})
    return Weighted(
        replace(formula, fixed=(*formula.fixed, (CLUSTER_WEIGHT,))),
        replace(response, rows=rows, weight=within),
        whole,
    )


def cluster_weight_error(fit: Fit, cluster_terms: list[int]) -> Floats:
    """Draw the error from knowing the mean cluster weight only for the sampled clusters."""
    values = fit.cells.numeric[CLUSTER_WEIGHT]
    people = fit.size * (1 + values)
    cluster = fit.groupings[cluster_terms[0]].codes
    standard_error = np.linalg.norm(np.bincount(cluster, people * values)) / people.sum()
    column = fit.fixed.names.index(CLUSTER_WEIGHT)
    slopes = fit.fixed.transform[column] @ fit.draws.fixed
    noise = np.random.default_rng([fit.seed, 4]).standard_normal(fit.draw_count)
    return np.asarray(slopes * standard_error * noise)


def _fit_of(logs: Floats, formula: Formula, response: Response) -> Fit:
    """Fit the model's terms, with the log weights as the outcome."""
    of_weights = Response(
        response.rows, GAUSSIAN, logs * response.respondents, response.respondents,
        np.ones(len(logs)), 0.0,
    )  # fmt: skip
    plain = replace(formula.unstructured(), offsets=())
    return Fit(plain, of_weights, "posterior", 0, 0, least_noise=LEAST_UNEXPLAINED)


def _effective(weight: Floats, fit: Fit, nuisance: Collection[str]) -> Floats:
    """Scale weights to Kish's effective size firm by firm, so each counts for its information."""
    people, cells = fit.response.respondents, fit.cells
    firm = distinct([cells.factors[name].codes for name in nuisance], cells.count)[0][cells.of_row]
    firm = np.where(np.bincount(firm, people)[firm] < FEWEST_FOR_OWN_SCALE, 0, firm + 1)
    total, squares = (totals(firm, people * x, firm.max() + 1)[firm] for x in (weight, weight**2))
    return np.asarray(weight * total / squares)
