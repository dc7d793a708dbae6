"""Rows of a user's table that would count people twice: totals, and other years."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.columns import distinct
from poststrat.errors import DataError, listing
from poststrat.frames.refusals import refuse
from poststrat.tables.reading import TOTAL

# "All other" and "All Saints" are no totals, and "Both" may be a language.
_EVERYONE = r"overall|both sexes|all( (ages|races|sexes|persons|people|adults|areas|states))?"
_YEAR = r"(1[89]|20)\d\d([-/]\d{2,4})?"
_BIRTH = re.compile("birth|born|cohort|yob")
# Published counts are rounded, so a total may miss its parts by this share and this many people.
_ROUNDING_SHARE, _ROUNDING_PEOPLE = 0.002, 10
_BY_CHANCE = 1e-6


def refuse_double_counting(table: pd.DataFrame, keys: list[str], path: str | Path) -> None:
    """Stop at a repeated cell, or a level that is named as a total or adds up the others."""
    refuse(table, table.duplicated(keys), keys, f"{path} has two rows for one cell")
    problem = f"{path} has rows of totals, which would be counted"
    for column in keys:
        labels = pd.Series(table[column].unique())
        named = labels.map(lambda label: bool(TOTAL.search(label)))
        if len(labels) > 1:
            named |= labels.str.fullmatch(_EVERYONE, case=False)
        refuse(table, table[column].isin(labels[named]), [column], problem)
    codes = table[keys].apply(lambda values: values.factorize(sort=True)[0])
    for column in keys:
        if (level := _sum_of_the_others(codes, table["n"], column)) is not None:
            cause = f"{problem} (one level holds as many people as all the others)"
            refuse(table, codes[column] == level, [column], cause)


def _sum_of_the_others(codes: pd.DataFrame, n: pd.Series, column: str) -> int | None:
    levels = codes[column]
    if levels.nunique() < 3:
        return None
    # A column that follows from this one, as a region does from an area, does not divide it.
    level_of_row, example = distinct([levels.to_numpy()], len(n))
    alike = example[level_of_row]
    dividing = [x for x in codes.to_numpy().T if (x != x[alike]).any()]
    cell = pd.Series(distinct(dividing, len(n))[0], n.index)
    others = n.groupby(cell).transform("sum") - n
    gap = (n - others).abs()
    compared = (n > 0) & (others > 0)
    close = (gap <= _ROUNDING_SHARE * n + _ROUNDING_PEOPLE)[compared].groupby(levels).all()
    # Round numbers add up by accident more easily.
    step = np.gcd.reduce((1000 * n).round().astype("int64").to_numpy()) / 1000
    for level in close.index[close]:
        rows = compared & (levels == level)
        parts = (levels != level) & cell.isin(cell[rows])
        # One split, such as 50:30:20, applied to every cell is one coincidence and not many.
        shares = (n / (n + others))[parts].groupby(levels)
        varied = (shares.max() - shares.min()).max() > 0.01 and rows.sum() >= 3
        chances = (2 * (gap[rows] + step) / n[rows]).clip(upper=1)
        chance = chances.prod() if varied else chances.min()
        if (varied or levels[parts].nunique() >= 8) and chance < _BY_CHANCE:
            return int(level)
    return None


def refuse_several_years(table: pd.DataFrame, variables: list[str], path: str | Path) -> None:
    """Stop at a variable, other than the year of birth, that gives an area several years."""
    for column in variables:
        labels = pd.Series(sorted(table[column].unique()))
        dated = labels.str.fullmatch(_YEAR).all() and not _BIRTH.search(column)
        if dated and table.groupby("state")[column].nunique().max() > 1:
            raise DataError(
                f"{path} holds more than one year, which would be added up: the column {column!r} "
                f"has {listing(labels)}. Keep one. If these are years of birth, call the column "
                "'birth_year'."
            )
