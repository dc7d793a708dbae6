"""A level whose areas are made of counties, whole or in pieces, takes its tables from theirs."""

from functools import cached_property

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.frames.arrays import positions
from poststrat.frames.raking import sum_rows
from poststrat.frames.us.acs.counties import county_totals
from poststrat.frames.us.cells import AreaIndex, People
from poststrat.frames.us.levels.base import LevelTables
from poststrat.frames.us.zip_codes import in_shares


class TablesFromCounties(LevelTables):
    """A subclass needs only `county_shares` to have frames and covariates."""

    def county_shares(self) -> pd.DataFrame:
        """Return the `share` of the people of each of today's counties that each area holds.

        The columns are `county`, the level's name, `state` and `share`.
        """
        raise NotImplementedError

    def listed_zip_shares(self) -> pd.DataFrame:
        """Return the shares of any ZIP codes that are known better than through their counties."""
        return pd.DataFrame({"zip": [], "state": []})

    def zip_shares(self) -> pd.DataFrame:
        """A code in a state that has no such areas is there too, with no area."""
        name, listed = self.level.name, self.listed_zip_shares()
        parts = self.other("county").zip_shares()
        keys = [pd.MultiIndex.from_frame(x[["zip", "state"]]) for x in (parts, listed)]
        pieces = self.pieces[["county", name, "share"]].rename(columns={"share": "of_county"})
        parts = parts[~keys[0].isin(keys[1])].merge(pieces, how="left")
        parts["share"] *= parts["of_county"].fillna(1)
        return in_shares(pd.concat([parts, listed]) if len(listed) else parts, name)

    @cached_property
    def counties(self) -> AreaIndex:
        return self.other("county").areas()

    @cached_property
    def county_sizes(self) -> Floats:
        """These are the counties' people at the census that the lines were drawn from."""
        return county_totals(self.sources, (self.lines - 2) // 10 * 10, self.counties)

    @cached_property
    def pieces(self) -> pd.DataFrame:
        return self.county_shares().sort_values([self.level.name, "county"])

    def areas(self) -> AreaIndex:
        return AreaIndex.of(self.level.name, self.pieces)

    def sums(self, by_county: Floats, *within: str) -> Floats:
        """Add up counts by county into counts by area, and `within` any column of the pieces."""
        groups = self.pieces.groupby([self.level.name, *within])
        rows = by_county[positions(self.pieces["county"], self.counties.codes)]
        shared = (rows.T * self.pieces["share"].to_numpy()).T
        return sum_rows(shared, np.asarray(groups.ngroup(), np.intp), groups.ngroups)

    def people(self, year: int, states: People) -> People:
        counties = self.other("county").people(year, states)
        adults, citizens = self.sums(counties.adults), self.sums(counties.citizens)
        return People(self.areas(), adults, citizens, counties.checks)

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Take the mean of each area's counties, weighted by the people that each gives it."""
        _, counties = self.other("county").covariates(year, religion)
        weights = self.county_sizes[:, None]
        means = self.sums(counties.to_numpy(np.float64) * weights) / self.sums(weights)
        # A state's own value must stay one value, or a model would scale up the rounding errors.
        table = pd.DataFrame(means.round(10), self.areas().codes, counties.columns)
        return table, table
