"""The levels of one table are matched to those of another, however each spells them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache

import numpy as np
import pandas as pd

from poststrat.core.columns import factorized, level_name, levels_present, require
from poststrat.core.errors import DataError, listing
from poststrat.core.names import as_seen
from poststrat.core.vocabulary import us_states

# data.census.gov writes county 01001 as 0500000US01001.
_WHOLE_NUMBER = re.compile(r"(?:\d{7}us)?0*(\d+)(\.0+)?")
_DISTRICT_WORDS = re.compile(
    r"\(\d+\w\w congress\)|'s\b|(?<=\d)(st|nd|rd|th)\b"
    r"|\b(congressional|delegate|district|cd(?![a-z]))"
)
_SEAT = r"(?P<seat>\d\d?|al|at ?large)"
_DISTRICT_FORMS = [
    re.compile(rf"(?P<state>[a-z ]+?) ?{_SEAT}"),
    re.compile(rf"{_SEAT} (?P<state>[a-z ]+)"),
    re.compile(r"(?P<state>\d\d?)(?P<seat>\d\d)"),  # the Census Bureau's GEOID
]
_ZIP_CODE = re.compile(
    r"(?:(?P<short>\d{3,5})(?: ?[- \u2010-\u2015] ?\d{0,4})?|(?P<long>\d{3,5})\d{4})(\.0+)?",
    re.ASCII,
)
# The Census Bureau numbers a seat at large 00, and a delegate's 98.
_AT_LARGE = ("al", "at large", "atlarge", "0", "98")


def respelled(column: pd.Series, levels: Iterable[object], what: str) -> pd.Series:
    """Return a column under the spelling of `levels`, which are most often a frame's.

    `Male` becomes `male`, `1001` becomes `01001` and `AK-AL` becomes `AK-01`. A value that matches
    no level stays as it is. If any value changes, the column comes back as text.
    """
    codes, values = factorized(column, what)
    labels = [level_name(value) for value in np.asarray(values, dtype=object)]
    changes = _spellings(set(labels), set(map(level_name, levels)))
    if not changes:
        return column
    spelled = [changes.get(label, label) for label in labels]
    for alike in _grouped(labels, lambda label: changes.get(label, label)).values():
        if len(set(map(as_seen, alike))) > 1:
            raise DataError(
                f"Column {column.name!r} of the {what} has {listing(sorted(alike))}, which could "
                "be one level or two. Use one spelling."
            )
    texts = pd.array(spelled, "str").take(codes, allow_fill=True)
    return pd.Series(texts, column.index, name=column.name)


def spelled_like(table: pd.DataFrame, model: pd.DataFrame, what: str) -> pd.DataFrame:
    """Return the table with each column that `model` also has `respelled` to that one's levels."""
    require(table, [], what)
    once = [x.columns.drop_duplicates(keep=False) for x in (table, model)]
    table = table.copy(deep=False)
    for name in once[0].intersection(once[1]):
        if not (table[name].dtype.kind in "iuf" and model[name].dtype.kind in "iuf"):
            table[name] = respelled(table[name], levels_present(model, name), what)
    return table


def _spellings(labels: set[str], levels: set[str]) -> dict[str, str]:
    """Map each label that is not itself a level to the level meant, where just one could be."""
    changes: dict[str, str] = {}
    if strangers := labels - levels:
        alike = _grouped(levels, level_key)
        for key, found in _grouped(levels, _legislative_key).items():
            alike[key] = alike[key] or found
        changes = {x: found[0] for x in strangers if len(found := alike[level_key(x)]) == 1}
    if strangers := strangers - set(changes):
        seats = _seats(labels | levels)
        alike = _grouped(levels & set(seats), seats.get)
        for label in strangers & set(seats):
            found = alike[seats[label]]
            # Two bare numbers could be codes of anything.
            if len(found) == 1 and not (label + found[0]).isdigit():
                changes[label] = found[0]
    return changes


def level_key(label: str) -> str:
    """Return what spellings of a level share, without case, spare spaces or leading zeros."""
    text = as_seen(label).casefold()
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(text)) else text


def _legislative_key(label: str) -> str | None:
    """Return the key of the Census Bureau's code for a label such as GA-S-1, which is 13001."""
    found = re.fullmatch(r"([A-Z]{2})-[HS]-(.{1,3})", label)
    fips = _fips_codes().get(found[1]) if found else None
    return level_key(f"{fips:02}{found[2].zfill(3)}") if found and fips else None


@cache
def _fips_codes() -> dict[str, int]:
    return dict(us_states()[["state", "fips"]].to_numpy())


def _seats(labels: set[str]) -> dict[str, tuple[str, str]]:
    """Return the state and number of each district's label. At large is 1 if there is no 2."""
    seats = {label: seat for label in labels if (seat := district_seat(label))}
    divided = {state for state, number in seats.values() if number not in ("0", "1")}
    return {
        label: (state, number if state in divided else "1")
        for label, (state, number) in seats.items()
    }


def district_seat(label: str) -> tuple[str, str] | None:
    """Return the state and number that a label such as "Georgia 1st" names. At large is 0."""
    words = " ".join(re.findall(r"[a-z]+|\d+", _DISTRICT_WORDS.sub(" ", level_key(label))))
    for form in _DISTRICT_FORMS:
        if (found := form.fullmatch(words)) and (state := _states().get(found["state"])):
            number = level_key(found["seat"])
            return state, "0" if number in _AT_LARGE else number
    return None


def zip_code(label: str) -> str | None:
    """Return the five digits of a ZIP code, which may have lost its zeros or have four more."""
    found = _ZIP_CODE.fullmatch(as_seen(label).strip("='\" "))
    return (found["short"] or found["long"]).zfill(5) if found else None


def state_named(label: str) -> str | None:
    """Return the postal code of the state that a postal code, name or FIPS code stands for."""
    return _states().get(level_key(label))


def postal_code(label: str) -> str | None:
    """Read a state as `state_named` does, where a number could be the code of any area."""
    return None if level_key(label).isdecimal() else state_named(label)


def state_of_district(label: str) -> str | None:
    return seat[0] if (seat := district_seat(label)) else None


def state_of_county(label: str) -> str | None:
    """Return the state of a FIPS code, or of a name such as "Fulton County, Georgia"."""
    code = level_key(label)
    return state_named(code[:-3] if code.isdecimal() else label.partition(",")[2])


@cache
def _states() -> dict[str, str]:
    """Map each state's postal code, name and FIPS code to its postal code."""
    states = us_states()
    # The word "district" is dropped from the name of a seat, and so from DC's own.
    return {"of columbia": "DC"} | {
        level_key(str(key)): postal
        for column in ("state", "name", "fips")
        for key, postal in zip(states[column], states["state"], strict=True)
    }


def _grouped(labels: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for label in labels:
        groups[key(label)].append(label)
    return groups
