"""Reading and checking the areas' earlier results."""

from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, factor, numbers, require, totals
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.levels import respelled
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.estimators.components.history.forecast import YEARS_USED, Forecast, forecast
from poststrat.estimators.problem.area_means import Means, poststratified_answers
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.reversal import refuse_reversed_history
from poststrat.multilevel.families import Family
from poststrat.multilevel.outcomes.response import Response

# A lean further out than this many robust standard deviations is mostly a local accident.
FURTHEST = 4.0


def check_history(history: pd.DataFrame, year: int | None, area: str) -> None:
    """Earlier results must be strictly earlier, or they would leak the answer."""
    if not isinstance(year, int | float | np.number):
        raise ConfigError("history needs year, the year of the survey, as a number.")
    require(history, [area, "year", "value"], "history")
    latest = numbers(history, "year", "history").max()
    if latest >= year:
        raise DataError(f"The history has rows of year {latest:g}; it must end before {year}.")


def check_history_against_poll(request: Request, response: Response) -> None:
    """The history must be on the scale of the answers, and count the same side."""
    assert request.history is not None
    poll, leans = poll_by_area(request, response)
    areas = factor(request.frame, request.area, "frame")
    population = totals(areas.codes, numbers(request.frame, "n", "frame"), len(areas.labels))
    earlier = history_forecast(request, areas.labels, population, poll.family)
    if not poll.family.are_shares and earlier.lean.std() > 2 * poll.answer_sd:
        raise DataError(
            f"In the history, areas differ by {earlier.lean.std():g} (SD), but respondents "
            f"differ by only {poll.answer_sd:g}. Put it on the outcome's scale."
        )
    nation = poll.family.link(np.average(poll.mean, 0, poll.precision, keepdims=True))
    expected = np.where(earlier.absent, np.nan, poll.family.inverse(nation + earlier.lean))
    expected = in_recorded_areas(request, expected)
    refuse_reversed_history(poll, expected, earlier.trust, leans, request.roles.outcome)


def in_recorded_areas(request: Request, values: Floats) -> Floats:
    """From a value or NaN for each area to the mean in each of those that the survey records."""
    if not request.unrecorded:
        return values
    of_row = values[factor(request.frame, request.area, "frame").codes]
    people = numbers(request.frame, "n", "frame") * ~np.isnan(of_row)
    codes = factor(request.frame, request.recorded, "frame").codes
    sums, sizes = (np.bincount(codes, x) for x in (people * np.nan_to_num(of_row), people))
    return np.asarray(sums / np.where(sizes > 0, sizes, np.nan))


def poll_by_area(request: Request, response: Response) -> tuple[Means, Floats]:
    """The poll's mean in each area that it records, and how demographics alone would lean."""
    traits = request.roles["demographics"] + request.roles["stratum"]
    modelled = [name for name in traits if name in request.columns]
    return poststratified_answers(response, request.frame, request.recorded, modelled)


def values_by_area(
    table: pd.DataFrame, area: str, name: str, wanted: list[str], family: Family, what: str
) -> pd.Series:
    """A column of results, checked, and indexed by the names of the areas.

    It may have more areas than are `wanted`, or fewer. Both at once is most often a misspelling.
    """
    spelled = respelled(table[area], wanted, what).to_frame()
    areas, values = factor(spelled, area, what), numbers(table, name, what, gaps=True)
    if family.are_shares and len(outside := values[(values < 0) | (values > 1)]):
        raise DataError(
            f"Column {name!r} of the {what} has {outside[0]:g}. Give shares from 0 to 1."
        )
    refuse_missing_codes(values, name, what)
    strangers, lacking = set(areas.labels) - set(wanted), set(wanted) - set(areas.labels)
    if strangers and lacking:
        raise DataError(
            f"Column {area!r} of the {what} has {listing(sorted(strangers))}, which the frame "
            f"lacks, and not the frame's {listing(sorted(lacking))}. Spell the areas alike, or "
            "drop those rows."
        )
    return pd.Series(values, np.array(areas.labels)[areas.codes])


def history_table(request: Request, areas: list[str], family: Family) -> pd.DataFrame:
    """A row for each of the areas, and a column for each year in turn."""
    history, area = request.history, request.area
    assert history is not None
    values = values_by_area(history, area, "value", areas, family, "history")
    values.index = pd.MultiIndex.from_arrays([values.index, numbers(history, "year", "history")])
    if values.index.has_duplicates:
        name, year = values.index[values.index.duplicated()][0]
        raise DataError(f"The history has two rows for {area} {name!r} in {year:g}.")
    # A share of 0 or 1 means that one side did not stand.
    usable = values.mask(values.isin([0, 1])) if family.are_shares else values
    table = usable.unstack().reindex(areas).dropna(axis="columns", thresh=2)
    if table.empty:
        raise DataError("The history has no year with values for two of the frame's areas.")
    return table


def history_forecast(
    request: Request, areas: list[str], population: Floats, family: Family
) -> Forecast:
    values: Any = np.ma.masked_invalid(history_table(request, areas, family).to_numpy())
    nation = np.ma.filled(np.ma.average(values, axis=0, weights=population), np.nan)
    leans = family.link(values.filled(np.nan)) - family.link(nation)
    # The bound follows the latest years, as the areas may once have been more alike.
    if spread := 1.4826 * np.nanmedian(np.abs(leans[:, -YEARS_USED:])):
        leans = leans.clip(-FURTHEST * spread, FURTHEST * spread)
    return forecast(leans, float(nation[-1]))
