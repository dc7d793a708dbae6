"""Metropolitan areas, and any other groups of counties, add up their counties' tables."""

import numpy as np
import pandas as pd
import shapely

from poststrat.frames.us.cells import GROUPS
from poststrat.frames.us.codes import carried_over, county_pieces
from poststrat.frames.us.elections import VOTES, past_votes, with_two_party_share
from poststrat.frames.us.levels.county import votes_on_any_lines
from poststrat.frames.us.levels.from_counties import TablesFromCounties

# An area has a result if its counties that lack one hold less than this share of its people.
_MOST_UNCOUNTED = 0.01


class MetroTables(TablesFromCounties):
    def county_shares(self) -> pd.DataFrame:
        """The counties of a state that are in no group are one area, such as GA-rest."""
        listed, pieces = self.sources["metro_counties"][["county", "metro"]], county_pieces()
        # A user's table may have counties that were redrawn since.
        pieces = pieces[~pieces["new"].isin(listed["county"])]
        pieces["share"] = pieces["people"] / pieces.groupby("new")["people"].transform("sum")
        table = self.counties.table().merge(pieces, how="left", left_on="county", right_on="new")
        group = table["old"].fillna(table["county"]).map(listed.set_index("county")["metro"])
        table = table.assign(metro=group.fillna(table["state"] + "-rest")).fillna({"share": 1})
        return table.groupby(["county", "metro", "state"])["share"].sum().reset_index()

    def shares_of_counties(self) -> pd.DataFrame:
        """Return the shares of today's counties, and of those that they took the place of."""
        today = self.pieces
        old = county_pieces().merge(today, left_on="new", right_on="county")
        people = (old["people"] * old["share"]).groupby([old["old"], old["metro"], old["state"]])
        shares = people.sum() / people.sum().groupby("old").transform("sum")
        earlier = shares.reset_index(name="share").rename(columns={"old": "county"})
        return pd.concat([today, earlier]).sort_values(["county", "metro"], ignore_index=True)

    def located(self) -> pd.DataFrame:
        return self.pieces[["metro", "state"]].drop_duplicates().sort_values(["metro", "state"])

    def names(self) -> dict[str, str]:
        return dict(self.sources["metro_counties"][["metro", "name"]].to_numpy())

    def votes(self) -> pd.DataFrame:
        people = self.counties.columns(self.sources["county_races_2023"], GROUPS).sum(1)
        parts = []
        for year, known in votes_on_any_lines(self.sources).groupby("year"):
            votes = carried_over(known.set_index("county")[VOTES], self.counties.codes, counts=True)
            uncounted = self.sums(people * votes["total"].isna().to_numpy()) / self.sums(people)
            sums = pd.DataFrame(self.sums(np.nan_to_num(votes.to_numpy(float))), columns=VOTES)
            table = self.areas().table().join(sums).assign(year=int(str(year)))
            parts.append(table[uncounted < _MOST_UNCOUNTED])
        return with_two_party_share(pd.concat(parts, ignore_index=True))

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        _, implied = super().covariates(year, religion)
        own = past_votes(self.sources, year, self.results(), "metro").reindex(implied.index)
        return own, own.combine_first(implied)

    def outlines(self) -> pd.DataFrame:
        """A county that is split is drawn with the group that has most of it."""
        counties = self.other("county").outlines().merge(self._main_groups().reset_index())
        groups = counties.groupby("metro")
        return groups.agg({"state": "first", "outline": shapely.coverage_union_all}).reset_index()

    def adjacent(self) -> pd.DataFrame:
        main = self._main_groups()
        pairs = self.other("county").adjacent()
        return pd.DataFrame({name: codes.map(main) for name, codes in pairs.items()})

    def _main_groups(self) -> pd.Series:
        return self.pieces.sort_values("share", kind="stable").groupby("county")["metro"].last()
