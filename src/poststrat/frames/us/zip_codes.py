"""Each ZIP code's people are shared among the areas that it meets. A code is a whole number."""

import numpy as np
import pandas as pd
import shapely

from poststrat.frames.arrays import positions, weighted_means
from poststrat.frames.raking import Margin, rake_towards
from poststrat.frames.us.codes import county_pieces
from poststrat.frames.us.plane import projected
from poststrat.frames.us.tables import TidyTables

# A code that is newer than the table of people, or empty in it, still needs its shares.
_FEWEST_ADULTS = 1
_SLIVER = 1e-6  # of a code, in a state where the table of counties has none of it
_ROUNDS = 100


def in_shares(parts: pd.DataFrame, level: str) -> pd.DataFrame:
    """Add up the `share` of each code in each area and state, so that each code's come to one."""
    keys = list(dict.fromkeys(["zip", level, "state"]))
    table = parts[parts["share"] > 0].groupby(keys, dropna=False)["share"].sum().reset_index()
    return table.assign(share=table["share"] / table.groupby("zip")["share"].transform("sum"))


def county_shares(sources: TidyTables, lines: int) -> pd.DataFrame:
    """A code with no area of its own, such as a post office's boxes, has its main county."""
    areas, others = sources["zip_counties"], sources["zip_profile"].assign(share=1.0)
    table = pd.concat([areas, others[~others["zip"].isin(areas["zip"])]])
    pieces = county_pieces()
    # A county of other lines is shared among those that took its place, or that it came from.
    later, earlier = pieces[pieces["year"] <= lines], pieces[pieces["year"] > lines]
    moves = pd.concat([later, earlier.rename(columns={"old": "new", "new": "old"})])
    moves["part"] = moves["people"] / moves.groupby("old")["people"].transform("sum")
    table = table.merge(moves, how="left", left_on="county", right_on="old")
    table["county"] = table["new"].fillna(table["county"])
    return in_shares(table.assign(share=table["share"] * table["part"].fillna(1)), "county")


def state_shares(sources: TidyTables) -> pd.DataFrame:
    return in_shares(county_shares(sources, lines=0), "state")


def raked_shares(sources: TidyTables, pairs: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """Estimate the `share` and `adults` of each `zip` in each area, from a list of those that meet.

    The parts are raked to the codes' adults and to the areas' `sizes`, within each state.
    """
    level = str(sizes.index.name)
    table = pairs[["zip", level, "state"]].sort_values(["zip", level])
    table = table.merge(state_shares(sources), how="left").fillna({"share": _SLIVER})
    people = table["zip"].map(sources["zip_ages"].set_index("zip")["adults"]).fillna(0)
    people = people.clip(lower=_FEWEST_ADULTS) * table["share"]
    code = table.groupby(["zip", "state"]).ngroup()
    of_codes = Margin(people.groupby(code).first().to_numpy(float), np.asarray(code, np.intp))
    margins = [Margin(sizes.to_numpy(float), positions(table[level], sizes.index)), of_codes]
    adults = rake_towards(np.ones(len(table)), margins, _ROUNDS)
    return table.assign(adults=adults, share=table["share"] * adults / people)


def zip_codes_within(sources: TidyTables, areas: pd.DataFrame) -> pd.DataFrame:
    """Pair each area that has an `outline` with each `zip` that it meets, taken as a disc."""
    codes = sources["zip_centres"].merge(state_shares(sources))
    parts = [areas[:0].assign(zip=0)]
    for state, own in areas.groupby("state"):
        near = codes[codes["state"] == state]
        centres = [projected(x, str(state)) for x in map(shapely.Point, near["lon"], near["lat"])]
        reach = np.sqrt(near["land"].to_numpy() / np.pi)
        tree = shapely.STRtree(shapely.buffer(centres, reach, quad_segs=3))
        area, code = tree.query(own["outline"].to_numpy(), "intersects")
        parts.append(own.iloc[area].assign(zip=near["zip"].to_numpy()[code]))
    return pd.concat(parts)


def zip_margins(sources: TidyTables, pieces: pd.DataFrame, level: str) -> dict[str, pd.DataFrame]:
    """Average the codes' ages and education over the `adults` that each gives an area."""
    codes = sources["zip_ages"].merge(sources["zip_profile"][["zip", "college"]], how="left")
    codes = codes[codes["adults"] > 0].set_index("zip")
    ages = codes.filter(regex="^from_").div(codes["adults"], axis=0)

    def means(values: pd.DataFrame, counted: pd.Series) -> pd.DataFrame:
        own = values.reindex(pieces["zip"]).set_axis(pieces.index)
        weights = pieces["adults"] * pieces["zip"].map(counted)
        return weighted_means(own, weights, pieces[level]).reset_index()

    older = 1 - ages["from_18"]
    return {
        "age_shares": means(ages, pd.Series(1.0, codes.index)),
        "degrees": means(codes[["no_hs", "college"]], older),
    }
