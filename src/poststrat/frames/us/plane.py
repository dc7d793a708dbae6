"""Maps are drawn in Albers' equal-area plane, with Alaska and Hawaii inset."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import shapely
from pyproj import Transformer

from poststrat.core.columns import Floats


@dataclass(frozen=True)
class _Placing:
    crs: str
    scale: float = 1
    shift: tuple[float, float] = (0, 0)  # metres


# These are where county_races_2023 has its outlines, which come already projected.
_MAINLAND = _Placing("ESRI:102003")
_INSETS = {
    "AK": _Placing("EPSG:3338", 0.5, (-2_027_700, -1_904_500)),
    "HI": _Placing("ESRI:102007", 1.5, (-843_800, -2_544_000)),
}
# West of these lie the far Aleutians, and Hawaii's atolls, which would land on Alaska.
_WEST_EDGES = {"AK": -2.5e6, "HI": -1.4e6}


@cache
def _transformer(crs: str) -> Transformer:
    return Transformer.from_crs("EPSG:4269", crs, always_xy=True)


def projected(outline: shapely.Geometry, state: str) -> shapely.Geometry:
    """Project an outline in longitude and latitude to valid polygons in the plane."""
    placing = _INSETS.get(state, _MAINLAND)

    def move(points: Floats) -> Floats:
        moved = np.column_stack(_transformer(placing.crs).transform(points[:, 0], points[:, 1]))
        placed: Floats = moved * placing.scale + np.array(placing.shift)
        return placed

    moved = shapely.transform(outline, move)
    valid = shapely.make_valid(moved, method="structure", keep_collapsed=False)
    west = _WEST_EDGES.get(state)
    return shapely.intersection(valid, shapely.box(west, -2e6, 2.5e6, 2e6)) if west else valid


def decoded(table: pd.DataFrame) -> pd.DataFrame:
    """Turn a tidy table's column `outline` from well-known binary into shapes."""
    return table.assign(outline=shapely.from_wkb(table["outline"].to_numpy()))


def centres(areas: pd.DataFrame) -> pd.DataFrame:
    """Return the `lat` and `lon` of the middle of each area's `outline`."""
    outlines, states = areas["outline"], areas["state"]
    points = shapely.get_coordinates(shapely.centroid(outlines.to_numpy()))
    for state in states.unique():
        placing, rows = _INSETS.get(state, _MAINLAND), (states == state).to_numpy()
        x, y = ((points[rows] - placing.shift) / placing.scale).T.tolist()
        points[rows] = np.column_stack(
            _transformer(placing.crs).transform(x, y, direction="INVERSE")
        )
    return pd.DataFrame(points, outlines.index, ["lon", "lat"])
