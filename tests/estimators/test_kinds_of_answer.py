"""Rare, polarised, bounded and skewed answers, against synthetic truth."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import poststrat
from benchmarks.scenarios import Scenario, World
from poststrat.multilevel.inference import posterior
from poststrat.multilevel.structures import tails

SMALL_PARTY = Path(__file__).parent / "cases/small_party"
AREAS = pd.DataFrame({"area": range(40)})


def small_party():
    survey, frame, history, truth = (
        pd.read_csv(SMALL_PARTY / f"{name}.csv") for name in ("survey", "frame", "history", "truth")
    )
    options = {"region": "region", "weights": "weight", "history": history, "year": 2017}
    return poststrat.estimate(survey, frame, "y", "area", "auto", draws=400, **options), truth


def test_one_respondent_does_not_carry_an_area_to_a_small_party():
    table, truth = small_party()
    assert table["estimate"][truth["value"] < 0.02].max() < 0.1
    assert table["estimate"].mean() == pytest.approx(truth["value"].mean(), rel=0.15)


def test_an_area_that_the_approximation_misplaces_is_caught(monkeypatch):
    """One quadratic for all the tails' widths puts some areas near 90%."""
    survey, priors = pd.read_csv(SMALL_PARTY / "survey.csv"), {"effects(area)": "student(2)"}
    priors["sd(area)"] = "gamma(400, 2000)"

    def fitted():
        return poststrat.fit("y ~ (1|area)", survey, weights="weight", priors=priors, draws=400)

    def one_for_all(shared, priors, *_):
        return tails.Cavity(*(np.broadcast_to(x, priors.shape) for x in shared))

    monkeypatch.setattr(posterior, "misfit", lambda *_: 0)
    assert fitted().diagnostics["sampler"] == "laplace"
    monkeypatch.setattr(tails, "_exact", one_for_all)
    monkeypatch.setattr(posterior, "_all_by_chain", lambda *_: pytest.fail("caught"))
    with pytest.raises(pytest.fail.Exception, match="caught"):
        fitted()


def test_a_costly_model_that_fails_its_check_agrees_with_the_whole_chain(monkeypatch):
    world = World(Scenario(1000, 30, "rare"), 1)

    def estimate():
        return poststrat.estimate(
            world.survey, world.frame, method="mrp", draws=2000, **world.roles
        )

    exact = estimate()
    monkeypatch.setattr(posterior, "COSTLY_ENTRIES", 0)
    monkeypatch.setattr(posterior, "MAX_COSTLY_MISFIT", 0)
    quick = estimate()
    assert [x.attrs["sampler"] for x in (exact, quick)] == ["mcmc", "laplace+mcmc"]
    assert (abs(quick["estimate"] - exact["estimate"]) / exact["sd"]).mean() < 0.15
    assert (quick["sd"] / exact["sd"]).mean() == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("method", ["mrp", "auto"])
def test_a_rise_in_both_ends_of_a_scale_is_found(method):
    rng, shares = np.random.default_rng(0), {2020: [15, 35, 35, 15], 2024: [25, 25, 25, 25]}
    survey = pd.concat(
        AREAS.sample(4000, replace=True, random_state=rng).assign(
            year=year, y=rng.choice(4, 4000, p=np.divide(each, 100))
        )
        for year, each in shares.items()
    )
    options = {"family": "ordinal", "time": "year", "by": [], "poll_error": 0, "draws": 400}
    result = poststrat.estimate_draws(survey, AREAS.assign(n=1), "y", "area", method, **options)
    rise = result.share([0, 3]).contrast(2024, 2020).iloc[0]
    assert rise["estimate"] == pytest.approx(0.2, abs=0.025)
    assert rise["sd"] == pytest.approx(np.sqrt((0.21 + 0.25) / 4000), rel=0.2)


@pytest.mark.parametrize("polarisation", [0, 0.25])
def test_every_category_of_small_areas_is_covered(polarisation):
    """Models of each choice apart would leave out that they move together."""
    scenario = Scenario(6000, 400, "ordered", area_sd=0.4, polarisation=polarisation)
    covered = []
    for world in (World(scenario, seed) for seed in range(2)):
        table = poststrat.estimate(
            world.survey, world.frame, method="mrp", draws=400, **world.roles
        )
        covered.append(world.scored(table, ["state"]).groupby("category")["covered"].mean())
    assert np.mean(covered, axis=0) == pytest.approx(0.9, abs=0.08)
    assert np.mean(covered, axis=0)[[0, -1]].min() > 0.85


def two_groups(answers, size=20_000):
    rng = np.random.default_rng(0)
    frame = AREAS.merge(pd.DataFrame({"group": ["many", "few"], "n": [4, 1]}), how="cross")
    survey = frame.sample(size, replace=True, weights="n", random_state=rng).drop(columns="n")
    return survey.assign(y=answers(rng, (survey["group"] == "few").to_numpy())), frame


