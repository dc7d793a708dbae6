"""What counties imply of some areas is raked to the areas' own tables, where a vintage has them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.frames.arrays import along, interpolate, shares, with_share
from poststrat.frames.raking import Margin, odds_of, rake_towards, sum_bands
from poststrat.frames.us.acs.ages import age_margins, fitted_to_ages
from poststrat.frames.us.acs.allocation import allocate, reconciled
from poststrat.frames.us.cells import (
    AGE,
    EDUC,
    EDUCATIONS,
    GROUPS,
    RACE,
    SEX,
    AreaIndex,
    People,
    band_of,
    margin_of,
)
from poststrat.frames.us.codes import on_lines
from poststrat.frames.us.registry import Vintage, us_level
from poststrat.frames.us.tables import TidyTables


def raked_to_own_tables(
    tables: TidyTables,
    year: int,
    lines: int,
    states: People,
    implied: People,
    derived: Mapping[str, pd.DataFrame] | None = None,
) -> People:
    """Use the level's `races`, `ages`, `age_shares`, `education`, `degrees` and `citizens`.

    These are its vintages, unless tables that were `derived` for it are given by the same names.
    """
    areas, seed, level = implied.areas, implied.adults, us_level(implied.areas.level)

    def published(role: str) -> list[pd.DataFrame]:
        if derived is not None:
            return [derived[role]] if role in derived else []
        return [
            on_lines(tables[x.source], level, x.lines, lines) for x in level.serving(role, lines)
        ]

    adults = seed.sum(EDUC)
    for table in published("races"):
        adults = _with_races(areas, table, adults)
    for table in published("age_shares"):
        adults = _with_age_shares(areas, table, adults)
    by_year = {}
    for vintage in level.serving("ages", lines) if derived is None else []:
        by_year[vintage.year] = fitted = _with_ages(tables, vintage, areas, adults)
        fitted[areas.table()["state"].isin(level.differing_states(vintage.lines, lines))] = np.nan

    education = seed[:, :, :, 1:].sum((RACE, SEX, AGE))
    for table in published("education"):
        education = _or_else(areas.columns(table, EDUCATIONS), education)
    education = shares(education, 1)
    for table in published("degrees"):
        for place, name in [(x, y) for x, y in enumerate(EDUCATIONS) if y in table]:
            share = _or_else(areas.array(table, name), education[:, place])
            education = with_share(education, place, share)

    citizen_rates = np.full((len(seed), 1), np.nan)
    for table in published("citizens"):
        by_race = {"race": GROUPS} if "race" in table else {}
        citizens, everyone = (areas.array(table, x, **by_race) for x in ("citizens", "adults"))
        citizen_rates = (citizens / everyone).reshape(len(seed), -1)
    return allocate(
        states,
        areas,
        adults=_or_else(interpolate(by_year, year), adults) if by_year else adults,
        education=shares(seed, EDUC),
        older_education=education,
        citizen_odds=odds_of(implied.citizens, seed),
        citizen_rates=citizen_rates,
    )


def _or_else(counts: Floats, otherwise: Floats) -> Floats:
    return np.where(np.isnan(counts), otherwise, counts)


def _with_contrasts(areas: AreaIndex, given: Floats, implied: Floats) -> Floats:
    """Give areas the contrasts of their own table, and keep their sizes and their states' sums."""
    counts = shares(_or_else(given, implied), 1) * implied.sum(1, keepdims=True)
    return reconciled(areas, counts, areas.by_state(implied))


def _with_races(areas: AreaIndex, table: pd.DataFrame, seed: Floats) -> Floats:
    is_long = "race" in table
    races = areas.array(table, "adults", race=GROUPS) if is_long else areas.columns(table, GROUPS)
    # Some tables count all ages. A state's share of children in each race is taken out here.
    races = _with_contrasts(areas, races, seed.sum((SEX, AGE)))
    return rake_towards(seed, [Margin(along(races, 0, RACE))], rounds=1)


def _with_age_shares(areas: AreaIndex, table: pd.DataFrame, seed: Floats) -> Floats:
    """Take the contrasts among areas from columns such as `from_18`, and keep the races."""
    youngest = sorted(int(str(name).removeprefix("from_")) for name in table.filter(regex="^from_"))
    bands = {AGE: band_of(youngest)}
    implied = sum_bands(seed.sum((RACE, SEX), keepdims=True), AGE, bands[AGE])[:, 0, 0]
    ages = _with_contrasts(areas, areas.columns(table, [f"from_{x}" for x in youngest]), implied)
    return rake_towards(seed, [Margin(along(ages, 0, AGE), bands=bands), margin_of(seed, RACE)])


def _with_ages(tables: TidyTables, vintage: Vintage, areas: AreaIndex, seed: Floats) -> Floats:
    margins = age_margins(tables, vintage, areas)
    fitted = fitted_to_ages(seed, margins)
    if RACE in margins[0].bands:
        return fitted
    # Raking to ages alone moves the races, which have a table of their own.
    races = shares(seed.sum((SEX, AGE), keepdims=True), RACE)
    ages = fitted.sum(RACE, keepdims=True)
    people = ages.sum((SEX, AGE), keepdims=True)
    return rake_towards(fitted, [Margin(races * people), Margin(ages)])
