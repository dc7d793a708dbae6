"""A survey's answers are numbered by the levels of a frame."""

import numpy as np
import pandas as pd

from poststrat.core.columns import Ints, factor, factorized, level_name, require

UNMATCHED = -1


def survey_codes(survey: pd.DataFrame, name: str, levels: list[str]) -> tuple[Ints, list[str]]:
    """Return each respondent's place among the levels, and the answers that are not levels.

    Those answers, and missing ones, get the code UNMATCHED.
    """
    require(survey, [name], "survey")
    codes, values = factorized(survey[name], "survey")
    answers = [level_name(value) for value in np.asarray(values, dtype=object)]
    position = {level: code for code, level in enumerate(levels)}
    places = np.array([*(position.get(answer, UNMATCHED) for answer in answers), UNMATCHED])
    unknown = {answer for answer in answers if answer.strip() and answer not in position}
    return places.astype(np.intp)[codes], sorted(unknown)


def named_levels(table: pd.DataFrame, what: str) -> pd.DataFrame:
    """Return each row's levels by their names."""
    coded = {name: factor(table, name, what) for name in table.columns}
    names = {name: pd.array(x.labels, "str").take(x.codes) for name, x in coded.items()}
    return pd.DataFrame(names, table.index)


def holds_levels(column: pd.Series) -> bool:
    """Say whether a column names categories. Fractions are measurements, such as a vote share."""
    return column.dtype.kind != "f" or bool((column.round() == column).all())
