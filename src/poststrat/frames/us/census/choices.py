"""Settings say which published tables make each place table. The Snakefile imports this."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from poststrat.core.errors import ConfigError, listing
from poststrat.core.settings import Settings, SettingsFile, load_layers
from poststrat.layout import CONFIG_DIR

CHOICES_FILE = CONFIG_DIR / "census_tables.yaml"
OWN_CHOICES = Path("config") / CHOICES_FILE.name
HAND_FOLDER = Path("data/nhgis")
FIRST_ACS_YEAR = 2009


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]
Table = Annotated[str, Field(pattern=r"^[\w/]+/\w+$")]
Race = Literal["white", "black", "hispanic", "other"]


class CellSum(Settings):
    """This is the sum of a table's cells whose labels match."""

    table: Table
    label: Pattern = ""


class UrbanStatus(Settings):
    urbanized: CellSum
    other_urban: CellSum | None = None
    rural: CellSum


class Reclassification(CellSum):
    """The tables count these people under one race, and the frame under another."""

    out_of: Race
    into: Race


class TableUse(Settings):
    universe: str = ""
    races: list[Race] | None = None
    sample: bool = False
    optional: bool = False


class CensusTables(Settings):
    races: list[Race] = ["white", "black", "other"]
    counted: list[list[Literal["race", "sex", "age", "educ"]]]
    population: CellSum
    status: UrbanStatus | None = None
    people: dict[Table, TableUse] = Field(min_length=1)
    move: Reclassification | None = None
    schooling: dict[Table, TableUse] = Field(min_length=1)

    def tables(self) -> list[str]:
        status = self.status
        parts = [status.urbanized, status.other_urban, status.rural] if status else []
        counts = [count.table for count in [self.population, *parts, self.move] if count]
        return list(dict.fromkeys([*counts, *self.people, *self.schooling]))

    def datasets(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for dataset, _, table in (name.rpartition("/") for name in self.tables()):
            found.setdefault(dataset, []).append(table)
        return found

    def is_optional(self, table: str) -> bool:
        uses = self.people | self.schooling
        return (
            uses[table].optional if table in uses else bool(self.move and self.move.table == table)
        )


class NhgisTables(CensusTables):
    breakdowns: dict[str, list[str]] = {}
    states_only: list[str] = []
    flags: dict[Table, dict[Race | Literal["all"], str]] = {}

    def levels(self, dataset: str) -> list[str]:
        return ["state"] if dataset in self.states_only else ["state", "place"]


class LabelPatterns(Settings):
    race: dict[Race, Pattern]
    sex: dict[Literal["male", "female"], Pattern]
    educ: dict[Literal["no_hs", "hs", "some_college", "college"], Pattern]


class TableChoices(SettingsFile):
    wording: LabelPatterns
    nhgis: dict[int, NhgisTables]
    census_api: dict[Literal[2000, "acs"], CensusTables]

    def for_nhgis(self, year: int) -> NhgisTables:
        if year not in self.nhgis:
            raise ConfigError(f"The source 'nhgis' has no {year}, only {listing(self.nhgis)}.")
        return self.nhgis[year]

    def for_census_api(self, year: int) -> CensusTables:
        if year != 2000 and year < FIRST_ACS_YEAR:
            raise ConfigError(
                f"The source 'census_api' has no {year}. It has the census of 2000 and, from "
                f"{FIRST_ACS_YEAR}, the five years of the ACS that end in a given year."
            )
        return self.census_api[2000 if year == 2000 else "acs"]


def load_choices(folder: Path = Path()) -> TableChoices:
    """Return the shipped choices, with the study folder's own laid over them."""
    return load_layers(TableChoices, CHOICES_FILE, folder)


def hand_downloads(folder: Path = Path()) -> list[Path]:
    return sorted((folder / HAND_FOLDER).rglob("[!.]*.zip"))
