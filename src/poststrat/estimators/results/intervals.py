"""Draws are summarised here as an estimate and its interval."""

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.estimators.spec import DEFAULT_LEVEL, checked_level

SUMMARIES = ("estimate", "sd", "lower", "upper")
_ROWS_AT_ONCE = 128


def interval_ends(level: float) -> tuple[float, float]:
    level = checked_level(level)
    return round((1 - level) / 2, 12), round((1 + level) / 2, 12)


def summarise(draws: Floats, level: float = DEFAULT_LEVEL) -> Floats:
    """Return each row's mean, standard deviation and the two ends of its interval."""
    result, count = np.full((len(draws), 4), np.nan), draws.shape[1]
    if not count:
        return result
    places = np.multiply(interval_ends(level), count - 1)
    below = places.astype(int)
    for start in range(0, len(draws), _ROWS_AT_ONCE):
        # A full sort is several times quicker than NumPy's own quantiles.
        rows = np.sort(draws[start : start + _ROWS_AT_ONCE], axis=1).astype(np.float64, copy=False)
        ends = rows[:, below] + (places - below) * (rows[:, below + 1] - rows[:, below])
        result[start : start + len(rows)] = np.column_stack(
            [rows.mean(1), rows.std(1, ddof=1), ends]
        )
    result[np.isnan(result[:, 0])] = np.nan
    return result


def summary_table(
    keys: pd.DataFrame, draws: Floats, level: float, estimate: Floats | None = None
) -> pd.DataFrame:
    """Return the keys beside the summaries. A given `estimate` replaces the draws' mean."""
    table = pd.DataFrame(summarise(draws, level), keys.index, SUMMARIES)
    if estimate is not None:
        table = around(table.assign(estimate=estimate))
    return pd.concat([keys, table], axis=1)


def around(table: pd.DataFrame) -> pd.DataFrame:
    """Stretch each interval to hold its estimate, as a plug-in estimate can lie just outside."""
    point = table["estimate"]
    return table.assign(
        lower=np.minimum(table["lower"], point), upper=np.maximum(table["upper"], point)
    )
