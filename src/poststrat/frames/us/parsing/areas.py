"""Each source of results, covariates or outlines is parsed into one tidy table.

An `outline` is well-known binary, in the plane of the maps.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely
from shapely.geometry import shape

from poststrat.frames.us.codes import with_counties, with_districts
from poststrat.frames.us.parsing.decennial import postal_codes
from poststrat.frames.us.plane import projected
from poststrat.io.rfiles import read_r_table

VOTES = ["democratic", "republican", "total"]
# Kansas City reports its part of Jackson County under a code that is no county's.
_KANSAS_CITY = {36000: 29095}


def _election_results(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)
    table = raw[["dem_votes", "rep_votes", "total_votes"]].set_axis(VOTES, axis="columns")
    return table.assign(state=raw["fips"].map(postal_codes("fips")), year=raw["year"])


def _county_votes(table: pd.DataFrame, codes: pd.Series) -> pd.DataFrame:
    """Sum votes by county. Alaska's districts and DC's wards have codes that real counties have."""
    table = with_counties(table, codes).query("state != 'AK'")
    table["county"] = table["county"].mask(table["state"] == "DC", "11001")
    return table.groupby(["county", "state", "year"], as_index=False)[VOTES].sum()


def _county_results_2016(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)
    votes = raw["candidatevotes"].fillna(0)
    table = raw[["year"]].assign(
        democratic=votes.where(raw["party"] == "democrat", 0),
        republican=votes.where(raw["party"] == "republican", 0),
        total=votes,
    )
    return _county_votes(table, raw["FIPS"].replace(_KANSAS_CITY))


def _county_results_2024(*paths: Path) -> pd.DataFrame:
    years = [pd.read_csv(path).assign(year=int(path.name[:4])) for path in paths]
    raw = pd.concat(years, ignore_index=True)
    table = raw[["votes_dem", "votes_gop", "total_votes"]].set_axis(VOTES, axis="columns")
    return _county_votes(table.assign(year=raw["year"]), raw["county_fips"])


def _district_results(latest: Path, earlier: Path) -> pd.DataFrame:
    """Read the two-party `value`, and its votes `n` and the `total` where the source has them."""
    long = read_r_table(earlier).query("party == 'D'")
    # On the lines of 2018 the source mixes up 2008 and 2012: it sets Obama's share in one against
    # the Republican's in the other.
    long = long.query("lines != 2018 or elec == 2016")
    last = read_r_table(latest)
    raw = pd.concat([long, last.assign(lines=2024, elec=2024, pct=1 - last["pct_trump"])])
    return pd.DataFrame(
        {
            "district": raw["cd"],
            "state": raw["cd"].str[:2],
            "lines": raw["lines"].astype(int),
            "year": raw["elec"].astype(int),
            "value": raw["pct"],
            "n": raw["presvotes_DR"],
            "total": raw["presvotes_total"],
        }
    )


def _state_covariates(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    return raw[["state", "year"]].assign(
        relig=raw["prop_evangelicals"], rural=1 - raw["prop_urban"]
    )


def _county_religion(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path, encoding="latin-1")
    table = pd.DataFrame(
        {"evangelical": raw["White evangelical Protestant"] / 100, "people": raw["Population"]}
    )
    return with_counties(table, raw["FIPS-Code"])


def _county_neighbours(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path, sep="\t", header=None, encoding="latin-1")
    table = with_counties(pd.DataFrame(index=raw.index), raw[3])
    table = table.rename(columns={"county": "neighbour", "state": "neighbour_state"})
    return with_counties(table, raw[1].ffill())


def _county_races_2023(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)

    def polygons(rings: list[Any]) -> shapely.Geometry:
        parts = [rings] if isinstance(rings[0], np.ndarray) else rings
        return shapely.MultiPolygon([shapely.Polygon(part[0], part[1:]) for part in parts])

    table = pd.DataFrame(
        {
            "name": raw["name"].str.partition(",")[0],
            "white": raw["nh_white"],
            "black": raw["black"],
            "hispanic": raw["hispanic"],
            "other": raw["pop"] - raw["nh_white"] - raw["black"] - raw["hispanic"],
            "outline": [shapely.to_wkb(polygons(rings)) for rings in raw["geometry"]],
        }
    )
    return with_counties(table, raw["fips"])


def _district_outlines(features: list[dict[str, Any]], key: str) -> pd.DataFrame:
    codes = pd.Series([feature["properties"][key] for feature in features])
    table = pd.DataFrame({"outline": [shape(feature["geometry"]) for feature in features]})
    table = with_districts(table, codes.str[:2], codes.str[2:])
    outlines = map(projected, table["outline"], table["state"])
    return table.assign(outline=shapely.to_wkb(list(outlines)))


def _district_shapes_2018(path: Path) -> pd.DataFrame:
    """Read TopoJSON, in which rings are lists of shared arcs, and an arc is steps on a grid."""
    topology = json.loads(path.read_bytes())
    scale, shift = (topology["transform"][key] for key in ("scale", "translate"))
    arcs = [np.cumsum(steps, axis=0) * scale + shift for steps in topology["arcs"]]

    def coordinates(parts: list[Any]) -> Any:
        if isinstance(parts[0], list):
            return list(map(coordinates, parts))
        return np.concatenate([arcs[arc] if arc >= 0 else arcs[~arc][::-1] for arc in parts])

    features = [
        each | {"geometry": {"type": each["type"], "coordinates": coordinates(each["arcs"])}}
        for each in topology["objects"]["cd116"]["geometries"]
    ]
    return _district_outlines(features, "GEOID")


def _district_shapes_2022(path: Path) -> pd.DataFrame:
    return _district_outlines(json.loads(path.read_bytes())["features"], "GEOID20")


def _district_shapes_2024(path: Path) -> pd.DataFrame:
    return _district_outlines(json.loads(path.read_bytes())["features"], "GEOID")


PARSERS: dict[str, Callable[..., pd.DataFrame]] = {
    "county_neighbours": _county_neighbours,
    "county_races_2023": _county_races_2023,
    "county_religion": _county_religion,
    "county_results_2016": _county_results_2016,
    "county_results_2024": _county_results_2024,
    "district_results": _district_results,
    "district_shapes_2018": _district_shapes_2018,
    "district_shapes_2022": _district_shapes_2022,
    "district_shapes_2024": _district_shapes_2024,
    "election_results": _election_results,
    "state_covariates": _state_covariates,
}
