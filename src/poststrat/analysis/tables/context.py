"""Area-level covariates and coordinates are added to a frame here."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.analysis.planning.covariates import OF_STATE, Covariates
from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.analysis.tables.area_results import read_by_area
from poststrat.core.columns import factor, numbers, require
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import spelled_like
from poststrat.estimators.context.automatic import known_columns
from poststrat.estimators.spec import ALL_KNOWN, KNOWN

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


def with_covariates(
    plan: Plan, frames: Mapping[int, pd.DataFrame], tell: Callable[[str], None]
) -> dict[int, pd.DataFrame]:
    """Return each frame with the covariates of its year, and tell whose are not their own."""
    done = {}
    for year, frame in frames.items():
        for each in plan.covariates[year]:
            levels = ["state"] if each.prefix == OF_STATE else [plan.area, *plan.enclosing]
            about = file_of(each.table), _columns(each), each.year
            frame = with_context(frame, levels, *about, prefix=each.prefix, lines=plan.lines)
        require(frame, plan.context, "frame")
        done[year] = frame
    for each in plan.covariates[plan.years[-1]]:
        if not isinstance(each.table, Path):
            filled = pd.read_parquet(file_of(each.table), columns=[]).attrs.get("filled", {})
            gaps = {each.prefix + x: filled[x] for x in _columns(each) if x in filled}
            if gaps and each.prefix == KNOWN:
                gaps = {"Some of the context": sorted({x for some in gaps.values() for x in some})}
            for name, areas in gaps.items():
                tell(
                    f"{name} is not known for {listing(areas)}. It is taken "
                    "from the areas around them, so their estimates are rougher than they look."
                )
    return done


def _columns(covariates: Covariates) -> list[str]:
    return known_columns(covariates.columns) if covariates.prefix == KNOWN else covariates.columns


def context_in(plan: Plan, frame: pd.DataFrame, names: list[str]) -> list[str]:
    """Spell out `auto`, and leave out any default covariate in which the areas are all alike."""
    own = [x for x in names if x != ALL_KNOWN]
    known = [x for x in frame.columns if x.startswith(KNOWN) and x.removeprefix(KNOWN) not in own]
    return [
        name
        for name in [*own, *known * (ALL_KNOWN in names)]
        if name in (plan.settings.context or []) or (name in frame and frame[name].nunique() > 1)
    ]
