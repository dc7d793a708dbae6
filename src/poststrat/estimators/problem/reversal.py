"""Results by area that count the other side of a question, and would turn the map over.

The poll's means lie along a line in the results, which rises under one reading and falls under
the other. The test is the ratio of the two likelihoods. So a small poll, or results that hardly
vary, decide nothing, and results that vary widely need little evidence.
benchmarks/guards.py measures how often it is right.
"""

import numpy as np
from scipy.special import logsumexp

from poststrat.core.columns import Floats
from poststrat.core.errors import DataError
from poststrat.estimators.problem.area_means import Means

FEWEST_AREAS = 3
ODDS_TO_REFUSE = 20
# The slope is near the expected one or, by the chance that the two are unrelated, near 0.
SLOPE_SD, UNRELATED_SD = 0.3, 0.2
UNRELATED_KNOWN, UNRELATED_HISTORY = 0.03, 0.1
# Weights, clusters and local causes all add noise, so the test averages over how much: a factor
# on each mean's variance, and the areas' own SD as a share of the answers'.
DESIGN_EFFECTS = np.array([1, 1.4, 2, 3, 5])
AREA_SDS = np.array([0.02, 0.05, 0.1, 0.2, 0.4])
# A poll's national error in a share is Student's t. Its long tails allow for overstated turnout.
POLL_ERROR, POLL_ERROR_DEGREES = 0.06, 3
# True results tend to correlate with what demographics predict. In the US South they do not, so
# this counts for too little to decide alone.
LOG_ODDS_BY_CORRELATION, MOST_FROM_DEMOGRAPHICS = 4.0, 1.5


def refuse_reversed_known(
    poll: Means, results: Floats, leans: Floats | None = None, question: str = ""
) -> None:
    """`results` and any demographic `leans` are for the areas of `poll`, with NaN for none."""
    if _is_reversed(poll, results, leans, 1.0, UNRELATED_KNOWN, same_level=poll.family.are_shares):
        raise DataError(_message("The known results", question, poll, results))


def refuse_reversed_history(
    poll: Means, forecast: Floats, trust: float, leans: Floats, question: str = ""
) -> None:
    """A history that does not predict itself is not expected to predict the poll either."""
    if _is_reversed(poll, forecast, leans, trust, UNRELATED_HISTORY, same_level=False):
        message = _message("The values of the history", question, poll, forecast)
        raise DataError(f"{message} If the map has truly turned over, leave the history out.")


def _is_reversed(
    poll: Means,
    results: Floats,
    leans: Floats | None,
    slope: float,
    unrelated: float,
    same_level: bool,
) -> bool:
    both = (poll.precision > 0) & ~np.isnan(results)
    if both.sum() < FEWEST_AREAS:
        return False
    mean, precision = poll.mean[both], poll.precision[both]
    noise = DESIGN_EFFECTS[:, None, None] / precision + (poll.answer_sd * AREA_SDS[:, None]) ** 2
    weights = 1 / noise.reshape(-1, len(mean))
    log_odds = _from_slope(results[both], mean, weights, slope, unrelated)
    if same_level:
        log_odds += _from_level(results[both], mean, precision)
    if leans is not None:
        log_odds += slope * _from_demographics(results, leans)
    return bool(log_odds > np.log(ODDS_TO_REFUSE))


def _from_slope(x: Floats, y: Floats, weights: Floats, expected: float, unrelated: float) -> float:
    """Weighted regressions, one for each row of `weights`, with the coefficients integrated out."""
    total = weights.sum(axis=1)
    x, y = (each - (weights @ each / total)[:, None] for each in (x, y))
    xx, xy, yy = ((weights * each).sum(axis=1) for each in (x * x, x * y, y * y))
    without_slope = np.log(weights).sum(axis=1) - np.log(total) - yy

    def log_likelihood(slope: float, sd: float) -> float:
        precision = xx + sd**-2
        gain = (xy + slope / sd**2) ** 2 / precision - (slope / sd) ** 2 - np.log(precision * sd**2)
        return float(logsumexp((without_slope + gain) / 2))

    flat = np.log(unrelated / (1 - unrelated)) + log_likelihood(0, UNRELATED_SD)
    falling, rising = (
        np.logaddexp(log_likelihood(x, SLOPE_SD), flat) for x in (-expected, expected)
    )
    return float(falling - rising)


def _from_level(results: Floats, mean: Floats, precision: Floats) -> float:
    share, result = (np.average(each, 0, precision) for each in (mean, results))
    variance = POLL_ERROR**2 + 1 / precision.sum()
    gaps = np.array([share - (1 - result), share - result])
    other, same = -(POLL_ERROR_DEGREES + 1) / 2 * np.log1p(gaps**2 / variance / POLL_ERROR_DEGREES)
    return float(other - same)


def _from_demographics(results: Floats, leans: Floats) -> float:
    given = ~np.isnan(results)
    if not np.ptp(results[given]) or np.allclose(leans[given], leans[given][0], atol=0):
        return 0.0
    log_odds = -LOG_ODDS_BY_CORRELATION * np.corrcoef(results[given], leans[given])[0, 1]
    return float(np.clip(log_odds, -MOST_FROM_DEMOGRAPHICS, MOST_FROM_DEMOGRAPHICS))


def _message(subject: str, question: str, poll: Means, results: Floats) -> str:
    both = np.flatnonzero((poll.precision > 0) & ~np.isnan(results))
    halves = np.array_split(both[np.argsort(results[both], kind="stable")], 2)
    low, high = (np.average(poll.mean[half], 0, poll.precision[half]) for half in halves)
    answers = f"answers to {question!r}" if question else "answers"
    return (
        f"{subject} run against the poll's {answers}, which come to {low:.3g} in the areas with "
        f"the lower results and {high:.3g} in those with the higher. They probably count the other "
        "side; `elections` holds Democratic shares. Code the question and the results the same "
        "way round."
    )
