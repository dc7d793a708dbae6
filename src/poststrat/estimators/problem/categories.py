"""Answers in words become numbers here."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import as_numbers, factorized, level_name, require
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.levels import respelled
from poststrat.multilevel.families import Family


def numbered_answers(
    survey: pd.DataFrame, outcome: str, family: Family | None, order: Sequence[object] | None
) -> tuple[pd.DataFrame, list[object] | None]:
    """Return the survey with answers in words coded as 1, 2, 3 and on, and those words."""
    if family is None or not (family.has_categories or family.is_ordered):
        if order is not None:
            raise ConfigError("categories needs family='ordinal', 'scale' or 'categorical'.")
        return survey, None
    require(survey, [outcome], "survey")
    column = survey[outcome]
    if order is None and isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        is_numeric = column.cat.categories.dtype.kind in "iuf"
        if is_numeric and column.cat.categories.is_monotonic_increasing:
            return survey.assign(**{outcome: column.astype(float)}), None
        order = list(column.cat.categories)
    if order is None:
        column = as_numbers(column, "survey")
        if column.dtype.kind in "biuf":
            return survey, None
        order = sorted(column.dropna().unique(), key=str)
        if family.is_ordered:
            raise DataError(
                f"Column {outcome!r} of the survey has {listing(order)}, in no known order. List "
                "them from lowest to highest in categories, or pass an ordered Categorical."
            )
    names = pd.Index([level_name(each) for each in order])
    codes, values = factorized(respelled(column, names, "survey"), "survey")
    given = pd.Index([level_name(value) for value in values])
    if names.has_duplicates or len(strangers := given.difference([*names, "", "NA"])):
        problem = "lists one twice" if names.has_duplicates else f"lacks {listing(strangers)}"
        raise DataError(
            f"categories {problem}, for column {outcome!r} of the survey. List each answer once, "
            "and make any other missing."
        )
    numbers = np.append(names.get_indexer(given), -1)[codes] + 1.0
    return survey.assign(**{outcome: np.where(numbers > 0, numbers, np.nan)}), list(order)
