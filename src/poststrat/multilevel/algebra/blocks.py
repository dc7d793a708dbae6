"""The Hessian of the effects is stored in blocks, so that time is linear in the number of areas.

The upper triangle is stored flat: the border's columns, row by row, and then the blocks.

    | B1       C1 |
    |    B2    C2 |    as    C1 C2 G B1 B2
    |          G  |

Where the blocks are periods, the steps of the random walks between them come last.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.multilevel.algebra.layout import Layout, TermColumn
from poststrat.multilevel.algebra.periods import fronts_of

# From this many cells, it pays to add up those with the same crossed levels before pairing them.
MANY_CELLS = 5000
# Picking some of the border's columns out takes as long as multiplying this many rows by them.
COST_OF_PICKING = 250


class Panel(NamedTuple):
    """These rows of the blocks meet only these columns of the border, which form this square."""

    rows: slice
    columns: Ints | slice
    square: tuple[Ints | slice, ...]


class BlockSystem(Layout):
    """This is the design matrix of the effects, with a row for each cell."""

    def __init__(self, terms: list[TermColumn], fixed: Floats, field: int | None = None) -> None:
        cells, slopes = fixed.shape
        super().__init__(terms, slopes, field)
        self.fixed, self._fixed_columns = fixed, slice(self.border - slopes, self.border)
        self.corner = slice(self.local * self.border, self.size * self.border)
        self.fronts = fronts_of(self)

        slot = np.empty((cells, len(terms) + slopes), dtype=np.int32)
        values, multiplied = np.ones(slot.shape), []
        for position, (index, slots) in enumerate(self.slots.items()):
            slot[:, position] = slots[terms[index].codes]
            if terms[index].values is not None:
                values[:, position] = terms[index].values
                multiplied.append(position)
        slot[:, len(terms) :] = np.arange(self.size)[self.fixed_slots]
        values[:, len(terms) :] = fixed
        self.design = _fixed_width_rows(values, slot, self.size)
        self.design_transposed = self.design.T
        self.panels = [Panel(slice(self.local), slice(None), (slice(None),))]
        # A map, or the steps between periods, would spread each block's columns to the others.
        if field is None and not self.periods and len(self.batches) > 1:
            self.panels = self._sparse_panels(slot) or self.panels

        # These give where a slot's row starts in its own block, or in G, and its column there.
        start = np.arange(self.size, dtype=np.int32) * self.border
        column = np.arange(-self.local, self.border, dtype=np.int32)
        for rows, entries, width in self.batches:
            start[rows] = self.size * self.border + np.arange(entries.start, entries.stop, width)
            column[rows] = np.arange(rows.stop - rows.start) % width
        self._start, self._column = start, column
        self.diagonal = (start + column).astype(np.intp)

        def pairs(rows: Ints | slice, first: Ints, second: Ints) -> sparse.csr_array:
            """Return the stored entries that some rows' pairs of terms add to."""
            nested, own = self.nested_terms, slot[rows]
            starts = np.hstack([own * np.int32(self.border), start[own[:, :nested]]])
            entry = starts.take(first + own.shape[1] * (second < nested), 1)
            entry += column[own].take(second, 1)
            products = np.ones(entry.shape)
            if multiplied:
                products = values[rows].take(first, 1) * values[rows].take(second, 1)
            return _fixed_width_rows(products, entry, self.entries)

        first, second = np.triu_indices(len(terms))
        self._crossed: tuple[Ints, sparse.csr_array] | None = None
        if cells >= MANY_CELLS:
            crossed, keys = first >= self.nested_terms, [*slot.T[self.nested_terms : len(terms)]]
            for position in multiplied:
                if position >= self.nested_terms:
                    keys.append(np.unique(values[:, position], return_inverse=True)[1])
            kind, example = distinct(keys, cells)
            self._crossed = kind, pairs(example, first[crossed], second[crossed])[:, self.corner]
            first, second = first[~crossed], second[~crossed]
        self._pairs = pairs(slice(None), first, second)
        self._pairs_transposed = self._pairs.T

    def _sparse_panels(self, slot: np.ndarray) -> list[Panel]:
        """Return a panel for each batch if that is quicker, as it is for clusters in many waves."""
        ends = np.array([batch.rows.stop for batch in self.batches])
        meets = np.zeros((len(ends), self.border), bool)
        meets[
            ends.searchsorted(slot[:, :1], "right"), slot[:, self.nested_terms :] - self.local
        ] = 1
        cost = (np.diff(ends, prepend=0) + COST_OF_PICKING) @ meets.sum(axis=1) ** 2
        if cost > self.local * self.border**2:
            return []
        columns = zip(self.batches, map(np.flatnonzero, meets), strict=True)
        return [Panel(batch.rows, x, np.ix_(x, x)) for batch, x in columns]

    def entry(self, first: Ints, second: Ints) -> Ints:
        """Return where pairs of slots are stored, if in one block, in the border or in a step."""
        low, high = np.minimum(first, second), np.maximum(first, second)
        within = np.asarray(self._start[low] + self._column[high], np.intp)
        step = np.where(self.onward[low] == high, low, high)
        return np.where(self.onward[step] == low + high - step, self.blocks.stop + step, within)

    def border_columns(self, stored: Floats) -> Floats:
        return stored[: self.size * self.border].reshape(self.size, self.border)

    def curvature(self, weight: Floats) -> Floats:
        """Return A'WA in the stored form, for the design A and the cells' weights W."""
        stored: Floats = self._pairs_transposed @ weight
        if self._crossed:
            kind, pairs = self._crossed
            stored[self.corner] += pairs.T @ np.bincount(kind, weight)
        if self.fixed.shape[1]:
            slopes = self.design_transposed @ (weight[:, None] * self.fixed)
            self.border_columns(stored)[:, self._fixed_columns] = slopes
        return stored

    def leverage(self, inverse: Floats) -> Floats:
        """Return the variance of each cell's linear predictor, from `Cholesky.inverse`."""
        halved = inverse.copy()
        halved[self.diagonal[: self.fixed_slots.start]] *= 0.5
        half: Floats = self._pairs @ halved
        if self._crossed:
            kind, pairs = self._crossed
            half += (pairs @ halved[self.corner])[kind]
        if self.fixed.shape[1]:
            slopes = self.border_columns(halved)[:, self._fixed_columns]
            slopes[self.fixed_slots] *= 0.5
            half += np.einsum("ij,ij->i", self.design @ slopes, self.fixed)
        return 2 * half


def _fixed_width_rows(values: Floats, columns: np.ndarray, size: int) -> sparse.csr_array:
    rows, width = columns.shape
    starts = np.arange(rows + 1, dtype=sparse.get_index_dtype(maxval=values.size)) * width
    return sparse.csr_array((values.ravel(), columns.ravel(), starts), shape=(rows, size))
