"""These errors show a user the first row at fault."""

from difflib import get_close_matches
from pathlib import Path

import pandas as pd

from poststrat.core.errors import DataError

_ALIKE = 0.66  # the share of letters that a word of three keeps after one slip


def described(levels: pd.Series) -> str:
    return ", ".join(f"{name} {str(level)!r}" for name, level in levels.items()) or "the total"


def refuse(table: pd.DataFrame, faulty: pd.Series, shown: list[str], problem: str) -> None:
    if faulty.any():
        values = described(table.loc[faulty, shown].iloc[0])
        raise DataError(f"{problem}: see {values} (rows at fault: {faulty.sum():,}).")


def spelled_once(table: pd.DataFrame, column: str, path: str | Path) -> None:
    labels = pd.Series(table[column].unique())
    # An accented letter can be stored in two ways that look the same.
    twice = labels[labels.str.normalize("NFKC").str.lower().duplicated(keep=False)]
    problem = f"In {path}, the column {column!r} spells a value in two ways"
    refuse(table, table[column].isin(twice), [column], problem)


def refuse_misspelt_levels(levels: pd.DataFrame, areas: list[str], what: str) -> None:
    """Refuse a level that a few areas have in place of a usual one that is spelled much like it.

    `levels` has the areas and the variables, as text. An area may lack a level, or have its own.
    """
    area = levels.groupby(areas).ngroup()
    for name in levels.columns.drop(areas):
        column, cell = levels[name], levels.groupby(list(levels.columns.drop(name))).ngroup()
        reach = area.groupby(column).nunique()
        if reach.max() == 1:
            continue  # These are parts of the areas, such as wards.
        usual, rare = (reach.index[test(area.nunique() / 2)] for test in (reach.ge, reach.le))
        for level in rare[~rare.str.isdecimal()]:
            for meant in get_close_matches(level, usual.drop(level, errors="ignore"), 1, _ALIKE):
                rows = column == level
                if not cell[rows].isin(cell[column == meant]).any():
                    raise DataError(
                        f"Column {name!r} of the {what} has {level!r} in "
                        f"{described(levels.loc[rows, areas].iloc[0])}, where others have "
                        f"{meant!r}. Use one spelling. If they are two levels, add a row there "
                        f"that gives {meant!r} a value of 0."
                    )


def one_region_each(table: pd.DataFrame, path: str | Path, area: str = "state") -> None:
    regions = table.groupby(area)["region"].transform("nunique")
    refuse(table, regions > 1, [area], f"{path} puts an area in two regions")
