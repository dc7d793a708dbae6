"""A user's own frame, for any country, is read into the standard form."""

import re
from collections.abc import Hashable, Mapping, Sequence
from math import inf, nan
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from poststrat.core.columns import relabelled, require
from poststrat.core.counts import ratio_columns, with_ratios
from poststrat.core.errors import ConfigError, listing
from poststrat.core.levels import level_key, state_named, state_of_county, state_of_district
from poststrat.core.settings import validate
from poststrat.core.vocabulary import demographic_levels, us_states
from poststrat.frames.checks import empty_cells
from poststrat.frames.counted import counted
from poststrat.frames.double_counting import FRAME_LABELS, refuse_double_counting
from poststrat.frames.refusals import one_region_each, refuse, spelled_once
from poststrat.frames.survey_levels import named_levels
from poststrat.io.options import Reading
from poststrat.io.reading import read_labelled
from poststrat.io.request import Contents, plain
from poststrat.io.storage import write_parquet
from poststrat.io.value_labels import with_labels

# R, pandas and their users give these names to a column of row numbers.
_ROW_NUMBERS = re.compile(r"x?[._]*\d*|v1|unnamed: ?\d+|index|id|row[._]?(names?|id)?")
_RANGE = re.compile(r"(\d*)\.\.(\d*)")
# Rows that are given this level are left out.
DROP = "drop"
# Levels map each of a file's labels to ours or, for states, name their numbering.
Levels = Mapping[str, str] | Literal["fips"]


def read_own_frame(
    path: str | Path,
    columns: Mapping[str, str] | None = None,
    levels: Mapping[str, Levels] | None = None,
    add_up: bool | Sequence[str] = False,
    area: str = "state",
    time: str | None = None,
    polls: Sequence[pd.DataFrame] = (),
    **reading: Any,
) -> pd.DataFrame:
    """Read a file with the `area`, `n` and a row for each cell. Any other column is a variable.

    `columns` gives the file's name for each of ours, and `levels` our level for each of the file's.
    Cells that come to share their levels are added up. So are any rows that are alike in the area
    and the variables in `add_up`. `reading` has the settings of `Reading`. The column `time`, if
    there is one, holds a whole frame for each of its years. Value labels become levels where they
    match the `polls`.
    """
    file, joints = _read(path, columns or {}, validate(Reading, reading, f"The frame {path}"))
    (table,) = _labelled([file], polls, levels or {})
    frame = _standard(table, path, levels or {}, add_up, area, time)
    frame.attrs |= joints
    return frame


def frame_from_files(
    margins: Sequence[Path],
    national: Path | None,
    reading: Reading,
    area: str,
    columns: Mapping[str, str],
    polls: Sequence[pd.DataFrame] = (),
    **learning: Any,
) -> pd.DataFrame:
    """Build a frame from files of margins, in the form that `read_own_frame` gives."""
    # Building loads SciPy, which a job that only reads a frame is spared.
    from poststrat.frames.from_margins import build_frame

    files = [read_margin(path, reading, columns) for path in filter(None, [*margins, national])]
    tables = _labelled(files, polls, {})
    if national:
        learning = {"national": tables.pop()}
    built = build_frame(dict(zip(map(str, margins), tables, strict=True)), area=area, **learning)
    frame = _standard(built, margins[0], {}, False, area, None)
    frame.attrs |= built.attrs
    return frame


def read_margin(path: Path, reading: Reading, columns: Mapping[str, str] | None = None) -> Contents:
    """Read a margin, with the names of its variables in lower case, as a frame's are."""
    file, _ = _read(path, columns or {}, reading, needs_all=False)
    if "variable" in file.table and file.table["variable"].dtype.kind == "O":
        file.table["variable"] = file.table["variable"].str.lower()
    return file


def read_levels(
    path: Path, reading: Reading, columns: Mapping[str, str], levels: Mapping[str, Levels]
) -> Contents:
    """Read a frame or a margin as far as a poll needs it, to know which levels it must match."""
    file = read_margin(path, reading, columns)
    for name in file.table.columns.intersection(list(levels)):
        renamed = _matched(_texts(file.table, name, f"frame {path}"), levels[name], path)
        file.table[name], file.labels[name] = renamed.mask(renamed == DROP), {}
    return file


def _labelled(
    files: Sequence[Contents], polls: Sequence[pd.DataFrame], renamed: Mapping[str, Levels]
) -> list[pd.DataFrame]:
    """A column keeps its codes if no other table has it, or if `levels` renames those codes."""
    every, tables = [*files, *(Contents(rows, {}) for rows in polls)], []
    for file in files:
        others = [x for x in every if x is not file]
        shared = {name for x in others for name in x.table.columns} - {
            "n",
            "share",
            "year",
            *renamed,
        }
        tables.append(with_labels(file, others, shared))
    return tables


