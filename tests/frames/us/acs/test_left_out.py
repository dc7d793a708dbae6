"""Errors on what a fit has not seen. `-s` prints the figures of docs/reference/frames.md."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from poststrat.frames.arrays import interpolate, shares
from poststrat.frames.us.acs import states
from poststrat.frames.us.acs.voters import area_voters, state_voters
from poststrat.frames.us.cells import ALL_STATES, EDUCATIONS, GROUPS, in_frame_ages
from poststrat.frames.us.levels.base import level_tables
from poststrat.frames.us.lines import differing_states
from poststrat.frames.us.requests import FrameRequest, ResultsRequest
from poststrat.io.reading import read_table


class Without:
    """The tables, with some of them replaced."""

    def __init__(self, tables, **replaced):
        self.tables, self.replaced = tables, replaced

    def __getitem__(self, name):
        return self.replaced[name] if name in self.replaced else self.tables[name]


@pytest.fixture(scope="module")
def in_states(tables):
    return cache(lambda year: states.state_people(tables, year))


def error(name, found, truth, people):
    """The mean error of shares in points, by people. Areas without a truth are passed over."""
    gaps = 100 * abs(np.asarray(found) - np.asarray(truth)).reshape(len(people), -1)
    known = ~np.isnan(gaps).any(1)
    gaps, people = gaps[known], np.asarray(people)[known]
    mean = np.average(gaps.mean(1), weights=people)
    print(f"\n{name}: {mean:.1f}, plain {gaps.mean():.1f}, worst {gaps.max():.1f}, of {len(gaps)}")
    return mean


def county_people(tables, year, lines, statewide):
    return level_tables(tables, "county", lines).people(year, statewide)


def older_schooling(people):
    return people.adults[:, :, :, 1:].sum((1, 2, 3))


def proportions(counts):
    return counts / counts.sum(-1, keepdims=True)


def test_county_education_of_one_vintage_from_another(tables, in_states):
    usda = tables["county_education"]
    hidden = usda[(usda["year"] != 2019) | (usda["county"] == "")]
    people = county_people(Without(tables, county_education=hidden), 2019, 2021, in_states(2019))
    truth = people.areas.array(usda.query("year == 2019"), educ=EDUCATIONS)
    found = shares(older_schooling(people), 1)
    assert error("County education", found, proportions(truth), truth.sum(1)) < 1


def test_county_races_of_one_vintage_from_another(tables, in_states):
    counted = county_people(tables, 2021, 2024, in_states(2021))
    unknown = tables["county_races_2023"].assign(white=np.nan)
    people = county_people(Without(tables, county_races_2023=unknown), 2021, 2019, in_states(2021))
    found = pd.DataFrame(shares(people.adults.sum((2, 3, 4)), 1), people.areas.codes)
    truth = counted.adults.sum((2, 3, 4))
    found = found.reindex(counted.areas.codes)
    assert error("County race", found, shares(truth, 1), truth.sum(1)) < 1


@pytest.mark.parametrize("year", [2010, 2019])
def test_county_education_is_met_and_its_totals_are_near(tables, in_states, year):
    """The fit takes this table's shares, and never its numbers of people."""
    people = county_people(tables, year, year, in_states(year))
    truth = people.areas.array(tables["county_education"].query("year == @year"), educ=EDUCATIONS)
    found = older_schooling(people)
    assert np.nanmax(abs(shares(found, 1) - proportions(truth))) < 0.005
    ratio = found.sum(1) / truth.sum(1)
    assert error(f"County size in {year}, %", ratio, np.ones(len(ratio)), found.sum(1)) < 1.5


def test_district_education_from_counties(tables, in_states, monkeypatch):
    districts = level_tables(tables, "district", 2022)
    monkeypatch.delitem(districts.level.vintages, "education")
    people = districts.people(2021, in_states(2021))
    profile = tables["district_profile_2021"]
    truth = np.column_stack([people.areas.array(profile, level) for level in EDUCATIONS])
    found = shares(older_schooling(people), 1)
    assert error("District education", found, proportions(truth), truth.sum(1)) < 2.5
    assert error("District degrees", found[:, 3], proportions(truth)[:, 3], truth.sum(1)) < 4


