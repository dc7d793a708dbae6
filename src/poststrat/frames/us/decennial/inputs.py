"""The decennial frames read these tidy tables, in a fixed order of rows."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from poststrat.core.columns import Floats
from poststrat.frames.arrays import to_array
from poststrat.frames.us.assumptions import SOURCES, STATE_AGES_FILE, Assumptions, load_assumptions
from poststrat.frames.us.cells import STATES

_ORDER = {"city_populations": "city", "county_history": "county", "places_2000": "place"}


@dataclass(frozen=True)
class DecennialInputs:
    assumptions: Assumptions
    city_populations: pd.DataFrame
    counties_1980: pd.DataFrame
    county_history: pd.DataFrame
    places_2000: pd.DataFrame
    state_ages: pd.DataFrame
    state_cells: pd.DataFrame
    urban_cells: pd.DataFrame
    urban_totals: pd.DataFrame

    def census_total(self, year: int, *parts: str) -> Floats:
        """Count each state's people in the parts "urban" and "rural", by default in both."""
        table = self.urban_totals[self.urban_totals["year"] == year]
        people = table.assign(n=table[list(parts or ("urban", "rural"))].sum(axis="columns"))
        return to_array(people, "n", state=STATES)


def load_inputs(tidy_folder: str | Path) -> DecennialInputs:
    """Read NAME.parquet for each source."""
    folder = Path(tidy_folder)
    return inputs_from({name: pd.read_parquet(folder / f"{name}.parquet") for name in SOURCES})


def inputs_from(tables: dict[str, pd.DataFrame]) -> DecennialInputs:
    """Return the sources' tables, and the shipped counts by state and age."""
    ordered = {
        name: tables[name].sort_values(key, ignore_index=True) for name, key in _ORDER.items()
    }
    return DecennialInputs(
        load_assumptions(), state_ages=pd.read_csv(STATE_AGES_FILE), **tables | ordered
    )
