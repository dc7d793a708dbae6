"""The states and DC are the level that every other adds up to."""

import pandas as pd
import shapely

from poststrat.core.vocabulary import us_states
from poststrat.frames.arrays import weighted_means
from poststrat.frames.us.cells import ALL_STATES, STATES, AreaIndex, People
from poststrat.frames.us.elections import (
    election_before,
    national_shares,
    past_votes,
    with_two_party_share,
)
from poststrat.frames.us.levels.base import LevelTables
from poststrat.frames.us.plane import decoded
from poststrat.frames.us.zip_codes import state_shares


class StateTables(LevelTables):
    def areas(self) -> AreaIndex:
        return AreaIndex.of("state", self.in_states(ALL_STATES.table()))

    def people(self, year: int, states: People) -> People:
        areas = self.areas()
        return People(
            areas, states.adults[areas.state], states.citizens[areas.state], states.checks
        )

    def votes(self) -> pd.DataFrame:
        return with_two_party_share(self.sources["election_results"])

    def results(self) -> pd.DataFrame:
        table = super().results()
        # Where a party was off the ballot, or the two won under half, the share says little.
        is_contest = table["value"].between(0, 1, "neither") & (table["n"] >= table["total"] / 2)
        return table[is_contest].reset_index(drop=True)

    def outlines(self) -> pd.DataFrame:
        counties = decoded(self.sources["county_races_2023"])
        return counties.groupby("state")["outline"].agg(shapely.coverage_union_all).reset_index()

    def names(self) -> dict[str, str]:
        return dict(us_states()[["state", "name"]].to_numpy())

    def zip_shares(self) -> pd.DataFrame:
        return state_shares(self.sources)

    def adjacent(self) -> pd.DataFrame:
        return self.sources["county_neighbours"][["state", "neighbour_state"]]

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        sources, election = self.sources, election_before(year)
        votes = sources["election_results"].query("year == @election").set_index("state")
        own = past_votes(sources, year, self.results(), "state").reindex(STATES)
        own = own.assign(rep_vote=votes["republican"] / votes["total"])
        series = sources["state_covariates"].query("year <= @year").sort_values("year")
        own = own.join(series.groupby("state")[["relig", "rural"]].last())
        cities = sources["city_populations"].dropna(subset=["lat", "lon"])
        own = own.join(
            weighted_means(cities[["lat", "lon"]], cities["population_2000"], cities["state"])
        )
        if religion:
            faith = sources["county_religion"]
            own = own.join(weighted_means(faith[["evangelical"]], faith["people"], faith["state"]))

        # A state that is new, or had no contest, has the nation's vote and any lean of its own.
        filled = own.fillna({"dem_lean": 0})
        nation = national_shares(sources)[election]
        filled["dem_vote"] = own["dem_vote"].fillna(nation + filled["dem_lean"])
        filled["rep_vote"] = own["rep_vote"].fillna(1 - filled["dem_vote"])
        return own, filled
