"""Find the states, or other areas, that a recipe's codes refer to."""

from functools import cache
from pathlib import Path

import pandas as pd

from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.vocabulary import STATES_FILE, us_states
from poststrat.io.reading import read_table
from poststrat.surveys.blocks import AreaVariable, States
from poststrat.surveys.codes import Code, as_code, present
from poststrat.surveys.decoder import Decoder, Meaning, among

OTHER_NAMES_OF_DC = [
    "D.C.",
    "Washington DC",
    "Washington, DC",
    "Washington D.C.",
    "Washington, D.C.",
]


def area_lookup(block: States) -> tuple[Meaning, dict[str, str]]:
    """Return the state of each raw code, and the region of each state if there are regions."""
    key = "state" if block.coding in (None, "postal") else str(block.coding)
    path = block.table or STATES_FILE
    table = _read(path, ["state", key], ["region"])
    if unknown := sorted(set(block.codes) - set(table["state"])):
        raise ConfigError(f"The recipe's state codes name {listing(unknown)}, which {path} lacks.")

    states = _by_code(table, "state", key, path)
    if both := [state for code, state in states.items() if block.coding and code in block.missing]:
        raise ConfigError(
            f"The recipe declares the state code of {listing(both)} missing, so it is mapped "
            "twice. To leave a state out, use a filter."
        )
    if block.table is None:
        # Names are added so that a label which contradicts its code shows the coding to be wrong.
        states |= state_lookup("name")
    return among(block.codes.items()) if block.codes else states.get, _regions(table, path)


def decode_areas(level: str, block: AreaVariable, decoder: Decoder) -> "pd.Series[str]":
    """Return each row's area at one of the recipe's own levels."""
    meaning = among(block.codes.items())
    if block.table and block.coding:
        table = _read(block.table, [level, block.coding], [])
        meaning = _by_code(table, level, block.coding, block.table).get
    elif not block.codes:
        known = decoder.decode(level, block.variable, present, block.missing, measured=True)
        return decoder.as_written(block.variable).where(known.notna())
    return decoder.decode(level, block.variable, meaning, block.missing).astype("str")


def _read(path: Path, columns: list[str], optional: list[str]) -> pd.DataFrame:
    table = read_table(path, columns, optional=optional)
    if gaps := list(table.columns[table.isna().any()]):
        raise DataError(f"{path} has empty cells in column {listing(gaps)}.")
    return table.astype(str)


def _by_code(table: pd.DataFrame, level: str, key: str, path: Path) -> dict[Code, str]:
    areas: dict[Code, str] = {}
    for code, area in zip(map(as_code, table[key]), table[level], strict=True):
        if areas.setdefault(code, area) != area:
            raise DataError(f"{path} gives {listing([areas[code], area])} the same {key!r}.")
    return areas


@cache
def state_lookup(coding: str) -> dict[Code, str]:
    """Return the US states by a coding's codes, and by their names and postal codes."""
    listed = us_states()
    return dict.fromkeys(map(as_code, OTHER_NAMES_OF_DC), "DC") | {
        as_code(code): state
        for column in {"state", "name", coding} - {"postal"}
        for code, state in zip(listed[column], listed["state"], strict=True)
    }


def _regions(table: pd.DataFrame, path: Path) -> dict[str, str]:
    if "region" not in table:
        listed, table = set(table["state"]), us_states()
        if not listed <= set(table["state"]):
            return {}
    pairs = table[["state", "region"]].drop_duplicates()
    if split := sorted(set(pairs["state"][pairs["state"].duplicated()])):
        raise DataError(f"{path} puts {listing(split)} in more than one region.")
    return dict(zip(pairs["state"], pairs["region"], strict=True))