@pytest.mark.parametrize("method", ["mrp", "auto", "srp"])
@pytest.mark.parametrize(
    "answers",
    [
        lambda rng, few: np.where(
            few, 10 * rng.binomial(1, 0.2, len(few)), rng.binomial(10, 0.5, len(few))
        ),
        lambda rng, few: rng.lognormal(3 + 1.5 * few, 0.8),
        lambda rng, few: rng.normal(few - 50, 1 + 4 * few),
    ],
    ids=["scale", "amount", "normal"],
)
def test_each_groups_mean_has_its_own_standard_error(method, answers):
    survey, frame = two_groups(answers)
    options = {"demographics": "group", "by": "group", "poll_error": 0, "draws": 400}
    table = poststrat.estimate(survey, frame, "y", "area", method, **options).set_index("group")
    plain = survey.groupby("group")["y"].agg(["mean", "sem"])
    assert list(table["sd"]) == pytest.approx(list(plain["sem"]), rel=0.2)
    assert (abs(table["estimate"] - plain["mean"]) < plain["sem"]).all()


def test_effects_on_a_skewed_amount_multiply():
    rng = np.random.default_rng(1)
    of_area = pd.Series(rng.normal(0, 0.4, len(AREAS)))
    survey, frame = two_groups(lambda rng, few: rng.lognormal(1.5 * few, 0.8), 6000)
    survey["y"] *= np.exp(survey["area"].map(of_area))
    options = {"demographics": "group", "by": ["area", "group"], "draws": 400}
    table = poststrat.estimate(survey, frame, "y", "area", "mrp", **options)
    truth = np.exp(table["area"].map(of_area) + 1.5 * (table["group"] == "few") + 0.32)
    assert truth.between(table["lower"], table["upper"]).groupby(table["group"]).mean().min() > 0.8
    assert abs(np.log(table["estimate"] / truth)).mean() < 0.08


@pytest.mark.parametrize("method", ["mrp", "auto", "srp"])
@pytest.mark.parametrize("huge", [100, 300])
def test_one_huge_amount_counts_in_the_nation_but_does_not_carry_its_area(method, huge):
    survey, frame = two_groups(lambda rng, few: rng.lognormal(0, 0.8, len(few)), 400)
    survey.iloc[0, survey.columns.get_loc("y")] = huge
    options = {"demographics": "group", "poll_error": 0, "draws": 400}
    areas, nation = (
        poststrat.estimate(survey, frame, "y", "area", method, by=by, **options)
        for by in ("area", [])
    )
    assert areas["estimate"].max() < 1.5 * areas["estimate"].min()
    assert nation["estimate"].item() == pytest.approx(survey["y"].mean(), rel=0.08)
    assert nation["sd"].item() == pytest.approx(survey["y"].sem(), rel=0.2)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("givers", [8, 40])
def test_an_amount_that_is_nothing_or_the_most_has_its_standard_error(givers, sign):
    survey, frame = two_groups(lambda rng, few: 25.0 * sign * (np.arange(2000) < givers), 2000)
    options = {"demographics": "group", "by": [], "family": "gaussian"}
    nation = poststrat.estimate(survey, frame, "y", "area", "mrp", **options).iloc[0]
    assert abs(nation["estimate"] - survey["y"].mean()) < 0.4 * survey["y"].sem()
    assert nation["sd"] == pytest.approx(survey["y"].sem(), rel=0.25)


def test_a_poll_s_own_error_is_a_modest_share_of_an_amount_that_few_give():
    survey, frame = two_groups(lambda rng, few: rng.binomial(1, 0.1, len(few)) * 1.0, 4000)
    survey["y"] *= np.random.default_rng(2).lognormal(4, 1.3, len(survey))
    nation = poststrat.estimate(survey, frame, "y", "area", "auto", demographics="group", by=[])
    assert nation["estimate"].item() == pytest.approx(survey["y"].mean(), rel=0.06)
    assert nation["sd"].item() < 0.3 * survey["y"].mean()


def test_a_party_that_stands_in_one_region_is_covered_elsewhere():
    world = World(Scenario(1500, 16, "unordered"), 0)
    table = poststrat.estimate(world.survey, world.frame, method="mrp", draws=400, **world.roles)
    assert world.scored(table, ["state"]).query("category == 3")["covered"].mean() > 0.85


def test_the_choices_of_unordered_answers_have_independent_draws():
    """Shared draws would tie one party's share to how the other two split the rest."""
    rng = np.random.default_rng(0)
    survey = AREAS.sample(900, replace=True, random_state=rng)
    survey["y"] = rng.choice(list("abc"), 900, p=[0.2, 0.35, 0.45])
    options = {"family": "categorical", "by": [], "draws": 1000}
    a, b, c = poststrat.estimate_draws(
        survey, AREAS.assign(n=1), "y", "area", "auto", **options
    ).draws
    assert abs(np.corrcoef(a, b / (b + c))[0, 1]) < 0.15


def test_averaging_over_clusters_flattens_the_curve():
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({"psu": np.arange(12_000) // 20}).eval("area = psu % 40")
    survey["y"] = rng.binomial(1, expit(-2 + rng.normal(0, 1, 600)[survey["psu"]]))
    options = {"cluster": "psu", "by": [], "draws": 400}
    table = poststrat.estimate(survey, AREAS.assign(n=1), "y", "area", "mrp", **options)
    assert table["estimate"].item() == pytest.approx(survey["y"].mean(), abs=0.008)
