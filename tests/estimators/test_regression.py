"""Regressions on synthetic estimates are set against other libraries, and against the truth."""

import json
import runpy
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from click.testing import CliRunner
from scipy import stats
from scipy.special import expit, softmax

import poststrat
from poststrat.cli import main
from poststrat.estimators.regression.controls import Refit
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.record import Record
from poststrat.multilevel.families import GAUSSIAN

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
sys.path.append(str(BENCHMARKS))  # A script finds the modules beside it.
SIMULATION = runpy.run_path(str(BENCHMARKS / "regressions.py"))
SURVEY, FRAME = poststrat.example("survey"), poststrat.example("frame")


def estimates(keys, draws):
    """Make estimates of any draws, from a model that is said to have the controls."""
    roles = {"time": ["year"]} if "year" in keys else {}
    record = Record(GAUSSIAN, formula="y ~ x + g", roles=roles)
    groups = Groups(keys.assign(n=1), list(keys), 0)
    return groups.estimates(record, draws, np.zeros(len(keys)))


def country(count, rng):
    areas = pd.DataFrame({"area": range(count), "x": rng.normal(40, 8, count)})
    return areas.assign(g=rng.choice(list("ab"), count), truth=rng.normal(areas["x"] / 20, 1))


@pytest.mark.parametrize(("fit", "terms"), [(smf.ols, "x * {} + g"), (smf.logit, "x + {} + g")])
def test_exact_estimates_give_the_textbook_answer(fit, terms):
    areas = country(500, rng := np.random.default_rng(0))
    areas["y"] = areas["truth"] - 0.05 * areas["x"] + rng.logistic(size=500)
    areas["y"] = (areas["y"] > 0) * 1 if fit == smf.logit else areas["y"] + 1000
    result = estimates(areas[["area"]], areas[["truth"]].to_numpy().repeat(100, axis=1))
    ours = result.regress(f"y ~ {terms.format('estimate')}", areas[::-1]).set_index("term")
    theirs = fit(f"y ~ {terms.format('truth')}", areas).fit()
    names = {"(Intercept)": "Intercept", "gb": "g[T.b]"}
    ours = ours.rename(lambda x: names.get(x, x.replace("estimate", "truth"))).loc[theirs.bse.index]
    assert (abs(ours["estimate"] - theirs.params) < 0.15 * theirs.bse).all()
    assert np.allclose(ours["sd"], theirs.bse, rtol=0.08)


def test_the_slope_has_the_posterior_that_quadrature_gives():
    """The areas' errors are partly shared, in a way that the slope cannot tell from opinion."""
    rng, count = np.random.default_rng(1), 40
    mean = stats.zscore(rng.normal(size=count))
    covariance = 0.5 * np.eye(count) + 0.05 * np.outer(mean, mean)
    truth, *draws = rng.multivariate_normal(mean, covariance, 20_001)
    areas = pd.DataFrame({"area": range(count), "y": stats.zscore(rng.normal(truth, 0.7))})
    ours = estimates(areas[["area"]], np.array(draws).T).regress("y ~ estimate", areas).iloc[1]

    slope, sd = np.meshgrid(np.linspace(0, 3, 600), np.linspace(0.005, 2, 200), indexing="ij")
    length, shared = np.linalg.norm(mean), 0.05 * mean @ mean
    along, variance = mean @ areas["y"] / length, 0.5 * slope**2 + sd**2
    likelihood = stats.norm.pdf(along, slope * length, np.sqrt(variance + slope**2 * shared))
    # The joint posterior gives the residual SD. The slope is learned along the means alone.
    across = (areas["y"] ** 2).sum() - along**2
    height = -(across / variance + (count - 1) * np.log(variance)) / 2 - sd
    height += stats.t.logpdf(slope * np.sqrt(1 + 0.5 + 0.05), 2, scale=1.28)
    of_sd = (softmax(height) * likelihood).sum(axis=0)
    density = likelihood @ of_sd * stats.t.pdf(slope[:, 0], 2, scale=1.28)
    theirs = np.interp([0.5, 0.05, 0.95], density.cumsum() / density.sum(), slope[:, 0])
    assert ours[["estimate", "lower", "upper"]].tolist() == pytest.approx(theirs, abs=0.035)


