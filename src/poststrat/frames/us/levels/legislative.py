"""State legislative districts have their own adults by race, and their ZIP codes' other margins."""

from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from poststrat.frames.us.acs.counties import county_totals
from poststrat.frames.us.acs.own_tables import raked_to_own_tables
from poststrat.frames.us.cells import BY_AREA, CELL, People
from poststrat.frames.us.elections import (
    by_election,
    election_before,
    past_votes,
    with_two_party_share,
)
from poststrat.frames.us.levels.from_counties import TablesFromCounties
from poststrat.frames.us.zip_codes import raked_shares, zip_margins

_COMPLETE_ELECTION = 2020
# In 2024 the source lacks some precincts, and puts others in the wrong district. A district whose
# votes are outside these multiples of its votes in 2020 is taken to have no result.
_LIKELY_CHANGE = (0.75, 1.5)


class LegislativeTables(TablesFromCounties):
    chamber: ClassVar[str]
    letter: ClassVar[str]  # in its districts' codes

    def county_shares(self) -> pd.DataFrame:
        counties = self.other("county").zip_shares()
        parts = self._zip_pieces.drop(columns="share").merge(counties)
        keys = ["county", self.level.name, "state"]
        people = (parts["adults"] * parts["share"]).groupby([parts[x] for x in keys]).sum()
        return (people / people.groupby("county").transform("sum")).reset_index(name="share")

    def listed_zip_shares(self) -> pd.DataFrame:
        return self._zip_pieces

    def people(self, year: int, states: People) -> People:
        """Each district has its adults of the census, and then grows as its counties do."""
        implied, own = super().people(year, states), self._of_chamber("legislative_adults")
        now = county_totals(self.sources, year, self.counties)
        sizes = implied.areas.array(own, "adults") * self.sums(now) / self.sums(self.county_sizes)
        scale = (sizes / implied.adults.sum(CELL))[BY_AREA]
        implied = People(implied.areas, implied.adults * scale, implied.citizens * scale)
        margins = zip_margins(self.sources, self._zip_pieces, self.level.name) | {"races": own}
        return raked_to_own_tables(self.sources, year, self.lines, states, implied, margins)

    def votes(self) -> pd.DataFrame:
        name = self.level.name
        table = by_election(self._of_chamber("legislative_results"), name)
        complete = table[table["year"] == _COMPLETE_ELECTION].set_index(name)["total"]
        is_likely = (table["total"] / table[name].map(complete)).between(*_LIKELY_CHANGE)
        return table[is_likely | (table["year"] <= _COMPLETE_ELECTION)]

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """A district with no result has its last one, moved as its state has moved since."""
        _, implied = super().covariates(year, religion)
        name, results = self.level.name, self.results()
        centres = self._zip_pieces.merge(self.sources["zip_centres"])
        # The far Aleutians lie beyond the date line.
        centres["lon"] = centres["lon"] % 360 - 360
        weights = centres["adults"] / centres.groupby(name)["adults"].transform("sum")
        centres = centres[["lat", "lon"]].mul(weights, axis=0).groupby(centres[name]).sum()
        own, moved = (
            past_votes(self.sources, year, table, name).reindex(implied.index).join(centres)
            for table in (results, self._moved(results, election_before(year)))
        )
        return own, own.combine_first(moved).combine_first(implied)

    def with_census_codes(self, rows: pd.DataFrame) -> pd.DataFrame:
        codes = rows["state"] + f"-{self.letter}-" + rows["code"].str.lstrip("0")
        return rows.assign(**{self.level.name: codes})

    def _moved(self, results: pd.DataFrame, election: int) -> pd.DataFrame:
        states = with_two_party_share(self.sources["election_results"])
        share = states.pivot(index="state", columns="year", values="value")
        last = results[results["year"] == election - 4]
        swing = last["state"].map(share[election] - share[election - 4]).astype(float)
        return last.assign(year=election, value=(last["value"] + swing).clip(0, 1), total=np.nan)

    def _of_chamber(self, source: str) -> pd.DataFrame:
        table = self.sources[source]
        return table[table["chamber"] == self.chamber].rename(columns={"code": self.level.name})

    @cached_property
    def _zip_pieces(self) -> pd.DataFrame:
        name, own = self.level.name, self.in_states(self._of_chamber("legislative_adults"))
        pairs = own.merge(self.sources["legislative_zip_codes"].rename(columns={"code": name}))
        return raked_shares(self.sources, pairs, own.set_index(name)["adults"])


class SenateTables(LegislativeTables):
    chamber, letter = "upper", "S"


class HouseTables(LegislativeTables):
    chamber, letter = "lower", "H"
