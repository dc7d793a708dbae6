"""Copies, totals and other years in a user's table would count people twice."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from poststrat.core.columns import (
    Floats,
    Ints,
    distinct,
    factorized,
    level_name,
    levels_present,
    numbers,
)
from poststrat.core.counts import ratio_columns
from poststrat.core.errors import DataError, listing
from poststrat.core.limits import MOST_LEVELS
from poststrat.io.reading import TOTAL

_POPULATIONS = ("adults", "citizens", "voters")
# "All other" and "All Saints" are no totals, and "Both" may be a language.
_EVERYONE = re.compile(
    r"overall|everyone|both[ _]sexes"
    r"|all([ _](ages|races|sexes|persons|people|adults|areas|states))?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\d.])(1[89]|20)\d\d(\d{4})?(?![\d.])")
# IPUMS's MULTYEAR is the year of an interview in one sample of five years.
_BIRTH = re.compile("birth|born|cohort|generation|yob|dob|byear|byr|multyear", re.IGNORECASE)
_TIME = re.compile("year|yr|date|period|vintage|wave|time", re.IGNORECASE)
# These columns tell frames apart in results/frames.duckdb.
FRAME_LABELS = ("source", "year", "scheme")
_ROUNDING = 0.01  # Published counts are rounded, so totals may miss their parts by this share.
_ERROR = re.compile(
    r"(.*[\W_])?(moe\d*|margins?[\W_]of[\W_]error|(standard|std)[\W_]?err(or)?)([\W_].*)?"
    r"|(n|count|pop\w*|estimate)[\W_]se|\w+_\d{3}(m|ma|ea)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Column:
    name: str
    codes: Ints  # from 1, with 0 for no value
    values: ExtensionArray

    @cached_property
    def labels(self) -> list[str]:
        """These are the levels' names, by code."""
        return ["", *map(level_name, np.asarray(self.values, dtype=object))]

    @cached_property
    def is_text(self) -> bool:
        return self.values.dtype.kind not in "biuf"

    def follows_from(self, *others: "_Column") -> bool:
        """Say whether the others fix its level, as an area does its region."""
        group, example = distinct([each.codes for each in others], len(self.codes))
        return bool((self.codes == self.codes[example][group]).all())


def refuse_double_counting(
    table: pd.DataFrame,
    what: str,
    within: Sequence[str],
    *,
    modelled: Collection[str] = (),
    apart: Collection[str] = (),
    survey: pd.DataFrame | None = None,
) -> None:
    """Stop unless the rows of a table, with their `n`, count each person once.

    Years are added up if they vary `within` an area, unless the estimates keep them `apart`. A
    total under any name shows as a level that adds up the others and that nobody in `survey` has.
    """
    cells = table.drop(columns=["n", *margins_of_error(table, [*within, *modelled])])
    columns = _columns(cells)
    _refuse_repeated_cells(table, columns, what)
    unnumbered = [x for x in columns if x.name in [*within, *modelled, *apart] or not _is_serial(x)]
    if len(unnumbered) < len(columns) and _has_counts_of_cells(table, unnumbered):
        _refuse_repeated_cells(table, unnumbered, what)
    variables = _refuse_by_labels(columns, what, within, modelled, apart)
    if survey is None:
        return
    people = numbers(table, "n", what)
    for column in variables:
        if (level := _unsampled_sum(column, variables, people, survey)) is not None:
            raise _totals_error(column, level, what, ", as many people as all its other levels")


def refuse_totals_and_years(
    rows: pd.DataFrame, what: str, within: Sequence[str], kept: Collection[str]
) -> None:
    """Refuse totals and years among rows that may repeat, as they are about to be added up."""
    _refuse_by_labels(_columns(rows), what, within, kept, kept)


def margins_of_error(table: pd.DataFrame, but: Collection[str] = ()) -> list[str]:
    """Return the columns that say how exact a count is, and so define no cell."""
    stated = [name for name in table.columns if _ERROR.fullmatch(str(name)) and name not in but]
    return stated + ratio_columns(table)


def _columns(table: pd.DataFrame) -> list[_Column]:
    coded = ((name, *factorized(values, "frame")) for name, values in table.items())
    return [_Column(str(name), codes + 1, levels) for name, codes, levels in coded]


def _refuse_by_labels(
    columns: list[_Column],
    what: str,
    within: Sequence[str],
    modelled: Collection[str],
    apart: Collection[str],
) -> list[_Column]:
    """Refuse named totals and several years, and return the columns that define the cells."""
    varying = [x for x in columns if x.codes.min() < x.codes.max()]
    variables = [x for x in varying if x.name in [*within, *modelled] or not _is_measure(x)]
    for column in varying:
        if len(column.values) <= MOST_LEVELS:
            _refuse_named_totals(column, variables, what)
            others = [x for x in columns if x.name in within and x is not column]
            if column.name not in apart:
                _refuse_several_years(column, others, column.name in modelled, what)
    return variables