@pytest.mark.parametrize("is_binary", [False, True])
def test_far_more_areas_than_draws_give_the_whole_slope(is_binary):
    areas = country(3000, rng := np.random.default_rng(2))
    truth = 1.5 * rng.normal(areas["truth"] - 2, 1)
    areas["y"] = rng.binomial(1, expit(truth)) if is_binary else rng.normal(truth, 0.3)
    draws = rng.normal(areas[["truth"]], 1, (3000, 100))
    draws += areas[["truth"]].to_numpy() - draws.mean(axis=1, keepdims=True)
    slope = estimates(areas[["area"]], draws).regress("y ~ estimate", areas).iloc[1]
    assert abs(slope["estimate"] - 1.5) < 2.5 * slope["sd"] < 0.35


def test_a_panels_lasting_residuals_are_no_independent_evidence():
    rng, keys = np.random.default_rng(3), pd.MultiIndex.from_product([range(20), range(8)])
    keys, errors = keys.to_frame(False, ["area", "year"]), []
    for _ in range(6):
        opinion, policy = rng.normal(size=(2, 20, 8)).cumsum(axis=2).reshape(2, -1)
        result = estimates(keys, rng.normal(opinion[:, None], 0.1, (160, 100)))
        table = result.regress("y ~ estimate + factor(area)", keys.assign(y=policy))
        errors.append(table["estimate"][1] / table["sd"][1])
        assert table.attrs["sd"]["rw(year|area)"] > 2 * table.attrs["sd"]["residual"]
    assert np.abs(errors).max() < 2.5


def test_a_model_that_overstates_change_does_not_flatten_a_panel_s_slope():
    rng = np.random.default_rng(8)
    panel = pd.MultiIndex.from_product([range(12), range(40)], names=["area", "year"]).to_frame()
    panel = panel.reset_index(drop=True)
    truth = rng.normal(size=12)[panel["area"]]
    panel["y"] = rng.normal(truth, 0.3)
    means = rng.normal(truth, 0.25)
    draws = rng.normal(means[:, None], 0.3, (len(panel), 400))
    slope = estimates(panel[["area", "year"]], draws).regress("y ~ estimate", panel).iloc[1]
    assert slope["estimate"] > 0.85
    assert slope["lower"] < 1 < slope["upper"]


def test_a_short_panel_with_an_intercept_for_each_area_takes_no_logit():
    rng, keys = np.random.default_rng(7), pd.MultiIndex.from_product([range(30), range(4)])
    keys, opinion = keys.to_frame(False, ["area", "year"]), rng.normal(size=120)
    result = estimates(keys, rng.normal(opinion[:, None], 0.1, (120, 100)))
    areas = keys.assign(y=1 * (opinion > rng.logistic(size=120)), x=keys["area"] / 10)
    with pytest.raises(poststrat.ConfigError, match="intercept for each area"):
        result.regress("y ~ estimate + factor(area)", areas)
    assert result.regress("y ~ estimate + factor(area)", areas, family="gaussian")["lower"][1] > 0
    with pytest.raises(poststrat.DataError, match="'x' follows from"):
        result.regress("y ~ estimate + x + factor(area)", areas)


