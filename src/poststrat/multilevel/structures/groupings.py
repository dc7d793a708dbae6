"""A grouping is a random term in one survey: its levels, its columns and its prior's pattern."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.core.errors import ConfigError, FitError
from poststrat.multilevel.algebra.layout import TermColumn
from poststrat.multilevel.design import Cells, column_name, expand, raw_matrix
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.structures.neighbours import Neighbours
from poststrat.multilevel.structures.precision import Pattern
from poststrat.multilevel.structures.walks import Clock, times_of, walk_pattern

MAX_CORRELATED_COLUMNS = 10

Label = tuple[str, ...]


class Grouping:
    """The effects are independent between levels. `size` is each cell's number of respondents."""

    deviation_unit = 1.0  # multiplies a standard deviation before it is reported

    def __init__(self, term: Term, cells: Cells, size: Floats) -> None:
        self.term, self._cells = term, cells
        self.codes, self._example = cells.levels(term.group)
        self.unit: Ints | None = None
        self.period: Ints | None = None
        self.columns = expand(() in term.multiplier, filter(None, term.multiplier), cells)
        self.count, self.width = len(self._example), len(self.columns)  # of levels, and of columns
        self.pattern = Pattern(self.width)
        if self.width > MAX_CORRELATED_COLUMNS:
            raise FitError(
                f"{term.written()} has {self.width} correlated columns, and the limit is "
                f"{MAX_CORRELATED_COLUMNS}. For a factor, write (1|factor:group)."
            )
        self._center, self._scale = np.zeros(self.width), np.ones(self.width)
        if term.slopes and not term.is_switched:
            self._standardise(size)

    def _standardise(self, size: Floats) -> None:
        """Scale the numeric columns, and centre them if the term asks or has an intercept."""
        raw = raw_matrix(self.columns, self._cells)
        is_number = np.array([any(level is None for _, level in x) for x in self.columns])
        is_centred = self.term.is_centred or () in self.columns
        self._center = size @ raw / size.sum() * is_number * is_centred
        spread = np.sqrt(size @ (raw - self._center) ** 2 / size.sum())
        if (spread <= 1e-12 * np.abs(self._center)).any() or not self.width:
            raise FitError(f"A slope of {self.term.written()} is the same for every respondent.")
        self._scale = np.where(is_number, spread, 1)

    @cached_property
    def labels(self) -> list[Label]:
        return self._cells.labels(self.term.group, self._example)

    @property
    def names(self) -> list[str]:
        """These name the term's columns, as in state and x|state."""
        group = self.term.name
        return [f"{column_name(x)}|{group}" if x else group for x in self.columns]

    @property
    def to_own_units(self) -> Floats:
        """This matrix turns a level's effects into those of the user's own columns."""
        matrix = np.diag(1 / self._scale)
        matrix[0] -= self._center / self._scale * (() in self.columns)
        return matrix

    def multipliers(self, cells: Cells) -> Floats:
        return (raw_matrix(self.columns, cells) - self._center) / self._scale

    def components(self) -> list[TermColumn]:
        values = list(self.multipliers(self._cells).T) if self.term.slopes else [None]
        return [TermColumn(self.codes, self.count, each, self.unit, self.period) for each in values]

    def keys(self, labels: list[Label]) -> Sequence[Hashable]:
        """Return what tells the levels apart."""
        return labels

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {key: place for place, key in enumerate(self.keys(self.labels))}

    def places(self, labels: list[Label]) -> Ints:
        """Return each label's place among the levels, or -1 for one that the fit has not seen."""
        return np.array([self._places.get(key, -1) for key in self.keys(labels)], np.intp)


class Walk(Grouping):
    """Each series has a random walk, with an effect at the times that it has respondents."""

    def __init__(self, term: Term, cells: Cells, size: Floats) -> None:
        super().__init__(term, cells, size)
        *series, time = term.group
        of_levels = times_of(cells.factors[time].labels, time)
        self.clock = Clock.of(of_levels, time)
        # Two ways of writing one time are one level.
        times, rank = np.unique(self.clock.read(of_levels), return_inverse=True)
        series_of, rank = cells.levels(tuple(series))[0], rank[cells.factors[time].codes]
        self.codes, self._example = distinct([series_of, rank], cells.count)
        self.unit, self.period = series_of[self._example], rank[self._example]
        self.count, self.times = len(self._example), times[self.period]
        self.pattern = self.with_steps(1.0)
        # This makes a standard deviation that of the change in one unit of time.
        self.deviation_unit = self.clock.span**-0.5

    def with_steps(self, factors: Floats | float) -> Pattern:
        """Return the prior's pattern, with each step's variance multiplied by its factor."""
        return walk_pattern(np.asarray(self.unit), self.times, factors)

    def keys(self, labels: list[Label]) -> list[tuple[Label, float]]:
        """Return each level's series and time."""
        times = self.clock.read(times_of([label[-1] for label in labels], self.term.group[-1]))
        return [(label[:-1], time) for label, time in zip(labels, times.tolist(), strict=True)]


class Neighbourhood(Grouping):
    """Every area on a map has an effect, whether or not it has respondents."""

    def __init__(self, term: Term, cells: Cells, size: Floats, neighbours: Neighbours) -> None:
        super().__init__(term, cells, size)
        sampled = [name for (name,) in cells.labels(term.group, self._example)]
        areas = list(dict.fromkeys([*sampled, *neighbours.areas]))
        self.count, self.labels = len(areas), [(name,) for name in areas]
        self.pattern, self.unit = neighbours.pattern(areas), np.zeros(self.count, np.intp)


def grouping(term: Term, cells: Cells, size: Floats, neighbours: Neighbours | None) -> Grouping:
    if term.structure != "car":
        return (Walk if term.structure == "rw" else Grouping)(term, cells, size)
    if neighbours is None:
        raise ConfigError(f"{term.written()} needs neighbours: a table with two columns of areas.")
    return Neighbourhood(term, cells, size, neighbours)
