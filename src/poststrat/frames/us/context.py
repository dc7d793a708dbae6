"""Each area gets its covariates. A gap is filled from other areas, and recorded."""

import pandas as pd

from poststrat.core.vocabulary import us_states
from poststrat.frames.us.levels.base import level_tables
from poststrat.frames.us.requests import SHARES, ContextRequest
from poststrat.frames.us.tables import TidyTables


def context(
    tables: TidyTables, request: ContextRequest, frame: pd.DataFrame | None
) -> pd.DataFrame:
    """Return a row for each area. `attrs["filled"]` has the areas filled in each column."""
    level, columns = request.level, request.columns()
    of_level = level_tables(tables, level, request.lines_year, request.frame.states)
    own, filled = of_level.covariates(request.year, "evangelical" in columns)
    keys = of_level.areas().table()
    keys["region"] = keys["state"].map(us_states().set_index("state")["region"])
    keys = keys[keys[level].isin(of_level.codes_in(request.states))].reset_index(drop=True)
    table, own = keys.join(filled, on=level), own[own.index.isin(keys[level])]
    if frame is not None:
        areas = frame[request.area]
        adults = frame["n"].groupby(areas).sum()
        for name, (variable, value) in SHARES.items():
            people = frame["n"].where(frame[variable] == value, 0).groupby(areas).sum()
            table[name] = table[level].map(people / adults)
    table = table[[*keys, *columns]]
    gaps = {name: list(own.index[own[name].isna()]) for name in columns if name in own}
    table.attrs = {"filled": {name: areas for name, areas in gaps.items() if areas}}
    return table
