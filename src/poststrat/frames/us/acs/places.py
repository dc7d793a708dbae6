"""From 2008, the places of a place table are all the areas of one level."""

from pathlib import Path

from poststrat.core.columns import Floats
from poststrat.frames.arrays import to_array
from poststrat.frames.place_table import Provenance, write_place_table
from poststrat.frames.raking import Margin, rake_towards
from poststrat.frames.us.acs.education import FIVE_YEAR_SAMPLE
from poststrat.frames.us.acs.states import state_people
from poststrat.frames.us.acs.voters import area_voters, state_voters
from poststrat.frames.us.assumptions import load_assumptions
from poststrat.frames.us.cells import ALL_STATES, STATE_CELLS, cell_rows, in_frame_ages, place_rows
from poststrat.frames.us.decennial.between import fitted_census, since_2000
from poststrat.frames.us.decennial.samples import smoothed_shares
from poststrat.frames.us.levels.base import level_tables
from poststrat.frames.us.levels.metro import MetroTables
from poststrat.frames.us.requests import FIRST_RECENT_YEAR, LAST_YEAR, FrameRequest
from poststrat.frames.us.tables import TidyTables


def write_recent(tables: TidyTables, request: FrameRequest, output: Path) -> None:
    """The states lean on the nation, so all are fitted. Only those asked for are then divided."""
    year, level, lines = min(request.year, LAST_YEAR), request.places, request.lines_year
    is_grouped = request.entry.groups_counties
    of_level = level_tables(tables, level.name, LAST_YEAR if is_grouped else lines, request.states)
    states = state_people(tables, max(year, FIRST_RECENT_YEAR))
    people = of_level.people(year, states)
    counts, statewide = (
        in_frame_ages(each.adults if request.population == "adults" else each.citizens)
        for each in (people, states)
    )
    checks = list(people.checks)
    if year < FIRST_RECENT_YEAR:
        statewide = since_2000(tables, request, fitted_census(tables, 2000)[2], states)
        counts, checks = rake_towards(counts, [Margin(statewide, people.areas.state)], 1), []
    if request.population == "voters":
        statewide = state_voters(tables, request.election, statewide)
        if level.divides_states:
            counts, notes = area_voters(
                of_level.results(), request.election, people.areas, counts, statewide
            )
            checks += notes
    if not level.divides_states:
        counts = statewide[people.areas.state]

    added = {"income": list(load_assumptions().incomes.values())} if request.income else {}
    if request.income:
        counts = counts[..., None] * _income_shares(tables)[people.areas.state]
    areas = people.areas.table()
    if is_grouped:
        groups = MetroTables(tables, request.entry, lines, request.states)
        areas, counts = groups.located(), groups.sums(counts, "state")
    areas = areas.assign(place=areas.iloc[:, 0], name=areas.iloc[:, 0], method="raked")
    totals = cell_rows(ALL_STATES.table(), statewide)
    is_counted = request.population == "adults" and lines == year and request.year in level.counted
    provenance = Provenance(
        counted=[["place", *level.counted[year]]] if is_counted else [],
        totals={"each state's cells": totals[totals["state"].isin(areas["state"])]},
        checks=checks,
        area=request.area,
    )
    rows = place_rows(areas, "public", request.year, counts, **added)
    write_place_table(rows, output, provenance)


def _income_shares(tables: TidyTables) -> Floats:
    """Take citizens' shares in each state's cells, which stand for everyone's in every year."""
    incomes = list(load_assumptions().incomes)
    counts = to_array(tables["citizen_cells"], "n", **STATE_CELLS, income=incomes)
    return smoothed_shares(FIVE_YEAR_SAMPLE * counts, (5,), load_assumptions().smoothing_adults)