def _refuse_repeated_cells(table: pd.DataFrame, columns: list[_Column], what: str) -> None:
    """Refuse two rows for one cell, which nearly always mean stacked frames or a bad join."""
    cell, example = distinct([column.codes for column in columns], len(table))
    if len(example) < len(table):
        row = example[np.bincount(cell).argmax()]
        described = ", ".join(f"{x.name}={x.labels[x.codes[row]]}" for x in columns)
        raise DataError(
            f"The {what} has duplicate cells ({len(table) - len(example):,} extra rows): there "
            f"are two rows for one cell, {described}. "
            "Drop the copies, or set `add_up` if they are different people."
        )


def _is_serial(column: _Column) -> bool:
    """Say whether a column holds row numbers, as R and pandas write them, which define no cell."""
    rows = len(column.codes)
    if column.is_text or len(column.values) < rows:
        return False
    return bool(np.isin(np.asarray(column.values, float) - np.arange(rows), (0, 1)).all())


def _has_counts_of_cells(table: pd.DataFrame, columns: list[_Column]) -> bool:
    """Say whether `n` counts cells: like rows have one value, which others seldom share."""
    (counts,) = _columns(table[["n"]])
    cells = len(distinct([x.codes for x in columns], len(table))[1])
    return counts.follows_from(*columns) and len(counts.values) > max(cells / 2, 1)


def _is_measure(column: _Column) -> bool:
    """Say whether a column, like row names or shares, varies by cell but defines none."""
    has_fractions = not column.is_text and (np.asarray(column.values, float) % 1).any()
    return bool(has_fractions or len(column.values) > len(column.codes) / 2)


def _refuse_named_totals(column: _Column, variables: list[_Column], what: str) -> None:
    nested = [x for x in column.labels if x.strip().lower() in _POPULATIONS]
    if len(nested) > 1:
        raise DataError(
            f"The {what} stacks populations that overlap: {column.name} has {listing(nested)}. "
            "Keep the one that you want estimates for."
        )
    for level, label in enumerate(column.labels if column.is_text else []):
        if _EVERYONE.fullmatch(label.strip()) or TOTAL.fullmatch(label.strip()):
            raise _totals_error(column, level, what)
        # "Total - Age" is a total, but not "Total ban" in a column that describes the areas.
        if TOTAL.search(label):
            finer = (x for x in variables if len(x.values) > len(column.values))
            if not any(map(column.follows_from, finer)):
                raise _totals_error(column, level, what)


def _totals_error(column: _Column, level: int, what: str, sign: str = "") -> DataError:
    return DataError(
        f"The {what} has rows of totals, which would be counted: see {column.name} "
        f"{column.labels[level]!r}{sign} (rows at fault: {(column.codes == level).sum():,}). "
        "Remove those rows."
    )


def _refuse_several_years(
    column: _Column, within: list[_Column], is_modelled: bool, what: str
) -> None:
    # In a model, numbers such as 1901 are more often codes of districts than years.
    if _BIRTH.search(column.name) or (is_modelled and not _TIME.search(column.name)):
        return
    is_label = column.name.lower() in FRAME_LABELS and not is_modelled
    if (is_label or holds_years(pd.Series(column.values))) and not column.follows_from(*within):
        kind = column.name.lower() if is_label else "year"
        raise DataError(
            f"The {what} holds more than one {kind}, which would be added up: the column "
            f"{column.name!r} has {listing(sorted(column.labels[1:]))}. Keep one. If these are "
            "years of birth, call the column 'birth_year'."
        )


def holds_years(column: pd.Series) -> bool:
    """Say whether its labels are years or dates, such as "ACS 2015-19", that are alike in form."""
    if not _YEAR.search(level_name(column.iloc[0])):
        return False
    labels = [level_name(value) for value in column.dropna().unique()]
    forms = {re.sub(r"[\d\W]", "", label).casefold() for label in labels}
    return all(map(_YEAR.search, labels)) and len(forms) == 1


def _unsampled_sum(
    column: _Column, variables: list[_Column], people: Floats, survey: pd.DataFrame
) -> int | None:
    """Find a level that no respondent has, and that holds as many people as all the others."""
    levels = column.codes
    if len(column.values) + (levels.min() == 0) < 3 or list(survey).count(column.name) != 1:
        return None
    dividing = [
        x.codes
        for x in variables
        if len(x.values) > len(column.values) or not x.follows_from(column)
    ]
    cell = distinct(dividing, len(people))[0]
    others = np.bincount(cell, people)[cell] - people
    compared = (people > 0) & (others > 0)
    # Of two equal cells, neither is a total.
    held = np.bincount(levels, people * compared * (np.bincount(cell, people > 0)[cell] >= 3))
    held[np.bincount(levels, abs(people - others) * compared) > _ROUNDING * held] = 0
    level = int(held.argmax())
    is_total = held.any() and column.labels[level] not in levels_present(survey, column.name)
    return level if is_total else None
