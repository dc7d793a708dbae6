"""Recent years, legislatures, groups of counties and ZIP codes, on the real sources."""

import numpy as np
import pandas as pd
import pytest

from poststrat.core.errors import ConfigError, DataError
from poststrat.frames.us.acs import allocation
from poststrat.frames.us.acs.allocation import reconciled
from poststrat.frames.us.county_groups import county_groups
from poststrat.frames.us.registry import us_level
from poststrat.frames.us.requests import (
    ContextRequest,
    FrameRequest,
    NeighboursRequest,
    ResultsRequest,
    ShapesRequest,
    SharesRequest,
)

CELL = ["race", "sex", "age", "educ"]
FEW = ["CT", "GA", "NH", "NJ", "NY", "OK", "PA", "TX"]


def totals(frame, *by):
    return frame.groupby(list(by))["n"].sum()


def assert_same(first, second):
    pd.testing.assert_series_equal(first, second, rtol=1e-6, atol=0.01)


def test_later_years_have_the_latest_counts_and_say_so(built):
    latest, later = (built(FrameRequest(year=x, population="voters")) for x in (2024, 2028))
    assert later.equals(latest)
    assert (later.attrs["year"], later.attrs["election"]) == (2028, 2024)
    assert "carried forward to 2028" in later.attrs["caveats"][0]


def test_only_redrawn_states_change_on_the_lines_of_2026(built, tables, raw):
    before = built(FrameRequest(year=2024, level="district"))
    after = built(FrameRequest(year=2026, level="district", states=["GA", "TX"]))
    assert set(tables["district_pieces_2026"]["state"]) == {
        *us_level("district").lines.redrawn[2026]
    }
    assert_same(*(totals(x.query("state == 'GA'"), "district", *CELL) for x in (before, after)))
    own = (
        pd.read_csv(raw("district_profile_2026")).query("state == 'TX'").set_index("district_code")
    )
    fitted = totals(after, "district", "race").unstack().loc[own.index]
    share = fitted["hispanic"] / fitted.sum(axis=1)
    assert (share - own["vap_hispanic"] / own["vap_total"]).abs().max() < 0.03
    assert "in 'TX' are a forecaster's" in after.attrs["caveats"][1]
    assert not ShapesRequest(year=2026, level="district", states="GA").caveats()


@pytest.mark.parametrize(
    ("level", "year"), [("district", 2026), ("state_house", 2024), ("state_senate", 2024)]
)
def test_new_results_add_up_to_their_states(built, level, year):
    table = built(ResultsRequest(level=level, year=year)).query("year == 2020")
    votes = table.assign(yes=table["value"] * table["n"]).groupby("state")[["yes", "n"]].sum()
    states = built(ResultsRequest()).query("year == 2020").set_index("state")["value"]
    assert (votes["yes"] / votes["n"] - states).abs().max() < 0.005


@pytest.mark.parametrize(
    ("level", "year"), [("county", 2008), ("state_house", 2024), ("metro", 2024)]
)
def test_a_few_states_areas_add_up_to_them(built, level, year):
    frame = built(FrameRequest(year=year, level=level, states=FEW))
    states = built(FrameRequest(year=year)).query("state in @FEW")
    assert_same(totals(frame, "state", *CELL), totals(states, "state", *CELL))


@pytest.mark.parametrize(
    ("year", "level", "state"),
    [
        (2024, "county", "DC"),
        (2024, "district", "WY"),
        (2026, "district", "TX"),
        (2024, "state_house", "NH"),
        (2024, "metro", "NJ"),
    ],
)
def test_a_state_is_fitted_alone_and_has_the_same_counts(built, monkeypatch, year, level, state):
    whole = built(FrameRequest(year=year, level=level, states=[*FEW, state]))
    fitted = set()

    def watched(areas, *arguments):
        fitted.update(areas.table()["state"])
        return reconciled(areas, *arguments)

    monkeypatch.setattr(allocation, "reconciled", watched)
    alone = built(FrameRequest(year=year, level=level, states=state))
    assert fitted == {state}
    pd.testing.assert_frame_equal(alone, whole.query("state == @state").reset_index(drop=True))


def test_alaska_alone_has_the_covariates_that_the_nation_s_counties_give_it(built):
    whole, alone = (
        built(ContextRequest(year=2024, level="county", shares=False, states=x))
        for x in (None, "AK")
    )
    pd.testing.assert_frame_equal(alone, whole.query("state == 'AK'").reset_index(drop=True))


