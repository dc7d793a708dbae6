"""Infer the recipe of a poll whose file already uses the shared names and levels."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from poststrat.core.errors import ConfigError, PoststratError, listing
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.us.registry import us_levels
from poststrat.surveys.codes import Code, as_code, code_order, show

if TYPE_CHECKING:
    import pandas as pd

    from poststrat.io.request import Contents

MOST_CATEGORIES = 12
_GAPS = ["blank", "na"]
_SIDES = [("1", "0"), ("yes", "no"), ("true", "false")]
_LOCAL_AREAS = ("district", "county")
_AGES = {"18-29": "18..29", "30-44": "30..44", "45-64": "45..64", "65+": "65..110"}
_ADVICE = "For any other coding, write a recipe: `poststrat inspect FILE --draft` starts one."


@dataclass(frozen=True)
class Beside:
    """An analysis's other polls, and the user's own frame, have levels that a poll must match."""

    polls: tuple[Path, ...] = ()
    frames: tuple[Path, ...] = ()
    settings: str = ""  # of the frames, so that a cache tells two readings apart
    read_frame: Callable[[Path], Contents] | None = field(default=None, compare=False)

    def frame_tables(self) -> list[Contents]:
        return _readable(self.read_frame, self.frames) if self.read_frame else []


@dataclass(frozen=True)
class CleanPoll:
    """A clean poll stands wherever a recipe's path can. `levels` are the analysis's areas."""

    file: Path
    year: int | None
    questions: tuple[str, ...]
    demographics: tuple[str, ...] | None
    levels: tuple[str, ...]
    time: str | None = None
    zip: str | None = None  # the column of ZIP codes, if it is not "zip"
    treatment: str | None = None
    groups: tuple[str, ...] = ()  # the questions that split the frame
    beside: Beside = Beside()

    def __str__(self) -> str:
        return f"The clean poll {self.file}"

    def content(self) -> dict[str, Any]:
        return deepcopy(self._described()[0])

    def years(self) -> list[int]:
        """List the years in which the poll has respondents."""
        return self._described()[1]

    def _described(self) -> tuple[dict[str, Any], list[int]]:
        if not self.file.is_file():
            raise ConfigError(f"survey names {self.file}, but there is no such file.")
        files = filter(Path.is_file, [self.file, *self.beside.polls, *self.beside.frames])
        versions = ((x.resolve(), x.stat().st_mtime_ns, x.stat().st_size) for x in files)
        return _described(self, *versions)


RecipeFile = Path | CleanPoll


def names_a_file(survey: str) -> bool:
    return "." in survey


@lru_cache
def _described(poll: CleanPoll, *_version: object) -> tuple[dict[str, Any], list[int]]:
    # The reader is imported here, as planning a run with recipes needs no pandas.
    from poststrat.io.reading import read_labelled
    from poststrat.io.value_labels import with_labels

    traits = [x for x in poll.demographics or demographic_levels() if x not in poll.questions]
    traits += filter(None, [poll.treatment])
    optional = ["year", "weight", "psu", "firm", "state", *_LOCAL_AREAS, *poll.levels, *traits]
    optional += ["date"] * bool(poll.time) + [poll.zip or "zip"]
    file = read_labelled(poll.file, poll.questions, optional=list(dict.fromkeys(optional)))
    table = named = file.table
    levels = [x for x in (*traits, *poll.levels, *poll.groups, "firm") if file.labels_of(x)]
    if levels:
        others = _readable(lambda x: read_labelled(x, [], optional=levels), poll.beside.polls)
        named = with_labels(file, [*others, *poll.beside.frame_tables()], levels)
    content: dict[str, Any] = {"format_version": 1, "title": poll.file.name, "file": poll.file}
    if "date" in table and (poll.time == "date" or "year" not in table):
        content["date"] = _block("date")
    years = _years(poll, table)
    content["year"] = f"{years[0]}..{years[-1]}" if years[1:] else years[0]
    content |= _areas(poll, table) | ({"year_variable": "year"} if "year" in table else {})
    for name, block in content.get("areas", {}).items():
        block |= {"codes": _own_levels(table[name], named[name])} if name in levels else {}
    if "weight" in table:
        content["weight"] = _block("weight", missing=[*_GAPS, "0"])
    if "psu" in table:
        content["cluster"] = _block("psu")
    if "firm" in table:
        content["firm"] = _block("firm", codes=_own_levels(table["firm"], named["firm"]))
    content["demographics"] = {
        name: _block(name, codes=_levels(table[name], named[name], _is_us(content)))
        for name in traits
        if name in table
    }
    if poll.demographics is None and not content["demographics"]:
        raise ConfigError(f"{poll.file} has no column {listing(traits)}. {_ADVICE}")
    content["questions"] = {x: _question(poll, table[x], named[x]) for x in poll.questions}
    return content, years


def _readable(read: Callable[[Path], Contents], paths: Sequence[Path]) -> list[Contents]:
    """A file's faults are told when its own turn comes."""
    found = []
    for path in paths:
        with suppress(PoststratError, OSError):
            found.append(read(path))
    return found


def _block(variable: str, **settings: Any) -> dict[str, Any]:
    return {"variable": variable, "missing": _GAPS, **settings}