def _standard(
    table: pd.DataFrame,
    path: str | Path,
    levels: Mapping[str, Levels],
    add_up: bool | Sequence[str],
    area: str,
    time: str | None,
) -> pd.DataFrame:
    what = f"frame {path}"
    require(table, [area, "n", *levels, *table.columns], what)
    for column, labels in levels.items():
        if isinstance(labels, Mapping) and DROP in labels.values():
            table = table[_matched(_texts(table, column, what), labels, path) != DROP]
    # These tell frames apart in the database, and are no variables.
    table = table.drop(columns=[x for x in FRAME_LABELS if x in table and table[x].nunique() == 1])
    times = [time] if time and time in table else []
    kept = [] if isinstance(add_up, bool) else [area, *times, *add_up]
    table = counted(table, "n", what, bool(add_up), kept)
    ratios = ratio_columns(table)
    keys = sorted(table.columns.drop(["n", *ratios]), key=lambda name: (name != area, name))
    for column in keys:
        table[column] = _texts(table, column, what)
    refuse_double_counting(table, what, [area], apart=times)
    vocabulary = demographic_levels()
    for column in keys:
        table[column] = _matched(table[column], levels.get(column, {}), path)
    is_us = _are_us_areas(table["state" if "state" in table else area])
    for column in keys:
        if allowed := vocabulary.get(column):
            table[column] = _matched(table[column], {level: level for level in allowed}, path)
            problem = (
                f"In {path}, the column {column!r} takes {listing(allowed)}. Rename its levels "
                "under 'levels', or list yours in config/vocabulary.yaml"
            )
            refuse(table, ~table[column].isin(allowed) & is_us, [column], problem)
        spelled_once(table, column, path)
    _check_areas(table, path, area)

    table = table.assign(**table[ratios].mul(table["n"], axis=0))
    frame = table.sort_values("n").groupby(keys)[["n", *ratios]].sum().reset_index()
    frame = frame[frame["n"] > 0].reset_index(drop=True)
    frame = with_ratios(frame, frame[ratios].div(frame["n"], axis=0).to_numpy())
    within_areas = frame[keys].groupby(area).nunique().max().drop("stratum", errors="ignore")
    variables = within_areas.index[within_areas > 1]
    checks = empty_cells(frame, variables, area)
    frame.attrs = {"source": "own", "year": None, "scheme": Path(path).stem, "checks": checks}
    return frame


def write_own_frame(path: str, options: Mapping[str, Any], output: Path) -> None:
    frame = read_own_frame(path, **options)
    frame.attrs["scheme"] = output.stem
    write_parquet(frame, output)


def _read(
    path: str | Path, columns: Mapping[str, str], reading: Reading, needs_all: bool = True
) -> tuple[Contents, dict[Hashable, Any]]:
    """Read the table under our names, with what a Parquet file records of its joints."""
    if len({name.casefold() for name in columns.values()}) < len(columns):
        raise ConfigError(f"'columns' names one column of {path} twice.")
    file = read_labelled(Path(path), optional=list(columns.values()), reading=reading)
    table = file.table
    if not needs_all:
        columns = {ours: theirs for ours, theirs in columns.items() if theirs in table}
    require(table, columns.values(), f"frame {path}")
    ours = {plain(theirs): name for name, theirs in columns.items()}

    def our_name(name: str) -> str:
        return ours.get(plain(name), name.lower())

    joints: dict[Hashable, Any] = {
        status: sorted(sorted(map(our_name, names)) for names in table.attrs[status])
        for status in ("counted", "modelled")
        if status in table.attrs
    }
    joints |= {key: table.attrs[key] for key in ("lines", "learned_from") if key in table.attrs}
    displaced = [x for x in table.columns if x.lower() in columns and plain(x) not in ours]
    table = table.drop(columns=displaced).dropna(how="all", axis="columns")
    labels = {our_name(name): file.labels_of(name) for name in table.columns}
    table = table.rename(columns=our_name)
    for name, values in table.select_dtypes("integer").items():
        if _ROW_NUMBERS.fullmatch(str(name)) and name not in columns and values.is_unique:
            del table[name]
    return Contents(table, dict.fromkeys(labels, ""), labels), joints


def _texts(table: pd.DataFrame, column: str, what: str) -> "pd.Series[str]":
    return named_levels(table[[column]], what)[column].str.strip()


def _matched(values: pd.Series, labels: Levels, path: str | Path) -> pd.Series:
    if not isinstance(labels, Mapping):
        states = us_states()
        labels = dict(zip(states[labels].astype(str), states["state"], strict=True))
    if len(set(map(str.casefold, labels))) < len(labels):
        raise ConfigError(f"The levels of {values.name!r} for {path} differ only in letter case.")
    alike = {level_key(theirs): ours for theirs, ours in labels.items()}
    ranges = [(x, ours) for theirs, ours in labels.items() if (x := _RANGE.fullmatch(theirs))]

    def ours(label: str) -> str:
        number = int(label) if label.isdecimal() else nan
        within = {y for x, y in ranges if float(x[1] or 0) <= number <= float(x[2] or inf)}
        if len(within) > 1:
            raise ConfigError(
                f"The levels of {values.name!r} for {path} have {label} in two ranges."
            )
        return labels.get(label) or alike.get(level_key(label)) or next(iter(within), label)

    return relabelled(values, ours)


def _are_us_areas(areas: pd.Series) -> bool:
    """The vocabulary is the US census's, and other countries have levels of their own."""
    kinds = state_named, state_of_district, state_of_county
    return any(all(map(state_of, areas.unique())) for state_of in kinds)


def _check_areas(table: pd.DataFrame, path: str | Path, area: str) -> None:
    people = table.groupby(area)["n"].transform("sum")
    refuse(table, people == 0, [area], f"{path} has an area that holds nobody")
    if "region" in table:
        one_region_each(table, path, area)
