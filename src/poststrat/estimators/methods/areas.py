"""Columns that `auto` works out for each area, or for each area at each time."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.results.groups import Groups


class Places(Groups):
    def __init__(self, request: Request, respondents: pd.DataFrame, times: list[str]) -> None:
        super().__init__(request.frame, [request.area, *times], 0)
        self._request, self._respondents, self._times = request, respondents, times
        self.columns: dict[str, Any] = {}

    @cached_property
    def recorded(self) -> tuple[Ints, Ints]:
        """For each place and for each respondent, its number among those that the survey has."""
        request = self._request
        groups: Groups = self
        if request.unrecorded:
            groups = Groups(self.frame, [request.recorded, *self._times], 0)
        example = distinct([self.of_row], len(self.frame))[1]
        return groups.of_row[example], groups.of_respondents(self._respondents)

    def means(self, of_rows: np.ndarray) -> Floats:
        """Of a column of the frame, with each row counted once."""
        return np.asarray(np.bincount(self.of_row, of_rows) / np.bincount(self.of_row))

    def of_each_respondent(self, values: Floats) -> Floats:
        """One whose area is not recorded gets the mean of those that it could be."""
        place, of_respondent = self.recorded
        return self._means(values, place)[of_respondent]

    def less_nation(self, values: Floats) -> Floats:
        """At each time, if there are several."""
        if not self._times:
            return values
        time = self.keys[self._times[0]].factorize()[0]
        return np.asarray(values - self._means(values, time)[time])

    def _means(self, values: Floats, group: Ints) -> Floats:
        people = self.population + 1e-9 * self.population.mean()
        means: Floats = np.bincount(group, people * values) / np.bincount(group, people)
        return means

    def added_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self.columns:
            return frame
        place = self.of_row if frame is self.frame else self.of_respondents(frame)
        columns = pd.DataFrame(self.columns, range(len(self))).items()
        return frame.assign(**{str(name): values.array.take(place) for name, values in columns})
