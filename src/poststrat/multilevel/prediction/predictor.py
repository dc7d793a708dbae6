"""The linear predictor of a frame's cells is the sum of two or three look-up tables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from poststrat.core.columns import Ints, distinct

# A table with up to this many values is built once, and a larger one for a run of cells at a time.
TABLE_VALUES = 2**22

Source = Callable[[Ints], np.ndarray]  # from some cells to a row of draws for each


@dataclass(frozen=True)
class Table:
    """A table holds parts of the predictor that are the same for all the cells in each row."""

    codes: Ints  # each cell's row
    example: Ints  # a cell of each row
    sources: list[Source] = field(default_factory=list)
    of_poll: list[Source] = field(default_factory=list)  # further ones, of the poll's own errors
    fixed: list[int] = field(default_factory=list)  # columns, which one matrix product adds up

    @property
    def size(self) -> int:
        return len(self.example)

    def times(self, factor: float) -> "Table":
        def scaled(source: Source) -> Source:
            return lambda cells: factor * source(cells)

        sources, of_poll = [*map(scaled, self.sources)], [*map(scaled, self.of_poll)]
        return replace(self, sources=sources, of_poll=of_poll)


def merged(tables: list[Table], draws: int) -> list[Table]:
    """Add up tables whose combinations are few. The largest comes first."""
    cells = len(tables[0].codes)
    few = min(cells // 8, TABLE_VALUES // draws // 4)
    result: list[Table] = []
    for table in sorted(tables, key=lambda table: -table.size):
        for index, host in enumerate(result):
            codes, example = distinct([host.codes, table.codes], cells)
            if len(example) <= max(host.size, few):
                sources, of_poll = host.sources + table.sources, host.of_poll + table.of_poll
                result[index] = Table(codes, example, sources, of_poll, host.fixed + table.fixed)
                break
        else:
            result.append(table)
    return result


@dataclass(frozen=True)
class Predictor:
    """The linear predictor is the sum of the tables, times a `scale` for each version and draw.

    A second version of the draws leaves out the poll's own errors, and shares all other work.
    """

    tables: list[Table]
    fixed: Callable[[Ints, list[int]], np.ndarray]  # from some cells and columns to their sum
    scale: np.ndarray

    def values(self, table: Table, rows: Ints) -> np.ndarray:
        """Return some rows of a table, as rows x versions x draws."""
        cells, values = (
            table.example[rows],
            np.empty((len(rows), *self.scale.shape), self.scale.dtype),
        )
        total = values[:, 0]
        total[:] = self.fixed(cells, table.fixed) if table.fixed else 0
        for source in table.sources:
            total += source(cells)
        np.multiply(total[:, None], self.scale[1:], out=values[:, 1:])
        for source in table.of_poll:
            total += source(cells)
        total *= self.scale[0]
        return values

    def pieces(
        self, length: int, combine: np.ufunc, finish: Callable[[np.ndarray], None] | None = None
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield runs of cells with the tables' values, changed by `finish` and then combined."""
        first, *others = (self._rows(table, length, finish) for table in self.tables)
        for start, piece in zip(range(0, len(self.tables[0].codes), length), first, strict=True):
            for other in others:
                combine(piece, next(other), out=piece)
            yield slice(start, start + len(piece)), piece

    def _rows(
        self, table: Table, length: int, finish: Callable[[np.ndarray], None] | None
    ) -> Iterator[np.ndarray]:
        """Yield a table's values for each run of cells, computing as many runs at once as fit."""
        most, start, span = TABLE_VALUES // self.scale.shape[1], 0, len(table.codes)
        while start < len(table.codes):
            span = -(-span // length) * length
            rows, row = np.unique(table.codes[start : start + span], return_inverse=True)
            if len(rows) > most and span > length:
                span = min(span * most // len(rows), span // 2) or 1
                continue
            values = self.values(table, rows).reshape(len(rows), -1)
            if finish:
                finish(values)
            for first in range(0, len(row), length):
                yield values.take(row[first : first + length], axis=0)
            start += span
