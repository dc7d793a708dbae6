"""Areas that touch are read here, and given a prior that lets them share an effect."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from poststrat.core.columns import Ints, amounts, factor, level_name, require
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import level_key, respelled
from poststrat.io.request import ROW_NAMES
from poststrat.multilevel.structures.precision import Links, Pattern

_WHAT = "table of neighbours"


@dataclass(frozen=True)
class Neighbours:
    """Each pair of neighbours stands once, as two places in `areas`."""

    areas: list[str]
    pairs: Ints

    @classmethod
    def read(
        cls, table: pd.DataFrame, areas: list[str], keeps_others: bool = False
    ) -> "Neighbours":
        """Read pairs of neighbours. Those that reach outside `areas` are dropped, or add to it."""
        table = _as_pairs(table, areas).apply(respelled, args=(areas, _WHAT))
        sides = [factor(table, name, _WHAT) for name in table.columns]
        listed = sorted({label for side in sides for label in side.labels})
        strangers, unlisted = sorted({*listed} - {*areas}), sorted({*areas} - {*listed})
        if len(areas) > 1 and not unlisted and set(areas).isdisjoint(sides[1].labels):
            raise DataError(f"The {_WHAT} has {listing(strangers, 5)} where neighbours should be.")
        # A few unlisted areas are islands. Many, beside unknown names, are another spelling.
        if strangers and len(unlisted) > len(areas) / 5:
            raise DataError(
                f"The table of neighbours has {listing(strangers, 5)}, but not the areas "
                f"{listing(unlisted, 5)}. Spell the areas alike."
            )
        areas = areas + strangers * keeps_others
        index = pd.Index(areas)
        pairs = np.column_stack([index.get_indexer(pd.Index(x.labels))[x.codes] for x in sides])
        pairs = np.unique(np.sort(pairs), axis=0)
        return cls(areas, pairs[(pairs[:, 0] >= 0) & (pairs[:, 0] < pairs[:, 1])])

    def pattern(self, order: list[str]) -> Pattern:
        """Return the conditional autoregression: each area lies near the mean of its neighbours.

        That leaves the mean of each landmass free, so it gets the variance that an island has.
        """
        from scipy.sparse.csgraph import connected_components

        first, second = pd.Index(order).get_indexer(pd.Index(self.areas))[self.pairs].T
        ones, count = np.ones(len(first)), len(order)
        graph = sparse.csr_array((ones, (first, second)), shape=(count, count))
        landmass = connected_components(graph, directed=False)[1]
        touching = np.bincount(np.append(first, second), minlength=count)
        return Pattern(
            1, touching + 1 / np.bincount(landmass)[landmass], Links(first, second, -ones)
        )


def _as_pairs(table: pd.DataFrame, areas: list[str]) -> pd.DataFrame:
    """Turn pairs, weighted pairs or a matrix into two columns. An island is paired with itself."""
    if isinstance(table, pd.Series | pd.DataFrame) and table.index.nlevels == 2:
        table = table.reset_index()
    require(table, [], _WHAT)
    table = table.set_index(ROW_NAMES) if ROW_NAMES in table else table
    has_own_index = not pd.api.types.is_integer_dtype(table.index)
    is_square = table.shape == (3, 3) and has_own_index
    if table.shape[1] > 3 or (
        table.shape[1] == 3 and (is_square or _names_any(table.columns[1:], areas))
    ):
        table = _matrix_as_pairs(table, areas)
    elif table.shape[1] < 2:
        raise _misshapen(table)
    area, neighbour = (table.iloc[:, side].astype(object).to_numpy() for side in (0, 1))
    touches = pd.notna(neighbour)
    if table.shape[1] == 3 and touches.any():
        touches[touches] = amounts(table[touches], table.columns[2], _WHAT) > 0
    return pd.DataFrame({"area": area, "neighbour": np.where(touches, neighbour, area)})


def _matrix_as_pairs(table: pd.DataFrame, areas: list[str]) -> pd.DataFrame:
    """Turn a matrix into pairs. Unnamed rows or columns are taken in the order of the others."""
    if table.shape[1] == len(table) + 1:
        table = table.iloc[:, 1:].set_axis(table.iloc[:, 0])
    elif table.shape[1] != len(table):
        raise _misshapen(table)
    elif table.index.equals(pd.RangeIndex(len(table))) or (
        _names_any(table.columns, areas) and not _names_any(table.index, areas)
    ):
        table = table.set_axis(table.columns)
    rows, columns = _keys(table.index), _keys(table.columns)
    if set(rows) == set(columns):
        table = table.iloc[:, columns.get_indexer_for(rows)]
    elif not (rows.intersection(columns).empty or columns.equals(_keys(range(len(table))))):
        raise DataError(
            f"The rows and columns of the {_WHAT} name different areas: "
            f"{listing(rows.symmetric_difference(columns), 5)}."
        )
    if rows.has_duplicates:
        raise DataError(f"The {_WHAT} has two rows for {listing(rows[rows.duplicated()], 5)}.")
    touches = np.column_stack([amounts(table, name, _WHAT) > 0 for name in table.columns])
    first, second = np.nonzero(touches | np.eye(len(table), dtype=bool))
    return pd.DataFrame({"area": table.index[first], "neighbour": table.index[second]})


def _names_any(labels: Iterable[object], areas: list[str]) -> bool:
    return bool(_keys(labels).isin(_keys(areas)).any())


def _keys(labels: Iterable[object]) -> "pd.Index[str]":
    return pd.Index([level_key(level_name(label)) for label in labels], dtype="str")


def _misshapen(table: pd.DataFrame) -> DataError:
    return DataError(
        f"The {_WHAT} needs two columns of areas and perhaps a weight, or to be a square matrix. "
        f"It has {len(table):,} rows of {listing(table)}."
    )
