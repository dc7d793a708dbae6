"""The polls here are synthetic, and so is the table of ZIP codes."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import poststrat
from poststrat.core.levels import zip_code
from poststrat.estimators.problem import placing

AREAS = [f"GA-S-{number}" for number in range(1, 61)]
FRAME = pd.DataFrame({"state_senate": AREAS, "state": "GA", "n": 1000})
# Each code is split 60 to 40 between an area and the next.
SHARES = pd.DataFrame(
    [
        (f"0{3000 + code}", AREAS[(code + step) % 60], "GA", share)
        for code in range(60)
        for step, share in enumerate([0.6, 0.4])
    ]
    + [("99501", "AK-S-A", "AK", 1.0)],
    columns=["zip", "state_senate", "state", "share"],
)


@pytest.fixture(autouse=True)
def _synthetic_codes(monkeypatch):
    monkeypatch.setattr(placing, "load_shares", lambda *_: SHARES.copy())


def simulated(seed=0, size=6000):
    rng = np.random.default_rng(seed)
    truth = pd.Series(expit(rng.normal(0, 0.5, 60)), AREAS)
    homes = SHARES[:-1].sample(size, replace=True, weights="share", random_state=rng)
    y = rng.binomial(1, truth[homes["state_senate"]])
    return homes[["zip", "state_senate"]].assign(y=y).reset_index(drop=True), truth


def estimate(poll, method="mrp", **options):
    return poststrat.estimate_draws(
        poll, FRAME, "y", "state_senate", method, zip="zip", draws=400, **options
    )


@pytest.mark.parametrize(
    "written",
    ["03442", "3442", "3442.0", "03442-1234", "034421234", "34421234", " 03442 1234", '="03442"'],
)
def test_codes_as_people_write_them(written):
    assert zip_code(written) == "03442"


@pytest.mark.parametrize("written", ["", "-9", "SW1A 1AA", "034421", "3442.5"])
def test_what_is_no_code(written):
    assert zip_code(written) is None


def test_a_split_code_counts_in_each_area_by_its_share():
    poll = pd.DataFrame({"zip": 3000, "y": [0, 1] * 50})
    assert estimate(poll, "direct").table["respondents"].nlargest(3).tolist() == [60, 40, 0]


def test_the_doubt_reaches_the_intervals():
    covered = []
    for seed in range(5):
        poll, truth = simulated(seed)
        table = estimate(poll[["zip", "y"]]).table.set_index("state_senate").loc[AREAS]
        covered += list(truth.between(table["lower"], table["upper"]))
    assert 0.85 < np.mean(covered) < 0.97


def test_a_large_poll_s_direct_intervals_allow_for_its_neighbours_answers():
    poll, truth = simulated(size=120_000)
    table = estimate(poll[["zip", "y"]], "direct").table.set_index("state_senate")
    assert truth.between(table["lower"][AREAS], table["upper"][AREAS]).mean() > 0.8


def test_a_covariate_s_slope_is_not_flattened():
    poll, truth = simulated()
    frame = FRAME.assign(x=logit(truth.to_numpy()))
    options = {"zip": "zip", "context": "x", "draws": 200}
    table = poststrat.estimate(poll[["zip", "y"]], frame, "y", "state_senate", "mrp", **options)
    slope = np.polyfit(truth[table["state_senate"]], table["estimate"], 1)[0]
    assert slope == pytest.approx(1, abs=0.15)


def test_a_known_area_prevails_and_the_rest_are_accounted_for():
    poll = simulated(size=600)[0]
    poll.loc[:2, ["zip", "state_senate"]] = [["00000", None], ["none", None], ["99501", None]]
    with pytest.warns(UserWarning, match="respondents") as said:
        table = estimate(poll, "direct").table.set_index("state_senate")
    assert [str(x.message)[:21] for x in said] == ["2 of 600 respondents ", "1 respondents' ZIP co"]
    assert table["respondents"].to_dict() == poll["state_senate"].value_counts().to_dict()
    with pytest.raises(poststrat.DataError, match="600 of 600 respondents lack a known ZIP code"):
        estimate(poll[["y"]].assign(zip=13121))


def test_neither_the_order_of_rows_nor_any_code_shows(tmp_path):
    poll = simulated(size=600)[0][["zip", "y"]]
    result = estimate(poll)
    pd.testing.assert_frame_equal(result.table, estimate(poll[::-1]).table)
    result.model.save(tmp_path / "saved")
    with zipfile.ZipFile(tmp_path / "saved") as saved:
        tables = [pd.read_parquet(saved.open(x)) for x in saved.namelist() if "parquet" in x]
        assert b"03001" not in saved.read("model.json")
    assert not any(table.isin(set(poll["zip"])).any(axis=None) for table in tables)
    again = poststrat.load(tmp_path / "saved").poststratify(FRAME, by="state_senate")
    assert again["sd"].to_numpy() == pytest.approx(result.table["sd"].to_numpy())


def test_a_history_s_differences_are_not_flattened():
    poll, truth = simulated(size=60_000)
    history = truth.rename_axis("state_senate").reset_index(name="value").assign(year=2020)
    table = estimate(poll[["zip", "y"]], history=history, year=2024).table
    slope = np.polyfit(truth[table["state_senate"]], table["estimate"], 1)[0]
    assert slope == pytest.approx(1, abs=0.07)


def election(size):
    """A poll of three parties, and the results. The third stands in every other area."""
    poll, rng = simulated(size=size)[0], np.random.default_rng(1)
    shares = pd.DataFrame([[0.3, 0.3, 0.4], [0.5, 0.5, 0]] * 30, AREAS, ["a", "b", "c"])
    below = shares.loc[poll["state_senate"]].cumsum(axis=1) < rng.random((size, 1))
    results = shares.rename_axis("state_senate").melt(ignore_index=False, var_name="category")
    poll = poll[["zip"]].assign(y=shares.columns[below.sum(axis=1)])
    return poll, results.reset_index().query("value > 0").assign(year=2020)


@pytest.mark.parametrize("has_history", [False, True])
def test_a_party_is_not_diluted_by_neighbours_who_could_not_vote_for_it(has_history):
    poll, results = election(30_000)
    history = {"history": results, "year": 2024} if has_history else {}
    standing = results[["state_senate", "category"]]
    with pytest.warns(UserWarning, match="where that did not stand"):
        table = estimate(poll, family="categorical", standing=standing, **history).table
    found = table.pivot(index="state_senate", columns="category", values="estimate")
    assert found["c"][AREAS[::2]].mean() == pytest.approx(0.4, abs=0.025)
