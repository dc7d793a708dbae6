"""For a numeric outcome, the estimates serve as instruments for true opinion.

A joint posterior would also learn the slope from the size and shape of the residuals, and so goes
far wrong where the model of opinion misjudges its own errors. Here the outcome is regressed on the
estimates, and so is each draw of opinion. The slope is the ratio of the two.
"""

import numpy as np
from scipy.special import softmax

from poststrat.core.columns import Floats
from poststrat.estimators.regression.posterior import DRAWS, Regression, log_prior, resampled

_OVER_ROWS = (0, 1), (0, 1)


def instrumented(
    model: Regression, opinions: Floats, sds: Floats, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Return draws of the slopes and the controls' coefficients, given the joint posterior's SDs.

    The draws of opinion are laid out by area and row, as the model's arrays are.
    """
    count = model.expected.shape[-1]
    sizes = np.sqrt((model.expected**2).sum((0, 1)) / model.is_row.sum())
    # Weights that allowed for a panel's intercepts would rest the slope on change within areas,
    # which polls measure worst. So these are least squares', and the intercepts only add noise.
    columns = np.concatenate([model.expected, model.controls], axis=-1)
    weights = columns / (columns**2).sum(axis=(0, 1))
    exact = np.tensordot(model.outcome, weights, 2) - _noise(model, weights, sds, rng)
    # This is what a unit of each slope adds to each coefficient, for each draw of opinion.
    by_slope = (weights * x.T[..., None] for x in model.multipliers.T)
    moved = np.stack([np.tensordot(opinions, x, _OVER_ROWS) for x in by_slope], axis=-1)
    moved[:, count:] -= moved[:, count:].mean(axis=0)
    moved = moved[np.arange(DRAWS) % len(moved)]
    ratios = np.linalg.solve(moved[:, :count], exact[:, :count, None])
    controls = exact[:, count:] - (moved[:, count:] @ ratios)[..., 0]
    # The prior is scaled by the estimates' spread, as the draws may overstate opinion's.
    heights = log_prior(ratios[..., 0] * sizes) - np.linalg.slogdet(moved[:, :count])[1]
    taken = resampled(softmax(heights))
    return np.asarray(ratios[taken, :, 0]), controls[taken] @ model.reported.T


def _noise(model: Regression, weights: Floats, sds: Floats, rng: np.random.Generator) -> Floats:
    """Draw what the random effects and the residuals add to the coefficients."""
    crossed = [(weights.mT @ levels).sum(axis=0) for levels in model.indicators]
    within = [
        np.tensordot(weights, kernel @ weights, _OVER_ROWS)
        for kernel in [*model.kernels, np.eye(weights.shape[1])]
    ]
    covariances = [*within[:-1], *(x @ x.T for x in crossed), within[-1]]
    noise = np.zeros((DRAWS, weights.shape[-1]))
    for sd, covariance in zip(rng.permutation(sds).T, covariances, strict=True):
        # Only the symmetric root stays the same where rounding turns the eigenvectors.
        variances, directions = np.linalg.eigh(covariance)
        root = directions * np.sqrt(variances.clip(0)) @ directions.T
        noise += sd[:, None] * rng.standard_normal(noise.shape) @ root
    return noise
