"""A method may work out columns for each area, or for each area at each time."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, factor, levels_present, numbers, require
from poststrat.core.errors import DataError
from poststrat.estimators.problem.placing import has_split_units, misplacement
from poststrat.estimators.results.groups import Groups

if TYPE_CHECKING:
    from poststrat.estimators.problem.problem import Problem


@dataclass(frozen=True)
class Lookup:
    """A lookup has a row of `values` for each row of `keys`, which are sorted as `Groups` are."""

    keys: pd.DataFrame
    values: pd.DataFrame
    is_partial: bool = False  # whether other areas may come, whose values will go unused

    def added_to(self, table: pd.DataFrame) -> pd.DataFrame:
        """The first key is the area. A row whose other keys are new gets its area's mean."""
        area, *others = self.keys.columns
        require(table, [area, *others], "frame")
        keys, columns = self.keys.assign(n=1), self.values
        areas = Groups(keys, [area], 0)
        if ((row := areas.of_respondents(table)) < 0).any() and not self.is_partial:
            unknown = str(table[area].iloc[row.argmin()])
            raise DataError(f"The model was fitted with a frame that has no {area} {unknown!r}.")
        row = row.clip(0)
        if others:
            columns = pd.concat([columns.groupby(areas.of_row).mean(), columns])
            own = Groups(keys, [area, *others], 0).of_respondents(table)
            row = np.where(own < 0, row, len(areas) + own)
        return table.assign(**{str(x): values.array.take(row) for x, values in columns.items()})

    def blended_into(self, respondents: pd.DataFrame) -> pd.DataFrame:
        """Give those of a split unit its areas' mean numbers. A wrong area's flatten the slopes."""
        rows, area = self.added_to(respondents), self.keys.columns[0]
        if not has_split_units(rows):
            return rows
        names = sorted(levels_present(self.keys, area))
        if not (moves := misplacement(rows, area, names).tocoo()).nnz:
            return rows
        moved = rows[self.keys.columns].iloc[moves.row].assign(**{area: np.take(names, moves.col)})
        there = self.added_to(moved)[self.values.select_dtypes("number").columns]
        shifts = {x: np.bincount(moves.row, moves.data * there[x], len(rows)) for x in there}
        return rows.assign(**{str(x): rows[x] + shift for x, shift in shifts.items()})


@dataclass(frozen=True)
class DerivedColumns:
    """A model adds these columns to any table. Respondents' values may differ from their areas'."""

    constants: dict[str, str | float] = field(default_factory=dict)
    standardised: dict[str, tuple[float, float]] = field(default_factory=dict)  # mean and SD
    of_areas: Lookup | None = None
    of_respondents: Lookup | None = None
    bounds: dict[str, tuple[float, float]] = field(default_factory=dict)

    def added_to(self, table: pd.DataFrame, are_respondents: bool = False) -> pd.DataFrame:
        table = table.assign(**{x: y for x, y in self.constants.items() if x not in table})
        for name, (mean, sd) in self.standardised.items():
            require(table, [name], "frame")
            values = numbers(table, name, "frame").clip(*self.bounds.get(name, (-np.inf, np.inf)))
            table = table.assign(**{name: (values - mean) / sd})
        if are_respondents:
            return self.of_respondents.blended_into(table) if self.of_respondents else table
        return self.of_areas.added_to(table) if self.of_areas else table


class AreaColumns(Groups):
    def __init__(self, problem: "Problem") -> None:
        # A history holds one forecast for each area, whatever the time.
        self._times = [] if problem.history else problem.spec.time
        super().__init__(problem.frame, [problem.area, *self._times], 0)
        self._recorded: Groups = self
        self._is_partial = problem.ballots is not None
        if problem.unrecorded:
            self._recorded = Groups(self.frame, [problem.recorded, *self._times], 0)
        self.columns: dict[str, Any] = {}
        self.of_recorded: dict[str, Any] = {}  # for each of the areas that the survey records

    @cached_property
    def names(self) -> list[str]:
        areas = factor(self.keys, self.by[0], "frame")
        return [areas.labels[code] for code in areas.codes]

    @cached_property
    def recorded(self) -> Ints:
        """This array gives, for each area, the recorded area in which it lies."""
        return self._recorded.of_row[distinct([self.of_row], len(self.frame))[1]]

    def recorded_levels(self, name: str) -> np.ndarray:
        """Return the level of a frame's column that each recorded area has."""
        levels = factor(self.frame, name, "frame")
        _, example = distinct([self._recorded.of_row], len(self.frame))
        return np.asarray(np.array(levels.labels)[levels.codes[example]])

    def add(self, name: str, values: Floats) -> None:
        """Add a column. A recorded area gets the population-weighted mean of the areas in it."""
        self.columns[name], self.of_recorded[name] = values, self._means(values, self.recorded)

    def means(self, of_rows: np.ndarray) -> Floats:
        """Average a column of the frame, with each row counted once."""
        return np.asarray(np.bincount(self.of_row, of_rows) / np.bincount(self.of_row))

    def less_nation(self, values: Floats) -> Floats:
        """Subtract the mean at each time, if there are several."""
        if not self._times:
            return values
        time = self.keys[self._times[0]].factorize()[0]
        return np.asarray(values - self._means(values, time)[time])

    def _means(self, values: Floats, group: Ints) -> Floats:
        people = self.population + 1e-9 * self.population.mean()
        means: Floats = np.bincount(group, people * values) / np.bincount(group, people)
        return means

    def lookups(self) -> tuple[Lookup | None, Lookup | None]:
        """Return the columns so far, for areas and for respondents."""
        if not self.columns:
            return None, None
        keys = self._recorded.keys
        of_areas = Lookup(self.keys, pd.DataFrame(self.columns, self.keys.index), self._is_partial)
        return of_areas, Lookup(keys, pd.DataFrame(self.of_recorded, keys.index), self._is_partial)
