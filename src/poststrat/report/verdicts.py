"""Intervals are taken over independent units, and one rule turns an interval into a verdict."""

from dataclasses import dataclass
from math import inf, isnan, nan

import numpy as np
from scipy.special import betaincinv, stdtrit

from poststrat.core.columns import Floats

HELD, FAILED, INCONCLUSIVE, UNTESTABLE = "held", "did not hold", "inconclusive", "not testable here"
TAIL = 0.025

RULE = (
    "Each figure is paired within an election, item or run, and has a 95% interval over those "
    "units; one year's two vote questions count once. A claim held if the whole interval passes "
    "its test and, where the paper gives a size, reaches that size. It did not hold if the whole "
    "interval fails the test or falls short of that size. Otherwise, or with a single unit, it is "
    "inconclusive. A minimum over all runs is judged as it stands. An analogue puts other data in "
    "place of the paper's, so it tests whether the claim carries over to them."
)


@dataclass(frozen=True)
class Interval:
    value: float
    lower: float
    upper: float
    units: int


def ratio_interval(top: Floats, bottom: Floats) -> Interval:
    """Estimate the ratio of two sums over units, with a jackknife t interval."""
    units, value = len(top), float(top.sum() / bottom.sum())
    if units < 2:
        return Interval(value, nan, nan, units)
    without_each = (top.sum() - top) / (bottom.sum() - bottom)
    reach = float(stdtrit(units - 1, 1 - TAIL) * np.sqrt((units - 1) * without_each.var()))
    return Interval(value, value - reach, value + reach, units)


def change_interval(top: Floats, bottom: Floats) -> Interval:
    """Estimate a ratio less one. The interval is made on the log scale, so it cannot pass -100%."""
    ratio = ratio_interval(top, bottom)
    factor = float(np.exp(ratio.upper / ratio.value - 1))
    return Interval(
        ratio.value - 1, ratio.value / factor - 1, ratio.value * factor - 1, ratio.units
    )


def share_interval(top: Floats, bottom: Floats) -> Interval:
    """Estimate a share. If the units all tie, the exact binomial interval stands in."""
    found = ratio_interval(top, bottom)
    if found.units < 2:
        return found
    lower, upper = max(found.lower, 0), min(found.upper, 1)
    if np.isclose(lower, upper):
        yes, no = found.units * found.value, found.units * (1 - found.value)
        lower = float(betaincinv(yes, no + 1, TAIL)) if yes else 0.0
        upper = float(betaincinv(yes + 1, no, 1 - TAIL)) if no else 1.0
    return Interval(found.value, lower, upper, found.units)


def verdict(
    found: Interval, above: float = -inf, below: float = inf, size: float | None = None
) -> tuple[str, str]:
    """Return the verdict, and a note where the word alone would mislead."""
    if isnan(found.lower):
        return INCONCLUSIVE, "One unit gives no interval."
    passes = above <= found.lower and found.upper <= below
    if found.upper < above or found.lower > below:
        return FAILED, ""
    if size is not None and (found.upper < size if below == inf else found.lower > size):
        direction = "In the claimed direction, but" if passes else "The direction is unclear, and"
        return FAILED, f"{direction} the effect is short of the paper's."
    if size is not None and not found.lower <= size <= found.upper:
        return HELD, "The effect is larger than the paper's."
    return HELD if passes else INCONCLUSIVE, ""
