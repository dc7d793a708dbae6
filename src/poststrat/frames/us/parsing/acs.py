"""Each census table from 2008 on is parsed into one tidy table.

`age` is the youngest age of a band. Counties have their current codes, and a row for a whole state
has an empty one. Territories are left out.
"""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.frames.us.assumptions import load_assumptions
from poststrat.frames.us.cells import EDUCATIONS, FINE_AGES, STATES, SURVEY_AGES
from poststrat.frames.us.codes import with_counties, with_districts
from poststrat.frames.us.parsing.decennial import postal_codes
from poststrat.io.reading import read_table
from poststrat.io.rfiles import read_r_table

_WITH_CHILDREN = [0, *FINE_AGES]
# As the ACS publishes them, `black` includes Hispanic people, and `white` does not.
_ACS_RACES = {
    "WHITE ALONE, NOT HISPANIC OR LATINO": "white",
    "BLACK OR AFRICAN AMERICAN ALONE": "black",
    "HISPANIC OR LATINO": "hispanic",
    "ASIAN ALONE": "other",
    "OTHER": "other",
}


def _banded(youngest: pd.Series, bands: list[int]) -> pd.Series:
    return pd.cut(youngest.astype(int), [*bands, np.inf], right=False, labels=bands).astype(int)


def _summed(table: pd.DataFrame, *values: str) -> pd.DataFrame:
    keys = [column for column in table if column not in values]
    return table.groupby(keys, as_index=False)[list(values)].sum()


def _citizen_cells(path: Path) -> pd.DataFrame:
    raw = read_table(path)
    labels = ["No HS", "HS grad", "Some college", "College", "Post-grad"]
    table = raw[["age", "n"]].assign(
        state=raw["state_fips"].map(postal_codes("fips")),
        race=raw["race"].str.partition(",")[0].str.lower(),
        sex=raw["sex"].str.lower(),
        educ=raw["edu"].map(dict(zip(labels, [*EDUCATIONS, "college"], strict=True))),
        income=raw["income5"].map(load_assumptions().incomes),
    )
    return _summed(table, "n")


def _state_races_2022(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path).query("sex != 'All' and age != 'All'")
    races = {"ALL": "other", "WHITE_NH": "white", "BLACK": "black", "HISP": "hispanic"}
    table = pd.DataFrame(
        {
            "state": raw["state_fips"].map(postal_codes("fips")),
            "sex": raw["sex"].str.lower(),
            "age": _banded(raw["age"].str.extract(r"(\d+)")[0], _WITH_CHILDREN),
            "race": raw["race_category_id"].map(races),
            "n": raw["population"],
        }
    )
    wide = table.pivot_table("n", ["state", "sex", "age"], "race", aggfunc="sum")
    wide["other"] -= wide["white"] + wide["black"] + wide["hispanic"]
    return wide.melt(value_name="n", ignore_index=False).reset_index()


def _acs_2014(raw: pd.DataFrame, **variables: pd.Series) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "race": raw["raceethnicity"].map(_ACS_RACES),
            "sex": raw["sex"].str.lower(),
            **variables,
            "n": raw["population"],
        }
    )
    counties = with_counties(table, raw["region"].where(raw["region"].str.isdigit()))
    states = table.assign(county="", state=raw["region"])[raw["region"].isin(STATES)]
    return _summed(pd.concat([states, counties]), "n")