def test_separated_groups_do_not_drive_a_logit_s_slope_to_infinity():
    areas = country(120, rng := np.random.default_rng(8)).assign(g=np.arange(120) // 6)
    truth = rng.normal(areas["truth"] - 2, 1)
    areas["y"] = rng.binomial(1, expit(truth + rng.normal(size=20)[areas["g"]]))
    draws = rng.normal(areas[["truth"]], 1, (120, 400))
    slope = estimates(areas[["area"]], draws).regress("y ~ estimate + factor(g)", areas).iloc[1]
    assert slope["lower"] < 1.2
    assert 0.5 < slope["estimate"] < 2.5


def test_a_moderator_with_no_term_of_its_own_is_no_missing_control(result, states):
    with warnings.catch_warnings(action="error"):
        table = result.regress("policy ~ estimate + estimate:other", states)
    assert table.attrs["context"] == ["income"]


def test_a_posterior_that_overstates_its_errors_does_not_flatten_the_slope():
    """The residuals are too small for such errors, which a joint posterior lays on the slope."""
    areas = country(1000, rng := np.random.default_rng(6))
    areas["y"] = rng.normal(areas["truth"], 0.3)
    draws = rng.normal(0, 1.5, (1000, 200))
    draws = areas[["truth"]].to_numpy() + np.stack([draws, -draws], axis=-1).reshape(1000, -1)
    slope = estimates(areas[["area"]], draws).regress("y ~ estimate", areas).iloc[1]
    assert 0.85 < slope["lower"] < 1 < slope["upper"] < 1.15


def test_a_control_that_the_model_lacks_leaves_the_slope_whole():
    poll = {"areas": 1500, "size": 30_000}
    case = SIMULATION["Case"]("policy ~ estimate + z", noise=0.2, poll=poll)
    world = SIMULATION["World"](SIMULATION["Scenario"](**case.poll), 0)
    options = world.roles | {"method": "mrp", "draws": 200, "stratum": None}
    result = poststrat.estimate_draws(world.survey, world.frame, **options)
    areas, truth = next(SIMULATION["policies"](case, world, 0))
    table = result.regress(case.formula, areas)
    assert table.attrs["context"] == ["x", "z (control)"]
    assert table["lower"][1] < truth < table["upper"][1]
    with pytest.warns(UserWarning, match="lacks 'z'"):
        assert replace(result, refit=None).regress(case.formula, areas)["upper"][1] < truth


@pytest.mark.parametrize("method", ["auto", "mrp"])
def test_areas_that_differ_more_than_their_people_imply_do_not_steepen_the_slope(method):
    rng = np.random.default_rng(6)
    areas = pd.DataFrame({"area": range(100), "graduates": rng.uniform(0.1, 0.9, 100)})
    frame = areas.merge(pd.DataFrame({"educ": ["degree", "none"]}), how="cross")
    has_degree = frame["educ"] == "degree"
    frame["n"] = 1000 * frame["graduates"].where(has_degree, 1 - frame["graduates"])
    # Living among graduates counts for more than being one.
    frame["chance"] = expit(0.8 * has_degree + 1.6 * frame["graduates"] - 1.2)
    survey = frame.sample(3000, replace=True, weights="n", random_state=rng)
    survey = survey.assign(y=rng.binomial(1, survey["chance"]))
    opinion = (frame["chance"] * frame["n"]).groupby(frame["area"]).sum() / 1000
    areas["policy"] = rng.normal(opinion, 0.03)
    options = {"demographics": ["educ"], "poll_error": 0, "draws": 400}
    result = poststrat.estimate_draws(survey, frame, "y", "area", method, **options)
    slope = result.regress("policy ~ estimate", areas).iloc[1]
    assert slope["lower"] < 1 < slope["upper"] < 1.4
    assert replace(result, refit=None).regress("policy ~ estimate", areas)["lower"][1] > 1


@pytest.fixture(scope="module")
def states():
    rng = np.random.default_rng(4)
    table = FRAME.groupby("state", as_index=False)["income"].first()
    return table.assign(policy=rng.normal(table["income"]), other=rng.normal(size=len(table)))


@pytest.fixture(scope="module")
def result():
    options = {"context": "income", "draws": 200}
    return poststrat.estimate_draws(SURVEY, FRAME, "support", "state", "mrp", **options)


def test_the_interval_says_when_the_poll_cannot_tell_opinion_from_a_control():
    areas = country(50, rng := np.random.default_rng(5))
    areas["y"] = rng.normal(areas["truth"], 0.3)
    draws = rng.normal(areas[["x"]] / 20, 1, (50, 2000))
    slope = estimates(areas[["area"]], draws).regress("y ~ estimate + x", areas).iloc[1]
    assert min(-slope["lower"], slope["upper"]) > 0.5


def test_a_covariate_under_another_name_and_unit_is_not_added_again(result, states):
    table = result.regress("policy ~ estimate + pay", states.assign(pay=1000 * states["income"]))
    assert table.attrs["context"] == ["income"]
    same = result.regress("policy ~ estimate + income", states.sample(frac=1, random_state=0))
    assert table["estimate"].tolist() == pytest.approx(same["estimate"] / [1, 1, 1000], rel=1e-4)


def test_a_regression_does_not_depend_on_those_before_it(result, states):
    formulas = [f"policy ~ estimate{x}" for x in (" + other", "", " + other", " + other")]
    first, plain, *again = (result.regress(formula, states) for formula in formulas)
    assert plain.attrs["context"] == ["income"]
    assert all(first.equals(table) for table in again)
    changed = states.assign(other=states["other"].to_numpy()[::-1])
    fresh = replace(result, refit=Refit(result.refit.posed))
    assert result.regress(formulas[0], changed).equals(fresh.regress(formulas[0], changed))


def test_a_share_of_categories_is_refitted_with_controls_that_some_areas_lack(states):
    options = {"family": "categorical", "draws": 100}
    parties = poststrat.estimate_draws(SURVEY, FRAME, "party", "state", "mrp", **options)
    areas = pd.concat([states.assign(other=states["other"].iloc[2:]), states[:1].assign(state="?")])
    with pytest.warns(UserWarning, match="left out") as said:
        table = parties.share(["left"]).regress("policy ~ estimate + other", areas)
    assert [str(x.message)[:28] for x in said] == [
        "There is no estimate for sta",
        "Rows of the table of areas t",
    ]
    assert str(said[1].message).endswith("lack 'other' are left out: 2 in all.")
    assert (table.attrs["rows"], table.attrs["context"]) == (22, ["other (control)"])


def test_each_category_has_a_regression_of_its_own(states):
    options = {"family": "categorical", "demographics": ["educ"], "draws": 100}
    parties = poststrat.estimate_draws(SURVEY, FRAME, "party", "state", "mrp", **options)
    table = parties.regress("policy ~ estimate", states)
    assert [*table["category"].unique()] == [*table.attrs["sd"]] == parties.record.categories
    left = parties.share(["left"]).regress("policy ~ estimate", states)
    found = table[table["category"] == "left"].drop(columns="category").reset_index(drop=True)
    pd.testing.assert_frame_equal(found, left)


def test_a_result_in_the_history_is_no_outcome():
    results = poststrat.example("results")
    options = {"history": results.query("year < 2024"), "year": 2024, "draws": 100}
    vote = poststrat.estimate_draws(SURVEY, FRAME, "vote", "state", "mrp", **options)
    earlier = results.query("year == 2020").assign(percent=lambda x: (100 * x["value"]).round(1))
    with pytest.raises(poststrat.ConfigError, match=r"from 'percent'.* the history's 2020"):
        vote.regress("percent ~ estimate", earlier[::-1])
    assert vote.regress("value ~ estimate", results.query("year == 2024"))["lower"][1] > 0


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("policy ~ income", "needs the term 'estimate'"),
        ("policy ~ estimate + (estimate | state)", "random intercepts"),
        ("policy ~ estimate + size", "table of areas has no column 'size'"),
        ("policy ~ estimate + income + twice", "'twice' follows from"),
        ("policy ~ estimate + state", "too few"),
        ("income ~ estimate", "made from 'income'"),
        ("twice ~ estimate", "made from 'twice'.* the context's 'income'"),
    ],
)
def test_a_faulty_regression_is_one_clear_error(result, states, formula, message):
    with pytest.raises(poststrat.PoststratError, match=message):
        result.regress(formula, states.assign(twice=2 * states["income"]))


