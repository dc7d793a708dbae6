"""Each county's adults and citizens are estimated for a year from 2010."""

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.frames.arrays import along, interpolate, shares
from poststrat.frames.raking import Margin, odds_of, rake_towards
from poststrat.frames.us.acs.allocation import allocate
from poststrat.frames.us.acs.education import published_education
from poststrat.frames.us.acs.origin import ALL_AGES, counted_once
from poststrat.frames.us.assumptions import load_assumptions
from poststrat.frames.us.cells import (
    AGE,
    BLACK,
    EDUC,
    EDUCATIONS,
    GROUPS,
    RACE,
    SEX,
    SEXES,
    SMOOTHING_EDUCATION,
    SMOOTHING_PEOPLE,
    AreaIndex,
    People,
    apart,
    band_of,
)
from poststrat.frames.us.codes import carried_over, counties_on
from poststrat.frames.us.registry import us_level
from poststrat.frames.us.tables import TidyTables

_EARLY, _LATE = 2012, 2021  # the middle years of the two tables of counties
_CITIZENS_YEAR = 2014
_AGES_2023 = [0, 18, 35, 65]
_TRACE = 1e-3  # of a share, so that a level which a sample missed is not barred


def county_areas(tables: TidyTables, lines: int) -> AreaIndex:
    return AreaIndex.of("county", counties_on(lines, tables["county_races_2023"]["county"]))


def county_people(tables: TidyTables, year: int, areas: AreaIndex, states: People) -> People:
    mixes = _mixes(tables, areas)
    adults = (along(county_totals(tables, year, areas), 0) * interpolate(mixes, year))[..., 1:]
    older = interpolate(published_education(tables, _every_county(tables)), year)

    profile = tables["county_profile_2016"]
    adult_share = interpolate(mixes, _CITIZENS_YEAR)[..., 1:].sum((RACE, SEX, AGE))
    # Two samples' errors can put this ratio over one.
    citizen_rate = (areas.array(profile, "citizen_adults_per_person") / adult_share).clip(0, 0.999)
    return allocate(
        states,
        areas,
        adults=adults,
        education=_education_by_race(tables, areas, states),
        older_education=_on_lines(tables, older, areas, counts=False) + _TRACE,
        citizen_odds=odds_of(states.citizens, states.adults)[areas.state],
        citizen_rates=citizen_rate[:, None],
    )


def county_totals(tables: TidyTables, year: int, areas: AreaIndex) -> Floats:
    """Return people of all ages, near enough to give each county's share of its state."""
    every = _every_county(tables)
    known = {
        x.year: _on_lines(tables, every.array(tables[x.source]), areas, counts=True)
        for x in us_level("county").vintages["totals"]
    }
    first, last = min(known), max(known)
    years_beyond = year - min(max(year, first), last)
    growth = (known[last] / known[first]) ** (years_beyond / (last - first))
    totals: Floats = interpolate(known, year) * growth ** load_assumptions().growth_persistence
    return totals


def _every_county(tables: TidyTables) -> AreaIndex:
    """Return the counties of any year's lines, which overlap where lines were redrawn."""
    today = tables["county_races_2023"]["county"]
    return AreaIndex.of("county", pd.concat([counties_on(year, today) for year in (2010, 2024)]))


def _on_lines(tables: TidyTables, values: Floats, areas: AreaIndex, *, counts: bool) -> Floats:
    table = pd.DataFrame(values.reshape(len(values), -1), _every_county(tables).codes)
    carried = carried_over(table, areas.codes, counts=counts)
    return carried.to_numpy(float).reshape(-1, *values.shape[1:])


def _mixes(tables: TidyTables, areas: AreaIndex) -> dict[int, Floats]:
    """Return shares by race, sex and age of all ages in two years. A redrawn county has one."""
    every = _every_county(tables)
    published = every.array(tables["county_ages_2014"], race=GROUPS, sex=SEXES, age=ALL_AGES)
    early = counted_once(tables, areas, _on_lines(tables, published, areas, counts=True))
    pattern = shares(areas.by_state(early) + 1, (SEX, AGE))[areas.state]
    seed = early + SMOOTHING_PEOPLE * pattern

    published_races = areas.columns(tables["county_races_2023"], GROUPS)
    races = counted_once(tables, areas, published_races)
    cells = areas.array(tables["county_ages_2023"], black=[False, True], sex=SEXES, age=_AGES_2023)
    hispanic = (
        cells[:, 1] * (1 - races[:, BLACK] / published_races[:, BLACK].clip(1))[:, None, None]
    )
    cells += np.stack([hispanic, -hispanic], RACE)
    margins = [
        Margin(along(races + _TRACE, 0, RACE)),
        Margin(cells + _TRACE, bands={RACE: apart(BLACK), AGE: band_of(_AGES_2023, ALL_AGES)}),
    ]
    late = rake_towards(seed, margins)
    late[np.isnan(races).any(1)] = np.nan
    early += _TRACE * pattern
    early[np.isnan(areas.array(tables["county_ages_2014"]))] = np.nan
    return {
        y: x / x.sum((RACE, SEX, AGE), keepdims=True) for y, x in [(_EARLY, early), (_LATE, late)]
    }


def _education_by_race(tables: TidyTables, areas: AreaIndex, states: People) -> Floats:
    """Scale the state's shares in each cell as the county's races differed from it in 2012."""
    table = tables["county_education_2014"]
    counts = _every_county(tables).array(table, race=GROUPS, educ=EDUCATIONS)
    counts = _on_lines(tables, counts, areas, counts=True)
    statewide = shares(areas.by_state(counts) + 1, 2)[areas.state]
    tilt = shares(counts + SMOOTHING_EDUCATION * statewide, 2) / statewide
    return shares(states.adults[areas.state] * tilt[:, :, None, None], EDUC)
