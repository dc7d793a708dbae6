"""`auto`'s forecast, poll error, recalled vote, time and projection, against synthetic truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import poststrat
from benchmarks.scenarios import Scenario, World
from poststrat import ConfigError, DataError
from poststrat.estimators.components.history.forecast import forecast
from poststrat.estimators.results.estimates import with_gaps_between_areas

AREAS = [f"a{k:02}" for k in range(50)]


def world(rng, leans):
    """A frame with each cell's true share in `p`."""
    frame = pd.DataFrame({"area": np.repeat(AREAS, 2), "group": ["x", "y"] * 50})
    frame["n"] = rng.uniform(500, 1500, 100)
    return frame.assign(p=expit(np.repeat(leans, 2) + 0.3 * (frame["group"] == "x") - 0.15))


def truth(frame, by="area"):
    return (frame["p"] * frame["n"]).groupby(frame[by]).sum() / frame.groupby(by)["n"].sum()


def poll(rng, frame, size):
    rows = frame.sample(size, replace=True, weights="n", random_state=rng).reset_index(drop=True)
    return rows.assign(y=rng.binomial(1, rows["p"])).drop(columns=["n", "p"])


def estimate(survey, frame, method="auto", **options):
    options = {"area": "area", "demographics": "group", "draws": 400} | options
    return poststrat.estimate(survey, frame.drop(columns="p"), "y", method=method, **options)


def history_of(leans):
    years = pd.DataFrame(expit(leans), pd.Index(AREAS, name="area"))
    return years.melt(var_name="year", ignore_index=False).reset_index()


def relative_error(table, frame):
    errors = table.set_index("area")["estimate"] - truth(frame)
    return (errors - errors.mean()).abs().mean()


def test_the_forecast_learns_how_to_weigh_years_and_how_far_it_errs():
    rng = np.random.default_rng(0)
    start, steps = rng.normal(0, 0.5, (400, 1)), rng.normal(0, 0.1, (400, 8))
    walking, steady = start + steps.cumsum(axis=1), start + steps
    of_walk, of_steady = forecast(walking, 0.5), forecast(steady, 0.5)
    assert np.std(of_walk.lean - walking[:, -1]) < 0.04 < np.std(of_steady.lean - steady[:, -1])
    assert np.std(of_steady.lean - start[:, 0]) < 0.06
    assert of_walk.error == pytest.approx(0.1, rel=0.1)
    assert forecast(start + 3 * steps.cumsum(axis=1), 0.5).error == pytest.approx(0.3, rel=0.1)


def test_an_area_with_a_gap_falls_back_on_the_year_before():
    leans = np.array([[0.2, 0.2], [-0.2, -0.2], [0.1, 0.1], [0.4, np.nan], [np.nan, np.nan]])
    found = forecast(leans, 0.5)
    np.testing.assert_allclose(found.lean, [0.2, -0.2, 0.1, 0.4, 0], atol=1e-9)
    assert found.absent.tolist() == [False] * 4 + [True]


def test_a_huge_poll_with_its_own_error_neither_overrules_history_nor_loses_coverage():
    rng = np.random.default_rng(1)
    leans = rng.normal(0, 0.4, (50, 1)) + rng.normal(0, 0.06, (50, 6)).cumsum(axis=1)
    frame = world(rng, leans[:, -1])
    errors = 0.1 + np.repeat(rng.normal(0, 0.12, 50), 2)
    survey = poll(rng, frame.assign(p=expit(logit(frame["p"]) + errors)), 100_000)
    options = {"history": history_of(leans[:, :-1]), "year": 5}
    usual, trusting = (estimate(survey, frame, poll_error=x, **options) for x in (None, 0))
    assert relative_error(usual, frame) < 0.7 * relative_error(trusting, frame)
    shares = truth(frame).to_numpy()
    covered = [np.mean((x["lower"] < shares) & (shares < x["upper"])) for x in (usual, trusting)]
    assert covered[1] < 0.5 < 0.85 < covered[0]
    assert [x.attrs["intervals"] for x in (usual, trusting)] == [
        "sampling and poll error",
        "sampling error",
    ]