def _codes(column: pd.Series) -> list[Code]:
    return sorted({as_code(x) for x in column.dropna().unique()} - {*_GAPS}, key=code_order)


def _years(poll: CleanPoll, table: pd.DataFrame) -> list[int]:
    from poststrat.io.dates import as_days

    if poll.year:
        return [poll.year]
    if (name := next((x for x in ("year", "date") if x in table), None)) is None:
        raise ConfigError(f"{poll.file} has no column 'year', so give the analysis a year.")
    times = table[name]
    if name == "date":
        times = as_days(times, f"poll {poll.file}").dropna().astype("str").str.split("-").str[0]
    years = [show(code) for code in _codes(times)]
    if not (years and all(re.fullmatch(r"\d{4}", year) for year in years)):
        raise ConfigError(
            f"Column {name!r} of {poll.file} must hold {name}s, not {listing(years)}."
        )
    return list(map(int, years))


def _areas(poll: CleanPoll, table: pd.DataFrame) -> dict[str, Any]:
    from poststrat.surveys.areas import state_lookup

    blocks: dict[str, Any] = {}
    states = _codes(table["state"]) if "state" in table else []
    if states:
        # Numbers could be FIPS's, ICPSR's or Gallup's codes.
        is_us = sum(x in state_lookup("name") or not isinstance(x, str) for x in states)
        own = {} if is_us > len(states) / 2 else {"coding": "state", "table": poll.file}
        blocks["state"] = _block("state", **{"coding": "postal"} | own)
    wanted = [name for name in poll.levels if name in table and name != "state"]
    if not states and not wanted:
        wanted = [name for name in _LOCAL_AREAS if name in table][:1]
    for name in wanted:
        if name in _LOCAL_AREAS and (_is_us(blocks) if states else _may_be_us(poll, name)):
            blocks[name] = _block(name)
        else:
            blocks.setdefault("areas", {})[name] = _block(name)
    takes_zip = "table" not in blocks.get("state", {}) and any(
        "shares" in us_levels()[x].sources for x in poll.levels if x in us_levels()
    )
    if poll.zip or (takes_zip and "zip" in table and poll.levels[0] not in table):
        blocks["zip"] = _block(poll.zip or "zip")
    if not blocks:
        raise ConfigError(f"{poll.file} has no column {poll.levels[0]!r}. {_ADVICE}")
    return blocks


def _may_be_us(poll: CleanPoll, level: str) -> bool:
    """Other countries have districts and counties too, as a user's own frame shows."""
    from poststrat.core.columns import levels_present
    from poststrat.core.levels import state_of_county, state_of_district

    state_of = state_of_county if level == "county" else state_of_district
    frames = (x.table for x in poll.beside.frame_tables() if level in x.table)
    return all(state_of(area) for frame in frames for area in levels_present(frame, level))


def _own_levels(column: pd.Series, named: pd.Series) -> dict[str, list[str]]:
    """Give each code a level of its own. `named` is the column with any labels that serve."""
    pairs = named.groupby(column).first().items()
    spelled = {as_code(x): y for x, y in sorted(pairs, key=lambda pair: str(pair[0]))}
    is_labelled = not named.equals(column)
    return {
        str(spelled[x]) if is_labelled or isinstance(x, str) else show(x): [show(x)]
        for x in _codes(column)
    }


def _is_us(content: dict[str, Any]) -> bool:
    has_states = "state" in content and "table" not in content["state"]
    return has_states or any(name in content for name in (*_LOCAL_AREAS, "zip"))


def _levels(column: pd.Series, named: pd.Series, is_us: bool) -> dict[str, list[str]]:
    """Abroad, the shared levels serve only if they cover the column, as they do ages in years."""
    shared = demographic_levels().get(str(column.name))

    def is_covered(code: Code) -> bool:
        if isinstance(code, str):
            return code in map(as_code, shared or [])
        return column.name == "age" and code >= 18

    if not shared or not (is_us or all(map(is_covered, _codes(named)))):
        return _own_levels(column, named)
    codes = {x: [x, *([_AGES[x]] if column.name == "age" and x in _AGES else [])] for x in shared}
    return {x: y for x, y in codes.items() if x != "hispanic" or x in _codes(named)}


def _question(poll: CleanPoll, column: pd.Series, named: pd.Series) -> dict[str, Any]:
    codes, block = _codes(column), _block(str(column.name), dont_know="none")
    words = [show(code) for code in codes]
    for yes, no in _SIDES:
        if {*words} <= {yes, no}:
            return block | {"type": "binary", "codes": {"yes": yes, "no": no}}
    codes = _codes(named)
    if not any(isinstance(code, str) for code in codes):
        if words == ["1", "2"]:
            raise ConfigError(
                f"Column {column.name!r} of {poll.file} has 1 and 2. Code yes as 1 and no as 0."
            )
        return block | {"type": "continuous", "values": f"{words[0]}..{words[-1]}"}
    is_mixed = not all(isinstance(code, str) for code in codes)
    if is_mixed or len(words) > MOST_CATEGORIES:
        raise ConfigError(
            f"Column {column.name!r} of {poll.file} has {listing(words)}. A clean answer is 0 or "
            f"1, yes or no, a number, or one of up to {MOST_CATEGORIES} words. {_ADVICE}"
        )
    return block | {"type": "categorical", "codes": _own_levels(column, named)}
