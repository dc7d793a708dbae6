import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import poststrat
from poststrat.core.errors import DataError
from poststrat.frames.extension import extend_frame, rake_frame
from poststrat.frames.joints import modelled_interactions

LEVELS = {"state": list("abcd"), "sex": ["f", "m"], "age": ["old", "young"], "party": ["l", "r"]}


def population(seed):
    """Synthetic, with every variable tied to the others."""
    cells = pd.MultiIndex.from_product(LEVELS.values(), names=LEVELS).to_frame(index=False)
    tied = (cells["age"] == "old") == (cells["party"] == "r")
    return cells.assign(
        n=np.random.default_rng(seed).lognormal(5, 0.5, len(cells)) * (1 + 5 * tied)
    )


def margin(table, *keys):
    return table.groupby(list(keys))["n"].sum().reset_index()


@given(st.integers(0, 999), st.sampled_from([[], ["state"], ["state", "age"]]))
def test_extending_keeps_both_tables_in_any_row_order(seed, shared):
    truth = population(seed)
    frame, known = margin(truth, "state", "sex", "age"), margin(truth, *shared, "party")
    extended = extend_frame(frame, known, "party")
    pd.testing.assert_frame_equal(margin(extended, "state", "sex", "age"), frame)
    pd.testing.assert_frame_equal(margin(extended, *shared, "party"), known)
    shuffled = (table.sample(frac=1, random_state=seed) for table in (frame, known))
    assert extend_frame(*shuffled, "party").equals(extended)


def test_shares_multiply_and_the_modelled_joints_are_recorded():
    frame = pd.DataFrame(
        {"state": [1, 1, 2, 2], "region": "r", "sex": list("fmfm"), "n": [60, 40, 10, 30]}
    )
    shares = pd.DataFrame(
        {"state": ["1", "1", "2", "3"], "party": list("lrll"), "share": [0.25, 0.75, 1, 1]}
    )
    extended = extend_frame(frame, shares, "party")
    assert extended["n"].tolist() == [15, 45, 10, 30, 10, 30]
    assert extended.attrs["modelled"] == [["party", "sex"]]
    terms = [["party", "sex"], ["party", "region"], ["sex", "state"]]
    assert modelled_interactions(extended.attrs, terms) == ["party:sex"]


@given(st.integers(0, 999), st.sampled_from([1, 1e-9]))
def test_raking_recovers_a_table_with_the_seeds_odds_ratios(seed, scale):
    truth = population(seed).eval(f"n = n * {scale}")
    tilt = truth["state"].map({"a": 1, "b": 2, "c": 3, "d": 9}) * truth["age"].str.len()
    margins = {"states": margin(truth, "state", "sex"), "ages": margin(truth, "age")}
    raked = rake_frame(truth.assign(n=truth["n"] * tilt), margins)
    np.testing.assert_allclose(raked["n"], truth["n"], rtol=1e-5)
    assert raked.attrs["counted"] == [["age"], ["sex", "state"]]


def test_inconsistent_margins_are_named():
    truth = population(0)
    ages, sexes = margin(truth, "state", "age"), margin(truth, "state", "sex")
    wrong = sexes.assign(n=sexes["n"] * np.where(sexes["state"] == "c", 1.1, 1))
    for frame, margins, message in [
        (truth, {"ages": ages, "sexes": wrong}, "'ages' and the margin 'sexes'.*state 'c'"),
        (truth, {"ages": ages[1:]}, "'ages' has no row for state 'a', age 'old'"),
        (truth, {"ages": pd.concat([ages, ages])}, "more than one row for state 'a'"),
        (truth, {"ages": ages.assign(town="x")}, "'town', which the frame lacks"),
        (truth[8:], {"ages": ages}, "'ages' has people in state 'a'.*nobody"),
        (truth.query("(sex == 'f') == (age == 'old')"), {"x": ages, "y": sexes}, "'x', 'y'"),
    ]:
        with pytest.raises(DataError, match=message):
            rake_frame(frame, margins)
    with pytest.raises(DataError, match="'sex' and the frame disagree on state 'c'"):
        extend_frame(ages, wrong, "sex")
    with pytest.raises(DataError, match="100 against 1"):
        extend_frame(ages, pd.DataFrame({"sex": ["f", "m"], "share": [52, 48]}), "sex")


@pytest.mark.parametrize(
    ("formula", "family", "given", "unchanged"),
    [
        ("y ~ sex + age + party + (1|state)", "gaussian", ["state"], True),
        ("y ~ sex + age * party + (1|state)", "gaussian", ["state"], False),
        ("y ~ sex + age + party + (1|state)", "binomial", ["state"], False),
        ("y ~ sex + age + party + (1|state)", "gaussian", [], False),
    ],
)
def test_ornsteins_claim_holds_only_for_linear_additive_models(formula, family, given, unchanged):
    truth, rng = population(1), np.random.default_rng(1)
    survey = truth.sample(2_000, replace=True, weights="n", random_state=rng)
    support = 0.05 + 0.8 * ((survey["age"] == "old") & (survey["party"] == "r"))
    survey["y"] = (rng.random(len(survey)) < support).astype(int)
    model = poststrat.fit(formula, survey, family=family, inference="ml")
    known = margin(truth, *given, "party")
    synthetic = extend_frame(margin(truth, "state", "sex", "age"), known, "party")
    classic, found = (model.poststratify(f, by="state")["estimate"] for f in (truth, synthetic))
    gap = abs(classic - found).max()
    print(f"{formula}, {family}, given {given}: {100 * gap:.1f} points")
    assert gap < 1e-12 if unchanged else gap > 0.005


def test_a_level_that_is_misspelt_in_one_state_is_named(electorate):
    margin = electorate.margin("state", "party")
    margin.loc[3, "party"] = "democat"
    with pytest.raises(DataError, match=r"'party' has 'democat' in state 's01'.* 'democrat'"):
        extend_frame(electorate.frame, margin, "party")
