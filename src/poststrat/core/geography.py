"""A geography has areas, the larger areas that enclose them, and which of them touch."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import factor, require
from poststrat.core.errors import DataError, listing

TILE = ["tile_row", "tile_column"]


@dataclass(frozen=True)
class Geography:
    """`areas` has a row for each area, and a column of text for each level, finest first."""

    areas: pd.DataFrame
    neighbours: pd.DataFrame | None = None  # two columns of areas
    shapes: dict[str, Any] | None = None  # a GeoJSON geometry for each area
    tiles: pd.DataFrame | None = None  # the columns TILE, indexed by area
    labels: dict[str, str] = field(default_factory=dict)  # the names of any areas that have one
    in_degrees: bool = False  # whether the shapes are in longitude and latitude, or on a plane

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, levels: Sequence[str]) -> "Geography":
        """Read a frame's geography, in which each area must lie in just one of each later level."""
        require(frame, levels, "frame")
        areas, columns = factor(frame, levels[0], "frame"), {}
        for name in levels:
            level = factor(frame, name, "frame")
            of_area = np.empty(len(areas.labels), np.intp)
            of_area[areas.codes] = level.codes
            if len(split := areas.codes[of_area[areas.codes] != level.codes]):
                both = np.unique(level.codes[areas.codes == split.min()])
                raise DataError(
                    f"The frame puts {levels[0]} {areas.labels[split.min()]!r} in more than one "
                    f"{name}: {listing(level.labels[code] for code in both)}."
                )
            columns[name] = pd.array(level.labels, "str").take(of_area)
        return cls(pd.DataFrame(columns))

    @property
    def levels(self) -> list[str]:
        return list(self.areas.columns)

    @property
    def area(self) -> str:
        """This is the name of the finest level, such as "state"."""
        return self.levels[0]

    @property
    def names(self) -> list[str]:
        return list(self.areas[self.area])
