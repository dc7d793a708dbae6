"""A table of counts, or a census's person rows, becomes a frame."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import distinct, factorized, require, totals
from poststrat.core.counts import count_ratios, people_counts, with_ratios
from poststrat.frames.double_counting import margins_of_error, refuse_totals_and_years
from poststrat.frames.raking import sum_rows


def as_frame(
    table: pd.DataFrame, count: str = "n", add_up: bool | str | Sequence[str] = False
) -> pd.DataFrame:
    """Make a frame, with its counts in `n`, from a table as it was published.

    Args:
        table: A row for each cell, or for each person of a census sample. Margins of error are
            left out.
        count: The column of counts or of person weights.
        add_up: The columns to keep, starting with the area. Rows that are alike in them are added
            up. True keeps every column. Rows of totals and of several years are still refused.

    Example:
        >>> people = pd.DataFrame({"state": "VT", "sex": ["f", "m", "f"], "PERWT": [90, 110, 70]})
        >>> poststrat.as_frame(people, count="PERWT", add_up=["state", "sex"])
    """
    kept = [] if isinstance(add_up, bool) else [add_up] if isinstance(add_up, str) else [*add_up]
    return counted(table, count, "frame", bool(add_up), kept)


def counted(
    table: pd.DataFrame, count: str, what: str, add_up: bool, kept: Sequence[str] = ()
) -> pd.DataFrame:
    """Do as `as_frame` does, for a table that messages call `what`."""
    require(table, [count, *kept], what)
    people = people_counts(table, count, what)
    errors = margins_of_error(table, [count, *kept])
    ratios = count_ratios(table)
    table = table.drop(columns=[*errors, count, "n"], errors="ignore")
    if not add_up:
        return with_ratios(table.assign(n=people), ratios)
    if kept:
        # Once the other columns are gone, nothing would show what they counted twice.
        refuse_totals_and_years(table, what, kept[:1], kept)
        table = table[list(dict.fromkeys(kept))]
    cell, example = distinct([factorized(x, what)[0] + 1 for _, x in table.items()], len(table))
    sums = totals(cell, people, len(example))
    ratios = sum_rows(ratios * people[:, None], cell, len(sums)) / np.where(sums, sums, 1)[:, None]
    return with_ratios(table.iloc[example].reset_index(drop=True).assign(n=sums), ratios)
