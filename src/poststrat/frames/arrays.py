"""Counts are fitted as arrays, with an axis for the areas and one for each variable."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints


def positions(values: pd.Series, levels: Sequence[object] | pd.Index) -> Ints:
    """Return where each value stands among the levels."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    found = pd.Index(np.asarray(levels)).get_indexer(pd.Index(distinct))[codes]
    if (found < 0).any():
        raise KeyError(f"Unknown {values.name}: {values[found < 0].unique()}")
    return np.asarray(found, dtype=np.intp)


def to_array(table: pd.DataFrame, value: str, **axes: Sequence[object] | pd.Index) -> Floats:
    """Sum a column over everything but the given axes, to the same bit in any order of rows."""
    table = table.sort_values(value)
    array = np.zeros([len(levels) for levels in axes.values()])
    where = tuple(positions(table[name], levels) for name, levels in axes.items())
    np.add.at(array, where, table[value].to_numpy())
    return array


def shares(counts: Floats, axis: int | tuple[int, ...]) -> Floats:
    """Divide counts by their sum along the axes, giving zero where there is nobody."""
    total = counts.sum(axis, keepdims=True)
    result: Floats = np.divide(counts, total, out=np.zeros(counts.shape), where=total > 0)
    return result


def weighted_means(values: pd.DataFrame, weights: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """Average each column within groups, over the rows that have a value."""
    sums, whole = (x.mul(weights, axis=0).groupby(groups).sum() for x in (values, values.notna()))
    return sums / whole


def along(values: Floats, *axes: int) -> Floats:
    """Lay values along some of the four axes, with length 1 on the others."""
    return np.expand_dims(values, tuple(axis for axis in range(4) if axis not in axes))


def with_share(counts: Floats, level: int, share: Floats | float) -> Floats:
    """Give one level of the last axis this share of each total, and the others what is left."""
    total = counts.sum(-1)
    others = counts.copy()
    others[..., level] = 0
    result: Floats = shares(others, -1) * (total * (1 - share))[..., None]
    result[..., level] = total * share
    return result


def interpolate(known: Mapping[int, Floats], year: int) -> Floats:
    """Interpolate each value between the nearest years that know it, or take the nearest."""
    years = np.array(sorted(known))
    values = np.stack([known[each] for each in years])
    ahead = (years - year).reshape(-1, *[1] * (values.ndim - 1))
    gaps, ends = [], []
    for side in (ahead <= 0, ahead >= 0):
        distance = np.where(side & ~np.isnan(values), abs(ahead), np.inf)
        gaps.append(distance.min(0))
        ends.append(np.take_along_axis(values, distance.argmin(0)[None], 0)[0])
    weights = 1 / np.maximum(gaps, 1e-9)
    total = weights.sum(0)
    weighted = (weights * np.nan_to_num(ends)).sum(0)
    result: Floats = np.divide(weighted, total, out=np.full(total.shape, np.nan), where=total > 0)
    return result
