"""The linear predictor of a frame's cells is the sum of two or three look-up tables."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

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
    sources: list[Source]

    @property
    def size(self) -> int:
        return len(self.example)

    def times(self, factor: float) -> "Table":
        def scaled(cells: Ints) -> np.ndarray:
            return np.asarray(factor * sum(source(cells) for source in self.sources))

        return Table(self.codes, self.example, [scaled])


def merged(tables: list[Table], draws: int) -> list[Table]:
    """Add up tables whose combinations are few. The largest comes first."""
    cells = len(tables[0].codes)
    few = min(cells // 8, TABLE_VALUES // draws // 4)
    result: list[Table] = []
    for table in sorted(tables, key=lambda table: -table.size):
        joined = (distinct([host.codes, table.codes], cells) for host in result)
        for index, (codes, example) in enumerate(joined):
            if len(example) <= max(result[index].size, few):
                result[index] = Table(codes, example, result[index].sources + table.sources)
                break
        else:
            result.append(table)
    return result


@dataclass(frozen=True)
class Predictor:
    """The linear predictor is the sum of the tables, times a `scale` for each draw."""

    tables: list[Table]
    scale: np.ndarray

    @property
    def draws(self) -> int:
        return len(self.scale)

    def values(self, table: Table, rows: Ints) -> np.ndarray:
        total = np.zeros((len(rows), self.draws), self.scale.dtype)
        for source in table.sources:
            total += source(table.example[rows])
        total *= self.scale
        return total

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
        most, start, span = TABLE_VALUES // self.draws, 0, len(table.codes)
        while start < len(table.codes):
            span = -(-span // length) * length
            rows, row = np.unique(table.codes[start : start + span], return_inverse=True)
            if len(rows) > most and span > length:
                span = min(span * most // len(rows), span // 2) or 1
                continue
            values = self.values(table, rows)
            if finish:
                finish(values)
            for first in range(0, len(row), length):
                yield values.take(row[first : first + length], axis=0)
            start += span
