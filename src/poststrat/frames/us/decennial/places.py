"""The tidy tables make the place table of one census."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.core.errors import ConfigError, listing
from poststrat.frames.checks import Check, compare
from poststrat.frames.place_table import Provenance, write_place_table
from poststrat.frames.us.assumptions import YEARS
from poststrat.frames.us.cells import AGES, BLACK, STATES, fold_hispanic, place_rows
from poststrat.frames.us.decennial.areas import PlaceCounts
from poststrat.frames.us.decennial.census_2000 import fit_2000
from poststrat.frames.us.decennial.counties import HistoricalCounties
from poststrat.frames.us.decennial.earlier_censuses import fit_earlier
from poststrat.frames.us.decennial.inputs import DecennialInputs, load_inputs
from poststrat.frames.us.decennial.samples import add_education
from poststrat.frames.us.decennial.state_ages import state_ages

_COUNTED_BY_STATE = {
    1960: ["state"],
    1970: ["state", "age"],
    1980: ["state", "race", "sex", "age"],
    1990: ["state"],
    2000: ["state", "age"],
}


def harmonise_public(tidy_folder: str | Path, year: int, output: str | Path) -> None:
    """Write a census's place table, from each source's tidy table, NAME.parquet."""
    if year not in YEARS:
        raise ConfigError(f"The public sources have no census of {year!r}, only {listing(YEARS)}.")
    write_census(load_inputs(tidy_folder), year, output)


def census_adults(inputs: DecennialInputs, year: int, fitted: PlaceCounts) -> Floats:
    """Return each row's adults by cell. In 2000, Hispanic people stand apart."""
    urban = fitted.areas["urban"].to_numpy(np.intp)
    return add_education(inputs, year, fitted.people[..., 1:], fitted.state, urban)


def write_census(inputs: DecennialInputs, year: int, output: str | Path) -> None:
    fitted = fit_census(inputs, year)
    adults = census_adults(inputs, year, fitted)
    if year == 2000:
        adults = fold_hispanic(adults, into="other")
    provenance = Provenance(
        counted=[["place"], _COUNTED_BY_STATE[year]],
        totals={
            "the nation's adults": pd.DataFrame({"n": [inputs.assumptions.adults[year]]}),
            "adults by state and age": _adults_by_state_and_age(inputs, year),
        },
        checks=_census_checks(inputs, year, fitted),
    )
    write_place_table(place_rows(fitted.areas, "public", year, adults), output, provenance)


def _adults_by_state_and_age(inputs: DecennialInputs, year: int) -> pd.DataFrame:
    cells = pd.DataFrame(product(STATES, AGES[1:]), columns=["state", "age"])
    return cells.assign(n=state_ages(inputs, year)[:, 1:].ravel())


def _census_checks(inputs: DecennialInputs, year: int, fitted: PlaceCounts) -> list[Check]:
    """Check the fit against the census's counts, which are of all ages and so include children."""
    areas = fitted.areas.assign(n=fitted.people.sum((1, 2, 3)))
    census = pd.concat(
        pd.DataFrame(
            {"state": STATES, "urban": part == "urban", "n": inputs.census_total(year, part)}
        )
        for part in ("urban", "rural")
    )
    checks = [compare("all ages by state and urban status", areas, census)]
    black = areas.assign(n=fitted.people[:, BLACK].sum((1, 2)))
    if year == 2000:
        counted = pd.DataFrame({"n": [inputs.assumptions.black_population_2000]})
    else:
        counties = HistoricalCounties(inputs)
        counted = pd.DataFrame(
            {"state": STATES, "n": counties.by_state(counties.race(year))[:, BLACK]}
        )
    return [*checks, compare("Black people of all ages", black, counted, tolerance=None)]


def fit_census(inputs: DecennialInputs, year: int) -> PlaceCounts:
    """Fit people of all ages by place, race, sex and age."""
    counties = HistoricalCounties(inputs)
    census_2000 = fit_2000(inputs, counties)
    return census_2000 if year == 2000 else fit_earlier(inputs, year, counties, census_2000)