def test_a_legislative_district_has_its_own_size_and_races(built, raw):
    frame = built(FrameRequest(year=2024, level="state_house", states=FEW))
    own = pd.read_csv(raw("legislative_adults")).query("state in @FEW and chamber == 'lower'")
    own, fitted = own.set_index("code"), totals(frame, "state_house", "race").unstack()
    assert set(fitted.index) == set(own.index)
    adults = fitted.sum(axis=1)
    assert (fitted["black"] / adults - own["vap_black_pct"] / 100).abs().mean() < 0.015
    # New Hampshire's districts elect from one member to ten.
    assert (adults / own["vap_total"]).filter(like="NH-").between(0.95, 1.15).all()


def test_nebraska_has_only_a_senate(built):
    with pytest.raises(ConfigError, match=r"NE has no state_house\. Its one chamber"):
        FrameRequest(year=2026, level="state_house", states="Nebraska").sources()
    assert built(ResultsRequest(level="state_senate", states="NE"))["state_senate"].nunique() == 49


def test_an_incomplete_result_is_left_out_and_its_covariate_moves_with_the_state(built):
    results = built(ResultsRequest(level="state_senate", states="OK"))
    votes = results.pivot(index="state_senate", columns="year", values="total")
    assert (votes[2024] / votes[2020]).min() > 0.75
    context = built(ContextRequest(year=2026, level="state_senate", states="OK", shares=False))
    lacking = votes.index[votes[2024].isna()]
    assert context.attrs["filled"]["dem_vote"] == list(lacking)
    last = results.query("year == 2020").set_index("state_senate")["value"][lacking]
    swing = context.set_index("state_senate")["dem_vote"][lacking] - last
    assert swing.to_numpy() == pytest.approx(-0.0055, abs=0.003)
    assert context["lat"].between(33.6, 37).all()


@pytest.mark.parametrize(("year", "filled"), [(2016, 56), (2020, 0)])
def test_earlier_years_are_on_today_s_legislative_lines(built, year, filled):
    context = built(ContextRequest(year=year, level="state_senate", states="GA", shares=False))
    assert context.notna().all(axis=None)
    assert len(context.attrs["filled"].get("dem_vote", [])) == filled
    assert context.attrs["caveats"] == [
        f"The state_senate districts are those of 2024, not of {year}."
    ]


def test_a_metro_keeps_its_parts_in_each_state(built):
    frame = built(FrameRequest(year=2024, level="metro", states=FEW))
    counties = built(FrameRequest(year=2024, level="county"))
    shares = built(SharesRequest(level="metro", unit="county")).query("metro == '35620'")
    expected = totals(counties[counties["county"].isin(shares["county"])], "state", "race")
    assert_same(totals(frame.query("metro == '35620'"), "state", "race"), expected)
    assert set(shares["state"]) == {"NJ", "NY"}
    assert "state" not in built(ResultsRequest(level="metro", states="NJ"))


def test_a_user_s_groups_may_use_connecticut_s_old_counties(built, tmp_path):
    (tmp_path / "markets.csv").write_text("market,fips\nNew York,9001\nNew York,36061\n")
    own = {"level": "metro", "groups": tmp_path / "markets.csv", "named": "market"}
    shares = built(SharesRequest(**own, unit="county", states="CT")).set_index(["county", "market"])
    assert shares.loc[("09190", "New York"), "share"] == pytest.approx(590772 / 620549)
    results = built(ResultsRequest(**own, states="NY"))
    assert set(results["market"]) == {"New York", "NY-rest"}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"county": [1001, 99001], "dma": "a"}, "Column 'county'.*'99001'"),
        ({"county": [1001, "01001"], "dma": ["a", "b"]}, "'01001' in more than one dma"),
        ({"county": [1001, 1003], "dma": ["Mobile", "MOBILE"]}, "Use one spelling"),
        ({"county": [1001], "dma": "a", "state": "AL"}, "needs two columns"),
    ],
)
def test_faulty_groups_are_refused(table, message):
    with pytest.raises(DataError, match=message):
        county_groups(pd.DataFrame(table))


def test_neighbours_and_shapes_keep_to_the_states_asked_for(built):
    pairs = built(NeighboursRequest(level="county", states="GA"))
    assert (pairs.stack().str[:2] == "13").all()
    assert (
        pairs["county"].nunique()
        == len(built(ShapesRequest(level="county", states="GA"))["features"])
        == 159
    )


@pytest.mark.parametrize("level", ["state", "county", "district", "state_senate", "metro"])
def test_each_zip_code_is_shared_out_whole(built, level):
    shares = built(SharesRequest(level=level))
    assert np.allclose(shares.groupby("zip")["share"].sum(), 1)
    capitol = shares.query("zip == '30303'").nlargest(1, "share")[level].item()
    assert capitol in ("GA", "13121", "GA-05", "GA-S-36", "12060")


def test_a_table_with_no_groups_is_refused_for_that():
    with pytest.raises(DataError, match=r"Column 'market' .* is empty"):
        county_groups(pd.DataFrame({"county": ["01001", "01003"], "market": None}))
