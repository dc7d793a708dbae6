"""What a fit added to its frame is kept, so that its model takes that frame as it first came."""

from dataclasses import dataclass

import pandas as pd

from poststrat.core.columns import amounts, level_name
from poststrat.core.levels import spelled_like
from poststrat.estimators.components.recalled import NEITHER, NO, YES, sides_of
from poststrat.estimators.components.time import at_each_time
from poststrat.estimators.components.treatment import under_each_arm
from poststrat.estimators.methods.areas import Lookup
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.spec import LAST_VOTE, TURNOUT


@dataclass(frozen=True)
class FrameAdditions:
    of_areas: Lookup | None  # their regions, and covariates from `load_context`
    times: pd.DataFrame | None
    splits: dict[str, Lookup]  # by recalled vote or party, with each kind of person's shares
    arms: pd.DataFrame | None = None
    turnout: Lookup | None = None

    @classmethod
    def of(cls, problem: Problem) -> "FrameAdditions":
        spec, frame, regions = problem.spec, problem.frame, None
        of_areas = [x for x in spec.context if x in (*spec.known_context, LAST_VOTE)]
        area = problem.area if of_areas else problem.recorded
        if names := [x for x in spec.region + of_areas if x in problem.columns and x != area]:
            areas = Groups(frame, [area, *names], 0).keys
            if not areas[area].duplicated().any():
                regions = Lookup(areas[[area]], areas[names])
        splits, traits = {}, [problem.area, *spec.time, *problem.traits]
        for name in (x for x in spec.recalled + spec.party if x in problem.columns):
            kinds = Groups(frame, traits, 0)
            people = pd.Series(kinds.counts).groupby([kinds.of_row, frame[name].to_numpy()])
            sides = people.sum().unstack(fill_value=0).rename(columns=level_name)
            splits[name] = Lookup(kinds.keys, sides.div(sides.sum(axis=1), axis=0).fillna(0))
        times, arms = (
            frame[x].drop_duplicates() if x else None for x in (spec.time, spec.treatment)
        )
        turnout = None
        if TURNOUT in frame:
            kinds = Groups(frame, traits, 0)
            rates = frame[TURNOUT].groupby(kinds.of_row).mean()
            turnout = Lookup(kinds.keys, rates.to_frame())
        return cls(regions, times, splits, arms, turnout)

    def to_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Name the recalled sides, and add the areas' columns if the table lacks them."""
        for name, lookup in self.splits.items():
            if name in table and {YES, NO} <= set(lookup.values) <= {YES, NO, NEITHER}:
                table = table.assign(**{name: sides_of(table, name, "frame")})
        if self.of_areas is None or set(self.of_areas.values) <= set(table):
            return table
        return _looked_up(self.of_areas, table).assign(**table)

    def to_frame(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Also split a frame by any time, arm, recalled vote and party that it lacks."""
        if self.times is not None and self.times.columns[0] not in frame:
            frame = at_each_time(frame, self.times)
        if self.arms is not None and self.arms.columns[0] not in frame:
            frame = under_each_arm(frame, self.arms)
        if self.turnout:
            voters = amounts(frame, "n", "frame") * _looked_up(self.turnout, frame)[TURNOUT]
            frame = frame.assign(n=voters)
        for name, lookup in self.splits.items():
            if name not in frame:
                shares, people = _looked_up(lookup, frame), amounts(frame, "n", "frame")
                parts = [frame.assign(**{name: x, "n": people * shares[x]}) for x in lookup.values]
                frame = pd.concat(parts, ignore_index=True)
        return self.to_rows(frame)


def _looked_up(lookup: Lookup, table: pd.DataFrame) -> pd.DataFrame:
    return lookup.added_to(spelled_like(table, lookup.keys, "frame"))
