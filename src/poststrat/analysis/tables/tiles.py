"""Each area gets its place on a map of tiles here."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from poststrat.core.columns import amounts, factor
from poststrat.core.errors import DataError, listing
from poststrat.core.geography import TILE, Geography
from poststrat.core.levels import respelled
from poststrat.core.vocabulary import us_states
from poststrat.io.reading import read_table


def mapped(geography: Geography, path: str | Path | None = None) -> Geography:
    """Add the areas' tiles: from a file, or else the shipped ones if all areas are US states."""
    area, wanted = geography.area, geography.names
    if path is None:
        states = us_states()
        tiles = states[TILE].set_axis(respelled(states["state"], wanted, "map").array)
        if not set(wanted) <= set(tiles.index):
            return geography
        return replace(geography, tiles=tiles.loc[wanted])
    table, what = read_table(path, [area, *TILE]), f"map {path}"
    names = factor(respelled(table[area], wanted, what).to_frame(), area, what)
    places = {name: amounts(table, name, what) for name in TILE}
    tiles = pd.DataFrame(places, [names.labels[code] for code in names.codes])
    if lacking := sorted(set(wanted) - set(names.labels)):
        raise DataError(f"The {what} has no tile for {listing(lacking)}.")
    clashing = tiles.index.duplicated(keep=False) | tiles.duplicated(keep=False)
    if clashing.any():
        raise DataError(
            f"In the {what}, each area needs one tile of its own: see "
            f"{listing(tiles[clashing].index.unique())}."
        )
    return replace(geography, tiles=tiles.loc[wanted])


def with_tiles(frame: pd.DataFrame, geography: Geography) -> pd.DataFrame:
    """Add the areas' places on the map, which stand in for coordinates where there are none."""
    if geography.tiles is None:
        return frame
    areas = factor(frame, geography.area, "frame")
    places = geography.tiles.loc[areas.labels].to_numpy(float)[areas.codes]
    return frame.assign(**dict(zip(TILE, places.T, strict=True)))
