"""Counties have tables of their own, and the other levels below the state are built from them."""

import numpy as np
import pandas as pd
import shapely

from poststrat.core.strata import load_schemes
from poststrat.frames.us.acs.counties import county_areas, county_people
from poststrat.frames.us.cells import AreaIndex, People
from poststrat.frames.us.codes import carried_over, county_pieces, with_counties
from poststrat.frames.us.elections import VOTES, past_votes, with_two_party_share
from poststrat.frames.us.levels.base import LevelTables
from poststrat.frames.us.lines import boundaries
from poststrat.frames.us.plane import centres, decoded, projected
from poststrat.frames.us.tables import TidyTables
from poststrat.frames.us.zip_codes import county_shares

# Here the county file leaves out the votes that a candidate won on other parties' lines.
_WITHOUT_FUSION_VOTES = [("NY", 2004), ("NY", 2012)]


class CountyTables(LevelTables):
    def areas(self) -> AreaIndex:
        return AreaIndex.of(
            "county", self.in_states(county_areas(self.sources, self.lines).table())
        )

    def people(self, year: int, states: People) -> People:
        return county_people(self.sources, year, self.areas(), states)

    def votes(self) -> pd.DataFrame:
        table = votes_on_any_lines(self.sources)
        return table[table["county"].isin(self.areas().codes)]

    def outlines(self) -> pd.DataFrame:
        known = decoded(self.sources["county_races_2023"]).set_index("county")["outline"].to_dict()
        # A county that was split is its parts again. Connecticut's have a source of their own.
        pieces = county_pieces()
        for old, parts in pieces[pieces["year"] > self.lines].groupby("old")["new"]:
            known[old] = shapely.union_all([known[part] for part in parts])
        for vintage in self.level.serving("old_connecticut", self.lines):
            history = self.sources[vintage.source].query("state == 'CT'")
            earlier = with_counties(history[["outlines"]], history["county"])
            for county, rings in zip(earlier["county"], earlier["outlines"], strict=True):
                islands = [shapely.Polygon(np.reshape(ring, (-1, 2))) for ring in rings]
                known[county] = projected(shapely.MultiPolygon(islands), "CT")
        table = self.areas().table()
        return table.assign(outline=table["county"].map(known))

    def names(self) -> dict[str, str]:
        return dict(self.sources["county_races_2023"][["county", "name"]].to_numpy())

    def zip_shares(self) -> pd.DataFrame:
        return county_shares(self.sources, self.lines)

    def adjacent(self) -> pd.DataFrame:
        """Take the Census Bureau's list, and the outlines for counties that are newer than it."""
        listed = self.sources["county_neighbours"][["county", "neighbour"]]
        drawn = LevelTables.adjacent(self.other("county"))
        pairs = pd.concat([listed, drawn[~drawn["county"].isin(listed["county"])]])
        return pairs[pairs.isin(set(self.areas().codes)).all(axis="columns")]

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Fill gaps from the same ground on other lines, and then from the state."""
        sources, areas = self.sources, self.areas()
        parts = [
            past_votes(sources, year, votes_on_any_lines(sources), "county"),
            sources["county_profile_2016"].set_index("county")[["rural"]],
            centres(self.other("county").outlines().set_index("county")),
        ]
        if religion:
            parts.append(sources["county_religion"].set_index("county")[["evangelical"]])
        known = pd.concat(parts, axis="columns")
        filled = carried_over(known, county_areas(sources, self.lines).codes, counts=False)
        # Alaska's boroughs have no rural share, and a state's would hide how they differ. They
        # take that of the nation's counties of their kind.
        alike = filled["rural"].groupby(_rural_urban_codes(sources, 2013).reindex(filled.index))
        filled["rural"] = filled["rural"].fillna(alike.transform("mean"))
        _, states = self.other("state", year).covariates(year, religion)
        statewide = states.iloc[areas.state].set_axis(areas.codes)
        return known.reindex(areas.codes), filled.loc[areas.codes].combine_first(statewide)

    def with_census_codes(self, rows: pd.DataFrame) -> pd.DataFrame:
        return with_counties(rows, 1000 * rows["fips"] + rows["code"].astype(int))


def county_strata(sources: TidyTables, year: int, lines: int, scheme: str) -> pd.DataFrame:
    """Return each `county`, with its `state`, its rural-urban code `rucc` and its `stratum`."""
    strata = load_schemes().county_schemes[scheme]
    table = county_areas(sources, lines).table()
    table["rucc"] = table["county"].map(_rural_urban_codes(sources, year)).astype(int)
    table["stratum"] = table["rucc"].map({code: name for name in strata for code in strata[name]})
    return table


def _rural_urban_codes(sources: TidyTables, year: int) -> pd.Series:
    """Return the USDA's codes of 2013 or, from then on, of 2023. A redrawn county has only one."""
    earlier = sources["county_education"].dropna(subset="rucc").groupby("county")["rucc"].first()
    later = sources["rural_urban_codes"].set_index("county")["rucc"]
    return later.combine_first(earlier) if year >= 2023 else earlier.combine_first(later)


def votes_on_any_lines(sources: TidyTables) -> pd.DataFrame:
    parts = [sources["county_results_2016"], sources["county_results_2024"]]
    table = pd.concat(parts, ignore_index=True).astype(dict.fromkeys(VOTES, float))
    states, parties = sources["election_results"], VOTES[:2]
    for state, year in _WITHOUT_FUSION_VOTES:
        rows = (table["state"] == state) & (table["year"] == year)
        official = states[(states["state"] == state) & (states["year"] == year)][parties].sum()
        table.loc[rows, parties] *= official / table.loc[rows, parties].sum()
    other_ground = table["county"].isin(boundaries().counties.other_ground_in_2000)
    is_usable = (table["total"] > 0) & ~(other_ground & (table["year"] == 2000))
    return with_two_party_share(table[is_usable])
