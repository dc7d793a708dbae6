"""Each guard on other faults of its kind, and on honest data that looks like them."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.special import expit

import poststrat
from poststrat import DataError
from poststrat.core.counts import people_counts
from poststrat.core.missing_codes import likely_answer_codes, refuse_missing_codes
from poststrat.estimators.problem.area_means import Means
from poststrat.estimators.problem.posing import pose
from poststrat.estimators.problem.reversal import refuse_reversed_history, refuse_reversed_known
from poststrat.estimators.spec import Spec
from poststrat.multilevel.families import BINOMIAL
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode

THERMOMETER = np.repeat([0, 15, 30, 40, 50, 60, 70, 85, 100], 50)


def admitted(x, method="mrp", outcome="y", **options):
    spec = Spec.of(outcome=outcome, area="state", method=method, **x.options() | options)
    return pose(spec, x.survey, x.frame).problem


def refuses(step, *arguments):
    try:
        step(*arguments)
    except DataError:
        return True
    return False


@pytest.mark.parametrize(
    ("honest", "codes"),
    [
        (THERMOMETER, [-99, -89, -88]),
        (THERMOMETER, [-9, -8, 998]),
        (np.repeat(range(11), 50), [98, 99]),
        (np.repeat(range(11), 50), [-1]),
        (np.repeat(range(18, 91), 10), [99]),
        (np.repeat(range(1, 6), 50), [8, 9]),
        (np.repeat(range(1, 8), 90), [8]),
        (np.linspace(0, 1, 300), [9]),
    ],
)
def test_answer_codes_are_told_from_answers(honest, codes):
    assert not len(likely_answer_codes(honest))
    assert likely_answer_codes(np.append(honest, np.repeat(codes, 10))).tolist() == codes


@pytest.mark.parametrize(
    "counts",
    [
        dict(zip(range(1, 10), [300, 250, 200, 150, 110, 90, 60, 30, 10], strict=True)),
        dict.fromkeys(range(-5, 6), 50),
        {**dict.fromkeys(range(18, 86), 20), 88: 2, 91: 1, 99: 1},
        {-7: 1, **dict.fromkeys(range(40), 2)},
    ],
    ids=["skewed scale", "centred scale", "ages", "scores"],
)
def test_thin_tails_are_no_codes(counts):
    assert not len(likely_answer_codes(np.repeat(list(counts), list(counts.values()))))


@pytest.mark.parametrize(
    ("honest", "code"),
    [
        ([0.2, 1, 14], 99.99),
        ([1, 1, 1], 9999),
        ([-1.5, 0.2, 2], -99),
        ([-120.5, -99, -80.1], -999),
        ([2, 12, 27, 66], 999),
        ([1, 4, 7], -9),
        ([500, 9999, 60_000], float(np.float32(-666666666))),
    ],
)
def test_far_codes_are_refused_in_any_column(honest, code):
    assert not refuses(refuse_missing_codes, np.array(honest, float), "x", "frame")
    assert refuses(refuse_missing_codes, np.array([*honest, code]), "x", "frame")


def test_fit_checks_a_respondents_own_covariate(inputs):
    survey = inputs.survey.assign(age=np.resize([*range(18, 90), 999], 900))
    with pytest.raises(DataError, match="'age' of the survey has '999'"):
        poststrat.fit("y ~ age", survey)


@pytest.mark.parametrize(
    "counts", [[10.5, 20, 5], [12.345, 23.456], [0.125, 3.375, 7], [12.345, 950, 1200], [4 / 3, 9]]
)
def test_fractional_counts_pass(counts):
    assert people_counts(pd.DataFrame({"n": counts}), "n", "frame").tolist() == counts


def test_years_may_be_kept_apart_and_codes_may_look_like_them(inputs):
    years = pd.DataFrame({"year": [2016, 2020]})
    inputs.frame = inputs.frame.merge(years, how="cross")
    inputs.survey["year"] = np.resize(years["year"], 900)
    assert (
        len(admitted(inputs, demographics=["degree", "year"], by=["state", "year"]).groups[0]) == 24
    )
    with pytest.raises(DataError, match="more than one year"):
        admitted(inputs, demographics=["degree", "year"])
    inputs.survey, inputs.frame = (
        table.rename(columns={"year": "district"}) for table in (inputs.survey, inputs.frame)
    )
    assert len(admitted(inputs, demographics=["degree", "district"]).groups[0]) == 12


def test_a_total_without_a_label_is_found_beside_columns_that_define_no_cell(inputs):
    frame = inputs.frame.assign(n=np.random.default_rng(0).integers(1000, 9000, 24))
    totals = frame.groupby(["state", "income"])["n"].sum().reset_index()
    frame = pd.concat([frame, totals], ignore_index=True)
    inputs.frame = frame.assign(id=frame.index, error=np.sqrt(frame["n"]))
    with pytest.raises(DataError, match="rows of totals"):
        admitted(inputs, "direct")


def test_polls_are_told_apart_by_date_and_firm_together(inputs):
    survey = inputs.survey
    survey["Firm"], survey["date"] = survey.index % 2, survey.index // 300
    survey["weight"] = np.where((survey["Firm"] == 1) & (survey["date"] == 0), np.nan, 2.0)
    assert admitted(inputs).inputs.unweighted_polls == ["Firm 1, date 0"]
    assert inputs.command().attrs["unweighted_polls"] == ["firm 1, date 0"]
    survey.loc[0, "weight"] = np.nan
    with pytest.raises(DataError, match="no value in 1 of 900"):
        admitted(inputs)


def test_no_poll_vanishes_by_the_size_of_its_weights(inputs):
    first = inputs.survey.index < 300
    inputs.survey = inputs.survey.assign(house=first, weight=np.where(first, 1, 80_000))
    np.testing.assert_allclose(admitted(inputs, nuisance="house").response.weight, 1)
    inputs.survey["weight"] = np.where(first, 0, 1)
    with pytest.raises(DataError, match="whole poll of 'house True'"):
        admitted(inputs, nuisance="house")


def recoded(inputs):
    inputs.write()
    recipe = load_recipe("config/surveys/mine.yaml")
    return recode(recipe, recipe.files)


def test_each_of_a_recipes_files_is_a_poll(inputs):
    inputs.survey["weight"] = 3.0
    inputs.survey[:100].assign(weight=None, degree=None).to_csv("other.csv", index=False)
    inputs.recipe = {"file": ["../../survey.csv", "../../other.csv"]}
    survey, account = recoded(inputs)
    assert survey["weight"].tolist() == pytest.approx([1] * 1000)
    assert account.set_index("status").loc["given_ones", "rows"] == 100
    assert "whole poll of 'poll other.csv'" in inputs.refusal("check")


def test_a_recipe_can_vouch_for_values_that_look_or_are_labelled_like_codes(inputs):
    inputs.survey["y"] = np.resize([*range(1, 8)] * 9 + [8, 9], 900)
    inputs.question = {"type": "continuous", "values": ["1..7", 8, 9]}
    assert recoded(inputs)[0]["y"].max() == 9
    labels = {"y": {4: "Undecided", 7: "Don't know"}}
    pyreadstat.write_sav(inputs.survey, Path("poll.sav"), variable_value_labels=labels)
    inputs.recipe = {"file": "../../poll.sav"}
    with pytest.raises(DataError, match=r"poll\.sav has '7', which look like codes"):
        recoded(inputs)


def test_a_known_question_other_than_the_outcome_is_checked_too(inputs):
    inputs.survey["issue"] = inputs.survey["y"].to_numpy()[::-1]
    known = inputs.truth.rename("y")
    assert admitted(inputs, outcome="issue", known=known.reset_index()).inputs.left_out == {}
    with pytest.raises(DataError, match="run against"):
        admitted(inputs, outcome="issue", known=(1 - known).reset_index())
    few = deepcopy(inputs)
    few.survey["y"] = few.survey["y"].where(few.survey.index < 40)
    with pytest.raises(DataError, match="Only 40 respondents"):
        admitted(few, outcome="issue", known=known.reset_index())
    inputs.survey["y"] = np.resize([1, 2, 3], 900)
    table = poststrat.estimate(
        inputs.survey, inputs.frame, "issue", "state", "direct", known=(known * 0 + 2).reset_index()
    )
    assert table.attrs["calibrated_to"] == "y"


def test_a_reversal_shows_though_the_poll_has_one_mix_of_people_everywhere(inputs):
    graduates = np.linspace(0.1, 0.9, 12)
    inputs.frame["n"] = 1000 * np.column_stack([1 - graduates, graduates]).ravel()
    cells = inputs.frame[["state", "degree"]].merge(pd.DataFrame({"i": range(40)}), how="cross")
    inputs.survey = cells.assign(y=1 * (cells["i"] < np.where(cells["degree"] == "some", 32, 8)))
    known = pd.DataFrame({"state": inputs.truth.index, "value": 0.2 + 0.6 * graduates})
    for interface in ("python", "fit"):
        inputs.known = known
        np.testing.assert_allclose(getattr(inputs, interface)()["estimate"], known["value"])
        inputs.known = known.eval("value = 1 - value")
        assert "run against" in inputs.refusal(interface)


def polled(rng, shares, sizes, local_sd=0.0):
    local = (shares + rng.normal(0, local_sd, len(shares))).clip(0, 1)
    return Means(rng.binomial(sizes, local) / sizes, 4.0 * sizes, 0.5, BINOMIAL)


@pytest.mark.parametrize("areas", [3, 6, 30])
def test_honest_results_pass_though_each_area_is_one_odd_cluster(areas):
    rng, refused = np.random.default_rng(0), 0
    for _ in range(200):
        known = rng.normal(0.5, 0.05, areas)
        poll = polled(rng, known, rng.integers(5, 200, areas), 0.15)
        refused += refuses(refuse_reversed_known, poll, known)
    assert refused <= 1


def test_a_poll_of_1500_tells_a_reversed_history_from_an_honest_or_unrelated_one():
    rng, refused = np.random.default_rng(0), np.zeros(3)
    for _ in range(100):
        shares, unrelated = expit(rng.normal(0, 0.35, (2, 50)))
        poll = polled(rng, shares, 1 + rng.multinomial(1450, rng.dirichlet([1] * 50)), 0.03)
        for k, history in enumerate((1 - shares, shares, unrelated)):
            refused[k] += refuses(refuse_reversed_history, poll, history, 1, np.zeros(50))
    assert refused[0] >= 90
    assert refused[1] == 0
    assert refused[2] <= 3


def test_the_national_share_and_demographics_add_evidence():
    flat = Means(np.full(20, 0.3), np.full(20, 200.0), 0.5, BINOMIAL)
    assert refuses(refuse_reversed_known, flat, np.full(20, 0.7))
    assert not refuses(refuse_reversed_known, flat, np.full(20, 0.45))
    shares = np.linspace(0.42, 0.58, 20)
    weak = Means(shares, np.full(20, 50.0), 0.5, BINOMIAL)
    assert not refuses(refuse_reversed_history, weak, 1 - shares, 1, np.zeros(20))
    assert refuses(refuse_reversed_history, weak, 1 - shares, 1, shares)
    assert not refuses(refuse_reversed_history, weak, shares, 1, 1 - shares)
