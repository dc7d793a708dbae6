"""What a fit added to its frame is kept, so that its model takes that frame as it first came."""

from dataclasses import dataclass

import pandas as pd

from poststrat.core.columns import amounts, levels_present
from poststrat.core.levels import spelled_like
from poststrat.estimators.components.recalled import YES, sides_of
from poststrat.estimators.components.time import at_each_time
from poststrat.estimators.methods.areas import Lookup
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.groups import Groups


@dataclass(frozen=True)
class FrameAdditions:
    regions: Lookup | None = None
    times: pd.DataFrame | None = None
    recalled: tuple[str, Lookup] | None = None  # the column, and each kind of person's sides

    @classmethod
    def of(cls, problem: Problem) -> "FrameAdditions":
        spec, frame, regions, recalled = problem.spec, problem.frame, None, None
        if names := [x for x in spec.region if x in problem.columns]:
            areas = Groups(frame, [problem.recorded, *names], 0).keys
            if not areas[problem.recorded].duplicated().any():
                regions = Lookup(areas[[problem.recorded]], areas[names])
        for name in spec.recalled:
            if name in problem.columns and YES in levels_present(frame, name):
                kinds = Groups(frame, [problem.area, *spec.demographics], 0)
                people = pd.Series(kinds.counts).groupby([kinds.of_row, frame[name].to_numpy()])
                sides = people.sum().unstack(fill_value=0)
                recalled = name, Lookup(kinds.keys, sides.div(sides.sum(axis=1), axis=0).fillna(0))
        return cls(regions, frame[spec.time].drop_duplicates() if spec.time else None, recalled)

    def to_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Name the recalled sides, and add the areas' regions if the table lacks them."""
        if self.recalled and (name := self.recalled[0]) in table:
            table = table.assign(**{name: sides_of(table, name, "frame")})
        if self.regions is None or set(self.regions.values) <= set(table):
            return table
        return _looked_up(self.regions, table).assign(**table)

    def to_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Also split a frame by any recalled vote and time that it lacks."""
        if self.recalled and self.recalled[0] not in frame:
            (name, lookup), people = self.recalled, amounts(frame, "n", "frame")
            shares = _looked_up(lookup, frame)
            parts = [frame.assign(**{name: x, "n": people * shares[x]}) for x in lookup.values]
            frame = pd.concat(parts, ignore_index=True)
        if self.times is not None and self.times.columns[0] not in frame:
            frame = at_each_time(frame, self.times)
        return self.to_rows(frame)


def _looked_up(lookup: Lookup, table: pd.DataFrame) -> pd.DataFrame:
    return lookup.added_to(spelled_like(table, lookup.keys, "frame"))
