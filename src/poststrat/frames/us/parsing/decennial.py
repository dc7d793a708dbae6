"""Each source of the decennial frames is parsed into one tidy table."""

import json
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.core.vocabulary import shipped_levels, us_states
from poststrat.frames.us.assumptions import CENSUSES, FIRST_URBAN_YEAR, YEARS
from poststrat.io.rfiles import read_r_table


def postal_codes(by: str) -> pd.Series:
    return us_states().set_index(by)["state"]


def _city_populations(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path, encoding="latin-1", dtype={"STPLFIPS_2010": "str"})
    decades = [str(year) for year in CENSUSES]
    # Zero stands for missing too, so a gap between two counts is bridged at a steady growth rate.
    logs = raw[decades].where(raw[decades] > 0).transform("log")
    counts = (
        logs.interpolate(axis="columns", limit_area="inside").transform("exp").round().fillna(0)
    )
    table = pd.DataFrame(
        {
            "city": raw["ID"],
            "state": raw["ST"],
            "name": raw["City"].str.strip(),
            "fips": raw["STPLFIPS_2010"],
            "from_census": raw["City Source"] == "US Census Bureau",
            "lon": raw["LON"],
            "lat": raw["LAT"],
            "geocoded_lon": raw["LON_BING"],
            "geocoded_lat": pd.to_numeric(raw["LAT_BING"], errors="coerce"),
            **{f"population_{year}": counts[str(year)].astype("int64") for year in CENSUSES},
        }
    )
    return table[table["state"].isin(us_states()["state"])]


def _urban_totals(*paths: Path) -> pd.DataFrame:
    by_suffix = {path.suffix: path for path in paths}
    codes = postal_codes("name")
    rows = []
    panels = by_suffix[".txt"].read_text(encoding="latin-1").split("--cont.")
    # Each census has five cells. The first, its total, was revised apart from the others.
    for year, panel, start in [(1990, 0, 0), (1980, 0, 5), (1970, 0, 10), (1960, 1, 0)]:
        for line in panels[panel].splitlines():
            name, *cells = re.split(r"\s+(?=[\d-])", line.strip())
            if name in codes:
                counts = [cell.replace(",", "").replace("-", "0") for cell in cells[start + 1 :]]
                rows.append((year, codes[name], int(counts[0]), int(counts[1])))
    header, *records = json.loads(by_suffix[".json"].read_bytes())
    for record in (dict(zip(header, record, strict=True)) for record in records):
        if (name := record["NAME"]) in codes:
            rows.append((2000, codes[name], int(record["P002002"]), int(record["P002005"])))
    return pd.DataFrame(rows, columns=["year", "state", "urban", "rural"])


def _counties_1980(path: Path) -> pd.DataFrame:
    raw = pd.read_excel(path, header=5, engine="calamine").dropna()
    county = raw["FIPS State and County Codes"].astype("int64")
    words = raw["Race/Sex Indicator"].str.lower().str.split()
    bands = raw.loc[:, "Under 5 years":].to_numpy("float64")
    # Spread the five-year bands evenly over single years, to cut 15-19 at 18.
    years = np.repeat(bands / 5, 5, axis=1)
    ages = np.add.reduceat(years, [0, 18, 30, 45, 65], axis=1)
    table = pd.DataFrame(ages, raw.index, ["child", *shipped_levels()["age"]]).assign(
        state=(county // 1000).map(postal_codes("fips")),
        county=county,
        race=words.str[0],
        sex=words.str[-1],
    )
    return table.melt(["state", "county", "race", "sex"], var_name="age", value_name="n")


def _county_history(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    county = raw["FIPS"].astype("int64")
    table = pd.DataFrame(
        {
            "state": (county // 1000).map(postal_codes("fips")),
            "county": county,
            "south": raw["SOUTH"] == 1,
            "area": raw["PO80"] / np.exp(raw["DNL80"]),
            # This keeps the outer ring of each polygon, as lon, lat, lon, lat, ...
            "outlines": [[rings[0].ravel() for rings in shape] for shape in raw["geometry"]],
        }
    )
    for year in CENSUSES[:-1]:
        table[f"population_{year}"] = raw[f"PO{year % 100}"]
        table[f"black_share_{year}"] = raw[f"BLK{year % 100}"] / 100
    return table


def _places_2000(*paths: Path) -> pd.DataFrame:
    raw = pd.concat(map(read_r_table, paths), ignore_index=True)
    raw = raw[raw["pop2000"].notna()]
    raw = raw.drop_duplicates(["state", "place"])
    hispanic = raw["hispanic"] - raw["h.black"]
    return pd.DataFrame(
        {
            "state": raw["state"].astype("int64").map(postal_codes("fips")),
            "place": raw["state"].astype("str") + raw["place"].astype("str"),
            "name": raw["name"].astype("str"),
            "population": raw["pop2000"].astype("int64"),
            "white": raw["nh.white"],
            "black": raw["black"],
            "hispanic": hispanic,
            "other": raw["pop2000"] - raw["nh.white"] - raw["black"] - hispanic,
            "male": raw["males"],
            "female": raw["females"],
            "child": raw["age.under5"] + raw["age.5.17"],
            "18-29": raw["age.18.21"] + raw["age.22.29"],
            # Of all people aged 40-49 in 2000, 53% were under 45.
            "30-44": raw["age.30.39"] + 0.53 * raw["age.40.49"],
            "45-64": 0.47 * raw["age.40.49"] + raw["age.50.64"],
            "65+": raw["age.65.up"],
        }
    )


def _state_cells(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    raw = raw[raw["year"].isin(CENSUSES)]
    levels = shipped_levels()
    return raw[["year", "state", "race"]].assign(
        sex=raw["female"],
        age=raw["age"].map(dict(zip("1234", levels["age"], strict=True))),
        educ=raw["education"].map(dict(zip("12345", [*levels["educ"], "college"], strict=True))),
        share=raw["proportion"],
    )


def _urban_cells(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    raw = raw[raw["year"].isin([FIRST_URBAN_YEAR, *YEARS, 2010])]
    labels = ["no hs", "hs degree", "some college", "college degree"]
    return raw[["year", "state", "age"]].assign(
        urban=raw["urban"] == "urban",
        race=raw["race4"].mask(raw["race3"] == "black", "black"),
        sex=raw["gender"],
        educ=raw["education"].map(dict(zip(labels, shipped_levels()["educ"], strict=True))),
        share=raw["proportion"],
    )


PARSERS: dict[str, Callable[..., pd.DataFrame]] = {
    "city_populations": _city_populations,
    "counties_1980": _counties_1980,
    "county_history": _county_history,
    "places_2000": _places_2000,
    "state_cells": _state_cells,
    "urban_cells": _urban_cells,
    "urban_totals": _urban_totals,
}
