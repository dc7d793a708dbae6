"""The Census API gives the place table of the 2000 census, or of five years of the ACS."""

import warnings
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import requests
from tqdm import tqdm

from poststrat.core.errors import ConfigError, SourceError, listing
from poststrat.frames.us.census.areas import write_census_areas
from poststrat.frames.us.census.choices import CensusTables, load_choices
from poststrat.frames.us.census.labels import leaves, tidy
from poststrat.frames.us.census.places import LAST_STATE_CODE, write_census_places
from poststrat.frames.us.census.published import Published
from poststrat.frames.us.levels.base import tables_class
from poststrat.frames.us.registry import us_level
from poststrat.sources.census_api import CensusApi

Fetch = Callable[[CensusApi, str, list[str]], list[pd.DataFrame]]


def harmonise_census_api(year: int, output: str | Path, folder: str | Path = ".") -> None:
    """Write a year's place table. For the ACS, `year` is the last of the five."""
    choices = load_choices(Path(folder))
    census = choices.for_census_api(year)
    published = _published(year, census, Path(folder), _all_areas)
    write_census_places(published, census, choices.wording, "census_api", year, output)


def harmonise_acs_areas(
    year: int, level: str, lines: int, output: str | Path, folder: str | Path = "."
) -> None:
    """Write a place table whose places are the states, or the districts or counties of `lines`."""
    choices = load_choices(Path(folder))
    census = choices.for_census_api(year)
    entry = us_level(level)
    unit = entry.census_api if entry.divides_states else None

    def fetch(api: CensusApi, dataset: str, variables: list[str]) -> list[pd.DataFrame]:
        areas = [api.rows(dataset, variables, unit=unit)] if unit else []
        return [_states(api, dataset, variables), *areas]

    published = _published(year, census, Path(folder), fetch)
    found = tables_class(level).census_lines(published.names, year)
    # A year of the ACS may be newer than any lines that we know.
    if lines not in found and (states := entry.differing_states(found[0], lines)):
        raise ConfigError(
            f"The ACS of {year} is on the {level} lines of {found[0]}, which differ from those of "
            f"{lines} in {listing(states)}. Ask for the lines of {found[0]}, or for another year."
        )
    write_census_areas(published, census, choices.wording, entry, year, output)


def _published(year: int, census: CensusTables, folder: Path, fetch: Fetch) -> Published:
    tables: dict[str, pd.DataFrame] = {}
    with requests.Session() as session:
        api = CensusApi(year, folder / f"resources/census_api/{year}", session)
        for dataset, wanted in census.datasets().items():
            codes = {table: _cells(api.labels(dataset, table)) for table in wanted}
            variables = [code for cells in codes.values() for code in cells]
            # Names come from the first dataset alone: an apostrophe in one breaks SF 3's JSON.
            rows = pd.concat(fetch(api, dataset, variables if tables else ["NAME", *variables]))
            fips, place = rows.index.get_level_values(0), rows.index.get_level_values(1)
            rows = rows.set_axis(pd.MultiIndex.from_arrays([fips.astype(int), place]))
            if not tables:
                names = rows["NAME"]
            for table, cells in codes.items():
                tables[f"{dataset}/{table}"] = rows[list(cells)].rename(columns=cells)
    return Published(tables, names)


def _cells(labels: dict[str, str]) -> dict[str, str]:
    """Return the variables that are no subtotals, with their tidy labels."""
    tidied = {code: tidy(label) for code, label in labels.items()}
    kept = leaves(tidied.values())
    return {code: label for code, label in tidied.items() if label in kept}


def _states(api: CensusApi, dataset: str, variables: list[str]) -> pd.DataFrame:
    rows = api.rows(dataset, variables)
    rows = rows[rows.index.get_level_values(0).astype(int) <= LAST_STATE_CODE]
    if rows.empty:
        raise SourceError(f"The Census API has no rows for any state in {dataset}.")
    return rows


def _all_areas(api: CensusApi, dataset: str, variables: list[str]) -> list[pd.DataFrame]:
    parts = [_states(api, dataset, variables)]
    for state in tqdm(sorted(parts[0].index.unique(0)), desc=f"Census API {dataset}", unit="state"):
        places = api.rows(dataset, variables, state)
        if places.empty:
            warnings.warn(f"{dataset} has no places in the state with code {state}.", stacklevel=2)
        else:
            parts.append(places)
    return parts
