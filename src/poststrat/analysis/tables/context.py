"""Area-level covariates and coordinates are added to a frame here."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.analysis.tables.area_results import read_by_area
from poststrat.core.columns import factor, numbers, require
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import spelled_like

COORDINATES = ["lat", "lon"]


def with_context(
    frame: pd.DataFrame,
    levels: str | Sequence[str],
    path: str | Path | None,
    columns: Sequence[str],
    year: int | None,
    *,
    prefix: str = "",
    lines: int | None = None,
) -> pd.DataFrame:
    """Add area-level columns from a table with a row for each area, or each area and year.

    Its areas are the first of the `levels` that it has. Its `lat` and `lon` come too, and any
    enclosing level that the frame lacks. Without a table, the frame must hold the columns.
    """
    if path is None:
        require(frame, columns, "frame")
        return frame
    levels = [levels, "region"] if isinstance(levels, str) else list(levels)
    optional = ["year", *levels, *COORDINATES]
    table, what = read_by_area(path, frame, levels[0], lines, columns, optional), f"table {path}"
    area = next((name for name in levels if name in table and name in frame), levels[0])
    require(table, [area], what)
    located = COORDINATES if set(COORDINATES) <= set(table) and not prefix else []
    regions = [x for x in levels[levels.index(area) + 1 :] if x in table and x not in frame]
    if not columns:
        if not located + regions:
            return frame
        table = table[[area, *located, *regions]].drop_duplicates()
    if "year" in table:
        table, what = table[numbers(table, "year", what) == year], f"{what} for {year}"
    require(table, [area], what)
    table = spelled_like(table, frame[[area]], what)
    given, wanted = factor(table, area, what), factor(frame, area, "frame")
    if len(given.labels) < len(table):
        twice = given.labels[np.bincount(given.codes).argmax()]
        raise DataError(f"The {what} has more than one row for {area} {twice!r}.")
    table = table.set_axis(np.array(given.labels)[given.codes]).reindex(wanted.labels)
    added = {}
    for name in [*columns, *located, *regions]:
        values = table[name].array if name in regions else numbers(table, name, what, gaps=True)
        if pd.isna(values).any():
            lacking = listing(table.index[pd.isna(values)])
            raise DataError(f"The {what} has no value of {name!r} for {area} {lacking}.")
        added[prefix + name] = values[wanted.codes]
    return frame.assign(**added)
