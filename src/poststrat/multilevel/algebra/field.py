"""A sparse matrix whose pattern is a map of neighbouring areas is factored here, by Cholesky.

Numbered from one side of the map to the other, the areas fall into strips that each touch only the
next. The matrix is then block tridiagonal, and a strip has about the root of their number.
"""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import FitError

NARROWEST_STRIP = 48  # narrower ones would cost more in calls than they save
WIDEST_STRIP = 3000


class Strips:
    """This divides a map into strips. `first` and `second` are the areas of each adjacent pair."""

    def __init__(self, areas: int, first: Ints, second: Ints) -> None:
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        self.first, self.second = first, second
        graph = sparse.csr_array((np.ones(len(first)), (first, second)), shape=(areas, areas))
        self.order = reverse_cuthill_mckee(graph)[::-1].astype(np.intp)
        place = self.order.argsort()
        low, high = np.sort([place[first], place[second]], axis=0)
        furthest = np.arange(areas)
        np.maximum.at(furthest, low, high)
        furthest, ends = np.maximum.accumulate(furthest), [0, min(NARROWEST_STRIP, areas)]
        while ends[-1] < areas:
            ends.append(min(max(furthest[ends[-1] - 1] + 1, ends[-1] + NARROWEST_STRIP), areas))
        self.strips = [slice(*pair) for pair in pairwise(ends)]
        widths = np.diff(ends)
        if widths.max() > WIDEST_STRIP:
            raise FitError(
                f"The neighbours are too tangled for a map: {widths.max():,} areas touch one band "
                f"of others, and the limit is {WIDEST_STRIP:,}. List only those that border."
            )
        # Each strip's rows are stored with its own columns and then the next strip's.
        self.lengths = widths + np.append(widths[1:], 0)
        self.starts = np.append(0, np.cumsum(widths * self.lengths))
        strip = np.repeat(np.arange(len(widths)), widths)

        def entry(row: Ints, column: Ints) -> Ints:
            own, top = strip[row], np.take(ends, strip[row])
            return np.asarray(self.starts[own] + (row - top) * self.lengths[own] + column - top)

        self.diagonal, self.pairs = entry(np.arange(areas), np.arange(areas)), entry(low, high)


class FieldFactor:
    """This is R in K = R'R, where K has a unit diagonal and a value for each pair of neighbours."""

    def __init__(self, strips: Strips, values: Floats) -> None:
        self._order, self._strips = strips.order, strips.strips
        stored = np.zeros(strips.starts[-1])
        stored[strips.diagonal], stored[strips.pairs] = 1, values
        self._whiten: list[Floats] = []
        self._coupling: list[Floats] = []
        self.half_logdet = 0.0
        for (start, end), length in zip(pairwise(strips.starts), strips.lengths, strict=True):
            rows = stored[start:end].reshape(-1, length)
            own, onward = rows[:, : len(rows)], rows[:, len(rows) :]
            if self._coupling:
                own = own - self._coupling[-1].T @ self._coupling[-1]
            factor = upper_factor(own)
            self.half_logdet += float(np.log(factor.diagonal()).sum())
            self._whiten.append(lapack.dtrtri(factor)[0].T)
            self._coupling.append(self._whiten[-1] @ onward)

    def forward(self, right: Floats) -> Floats:
        """Solve R'x = right."""
        result: Floats = right[self._order]
        for index, rows in enumerate(self._strips):
            if index:
                result[rows] -= self._coupling[index - 1].T @ result[self._strips[index - 1]]
            result[rows] = self._whiten[index] @ result[rows]
        return result

    def backward(self, right: Floats) -> Floats:
        """Solve Rx = right."""
        result, later = np.empty_like(right), right[:0]
        for index, rows in reversed(list(enumerate(self._strips))):
            later = self._whiten[index].T @ (right[rows] - self._coupling[index] @ later)
            result[self._order[rows]] = later
        return result

    def inverse_diagonal(self) -> Floats:
        result, later = np.empty(len(self._order)), np.empty((0, 0))
        for index, rows in reversed(list(enumerate(self._strips))):
            whiten = self._whiten[index]
            solved = whiten.T @ self._coupling[index]
            later = whiten.T @ whiten + solved @ later @ solved.T
            result[self._order[rows]] = later.diagonal()
        return result


def upper_factor(matrix: Floats) -> Floats:
    """Return the upper Cholesky factor, from the upper triangle, which may be overwritten."""
    factor: Floats
    factor, failed = lapack.dpotrf(matrix, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("the Hessian is not positive definite")
    return factor
