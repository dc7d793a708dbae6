"""A table's rows are found, counted and repeated by their levels here."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, amounts, factor, factorized, level_name, totals
from poststrat.estimators.problem.evidence import CATEGORY


def places_among(survey: pd.DataFrame, name: str, levels: Sequence[str]) -> Ints:
    """Return each respondent's position among the frame's levels of a column, or else -1."""
    given = factor(survey, name, "survey")
    return np.asarray(pd.Index(levels).get_indexer(pd.Index(given.labels))[given.codes])


def people_by_area(frame: pd.DataFrame, area: str) -> Floats:
    """Return the areas' populations, in the order of their names."""
    areas = factor(frame, area, "frame")
    return totals(areas.codes, amounts(frame, "n", "frame"), len(areas.labels))


def by_level(column: pd.Series, text_of: Callable[[str], str | None], what: str) -> pd.Series:
    """Look up a text for each row by the name of its level."""
    places, values = factorized(column, what)
    texts = pd.array([text_of(level_name(x)) for x in np.asarray(values, object)], "str")
    return pd.Series(texts.take(places, allow_fill=True), column.index)


def rows_of_groups(keys: pd.DataFrame, by: list[str]) -> list[Ints]:
    """Return the positions of each group's rows. With no columns, all rows are one group."""
    return [*map(np.asarray, keys.groupby(by or (lambda row: 0)).indices.values())]


def for_each_category(keys: pd.DataFrame, categories: list[object] | None) -> pd.DataFrame:
    """Repeat each row for each of any categories."""
    rows = np.arange(len(keys)).repeat(len(categories or [None]))
    table = keys.iloc[rows].reset_index(drop=True)
    return table.assign(**{CATEGORY: pd.Series(categories * len(keys))}) if categories else table
