"""Every level of area answers the same few questions, from the sources that its entry lists."""

from collections.abc import Collection
from dataclasses import dataclass
from pkgutil import resolve_name

import pandas as pd
import shapely

from poststrat.frames.us.cells import AreaIndex, People
from poststrat.frames.us.registry import Level, us_level
from poststrat.frames.us.requests import LAST_YEAR
from poststrat.frames.us.tables import TidyTables

# Outlines that were simplified apart leave gaps where they should meet.
_GAP_METRES = 200
_RESULT_COLUMNS = ["year", "value", "n", "dem_share", "rep_share", "other_share", "total"]
_CATEGORIES = {"dem_share": "democrat", "rep_share": "republican", "other_share": "other"}


@dataclass
class LevelTables:
    """This builds one level's tables on one year's lines. A subclass supplies those it offers.

    Given `states`, its areas, with their people and covariates, are those of these states alone.
    """

    sources: TidyTables
    level: Level
    lines: int
    states: Collection[str] | None = None

    def other(self, level: str, lines: int = LAST_YEAR) -> "LevelTables":
        """Return the tables of another level, or of other lines, in the same states."""
        return level_tables(self.sources, level, lines, self.states)

    def in_states(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["state"].isin(self.states)] if self.states else table

    def areas(self) -> AreaIndex:
        raise NotImplementedError

    def people(self, year: int, states: People) -> People:
        """Divide the states' adults and citizens among the areas."""
        raise NotImplementedError

    def votes(self) -> pd.DataFrame:
        """Return each area's `state`, `year`, Democratic `value`, two-party `n` and `total`."""
        raise NotImplementedError

    def covariates(self, year: int, religion: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return what is known of each area, and the same with its gaps filled."""
        raise NotImplementedError

    def outlines(self) -> pd.DataFrame:
        """Return each area's `state` and its `outline` in the plane of the maps, if it has one."""
        raise NotImplementedError

    def located(self) -> pd.DataFrame:
        """Return each area beside each `state` that it lies in."""
        return self.areas().table()

    def codes_in(self, states: Collection[str] | None) -> set[str]:
        """Return the areas that lie in some states, wholly or in part. None stands for all."""
        table = self.located()
        return set(table.loc[table["state"].isin(states or table["state"]), self.level.name])

    def names(self) -> dict[str, str]:
        """Return the names of any areas that have one."""
        return {}

    def zip_shares(self) -> pd.DataFrame:
        """Return the `share` of each `zip` code's people who live in each area and `state`."""
        raise NotImplementedError

    def adjacent(self) -> pd.DataFrame:
        """Return two columns of areas that touch, in any order."""
        table = self.outlines()
        shapes, codes = table["outline"].to_numpy(), table[self.level.name].to_numpy()
        first, second = shapely.STRtree(shapes).query(shapes, "dwithin", _GAP_METRES)
        return pd.DataFrame({self.level.name: codes[first], "neighbour": codes[second]})

    def census_states(self, codes: pd.Index) -> pd.Series:
        """Return the FIPS code of each area's state, where the Census API does not say it."""
        raise NotImplementedError

    def with_census_codes(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Add the level's column to the Census API's rows, from their `fips` and `code`."""
        return rows

    @staticmethod
    def census_lines(names: pd.Series, year: int) -> list[int]:
        """Return the years whose lines the ACS of a year is on, given its names of the areas."""
        return [year]

    def results(self) -> pd.DataFrame:
        """Return the votes, with each party's share of the total."""
        return self._shares()

    def results_by_category(self) -> pd.DataFrame:
        """Return each `category`'s share as `value`, wherever all `n` votes were counted."""
        keys = [*dict.fromkeys([self.level.name, "state"])]
        table = self._shares().query("total > 0").drop(columns=["value", "n"])
        table = table.rename(columns=_CATEGORIES | {"total": "n"})
        table = table.melt([*keys, "year", "n"], var_name="category")
        table = table.sort_values(["year", keys[0]], kind="stable", ignore_index=True)
        return table[[*keys, "category", "year", "value", "n"]]

    def _shares(self) -> pd.DataFrame:
        table, name = self.votes(), self.level.name
        # Where neither party stood, there is no two-party share.
        democratic = table["value"].fillna(0)
        table = table.assign(
            dem_share=democratic * table["n"] / table["total"],
            rep_share=(1 - democratic) * table["n"] / table["total"],
            other_share=(1 - table["n"] / table["total"]).clip(lower=0),
        )
        columns = [*dict.fromkeys([name, "state"]), *_RESULT_COLUMNS]
        return table[columns].sort_values(["year", name], ignore_index=True)

    def neighbours(self) -> pd.DataFrame:
        """Return each area with each `neighbour`, so a pair is there twice and an island is not."""
        name = self.level.name
        pairs = self.adjacent().set_axis([name, "neighbour"], axis="columns")
        both = pd.concat([pairs, pairs.rename(columns={name: "neighbour", "neighbour": name})])
        both = both[both[name] != both["neighbour"]].drop_duplicates()
        return both.sort_values([name, "neighbour"], ignore_index=True)


def level_tables(
    sources: TidyTables, level: str, lines: int, states: Collection[str] | None = None
) -> LevelTables:
    entry = us_level(level)
    tables_class: type[LevelTables] = resolve_name(entry.tables)
    return tables_class(sources, entry, lines, states)
