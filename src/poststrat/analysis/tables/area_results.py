"""An analysis's files of earlier results, known results, ballots and neighbours are read here."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import eq, lt
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.core.columns import numbers
from poststrat.core.errors import DataError, listing, naming_files
from poststrat.core.geography import Geography
from poststrat.estimators.elections.seats import seat_values
from poststrat.estimators.problem.evidence import CATEGORY, Evidence
from poststrat.estimators.spec import as_list
from poststrat.frames.us.lines import require_recorded_lines
from poststrat.io.reading import read_labelled
from poststrat.io.request import ROW_NAMES, Contents
from poststrat.io.value_labels import with_labels
from poststrat.multilevel.families import BINOMIAL, GAUSSIAN


def read_by_area(
    path: str | Path,
    frame: pd.DataFrame,
    area: str,
    lines: int | None,
    columns: Sequence[str] | None = None,
    optional: Sequence[str] = (),
    polled: pd.DataFrame | None = None,
    factors: Sequence[str] = (),
) -> pd.DataFrame:
    """Read a table, but refuse one whose `lines` differ from the frame's in the frame's states.

    Value labels become levels where they match the frame's, or those of any `polled` columns.
    They also do in the table's own `factors`.
    """
    every = columns is None
    file = read_labelled(Path(path), columns, optional=optional if every else [*optional, "lines"])
    levels = frame.select_dtypes(exclude="number")
    if area in levels:
        levels = levels.assign(neighbour=levels[area])
    others = [Contents(x, {}) for x in (levels, polled) if x is not None]
    table = with_labels(file, others, [*factors, *(y for x in others for y in x.table.columns)])
    said = table.pop("lines").unique() if "lines" in table else [table.attrs.get("lines")]
    for year in said:
        require_recorded_lines(area, lines, year, f"the table {path}", frame, table)
    return table


def read_for_spec(plan: Plan, question: str, name: str, geography: Geography) -> pd.DataFrame:
    """Read a question's `history`, `known`, `standing` or `neighbours`, as its spec takes it."""
    path, area = file_of(plan.spec_tables(question)[name]), plan.area
    if name == "neighbours":
        return read_neighbours(path, geography, plan.lines)
    read = partial(read_by_area, path, geography.areas, area, plan.lines, factors=[CATEGORY])
    if name == "standing":
        return read([area, CATEGORY])
    question = plan.described_by(name, question)
    category = [CATEGORY] * plan.has_categories(question)
    if name == "known":
        keys = [area, *as_list(plan.settings.time), *category]
        table = read([*keys, "value"], [] if plan.settings.time else ["year"])
        if "year" in table and not plan.settings.time:
            table = _of_years(table, path, plan.year, eq, "for")
        table = table[[*keys, "value"]]
    else:
        keys = [area, "year", *category]
        table = _of_years(read([*keys, "value"], ["n"]), path, plan.year, lt, "before")
    is_binary = any(block.type == "binary" for block in plan.blocks(question))
    family = BINOMIAL if is_binary or category else GAUSSIAN
    Evidence.read(table, keys, "value", geography.names, family, f"table {path}")
    return table.rename(columns={"value": question}) if name == "known" else table


def read_seats(plan: Plan, geography: Geography) -> pd.DataFrame | None:
    if not (path := plan.settings.seats):
        return None
    table = read_by_area(path, geography.areas, plan.area, plan.lines, [plan.area, "seats"])
    if geography.names:
        with naming_files({"table of seats": path}):
            seat_values(table, geography.areas, plan.area)
    return table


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