def test_the_nations_interval_is_as_wide_as_the_poll_error_says():
    rng = np.random.default_rng(0)
    frame = world(rng, np.zeros(50))
    table = estimate(poll(rng, frame, 50_000), frame, by=[], poll_error=0.02, draws=2000)
    assert table["sd"].item() == pytest.approx(0.02, rel=0.1)


@pytest.mark.parametrize("size", [2, -0.01, "0.02", np.nan])
def test_a_poll_error_that_is_no_share_is_refused(size):
    rng = np.random.default_rng(0)
    frame = world(rng, np.zeros(50))
    with pytest.raises(ConfigError, match="poll_error is a share"):
        estimate(poll(rng, frame, 200), frame, poll_error=size)


@pytest.fixture(scope="module")
def lopsided():
    """Nothing has changed since the last election, but its winners answer twice as often."""
    rng = np.random.default_rng(0)
    leans = rng.normal(0, 0.4, 50)
    frame = world(rng, leans)
    sides = [frame.assign(before=k, n=frame["n"] * abs(1 - k - frame["p"])) for k in (0, 1)]
    people = pd.concat(sides, ignore_index=True).eval("p = 0.05 + 0.9 * before")
    survey = poll(rng, people.assign(n=people["n"] * (1 + people["before"])), 3000)
    survey["before"] = survey["before"].mask(survey.index % 20 == 0)
    history = history_of(logit(truth(frame).to_numpy())[:, None])
    return survey, frame, {"history": history, "year": 1, "recalled": "before"}, people


def test_recalled_vote_undoes_partisan_nonresponse(lopsided):
    survey, frame, options, people = lopsided
    nation = np.average(people["p"], weights=people["n"])
    assert survey["y"].mean() > nation + 0.1
    table = estimate(survey, frame, by=[], **options)
    assert table["estimate"].item() == pytest.approx(nation, abs=0.02)
    assert table.attrs["roles"]["recalled"] == ["before"]


def test_a_recalled_vote_that_cannot_be_right_is_refused(lopsided):
    survey, frame, options, _ = lopsided
    for before, message in [
        (1 - survey["before"], "other side"),
        (survey["before"] + 1, "has '2'"),
    ]:
        with pytest.raises(DataError, match=message):
            estimate(survey.assign(before=before), frame, **options)
    with pytest.raises(ConfigError, match="recalled needs"):
        estimate(survey, frame, recalled="before")


def test_an_odd_area_is_followed_by_auto_and_flagged_where_it_is_not():
    rng = np.random.default_rng(0)
    frame = world(rng, np.append(2.5, rng.normal(0, 0.1, 49)))
    survey = poll(rng, frame, 1650)
    options = {"poll_error": 0, "variants": {"alike": {"terms": ["demographics"]}}}
    auto, alike = (estimate(survey, frame, x, **options) for x in ("auto", "alike"))
    assert auto["lower"][0] < truth(frame).iloc[0] < auto["upper"][0]
    assert auto.attrs["contradicted"] == []
    assert "a00" in alike.attrs["contradicted"]
    assert len(alike.attrs["contradicted"]) < 4


@pytest.mark.parametrize("turns_over", [False, True])
def test_the_poll_decides_how_far_a_question_carries_over(turns_over):
    rng = np.random.default_rng(0)
    leans = rng.normal(0, 0.4, 50)
    signs = [-1 if turns_over and year > 2 else 1 for year in range(6)]
    frames = [world(rng, sign * leans).assign(year=year) for year, sign in enumerate(signs)]
    frames = [x.assign(x=np.repeat(leans + rng.normal(0, 0.3, 50), 2)) for x in frames]
    surveys = [poll(rng, x, 1500) for x in frames]
    options = {"context": "x", "poll_error": 0}
    joint = estimate(pd.concat(surveys), pd.concat(frames), time="year", **options)
    yearly = [estimate(*pair, **options) for pair in zip(surveys, frames, strict=True)]
    errors = [
        [relative_error(table, frame) for table in (joint[joint["year"] == year], alone)]
        for year, (frame, alone) in enumerate(zip(frames, yearly, strict=True))
    ]
    together, apart = np.mean(errors, axis=0)
    assert together < (1.03 if turns_over else 0.9) * apart