def _county_ages_2014(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    youngest = {x: 0 if x.startswith("Under") else int(x.split()[0]) for x in raw["age"].unique()}
    return _acs_2014(raw, age=_banded(raw["age"].map(youngest), _WITH_CHILDREN))


def _county_education_2014(path: Path) -> pd.DataFrame:
    raw = read_r_table(path)
    levels = dict(zip(["Less", "High", "Some", "Bach"], EDUCATIONS, strict=True))
    return _acs_2014(raw, educ=raw["education"].str[:4].map(levels))


def _county_ages_2023(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)
    table = raw[["sex"]].assign(
        black=raw["race"] == "black",
        age=raw["age"].map({"0-17": 0, "18-34": 18, "35-64": 35, "65-74": 65, "75+": 65}),
        n=raw["total"],
    )
    return _summed(with_counties(table, raw["county"]), "n")


def _county_education(path: Path) -> pd.DataFrame:
    raw = pd.read_excel(path, engine="calamine")
    headings = [
        "Less than a high school diploma",
        "High school diploma only",
        "Some college or associate's degree",
        "Bachelor's degree or higher",
    ]
    parts = [
        with_counties(
            pd.DataFrame({"n": raw[f"{heading}, {period}"], "year": year, "educ": educ}).assign(
                rucc=raw["2013 Rural-urban Continuum Code"]
            ),
            raw.iloc[:, 0],
        )
        for year, period in {2010: "2008-12", 2019: "2017-21"}.items()
        for educ, heading in zip(EDUCATIONS, headings, strict=True)
    ]
    table = pd.concat(parts).dropna(subset="n")
    table["county"] = table["county"].mask(table["county"].str.endswith("000"), "")
    by_cell = table.groupby(["state", "county", "year", "educ"], as_index=False)
    return by_cell.agg(n=("n", "sum"), rucc=("rucc", "first"))


def _rural_urban_codes(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path, encoding="latin-1")
    wide = raw.pivot(index="FIPS", columns="Attribute", values="Value").reset_index()
    table = pd.DataFrame({"n": wide["Population_2020"], "rucc": wide["RUCC_2023"]})
    return with_counties(table.astype(float), wide["FIPS"])


def _county_profile_2016(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path).dropna(subset=["cvap", "rural_pct"])
    table = pd.DataFrame(
        {
            "citizen_adults_per_person": raw["cvap"] / raw["total_population"],
            "rural": raw["rural_pct"] / 100,
        }
    )
    return with_counties(table, raw["fips"])


def _district_ages_2018(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)
    key = raw["ACSKey"].str.extract(r"(Male|Female)(WhiteNonHispanic)?(\d+)")
    table = pd.DataFrame(
        {
            "year": raw["Year"],
            "sex": key[0].str.lower(),
            "age": _banded(key[2], SURVEY_AGES),
            "white": raw["ACSCount"].where(key[1].notna(), 0),
            "adults": raw["ACSCount"].where(key[1].isna(), 0),
        }
    )
    table = with_districts(table, raw["StateFIPS"], raw["CongressionalDistrict"])
    return _summed(table, "white", "adults")


def _district_citizens_2018(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path, encoding="latin-1")
    raw = raw[~raw["lntitle"].isin(["Total", "Not Hispanic or Latino"])]
    races = {
        "White Alone": "white",
        "Black or African American Alone": "black",
        "Hispanic or Latino": "hispanic",
    }
    table = pd.DataFrame(
        {
            "race": raw["lntitle"].map(races).fillna("other"),
            "adults": raw["adu_est"],
            "citizens": raw["cvap_est"],
        }
    )
    table = with_districts(table, raw["geoid"].str[-4:-2], raw["geoid"].str[-2:])
    return _summed(table, "adults", "citizens")


def _district_profile_2021(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)

    def total(topic: str, *lines: str) -> pd.Series:
        return raw[[f"{topic} - {line}" for line in lines]].sum(axis="columns")

    people, origin = "Total population", "HISPANIC OR LATINO AND RACE"
    schooling = "EDUCATIONAL ATTAINMENT - Population 25 years and over"
    columns = {
        "adults": total(people, "18 years and over"),
        "citizens": total("CITIZEN, VOTING AGE POPULATION", "Citizen, 18 and over population"),
        "from_18": total(people, "18 years and over") - raw[schooling],
        "from_25": total(people, "25 to 34 years"),
        "from_35": total(people, "35 to 44 years"),
        "from_45": total(people, "45 to 54 years", "55 to 59 years", "60 to 64 years"),
        "from_65": total(people, "65 years and over"),
        "no_hs": total(schooling, "Less than 9th grade", "9th to 12th grade, no diploma"),
        "hs": total(schooling, "High school graduate (includes equivalency)"),
        "some_college": total(schooling, "Some college, no degree", "Associate's degree"),
        "college": total(schooling, "Bachelor's degree or higher"),
        "black": total("RACE - One race", "Black or African American"),
        "hispanic": total(origin, "Hispanic or Latino (of any race)"),
        # Despite its heading, this line counts people of two races who are not Hispanic.
        "other": total(origin, "Two or more races")
        + total(
            "RACE - One race",
            "Asian",
            "American Indian and Alaska Native",
            "Native Hawaiian and Other Pacific Islander",
        ),
    }
    columns["white"] = raw[people] - columns["black"] - columns["hispanic"] - columns["other"]
    for sex in ("male", "female"):
        older = total(people, f"65 years and over - {sex.title()}")
        columns[f"{sex}_18"] = total(people, f"18 years and over - {sex.title()}") - older
        columns[f"{sex}_65"] = older
    return with_districts(pd.DataFrame(columns), raw["GEOID"].str[-4:-2], raw["GEOID"].str[-2:])


def _district_ages_2024(path: Path) -> pd.DataFrame:
    header, *rows = json.loads(path.read_bytes())
    raw = pd.DataFrame(rows, columns=header)
    # In S0101, line 23 is ages 18-24, and lines 7 to 19 are the five-year bands from 25.
    youngest = {23: 18} | {line: 25 + 5 * (line - 7) for line in range(7, 20)}
    parts = [
        with_districts(
            pd.DataFrame({"n": raw[f"S0101_{column}_{line:03}E"].astype(int), "sex": sex}),
            raw["state"],
            raw["congressional district"],
        ).assign(age=age)
        for sex, column in [("male", "C03"), ("female", "C05")]
        for line, age in youngest.items()
    ]
    table = pd.concat(parts, ignore_index=True)
    return _summed(table.assign(age=_banded(table["age"], FINE_AGES)), "n")


def _district_profile_2024(path: Path) -> pd.DataFrame:
    raw = pd.read_csv(path)
    table = pd.DataFrame(
        {
            "white": raw["NH White"],
            "black": raw["NH Black plus NH Black and White"],
            "hispanic": raw["Hispanic"],
        }
    )
    table = table.assign(other=1 - table.sum(axis="columns"), college=raw["BACH_PLUS_pct"])
    fips = raw["STATE"].map({state: code for code, state in postal_codes("fips").items()})
    return with_districts(table, fips, raw["DISTRICT"].replace("AT-LARGE", "0"))


def _turnout_survey(*paths: Path) -> pd.DataFrame:
    """Give each row a `race` or an `educ`, but not both. Asian people stand for `other`."""
    raw = pd.concat(map(pd.read_csv, paths), ignore_index=True)
    raw = raw[~raw["Group"].str.startswith("All")]
    parts = raw["Group"].str.extract(r"^(\D*?)(M|F)(?:ale|emale)?(\d\d)(?:To\d\d|AndOver)(\w*)$")
    races = {"WhiteNonHispanic": "white", "Asian": "other"}
    levels = {"L9": "no_hs", "L12": "no_hs", "HS": "hs", "SC": "some_college"}
    table = pd.DataFrame(
        {
            "year": raw["Year"],
            "race": parts[0].replace(races).str.lower(),
            "sex": parts[1].map({"M": "male", "F": "female"}),
            "age": _banded(parts[2], SURVEY_AGES),
            "educ": parts[3].replace(levels | {"BA": "college", "AD": "college"}),
            "adults": raw["Population"],
            "citizens": raw["Citizen"],
            "answered": raw["Citizen"] - raw["NoResponseVoted"],
            "voted": raw["Voted"],
        }
    )
    return _summed(table, "adults", "citizens", "answered", "voted")


def _state_correlates(path: Path) -> pd.DataFrame:
    table = read_table(path, ["year", "st", "pop_annual"]).dropna()
    return table.rename(columns={"st": "state", "pop_annual": "n"})


PARSERS: dict[str, Callable[..., pd.DataFrame]] = {
    "citizen_cells": _citizen_cells,
    "county_ages_2014": _county_ages_2014,
    "county_ages_2023": _county_ages_2023,
    "county_education": _county_education,
    "county_education_2014": _county_education_2014,
    "county_profile_2016": _county_profile_2016,
    "district_ages_2018": _district_ages_2018,
    "district_ages_2024": _district_ages_2024,
    "district_citizens_2018": _district_citizens_2018,
    "district_profile_2021": _district_profile_2021,
    "district_profile_2024": _district_profile_2024,
    "rural_urban_codes": _rural_urban_codes,
    "state_correlates": _state_correlates,
    "state_races_2022": _state_races_2022,
    "turnout_survey": _turnout_survey,
}
