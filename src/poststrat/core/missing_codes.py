"""Codes for a missing value, such as 999, are found here before they pass as numbers."""

import re

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import DataError, listing

# Codes are known by their digits: 7, 8 and 9; 55, 777 and the like; 97, 998 and the like; 889.
_CODE = re.compile(r"[789]|([5-9])\1+|9+[4-9]|88+[5-9]")
_NEGATIVE_CODES = {*range(-9, 0), *range(-89, -85)}  # as ANES has them
# The Census Bureau's codes are the multiples of this, from -111111111 to -999999999.
_CENSUS_UNIT = -111_111_111
# Unlike "undecided" and "no opinion", these never name the middle of a scale.
NO_ANSWER = re.compile(
    r"don.?t know|\bdk\b|refused|no answer|not ascertained|not asked|\binap|missing|skipped",
    re.IGNORECASE,
)
# Codes stand apart at this many of the other values' usual steps from them.
STEPS_APART = 3
# As many equal answers as this are no thin tail of a distribution.
HEAP = 5
# Percentages reach 99, so a code of two digits must lie this many times their range above the rest.
RANGES_APART = 5


def refuse_missing_codes(values: Floats, name: str, what: str) -> None:
    """Stop at codes that no honest column of answers, covariates or weights would hold."""
    refuse_census_codes(values, name, what)
    distinct = np.unique(pd.unique(values[~np.isnan(values)]))
    if len(codes := _far_codes(distinct)):
        rest = np.setdiff1d(distinct, codes)
        raise DataError(
            f"Column {name!r} of the {what} has {written(codes)}, though its other values run "
            f"from {rest[0]:g} to {rest[-1]:g}. That looks like a code for a missing value: "
            "recode it. If it is real, put the column in other units."
        )


def refuse_census_codes(values: Floats, name: str, what: str) -> None:
    low = np.unique(values[values < _CENSUS_UNIT / 2])
    # A file in single precision rounds the last digits.
    is_code = np.isclose(low, np.rint(low / _CENSUS_UNIT).clip(1, 9) * _CENSUS_UNIT, rtol=1e-7)
    if is_code.any():
        raise DataError(
            f"Column {name!r} of the {what} has {written(low[is_code])}, the Census Bureau's code "
            "for a missing value. Put a real value there."
        )


def likely_answer_codes(answers: Floats) -> Floats:
    """Return the answers that look like codes for "don't know" or "refused", but may be real."""
    values, counts = np.unique(answers, return_counts=True)
    if len(values) < 3:
        return values[:0]
    step = np.quantile(np.diff(values), 0.5, method="lower")
    low, high = _ends(values)
    found = np.zeros(len(values), bool)

    def is_break(cut: int, codes: int, edge: int) -> bool:
        """Say whether there is a gap that the thin tail of a distribution would not explain."""
        return bool(
            values[cut] - values[cut - 1] >= STEPS_APART * step and max(codes, edge) >= HEAP
        )

    if values[low - 1] < 0 <= values[low]:
        # A scale that is centred on zero goes about as far down as up.
        is_lopsided = values[-1] >= -STEPS_APART * values[0] and counts[:low].min() >= HEAP
        found[:low] = is_lopsided or is_break(low, counts[:low].max(), counts[low])
    for cut in range(high, len(values)):
        found[cut:] |= is_break(cut, counts[cut:].sum(), counts[cut - 1])
    if values.tolist() in ([*range(1, 10)], [*range(1, 9)], [*range(1, 8), 9]):
        found[7:] = _falls_off_after_seven(counts)
    return np.asarray(values[found])


def is_short_scale(values: Floats) -> bool:
    """Say whether all values are whole numbers of one digit, where codes look like answers."""
    return bool(np.abs(values).max() <= 9 and not (values % 1).any())


def written(values: Floats) -> str:
    return listing(f"{value:.12g}" for value in values)


def _falls_off_after_seven(counts: Ints) -> bool:
    """Say whether 8 and 9 are clearly under half as common as a smooth decline would make them."""
    rarest = counts[:7].min()
    expected = min(rarest, counts[6] ** 2 / counts[5]) / 2
    return bool(rarest >= 0.05 * counts.sum() and counts[7:].max() < expected - np.sqrt(expected))


def _far_codes(values: Floats) -> Floats:
    if len(values) < 2:
        return values[:0]
    low, high = _ends(values)
    # Each end is measured against what the other end's codes leave.
    low = low if values[low - 1] < 0 <= values[low] else _far_below(values, low, high)
    for cut in range(max(high, low + 1), len(values)):
        rest, code = values[low:cut], values[cut]
        size = max(np.ptp(rest), abs(rest[-1]))
        if code > 9 and code - rest[-1] >= size * (RANGES_APART if code < 100 else 1):
            return np.concatenate([values[:low], values[cut:]])
    rest = values[low:]
    # Beside values that are never negative, -99 is a code at any distance, and -9 if it is far.
    is_far = values[0] <= -99 or rest[0] - values[low - 1] >= max(np.ptp(rest), 7)
    return values[:low] if is_far else values[:0]


def _far_below(values: Floats, low: int, high: int) -> int:
    """Count how many codes lie far below values that are of either sign."""
    for cut in range(min(low, high - 1), 0, -1):
        size = max(values[high - 1] - values[cut], abs(values[cut]))
        if values[cut - 1] <= -7 and values[cut] - values[cut - 1] >= size:
            return cut
    return 0


def _ends(values: Floats) -> tuple[int, int]:
    """Return `low` and `high`: sorted values before one and from the other on look like codes."""
    low, high = 0, len(values)
    while low < high - 1 and values[low] < 0 and _is_code(values[low]):
        low += 1
    while high > low + 1 and values[high - 1] > 0 and _is_code(values[high - 1]):
        high -= 1
    return low, high


def _is_code(value: float) -> bool:
    if value in _NEGATIVE_CODES:
        return True
    # Fixed-width files fill the decimals too, as in 99.99.
    digits = f"{abs(value):.12g}"
    return bool(_CODE.fullmatch(digits) or re.fullmatch(r"99+\.9+", digits))
