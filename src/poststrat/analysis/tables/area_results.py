"""An analysis's files of earlier results, known results and neighbours are read here."""

from collections.abc import Callable, Sequence
from operator import eq, lt
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import numbers
from poststrat.core.errors import DataError, listing
from poststrat.core.geography import Geography
from poststrat.estimators.problem.evidence import Evidence
from poststrat.estimators.spec import as_list
from poststrat.frames.refusals import refuse
from poststrat.frames.us.lines import require_recorded_lines
from poststrat.io.reading import read_table
from poststrat.io.request import ROW_NAMES
from poststrat.multilevel.families import Family


def read_by_area(
    path: str | Path,
    frame: pd.DataFrame,
    area: str,
    lines: int | None,
    columns: Sequence[str] | None = None,
    optional: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a table, but refuse one whose `lines` differ from the frame's in the frame's states."""
    every = columns is None
    table = read_table(path, columns, optional=optional if every else [*optional, "lines"])
    said = table.pop("lines").unique() if "lines" in table else [table.attrs.get("lines")]
    for year in said:
        require_recorded_lines(area, lines, year, f"the table {path}", frame, table)
    return table


def read_history(
    path: Path, year: int, geography: Geography, family: Family, lines: int | None = None
) -> pd.DataFrame:
    """Read the results from before the poll's year."""
    table = read_by_area(
        path, geography.areas, geography.area, lines, [geography.area, "year", "value"], ["n"]
    )
    return _checked(_of_years(table, path, year, lt, "before"), path, geography, family)


def read_known(
    path: Path,
    year: int,
    geography: Geography,
    family: Family,
    lines: int | None = None,
    time: str | None = None,
) -> pd.DataFrame:
    """Return the area and `value` in the poll's year, or else at each `time`."""
    columns = [geography.area, *filter(None, [time]), "value"]
    table = read_by_area(
        path, geography.areas, geography.area, lines, columns, [] if time else ["year"]
    )
    if not time and "year" in table:
        table = _of_years(table, path, year, eq, "for")
    return _checked(table, path, geography, family)[columns]


def read_neighbours(path: Path, geography: Geography, lines: int | None) -> pd.DataFrame:
    area = geography.area
    table = read_by_area(path, geography.areas, area, lines, optional=[ROW_NAMES])
    is_named = {area, "neighbour"} <= set(table)
    return table.filter([area, "neighbour", "weight"]) if is_named else table


def _of_years(
    table: pd.DataFrame, path: Path, year: int, keep: Callable[[Any, int], Any], relation: str
) -> pd.DataFrame:
    years = numbers(table, "year", f"table {path}")
    kept: pd.DataFrame = table[keep(years, year)]
    if kept.empty:
        found = listing([f"{each:g}" for each in np.unique(years)])
        raise DataError(f"{path} has no results {relation} {year}, the poll's year, only {found}.")
    return kept


def _checked(table: pd.DataFrame, path: Path, geography: Geography, family: Family) -> pd.DataFrame:
    keys = list(table.columns.drop(["value", "n"], errors="ignore"))
    refuse(table, table.duplicated(keys), keys, f"{path} has two rows for one result")
    Evidence.read(
        table, as_list([geography.area, *keys]), "value", geography.names, family, f"table {path}"
    )
    return table