@pytest.mark.parametrize("method", ["mrp", "auto", "srp"])
def test_a_poll_of_states_is_projected_to_counties_with_their_doubt(method):
    rng = np.random.default_rng(0)
    states = world(rng, rng.normal(0, 0.2, 50)).rename(columns={"area": "state"})
    frame = states.merge(pd.DataFrame({"part": list("abcdef")}), how="cross")
    frame["area"] = frame["state"] + frame.pop("part")
    own = pd.Series(rng.normal(0, 0.25, 300), frame["area"].unique())
    frame["p"] = expit(logit(frame["p"]) + frame["area"].map(own))
    survey = poll(rng, frame, 20_000).drop(columns="area")
    table = estimate(survey, frame, method, region="state", poll_error=0).set_index("area")
    assert table.attrs["projected_from"] == "state"
    assert 0.8 < truth(frame).between(table["lower"], table["upper"]).mean() < 0.97


@pytest.mark.parametrize("by", [["group", "area"], ["state", "area"]])
def test_a_projection_s_gaps_are_between_its_areas_in_any_order_of_keys(by):
    rng = np.random.default_rng(0)
    frame = world(rng, np.repeat(rng.normal(0, 0.5, 10), 5)).assign(state=np.arange(100) // 10)
    survey = poll(rng, frame, 3000).drop(columns="area")
    options = {"demographics": "group", "region": "state", "by": by, "draws": 200}
    result = poststrat.estimate_draws(survey, frame, "y", "area", "mrp", **options)
    table = with_gaps_between_areas(result).table.assign(all=0)
    gaps = table.groupby("group" if "group" in by else "all").apply(
        lambda x: np.ptp(x["estimate"] - x["relative"])
    )
    assert gaps.max() < 1e-4 < table["relative"].std()


def test_past_the_last_poll_the_nation_stays_where_it_was():
    rng = np.random.default_rng(0)
    frames = [world(rng, np.full(50, x)).assign(year=k) for k, x in enumerate([0, 0, 1, 1])]
    survey = pd.concat(poll(rng, frame, 1000) for frame in frames[:3])
    table = estimate(survey, pd.concat(frames), "mrp", time="year", by=[])
    assert table["estimate"][3] == pytest.approx(table["estimate"][2], abs=0.05)
    assert table["sd"][3] > 2 * table["sd"][2]
    with pytest.raises(DataError, match="has '9999'"):
        estimate(survey.replace({"year": {2: 9999}}), frames[0], "mrp", time="year")


def test_poll_error_without_a_history_widens_intervals_and_moves_no_estimate():
    rng = np.random.default_rng(0)
    frame = world(rng, rng.normal(0, 0.25, 50))
    survey = poll(rng, frame, 60_000)
    usual, trusting = (estimate(survey, frame, poll_error=x) for x in (None, 0))
    np.testing.assert_allclose(usual["estimate"], trusting["estimate"], atol=0.003)
    assert relative_error(usual, frame) < 1.05 * relative_error(
        estimate(survey, frame, "mrp"), frame
    )
    added = np.sqrt(usual["sd"] ** 2 - trusting["sd"] ** 2).mean()
    assert added == pytest.approx(0.045 * np.hypot(1, 0.8), rel=0.12)


@pytest.mark.parametrize(
    ("method", "size", "of_level", "of_change"),
    [("auto", None, 0.045, 0.02), ("auto", 0.03, 0.03, 0.03), ("mrp", 0.03, 0.03, 0.03)],
)
def test_each_wave_has_an_error_of_its_own(method, size, of_level, of_change):
    rng = np.random.default_rng(0)
    frame = world(rng, np.zeros(50))
    survey = pd.concat(poll(rng, frame, 40_000).assign(year=year) for year in (2020, 2024))
    options = {"time": "year", "by": [], "poll_error": size, "draws": 1000}
    result = poststrat.estimate_draws(survey, frame, "y", "area", method, **options)
    assert list(result.table["sd"]) == pytest.approx([of_level] * 2, rel=0.1)
    assert result.contrast(2024, 2020)["sd"].item() == pytest.approx(of_change * 2**0.5, rel=0.1)


@pytest.mark.parametrize("method", ["auto", "mrp", "srp", "direct"])
def test_the_draws_of_two_polls_are_independent_and_reproducible(method):
    rng = np.random.default_rng(0)
    frame = world(rng, rng.normal(0, 0.2, 50))
    one, other = poll(rng, frame, 1000), poll(rng, frame, 1000)
    first, again, second = (
        poststrat.estimate_draws(survey, frame, "y", "area", method, draws=1000).draws
        for survey in (one, one, other)
    )
    np.testing.assert_array_equal(first, again)
    assert (
        abs(np.mean([np.corrcoef(*pair)[0, 1] for pair in zip(first, second, strict=True)])) < 0.1
    )


def test_a_poll_that_flattens_the_map_is_corrected_by_the_history():
    rng = np.random.default_rng(0)
    leans = rng.normal(0, 0.5, (50, 1)) + rng.normal(0, 0.15, (50, 6))
    frame = world(rng, leans[:, :-1].mean(axis=1))
    survey = poll(rng, frame.assign(p=expit(0.8 * logit(frame["p"]))), 100_000)
    table = estimate(survey, frame, history=history_of(leans[:, :-1]), year=5)
    assert np.polyfit(truth(frame), table["estimate"], 1)[0] == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize("method", ["mrp", "auto"])
def test_a_projection_knows_where_each_kind_of_respondent_lives(method):
    """The groups answer alike, but one lives where the covariate is high."""
    rng = np.random.default_rng(0)
    frame = world(rng, np.zeros(50)).assign(state=np.arange(100) // 4)
    is_high = frame.index // 2 % 2 == 1
    frame["x"] = is_high * rng.uniform(0, 3, 25)[frame["state"]]
    frame["n"] *= np.where(is_high == (frame["group"] == "x"), 9, 1)
    frame["p"] = expit(0.6 * frame["x"] - 0.5)
    survey = poll(rng, frame, 30_000).drop(columns=["area", "x"])
    options = {"region": "state", "context": "x", "by": ["area", "group"], "poll_error": 0}
    table = estimate(survey, frame, method, as_published=method == "mrp", **options)
    assert abs(table["estimate"] - frame["p"]).mean() < 0.03


@pytest.mark.parametrize("method", ["mrp", "auto"])
def test_the_users_own_groups_of_areas_get_an_effect(method):
    scenario = Scenario(20_000, 1000, market_sd=0.3)
    tables = []
    for each in (World(scenario, seed) for seed in range(3)):
        options = each.roles | {"method": method, "by": "market", "draws": 400}
        tables.append(
            each.scored(poststrat.estimate(each.survey, each.frame, **options), ["market"])
        )
    assert pd.concat(tables)["covered"].mean() > 0.82


@pytest.mark.parametrize("method", ["mrp", "auto"])
def test_a_gap_between_groups_may_follow_a_covariate(method):
    each, by = World(Scenario(10_000, 100, race_gap_slope=0.6), 0), ["state", "race"]
    each.frame["x"] += 10
    options = each.roles | {"method": method, "by": by, "draws": 400}
    table = each.scored(
        poststrat.estimate(each.survey.drop(columns="x"), each.frame, **options), by
    )
    black = table.query("race == 'black'")
    assert abs(np.polyfit(each.frame.groupby("state")["x"].first(), black["error"], 1)[0]) < 0.03
