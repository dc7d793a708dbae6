"""Congressional districts start from their counties, and are raked to their own tables."""

import numpy as np
import pandas as pd
import shapely

from poststrat.core.errors import SourceError
from poststrat.frames.arrays import positions
from poststrat.frames.raking import Margin, rake_towards
from poststrat.frames.us.acs.own_tables import raked_to_own_tables
from poststrat.frames.us.cells import AreaIndex, People
from poststrat.frames.us.codes import on_lines, with_districts
from poststrat.frames.us.elections import by_election, past_votes, with_two_party_share
from poststrat.frames.us.levels.from_counties import TablesFromCounties
from poststrat.frames.us.lines import boundaries
from poststrat.frames.us.plane import centres, decoded
from poststrat.frames.us.requests import LAST_YEAR
from poststrat.frames.us.zip_codes import raked_shares, zip_codes_within

_FIRST_ELECTION = 1788
# Coarse outlines overlap a little wherever they should only touch.
_SLIVER = 0.03  # of the smaller of the two areas


class DistrictTables(TablesFromCounties):
    def county_shares(self) -> pd.DataFrame:
        """Share each county by land, raked so that a state's districts are equally large."""
        pieces = self.in_states(self._land_shares()).sort_values(["district", "county"])
        districts, people = AreaIndex.of("district", pieces), self.county_sizes
        county = positions(pieces["county"], self.counties.codes)
        district = positions(pieces["district"], districts.codes)
        sizes = districts.scaled(np.ones(len(districts.codes)), self.counties.by_state(people))
        margins = [Margin(sizes, district), Margin(people, county)]
        fitted = rake_towards(pieces["land"].to_numpy() * people[county], margins, rounds=300)
        table = pieces.assign(share=fitted / people[county])
        for counted in map(self.in_states, self._counted_pieces()):
            share = counted["people"] / counted.groupby("county")["people"].transform("sum")
            counted = counted[["county", "district", "state"]].assign(share=share)
            table = pd.concat([table[~table["state"].isin(counted["state"])], counted])
        return table

    def located(self) -> pd.DataFrame:
        codes = pd.Series(self.level.seat_codes(self.lines))
        return pd.DataFrame({"district": codes, "state": codes.str[:2]})

    def listed_zip_shares(self) -> pd.DataFrame:
        """Take the Census Bureau's list where its lines are these, and else the outlines."""
        listed = on_lines(self.sources["district_zip_codes"], self.level, LAST_YEAR, self.lines)
        drawn = self.outlines()
        centred = zip_codes_within(self.sources, drawn[~drawn["state"].isin(listed["state"])])
        pairs = pd.concat([listed, centred[listed.columns]])
        return raked_shares(self.sources, pairs, pd.Series(1.0, self.located()["district"]))

    def people(self, year: int, states: People) -> People:
        return raked_to_own_tables(
            self.sources, year, self.lines, states, super().people(year, states)
        )

    def votes(self) -> pd.DataFrame:
        """Give a state each election that the source has on any lines that agree with these."""
        parts = [
            on_lines(part, self.level, int(str(its_lines)), self.lines)
            for its_lines, part in self.sources["district_results"].groupby("lines")
        ]
        parts += [
            by_election(x, "district").assign(lines=self.lines) for x in self._counted_pieces()
        ]
        table = pd.concat(parts)
        distance = (table["lines"] - self.lines).abs()
        table = table.assign(uncounted=table["n"].isna(), distance=distance)
        table = table.sort_values(["uncounted", "distance", "lines"])
        table = table.drop_duplicates(["district", "year"]).reset_index(drop=True)

        # A state of one district, and DC, has its own results in the years that the others have.
        table = table[table.groupby("state")["district"].transform("nunique") > 1]
        states = with_two_party_share(self.sources["election_results"])
        whole = states[~states["state"].isin(table["state"]) & states["year"].isin(table["year"])]

        # With only a share, `n` is the state's votes, divided as in the first election with counts.
        first = table.dropna(subset="n").sort_values("year").drop_duplicates("district")
        first = first.set_index("district")
        part = table["district"].map(first["n"] / first.groupby("state")["n"].transform("sum"))
        statewide = table[["state", "year"]].merge(states, how="left")["n"].set_axis(table.index)
        table = table.assign(n=table["n"].fillna((part * statewide).round()))
        return pd.concat([table, whole.assign(district=whole["state"] + "-01")], ignore_index=True)

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        _, implied = super().covariates(year, religion)
        votes = past_votes(self.sources, year, self.results(), "district")
        own = pd.concat([votes, centres(self.outlines().set_index("district"))], axis="columns")
        own = own.reindex(implied.index)
        return own, own.combine_first(implied)

    def outlines(self) -> pd.DataFrame:
        parts: list[pd.DataFrame] = []
        done: set[str] = set()
        for vintage in self.level.serving("outlines", self.lines):
            table = on_lines(self.sources[vintage.source], self.level, vintage.lines, self.lines)
            table = decoded(self.in_states(table[~table["state"].isin(done)]))
            done |= set(table["state"])
            parts.append(table if vintage.lines >= 2024 else self._on_land(table))
        return pd.concat(parts).sort_values("district", ignore_index=True)

    def with_census_codes(self, rows: pd.DataFrame) -> pd.DataFrame:
        return with_districts(rows, rows["code"])

    @staticmethod
    def census_lines(names: pd.Series, year: int) -> list[int]:
        """Read the Congress from names such as "District 1 (119th Congress), Alabama"."""
        congresses = set(names.str.extract(r"\((\d+)\w\w Congress\)")[0].dropna())
        if len(congresses) != 1:
            raise SourceError("The Census API does not say which Congress its districts are of.")
        election = _FIRST_ELECTION + 2 * (int(congresses.pop()) - 1)
        return [election, election + 1]

    def _counted_pieces(self) -> list[pd.DataFrame]:
        """Return any tables of the people and votes in each county's part of each district."""
        return [self.sources[x.source] for x in self.level.serving("pieces", self.lines)]

    def _on_land(self, districts: pd.DataFrame) -> pd.DataFrame:
        """Cut the older outlines at the shore, since they follow legal limits out to sea."""
        land = shapely.coverage_union_all(decoded(self.sources["county_races_2023"])["outline"])
        shapely.prepare(land)
        shapes = districts["outline"].to_numpy(copy=True)
        wet = ~shapely.contains(land, shapes)
        # Cutting can leave loose lines and points, which an empty buffer drops.
        shapes[wet] = shapely.buffer(shapely.intersection(shapes[wet], land), 0)
        return districts.assign(outline=shapes)

    def _land_shares(self) -> pd.DataFrame:
        """Return each `county` and `district` that meet, with the share of the county's `land`."""
        counted = {state for table in self._counted_pieces() for state in table["state"]}
        unknown = sorted({*self.level.without_outlines(self.lines)} - counted)
        stand_ins = boundaries().districts
        drawn = self.other("district", 2018) if unknown else self
        pieces = _intersections(self.other("county").outlines(), drawn.outlines())
        if unknown and self.lines >= 2020:
            held = pd.Series(stand_ins.counties_in_2020, name="name").explode()
            listed = held.rename_axis("district").reset_index()
            listed = listed.assign(
                state=listed["district"].str[:2], name=listed["name"] + " County"
            )
            listed = listed.merge(self.sources["county_races_2023"][["county", "state", "name"]])
            return pd.concat([pieces[~pieces["state"].isin(unknown)], listed.assign(land=1.0)])
        earlier = {
            f"{state}-{later:02}": f"{state}-{number:02}"
            for state, like in stand_ins.most_like_in_2018.items()
            if state in unknown
            for number, later in like.items()
        }
        return pieces.assign(district=pieces["district"].map(lambda code: earlier.get(code, code)))


def _intersections(counties: pd.DataFrame, districts: pd.DataFrame) -> pd.DataFrame:
    pairs = counties.merge(districts, on="state", suffixes=("_county", "_district"))
    county, district = pairs["outline_county"].to_numpy(), pairs["outline_district"].to_numpy()
    shapely.prepare(district)
    meet = shapely.intersects(district, county)
    shared = np.zeros(len(pairs))
    shared[meet] = shapely.area(shapely.intersection(county[meet], district[meet]))
    pairs = pairs.assign(land=shared / shapely.area(county))
    largest = pairs["land"] == pairs.groupby("county")["land"].transform("max")
    real = shared > _SLIVER * np.minimum(shapely.area(county), shapely.area(district))
    return pairs.loc[real | largest, ["county", "district", "state", "land"]]
