"""A frame's counts are read here, with a check that none were mistaken for decimals."""

import re

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, amounts
from poststrat.core.errors import DataError

BY_CHANCE = 0.005


def people_counts(table: pd.DataFrame, name: str, what: str) -> Floats:
    """Read a column of counts, unless those from 1,000 up were typed as 12.345."""
    values = amounts(table, name, what)
    if values.max() >= 1000:
        return values
    counts = np.unique(values[values > 0])
    thousandths = 1000 * counts[counts % 1 != 0]
    typed = np.rint(thousandths)
    if not len(typed) or typed[0] < 1000 or not np.allclose(thousandths, typed, rtol=1e-7):
        return values
    # SciPy is imported here, as it would add a sixth to the jobs that only read a frame or a poll.
    from scipy.special import bdtrc

    # Counts that were rounded to three decimals are whole once in a thousand times.
    whole = len(counts) - len(typed)
    if (typed % 10 != 0).mean() >= 0.5 and bdtrc(whole - 1, len(counts), 0.001) < BY_CHANCE:
        raise DataError(
            f"Column {name!r} of the {what} has {typed[-1] / 1000:.3f} beside "
            f"{counts[counts % 1 == 0][-1]:g}, so the point could mark thousands or decimals. "
            "Write the counts with no thousands marks; if they are decimals, multiply all by 1000."
        )
    return values


def ratio_columns(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.columns if re.fullmatch(r"n_ratio_\d+", str(name))]


def count_ratios(frame: pd.DataFrame) -> Floats:
    """Return a column for each draw of modelled counts, as a ratio to `n`.

    Ratios stay right when the counts are scaled, or rows are dropped.
    """
    columns = [amounts(frame, name, "frame") for name in ratio_columns(frame)]
    return np.column_stack(columns) if columns else np.empty((len(frame), 0))


def with_ratios(frame: pd.DataFrame, ratios: Floats) -> pd.DataFrame:
    columns = enumerate(ratios.astype(np.float32).T, start=1)
    return frame.assign(**{f"n_ratio_{number}": values for number, values in columns})
