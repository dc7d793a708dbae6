"""The Hessian of the effects is factored in turn: its blocks, any map, and then the border."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from poststrat.core.columns import Floats
from poststrat.multilevel.algebra.blocks import BlockSystem
from poststrat.multilevel.algebra.field import FieldFactor, upper_factor
from poststrat.multilevel.algebra.periods import PeriodFactor
from poststrat.multilevel.structures.precision import Precision

# Blocks up to this wide are factored all at once, a column at a time.
WIDEST_BY_COLUMNS = 12


class Inverse(NamedTuple):
    """This holds the entries of inv(H) that the stored form has room for, and the panels meet."""

    stored: Floats
    field_trace: float  # the rest of the trace of precision x inv(H): that of a map's neighbours


class Cholesky:
    """This is the factor U of H = curvature + precision = U'U. `border` is its last block."""

    def __init__(self, system: BlockSystem, curvature: Floats, precision: Precision) -> None:
        self._system, border, start = system, system.border, system.corner.start
        cross, rest = curvature[:start].reshape(-1, border), curvature[start:].copy()
        precision.add_to(rest)
        schur, blocks, steps = np.split(rest, [border**2, system.blocks.stop - start])
        self._local = (
            PeriodFactor(system.fronts, blocks, steps)
            if system.fronts
            else BlockFactor(system, blocks, precision)
        )
        self._coupling = self._local.forward(cross)
        schur = schur.reshape(border, -1)
        for rows, columns, square in system.panels:
            coupling = self._coupling[rows, columns]
            schur[square] -= coupling.T @ coupling
        self.border = upper_factor(schur)
        self.half_logdet = self._local.half_logdet + float(np.log(self.border.diagonal()).sum())

    def forward(self, right: Floats) -> Floats:
        """Solve U'x = right."""
        local = self._local.forward(right[: self._system.local])
        rest = right[len(local) :] - self._coupling.T @ local
        return np.concatenate([local, lapack.dtrtrs(self.border, rest, trans=1)[0]])

    def backward(self, right: Floats) -> Floats:
        """Solve Ux = right. Standard normal columns come back with covariance inv(H)."""
        local = self._system.local
        return self.given_border(right[:local], lapack.dtrtrs(self.border, right[local:])[0])

    def given_border(self, right: Floats, border: Floats) -> Floats:
        """Solve as `backward` does, given the blocks' rows of `right` and the border's solution."""
        result = np.empty((self._system.size, *right.shape[1:]))
        result[self._system.local :] = border
        self._local.backward(right - self._coupling @ border, result)
        return result

    def solve(self, right: Floats) -> Floats:
        """Solve Hx = right."""
        return self.backward(self.forward(right))

    def inverse(self) -> Inverse:
        system, stored = self._system, np.zeros(self._system.entries)
        cross, blocks = system.border_columns(stored), stored[system.blocks]
        root = lapack.dtrtri(self.border)[0]
        of_border = np.matmul(root, root.T, out=cross[system.local :])
        solved, trace = np.empty(self._coupling.shape), 0.0
        self._local.backward(self._coupling, solved)
        for rows, columns, square in system.panels:
            cross[rows, columns] = solved[rows, columns] @ -of_border[square]
        if isinstance(self._local, PeriodFactor):
            steps, (starts,) = stored[system.blocks.stop :], np.nonzero(system.onward >= 0)
            self._local.inverse(blocks, steps)
            steps[starts] -= np.einsum("ij,ij->i", cross[starts], solved[system.onward[starts]])
        else:
            trace = self._local.inverse(blocks, self._coupling, solved, root)
        for rows, entries, width in system.batches:
            if width == 1:
                blocks[entries] -= np.einsum("ij,ij->i", cross[rows], solved[rows])
            else:
                shape = (-1, width, system.border)
                through_border = cross[rows].reshape(shape) @ solved[rows].reshape(shape).mT
                blocks[entries] -= through_border.ravel()
        return Inverse(stored, trace)


class BlockFactor:
    """This is R in K = R'R, where K has the blocks and any map that ties their last effects."""

    def __init__(self, system: BlockSystem, blocks: Floats, precision: Precision) -> None:
        # The blocks' factors are kept inverted: NumPy has no batched triangular solve.
        self._parts = [
            (batch, _inverse_factors(blocks[batch.entries].reshape(-1, batch.width, batch.width)))
            for batch in system.batches
        ]
        pivots = np.concatenate([whiten.diagonal(0, 1, 2).ravel() for _, whiten in self._parts])
        self.half_logdet = -float(np.log(pivots).sum())
        self._field: FieldFactor | None = None
        if precision.prior.field is not None:
            # An area's effect is last in its block, so whitening the blocks only rescales it.
            self._areas, strips = precision.prior.field
            self._scale = scale = pivots[self._areas]
            values = precision.of_neighbours * scale[strips.first] * scale[strips.second]
            self._field = FieldFactor(strips, values)
            self.half_logdet += self._field.half_logdet

    def forward(self, right: Floats) -> Floats:
        """Solve R'x = right."""
        result = np.empty(right.shape)
        for batch, whiten in self._parts:
            _per_block(whiten, right[batch.rows], result[batch.rows])
        if self._field:
            result[self._areas] = self._field.forward(result[self._areas])
        return result

    def backward(self, right: Floats, into: Floats) -> None:
        """Solve Rx = right."""
        if self._field:
            right = right.copy()
            right[self._areas] = self._field.backward(right[self._areas])
        for batch, whiten in self._parts:
            _per_block(whiten.mT, right[batch.rows], into[batch.rows])

    def inverse(self, blocks: Floats, coupling: Floats, solved: Floats, root: Floats) -> float:
        """Write the blocks of inv(K), and return the `field_trace` of inv(H).

        That takes the border's `coupling`, inv(R) times it, and the inverse of the border's factor.
        """
        spread, trace = np.ones(len(coupling)), 0.0
        if self._field:
            spread[self._areas] = self._field.inverse_diagonal()
            before, after = (x[self._areas] @ root for x in (coupling, solved))
            after /= self._scale[:, None]
            trace = float((1 - spread).sum() + (before**2 - after**2).sum())
        for (rows, entries, width), whiten in self._parts:
            if width == 1:
                blocks[entries] = whiten.ravel() ** 2 * spread[rows]
            else:
                blocks[entries] = (
                    (whiten.mT * spread[rows].reshape(-1, 1, width)) @ whiten
                ).ravel()
        return trace


def _per_block(matrices: Floats, rows: Floats, into: Floats) -> None:
    shape = len(matrices), matrices.shape[1], -1
    product = np.multiply if shape[1] == 1 else np.matmul
    product(matrices, rows.reshape(shape), out=into.reshape(shape))


def _inverse_factors(upper: Floats) -> Floats:
    count, width, _ = upper.shape
    if width == 1:
        return 1 / np.sqrt(upper)
    if width > WIDEST_BY_COLUMNS:
        return np.array([lapack.dtrtri(upper_factor(block))[0].T for block in upper])
    # Elimination turns [B | I] into [U | inv(U')]. LAPACK would spend its time on the calls.
    both = np.zeros((width, 2 * width, count))
    both[:, :width] = upper.transpose(1, 2, 0)
    for step in range(width):
        both[step, width + step] = 1
        row = both[step, step : width + step + 1]
        row /= np.sqrt(row[0])
        both[step + 1 :, step + 1 : width + step + 1] -= row[1 : width - step, None] * row[1:]
    return np.ascontiguousarray(both[:, width:].transpose(2, 0, 1))
