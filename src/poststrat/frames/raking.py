"""Raking, or iterative proportional fitting, scales a table to known margins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

import numpy as np

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import DataError, listing


@dataclass(frozen=True)
class Margin:
    """A margin has the axes of its table, with length 1 on those that its totals sum over.

    With `groups`, row i of the table counts towards row `groups[i]` of the totals. `bands` does
    the same for other axes, whose levels the totals have only in wider bands.
    """

    totals: Floats
    groups: Ints | None = None
    bands: Mapping[int, Ints] = field(default_factory=dict)

    def of(self, table: Floats) -> Floats:
        """Sum a table into the shape of the totals."""
        if self.groups is not None:
            table = sum_rows(table, self.groups, len(self.totals))
        axes = ascii_lowercase[: table.ndim]
        kept = "".join(a for a, length in zip(axes, self.totals.shape, strict=True) if length != 1)
        # einsum sums over short axes several times faster than ndarray.sum.
        sums: Floats = np.einsum(f"{axes}->{kept}", table)
        lengths = zip(table.shape, self.totals.shape, strict=True)
        sums = sums.reshape([1 if wanted == 1 else own for own, wanted in lengths])
        for axis, band in self.bands.items():
            sums = sum_bands(sums, axis, band)
        return sums

    def spread(self, values: Floats) -> Floats:
        """Broadcast values in the shape of the totals over the cells of the table."""
        for axis, band in self.bands.items():
            values = values.take(band, axis)
        return values if self.groups is None else values[self.groups]


def sum_rows(table: Floats, groups: Ints, count: int) -> Floats:
    """Add up the rows of a table within each of `count` groups."""
    width = int(np.prod(table.shape[1:]))
    bins = (groups[:, None] * width + np.arange(width)).ravel()
    sums = np.bincount(bins, table.ravel(), count * width).astype(np.float64, copy=False)
    return sums.reshape(count, *table.shape[1:])


def sum_bands(table: Floats, axis: int, band: Ints) -> Floats:
    """Add up the levels of an axis within each band."""
    parts = [table.compress(band == each, axis).sum(axis) for each in range(band.max() + 1)]
    return np.stack(parts, axis)


def rake(
    seed: Floats,
    margins: Mapping[str, Margin],
    tolerance: float = 1e-7,
    most_rounds: int = 2000,
    floor: float = 1,
) -> Floats:
    """Return the table that has these margins and keeps the seed's odds ratios.

    The last margin is met exactly, and the others within `tolerance` of each total (of `floor`,
    for a total under that).
    """
    for name, values in [("seed", seed), *((n, margin.totals) for n, margin in margins.items())]:
        if not (np.isfinite(values) & (values >= 0)).all():
            raise DataError(f"Cannot rake: {name!r} holds a negative or missing value.")
    table = np.array(seed, dtype=np.float64)
    unmet = list(margins)
    for _ in range(most_rounds):
        unmet = []
        for name, margin in margins.items():
            current = margin.of(table)
            if (abs(current - margin.totals) > tolerance * np.maximum(margin.totals, floor)).any():
                unmet.append(name)
            table *= margin.spread(_ratio(margin.totals, current))
        if not unmet:
            return table
    totals = ", ".join(f"{name}: {margin.totals.sum():,.1f}" for name, margin in margins.items())
    raise DataError(
        f"Raking cannot meet the margins {listing(unmet)}. They disagree with each other, or put "
        f"people where the seed has none. Their totals are {totals}."
    )


def rake_towards(seed: Floats, margins: Sequence[Margin], rounds: int = 30) -> Floats:
    """Rake to margins that need not quite agree, of which the last is met. NaN is no total."""
    table = np.array(seed, dtype=np.float64)
    for _ in range(rounds):
        for margin in margins:
            table *= margin.spread(_ratio(margin.totals, margin.of(table)))
    return table


def rake_subpopulation(
    whole: Floats, odds: Floats, margins: Sequence[Margin], rounds: int = 15
) -> Floats:
    """Find the part of each cell that has some trait, such as citizenship.

    The starting odds are shifted towards each margin of the part, and the last margin is met.
    """
    odds = np.broadcast_to(odds, whole.shape).copy()
    steps = [(margin, margin.of(whole)) for margin in margins]
    for margin, everyone in steps * rounds + steps[-1:] * rounds:
        found = margin.of(whole * odds / (1 + odds))
        odds *= margin.spread(_ratio(odds_of(margin.totals, everyone), odds_of(found, everyone)))
    return rake_towards(whole * odds / (1 + odds), margins[-1:], rounds=1)


def odds_of(part: Floats, whole: Floats) -> Floats:
    """Return odds short of certainty, so that they can be shifted. With nobody they are even."""
    share = np.divide(part, whole, out=np.full(part.shape, 0.5), where=whole > 0)
    share = share.clip(1e-6, 1 - 1e-6)
    odds: Floats = share / (1 - share)
    return odds


def _ratio(wanted: Floats, found: Floats) -> Floats:
    ratio: Floats = np.divide(
        wanted, found, out=np.ones(found.shape), where=(found > 0) & ~np.isnan(wanted)
    )
    return ratio
