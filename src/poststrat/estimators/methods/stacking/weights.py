"""The stack's weights are chosen here."""

import numpy as np
from scipy.optimize import minimize

from poststrat.core.columns import Floats
from poststrat.estimators.methods.stacking.training import Sums
from poststrat.multilevel.families import Family

LEAST_WEIGHT = 0.005  # less is only what the penalty leaves to a useless learner


def stack_weights(
    predictions: Floats, sums: Sums, family: Family, usual: Floats | None = None
) -> Floats:
    """Return non-negative weights that sum to one and minimise the loss. Each row is a learner.

    One poll says little about the best weights, which would follow the luck of the folds. So
    departing from the `usual` ones is penalised, about as by a Dirichlet prior with those counts.
    """
    used = sums.size > 0
    predictions, sums = predictions[:, used], sums.where(used)

    def objective(weights: Floats) -> tuple[float, Floats]:
        mixed = weights @ predictions
        residual = sums.size * mixed - sums.total
        slope = residual / family.variance(mixed)
        strain = stiffness * (weights - start)
        loss = sums.loss(mixed, family) + strain @ (weights - start) / 2
        return loss / scale, (predictions @ slope + strain) / scale

    # Learners differ by about this much in loss, which suits the solver's first step.
    scale, count = np.sqrt(sums.size.sum()), len(predictions)
    start = np.full(count, 1 / count) if usual is None else usual / usual.sum()
    unit = family.dispersion(min(sums.loss(x, family) for x in predictions) / sums.size.sum())
    stiffness = 0 if usual is None else usual.sum() * unit / start
    weights = minimize(
        objective,
        start,
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1, "jac": np.ones_like},
        options={"ftol": 1e-13, "maxiter": 500},
    ).x
    weights[weights < (1e-9 if usual is None else LEAST_WEIGHT)] = 0
    return np.asarray(weights / weights.sum())