def test_states_education_by_race(tables, in_states):
    """Only the nation's sums of this table reach the states' fit."""
    table = tables["county_education_2014"].query("county == ''")
    truth = ALL_STATES.array(table, race=GROUPS, educ=EDUCATIONS).reshape(-1, 4)
    found = in_states(2012).adults[:, :, :, 1:].sum((2, 3)).reshape(-1, 4)
    assert error("State education by race", shares(found, 1), shares(truth, 1), truth.sum(1)) < 1


@pytest.mark.parametrize("year", [2014, 2018])
def test_a_year_between_two_tables(tables, year):
    known = states.counted_adults(tables)
    truth = known.pop(year).sum((1, 2))
    found = interpolate(known, year).sum((1, 2))
    assert error(f"Ages in {year}", shares(found, 1), shares(truth, 1), truth.sum(1)) < 0.25
    assert error("  adults, %", found.sum(1) / truth.sum(1), np.ones(51), truth.sum(1)) < 0.5


@pytest.mark.parametrize("year", [1995, 2005])
def test_ages_between_censuses(built, raw, year):
    """The Correlates round counts of a million or more, so only smaller states can be compared."""
    bands = ["pop18to24", "pop25to44", "pop45to64", "popover65"]
    table = read_table(raw("state_correlates"), ["year", "st", *bands]).query("year == @year")
    table = table[(table[bands] < 1e6).all(axis="columns")].set_index("st")[bands]
    truth = np.column_stack([table.iloc[:, :2].sum(axis="columns"), table.iloc[:, 2:]])
    frame = built(FrameRequest(year=year)).replace({"age": {"30-44": "18-29"}})
    found = frame.pivot_table("n", "state", "age", aggfunc="sum").loc[table.index].to_numpy()
    assert error(f"Ages in {year}", shares(found, 1), shares(truth, 1), truth.sum(1)) < 1.2


def test_county_voters_from_the_election_before(tables, in_states):
    people = county_people(tables, 2024, 2024, in_states(2024))
    citizens, areas = in_frame_ages(people.citizens), people.areas
    results = level_tables(tables, "county", 2024).results()

    def voters(election):
        statewide = state_voters(tables, election, areas.by_state(citizens))
        return area_voters(results, election, areas, citizens, statewide)[0].sum((1, 2, 3, 4))

    size = citizens.sum((1, 2, 3, 4))
    votes = areas.array(tables["county_results_2024"].query("year == 2024"), "total")
    assert error("County turnout, given", voters(2024) / size, votes / size, size) < 0.5
    assert error("County turnout, previous", voters(2020) / size, votes / size, size) < 3.5


@pytest.mark.parametrize(("lines", "most"), [(2024, 4.5), (2018, 4.5), (2020, 4), (2012, 6)])
def test_districts_votes_from_their_counties(tables, built, lines, most):
    """The rough lines of 2012 and 2020 are scored only in the states that have no outlines."""
    year = 2012 if lines == 2012 else 2016 if lines < 2024 else 2020
    pieces = level_tables(tables, "district", lines)
    counties = built(ResultsRequest(level="county")).query(f"year == {year}")
    counties = pieces.counties.table().merge(counties, how="left")
    votes = pieces.sums(np.column_stack([counties["value"] * counties["n"], counties["n"]]))
    truth = built(ResultsRequest(level="district", year=lines)).query(f"year == {year}")
    truth = truth.set_index("district").loc[pieces.areas().codes]
    if lines in (2012, 2020):
        truth["value"] = truth["value"].where(
            truth["state"].isin(differing_states("district", lines, 2018))
        )
    assert error(f"Vote on {lines}", votes[:, 0] / votes[:, 1], truth["value"], truth["n"]) < most
