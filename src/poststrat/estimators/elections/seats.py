"""Each draw of an election's shares has a winner in each area, and so a count of seats."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, amounts, factor, require
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.levels import respelled
from poststrat.estimators.levels import for_each_category, rows_of_groups
from poststrat.estimators.problem.evidence import CATEGORY
from poststrat.estimators.results.intervals import interval_ends

if TYPE_CHECKING:
    from poststrat.estimators.results.estimates import Estimates

SeatValues = Mapping[object, float] | pd.Series | pd.DataFrame
_WHAT = "table of seats"


def _won(result: "Estimates", draws: Floats) -> tuple[pd.DataFrame, list[object], np.ndarray]:
    """Return the groups, the categories, and groups x categories x draws of who comes first."""
    if not result.record.family.are_shares:
        raise ConfigError("A winner needs shares: a yes/no question, or family='categorical'.")
    if (categories := result.record.categories) is None:
        keys, categories, shares = result.keys, ["yes", "no"], np.stack([draws, 1 - draws], axis=1)
    else:
        keys = result.keys.iloc[:: len(categories)].drop(columns=CATEGORY)
        shares = draws.reshape(len(keys), len(categories), -1)
    is_first = shares.argmax(axis=1)[:, None] == np.arange(len(categories))[:, None]
    return keys.reset_index(drop=True), categories, is_first & ~np.isnan(shares)


def winners(result: "Estimates", draws: Floats) -> pd.DataFrame:
    keys, categories, won = _won(result, draws)
    chances = np.where(won[..., 0].sum(axis=1, keepdims=True), won.mean(axis=2), np.nan)
    return for_each_category(keys, categories).assign(probability=chances.ravel())


def seats(
    result: "Estimates", draws: Floats, values: SeatValues | None, level: float
) -> pd.DataFrame:
    keys, categories, won = _won(result, draws)
    times = [name for name in result.record.copies if name in keys]
    places = [name for name in keys.columns if name not in times]
    area = max(places, key=lambda name: keys[name].nunique(), default=None)
    if area is None or keys.duplicated([area, *times]).any():
        raise ConfigError(f"Seats need estimates by area alone, and these are by {listing(keys)}.")
    if (is_open := won[..., 0].sum(axis=1) == 0).any():
        raise DataError(f"There is no estimate for {area} {listing(keys[area][is_open])}.")
    worth = np.ones(len(keys)) if values is None else seat_values(values, keys, area)
    tables = []
    for rows in rows_of_groups(keys, times):
        totals = np.array([worth[rows] @ won[rows, k] for k in range(len(categories))])
        lower, upper = np.quantile(totals, interval_ends(level), axis=1, method="inverted_cdf")
        majority = (totals > worth[rows].sum() / 2).mean(axis=1)
        table = for_each_category(keys[times].iloc[rows[:1]], categories)
        tables.append(
            table.assign(estimate=totals.mean(axis=1), lower=lower, upper=upper, majority=majority)
        )
    return pd.concat(tables, ignore_index=True)


def seat_values(values: SeatValues, keys: pd.DataFrame, area: str) -> Floats:
    """Return what each row's area is worth."""
    if not isinstance(values, pd.DataFrame):
        values = pd.Series(values).rename_axis(area).reset_index(name="seats")
    require(values, [area], _WHAT)
    if len(others := values.columns.drop(area)) != 1:
        raise DataError(f"The {_WHAT} needs {area!r} and one number, but has {listing(values)}.")
    areas = factor(keys, area, "estimates")
    given = factor(respelled(values[area], areas.labels, _WHAT).to_frame(), area, _WHAT)
    worth = pd.Series(amounts(values, others[0], _WHAT), np.array(given.labels)[given.codes])
    if worth.index.has_duplicates:
        raise DataError(
            f"The {_WHAT} lists {listing(worth.index[worth.index.duplicated()])} twice."
        )
    if lacking := sorted(set(areas.labels) - set(given.labels)):
        raise DataError(f"The {_WHAT} has no value for {area} {listing(lacking)}.")
    return np.asarray(worth[areas.labels].to_numpy()[areas.codes])
