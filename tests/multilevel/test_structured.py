"""Slopes, ordered answers, time, space and heavy tails, against other programs' answers."""

import json
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import poststrat

GOLDEN = Path(__file__).parent / "golden"
# It made the synthetic poll that nutpie's answers are for.
SYNTHETIC = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/structured.py"))
IN_R = json.loads((GOLDEN / "golden_slopes.json").read_text())


@pytest.mark.parametrize("case", IN_R, ids=lambda case: case["formula"])
def test_maximum_likelihood_agrees_with_lme4_and_clmm(case):
    survey, formula = pd.read_csv(GOLDEN / "synthetic_slopes.csv"), case["formula"]
    family = "ordinal" if formula.startswith("rating") else None
    model = poststrat.fit(formula, survey, family=family, inference="ml", draws=100)
    unit = 10 if formula.startswith("score") else 1
    assert model.loglik == pytest.approx(case["loglik"], abs=0.002)
    assert model.fixed.to_dict() == pytest.approx(case["fixed"], abs=0.005 * unit)
    sds = sorted(model.sd.drop("Residual", errors="ignore"))
    assert sds == pytest.approx(case["sd"], abs=0.01 * unit)
    if case["correlation"] is not None:
        found = model.summary().query("term.str.startswith('cor')")["estimate"]
        assert found.item() == pytest.approx(case["correlation"], abs=0.02)
    if case["fitted"]:
        fitted = model.predict(survey.head(20))["estimate"]
        assert list(fitted) == pytest.approx(case["fitted"], abs=0.003 * unit)


@pytest.mark.parametrize(("kind", "sampler"), [("rare", "mcmc"), ("rare_large", "laplace")])
def test_heavy_tails_on_a_rare_answer_agree_with_an_exact_sampler(kind, sampler):
    """Single areas' SDs rest on a few far draws, in either sampler."""
    survey, frame, options, by = SYNTHETIC["case"](kind)
    exact = json.loads((GOLDEN / "golden_nutpie.json").read_text())[kind]
    model = poststrat.fit(survey=survey, **options)
    table = model.poststratify(frame, by)
    assert model.diagnostics["sampler"] == sampler
    assert (abs(table["estimate"] - exact["estimate"]) / exact["sd"]).max() < 0.25
    assert table["estimate"].mean() == pytest.approx(np.mean(exact["estimate"]), rel=0.02)
    assert (table["sd"] / exact["sd"]).median() == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("kind", [x for x in SYNTHETIC["POSTERIORS"] if "rare" not in x])
def test_posteriors_agree_with_an_exact_sampler(kind):
    survey, frame, options, by = SYNTHETIC["case"](kind)
    exact = json.loads((GOLDEN / "golden_nutpie.json").read_text())[kind]
    table = poststrat.fit(survey=survey, **options).poststratify(frame, by)
    gaps, ratios = abs(table["estimate"] - exact["estimate"]), abs(table["sd"] / exact["sd"] - 1)
    assert gaps.mean() < 0.004
    assert gaps.max() < 0.02
    assert ratios.mean() < 0.05
    assert np.quantile(ratios, 0.95) < 0.1


def test_intervals_widen_past_the_last_poll_and_between_polls():
    survey, _ = SYNTHETIC["poll_and_frame"]()
    model = poststrat.fit("y ~ rw(year)", survey)
    rows = pd.DataFrame({"year": [2006, 2008, 2010, 2012, 2014, 2030]})
    found = model.predict(rows).set_axis(rows["year"])
    assert found["sd"][2012] < found["sd"][2014] < found["sd"][2030]
    ends = sorted(found["estimate"][[2006, 2010]])
    assert ends[0] <= found["estimate"][2008] <= ends[1]
    assert found["estimate"][2014] == pytest.approx(found["estimate"][2012], abs=0.005)


def test_an_unsampled_area_follows_its_neighbours_and_an_island_does_not():
    names = [f"a{k:02}" for k in range(30)]
    chain = pd.DataFrame({"a": names[:-1], "b": names[1:]})
    rng = np.random.default_rng(0)
    place = rng.choice([k for k in range(30) if k not in (3, 26)], 4000)
    survey = pd.DataFrame({"area": np.take(names, place), "y": rng.random(4000) < 0.2 + place / 50})
    frame = pd.DataFrame({"area": [*names, "island"], "n": 1})
    table = poststrat.estimate(survey, frame, "y", "area", "mrp", neighbours=chain)
    table = table.set_index("area")
    assert list(table["estimate"][["a03", "a26"]]) == pytest.approx([0.26, 0.72], abs=0.07)
    assert table["estimate"]["island"] == pytest.approx(0.5, abs=0.08)
    assert table["sd"]["island"] > table["sd"]["a03"]


@pytest.mark.parametrize("unit", [1, 1000])
def test_stated_priors_are_in_the_surveys_own_units(unit):
    """With the residual held fast, a normal prior on a slope has a closed form."""
    rng = np.random.default_rng(1)
    x = rng.normal(size=40)
    x -= x.mean()
    survey = pd.DataFrame({"x": unit * x, "y": 7 + 3 * x + rng.normal(0, 5, 40)})
    priors = {"x": f"normal(0, {1 / unit})", "sd(Residual)": f"lognormal({np.log(5)}, 0.001)"}
    slope = poststrat.fit("y ~ x", survey, priors=priors).summary().set_index("term").loc["x"]
    precision = x @ x / 25 + 1
    assert slope["estimate"] * unit == pytest.approx(x @ survey["y"] / 25 / precision, rel=0.02)
    assert slope["sd"] * unit == pytest.approx(precision**-0.5, rel=0.05)


def test_priors_on_a_deviation_and_a_correlation_hold_them():
    survey = pd.read_csv(GOLDEN / "synthetic_slopes.csv")
    priors = {"sd(race)": "gamma(400, 200)", "cor(area)": "lkj(200)"}
    model = poststrat.fit("y ~ z + (1|race) + (1 + z|area)", survey, priors=priors)
    found = model.summary().set_index("term")["estimate"]
    assert found["sd(race)"] == pytest.approx(2, abs=0.05)
    assert abs(found["cor(area, z|area)"]) < 0.1


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"sd(county)": "exponential(1)"}, "nothing called .*county"),
        ({"x": "exponential(1)"}, r"normal\(mean, sd\)"),
        ({"sd(state)": "exponential(-1)"}, "rate cannot be -1"),
        ("normal(0, 1)", "by term"),
    ],
)
def test_a_bad_prior_is_named(poll, priors, message):
    with pytest.raises(poststrat.ConfigError, match=message):
        poststrat.fit("y ~ x + (1|state)", poll[0], priors=priors)
