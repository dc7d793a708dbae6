"""Surveys and frames share these names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field

from poststrat.core.settings import SettingsFile, load, load_layers
from poststrat.layout import CONFIG_DIR

if TYPE_CHECKING:
    import pandas as pd

VOCABULARY_FILE = CONFIG_DIR / "vocabulary.yaml"
STATES_FILE = CONFIG_DIR / "states.csv"


class Vocabulary(SettingsFile):
    levels: dict[str, list[str]] = Field(
        description="The levels that each demographic may have, in order."
    )


def demographic_levels(folder: Path = Path()) -> dict[str, list[str]]:
    """Return the allowed levels of each demographic, the study's own included, in order."""
    return load_layers(Vocabulary, VOCABULARY_FILE, folder).levels


def shipped_levels() -> dict[str, list[str]]:
    """Return the levels that the shipped sources produce, whatever the study's own vocabulary."""
    return load(Vocabulary, VOCABULARY_FILE).levels


def us_states() -> pd.DataFrame:
    """Read the states and DC: state, name, fips, icpsr, gallup, region, tile_row, tile_column."""
    import pandas as pd

    return pd.read_csv(STATES_FILE)


def hispanic_level(year: int) -> str:
    """Return the race of Hispanic people in a year's frame. Before 2008, Black ones are Black."""
    return "white" if year < 2000 else "other" if year < 2008 else "hispanic"


def fifty_states(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["state"] != "DC"]