def test_the_command_gives_the_same_table(result, states, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in {"a": states.rename(columns=str.upper), "s": SURVEY, "f": FRAME}.items():
        table.to_parquet(f"{name}.parquet")
    words = "a.parquet s.parquet f.parquet --outcome support --area state --method mrp"
    words += " --context income --draws 200 --output out.csv"
    run = CliRunner().invoke(main, ["regress", "policy ~ estimate + other", *words.split()])
    assert run.exit_code == 0, run.output
    expected = result.regress("policy ~ estimate + other", states)
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), expected, atol=1e-4)
    record = json.loads(run.stderr.splitlines()[0])["regression"]
    assert (record["family"], record["context"]) == ("gaussian", ["income", "other (control)"])


def test_numbers_as_text_are_blamed_on_the_table_of_areas(result, states):
    texts = states.assign(size=[str(x) for x in range(len(states))]).astype({"size": object})
    texts = pd.concat([texts, pd.DataFrame({"state": ["(units)"], "size": ["-"]})])
    with (
        pytest.warns(UserWarning, match="no estimate"),
        pytest.raises(poststrat.DataError, match="'size' of the table of areas"),
    ):
        result.regress("policy ~ estimate + size", texts)


def test_a_panel_s_slope_is_not_flattened_by_change_that_the_poll_cannot_see():
    case = SIMULATION["CASES"]["panel, fixed effects"]
    runs = [x for seed in range(8) for x in SIMULATION["one_run"](case, "auto", seed, 200, 1)]
    runs = pd.DataFrame(runs)
    assert len(runs) == 8
    assert runs["covered"].sum() >= 6
    assert runs["ratio"].median() > 0.65


def test_a_row_belongs_to_the_period_of_its_date():
    survey = SURVEY.assign(date=np.resize(["2024-01-20", "2024-02-03"], len(SURVEY)))
    options = {"time": "date", "every": "month", "draws": 100}
    result = poststrat.estimate_draws(survey, FRAME, "vote", "state", "mrp", **options)
    areas = result.keys.assign(y=np.random.default_rng(0).normal(result.table["estimate"], 0.1))
    late = areas.assign(date=pd.to_datetime(areas["date"]) + pd.Timedelta(days=14))
    assert result.regress("y ~ estimate", late).equals(result.regress("y ~ estimate", areas))
