"""Which lines a year's districts and counties are on. Loads nothing heavy."""

from __future__ import annotations

import csv
from collections.abc import Mapping
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, Literal

from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.settings import Settings, SettingsFile, load
from poststrat.core.vocabulary import STATES_FILE
from poststrat.layout import CONFIG_DIR

if TYPE_CHECKING:
    import pandas as pd

Level = Literal["state", "district", "county"]
BOUNDARIES_FILE = CONFIG_DIR / "boundaries.yaml"


class Districts(Settings):
    years: tuple[int, int]
    kept_after_census: dict[int, list[str]]
    redrawn: dict[int, list[str]]
    seats: dict[int, dict[str, int]]
    most_like_in_2018: dict[str, dict[int, int]]
    counties_in_2020: dict[str, list[str]]


class Counties(Settings):
    years: tuple[int, int]
    current_codes: dict[str, str]
    redrawn: dict[int, dict[str, dict[str, int]]]
    other_ground_in_2000: list[str]


class Boundaries(SettingsFile):
    districts: Districts
    counties: Counties


@cache
def boundaries() -> Boundaries:
    return load(Boundaries, BOUNDARIES_FILE)


@cache
def postal_by_fips() -> dict[str, str]:
    """The postal code of each state and DC, by its two digits."""
    with STATES_FILE.open(encoding="utf-8") as file:
        return {row["fips"].zfill(2): row["state"] for row in csv.DictReader(file)}


def lines_of(level: str, year: int) -> int | None:
    """The first year of the lines that were in force in a year. States have none."""
    if level == "state":
        return None
    if level not in ("district", "county"):
        raise ConfigError(f"The level must be 'state', 'district' or 'county', not {level!r}.")
    first, last = _known_years(level)
    if not first <= year <= last:
        raise ConfigError(f"The {level} lines are known for {first} to {last}, not for {year}.")
    return max((start for start in _changes(level) if start <= year), default=first)


def seats(lines: int) -> dict[str, int]:
    """How many districts each state has, if that is known for the year. DC has one."""
    known = boundaries().districts.seats
    start = max((year for year in known if year <= lines < year + 10), default=None)
    return dict.fromkeys(postal_by_fips().values(), 1) | known[start] if start else {}


def districts(lines: int) -> list[str]:
    return sorted(f"{x}-{seat + 1:02}" for x, most in seats(lines).items() for seat in range(most))


def counties_on_other_lines(lines: int) -> dict[str, int]:
    """The codes that a year's counties lack, each with a year that has it."""
    found: dict[str, int] = {}
    for year, change in boundaries().counties.redrawn.items():
        new = [code for parts in change.values() for code in parts]
        found |= dict.fromkeys(change, year - 1) if lines >= year else dict.fromkeys(new, year)
    return found


def differing_states(level: str, year: int, other: int) -> list[str]:
    """The states whose areas differ between two years. With none, the lines agree.

    Args:
        level: "district" or "county".
        year: One year, such as your poll's.
        other: Another, such as your frame's.

    Example:
        >>> poststrat.differing_states("district", 2022, 2024)
        ['AL', 'GA', 'LA', 'NC', 'NY']
    """
    early, late = sorted(lines_of(level, each) or 0 for each in (year, other))
    changes = _changes(level) if level != "state" else {}
    return sorted({state for start in changes if early < start <= late for state in changes[start]})


def require_same_lines(level: str, years: Mapping[str, object], *tables: pd.DataFrame) -> None:
    """Refuse two things on different lines, such as {"the poll": 2022, "the frame": 2024}.

    Only the states that all the `tables` hold are compared. A year of None agrees with any.
    """
    if None in years.values():
        return
    (first, year), (second, other) = ((what, _as_year(x, what)) for what, x in years.items())
    differing = set(differing_states(level, year, other))
    for table in tables if differing else []:
        differing &= _states_in(table, level)
    if differing:
        raise DataError(
            f"The {level} lines of {first} ({year}) and of {second} ({other}) differ in "
            f"{listing(sorted(differing))}, so one code can mean two places. Put both on one "
            "year's lines, or leave those states out."
        )


def require_recorded_lines(
    level: str, lines: int | None, recorded: object, what: str, *tables: pd.DataFrame
) -> None:
    """Refuse a table or map that says it is on other lines than an analysis, if that has any."""
    require_same_lines(level, {"the analysis": lines, what: recorded}, *tables)


def require_frame_lines(
    level: str, frame: pd.DataFrame, year: int | None, **tables: pd.DataFrame | None
) -> None:
    """Refuse tables whose `attrs` name other lines than the frame's.

    Merging a frame loses its `attrs`, and then the poll's year stands in.
    """
    if level not in ("district", "county"):
        return
    first, last = _known_years(level)
    own = {"the frame": frame.attrs.get("lines")}
    if own["the frame"] is None and year in range(first, last + 1):
        own = {"the poll, as the frame has no attrs['lines']": year}
    said = [(*own.popitem(), frame)]
    said += [
        (f"the {x} table", y.attrs.get("lines"), y)
        for x, y in tables.items()
        if isinstance(y, type(frame))
    ]
    for (one, its_year, this), (other, other_year, that) in combinations(said, 2):
        require_same_lines(level, {one: its_year, other: other_year}, frame, this, that)


def _as_year(recorded: object, what: str) -> int:
    if not (year := str(recorded).removesuffix(".0")).isdecimal():
        raise DataError(f"The lines of {what} must be a year, not {year!r}.")
    return int(year)


def _states_in(table: pd.DataFrame, level: str) -> set[str]:
    """The states that a table's areas or its column `state` name. With none, it may hold any."""
    from poststrat.core.columns import levels_present
    from poststrat.core.levels import state_named, state_of_county, state_of_district

    readers = {
        "state": state_named,
        level: state_of_county if level == "county" else state_of_district,
    }
    found = {
        read(label)
        for name, read in readers.items()
        if list(table).count(name) == 1
        for label in levels_present(table, name)
    }
    return {state for state in found if state} or set(postal_by_fips().values())


def _known_years(level: str) -> tuple[int, int]:
    return (boundaries().districts if level == "district" else boundaries().counties).years


def current_county_code(code: str | int) -> str:
    """Five digits of text, and today's code for a county that was renamed or merged."""
    text = str(code).strip().zfill(5)
    return boundaries().counties.current_codes.get(text, text)


def _changes(level: str) -> dict[int, list[str]]:
    if level == "county":
        redrawn = boundaries().counties.redrawn
        return {year: [postal_by_fips()[code[:2]] for code in old] for year, old in redrawn.items()}
    districts = boundaries().districts
    return districts.redrawn | {
        year: [state for state in postal_by_fips().values() if state not in kept]
        for year, kept in districts.kept_after_census.items()
    }
