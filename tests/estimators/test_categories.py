"""Ordered and unordered answers, and what joint draws can say."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import poststrat

WORDS = ["never", "rarely", "often", "always"]
CUTS = np.array([-1.5, 0.0, 1.2])
ROLES = {"demographics": ["race", "sex"], "context": "x", "region": "region", "draws": 500}


@pytest.fixture(scope="module")
def data(make_poll):
    """The frame holds each cell's true shares."""
    _, frame = make_poll()
    rng = np.random.default_rng(0)
    frame = frame.groupby(["state", "region", "x", "race", "sex"], as_index=False).agg(
        {"n": "sum", "p": "mean"}
    )
    above = expit(np.log(frame["p"] / (1 - frame["p"])).to_numpy()[:, None] - CUTS)
    frame[WORDS] = -np.diff(above, prepend=1, append=0)
    survey = frame.sample(3000, replace=True, weights="n", random_state=rng).reset_index(drop=True)
    survey["point"] = rng.multinomial(1, survey[WORDS]).argmax(axis=1)
    survey["answer"] = np.take(WORDS, survey["point"])
    survey["w"], survey["psu"] = rng.lognormal(0, 0.3, 3000), survey.index // 10
    return survey.drop(columns=["n", *WORDS]), frame


@pytest.fixture(scope="module")
def ordered(data):
    options = {"family": "ordinal", "categories": WORDS, "by": ["state", "sex"]}
    return poststrat.estimate_draws(*data, "answer", "state", "mrp", **options, **ROLES)


@pytest.mark.parametrize("method", ["direct", "mrp", "auto", "srp"])
@pytest.mark.parametrize("family", ["ordinal", "categorical"])
def test_each_categorys_share_is_found_and_they_sum_to_one(data, method, family):
    survey, frame = data
    options = {"family": family, "categories": WORDS, "weights": "w"}
    result = poststrat.estimate_draws(survey, frame, "answer", "state", method, **options, **ROLES)
    people = frame[WORDS].mul(frame["n"], axis=0).groupby(frame["state"]).sum()
    truth, table = people.div(people.sum(axis=1), axis=0).to_numpy().ravel(), result.table
    assert list(table["category"]) == WORDS * 12
    assert abs(table["estimate"] - truth).mean() < 0.025
    assert ((table["lower"] < truth) & (truth < table["upper"])).mean() > 0.75
    assert result.draws.reshape(12, 4, -1).sum(axis=1) == pytest.approx(1, abs=1e-5)


def test_a_run_of_categories_and_the_mean_score_come_from_the_same_draws(ordered):
    each = ordered.draws.reshape(24, 4, -1)
    assert ordered.share(["often", "always"]).draws == pytest.approx(each[:, 2:].sum(axis=1))
    means = ordered.table["estimate"].to_numpy().reshape(24, 4) @ [1, 2, 3, 4]
    assert list(ordered.mean().table["estimate"]) == pytest.approx(means)
    with pytest.raises(poststrat.ConfigError, match="No row has category 'seldom'"):
        ordered.share(["seldom"])


def test_words_need_an_order(data):
    with pytest.raises(poststrat.DataError, match="no known order"):
        poststrat.estimate(*data, "answer", "state", "mrp", family="ordinal")
    with pytest.raises(poststrat.DataError, match="lacks 'always'"):
        poststrat.estimate(*data, "answer", "state", "mrp", family="ordinal", categories=WORDS[:3])


@pytest.mark.parametrize("method", ["direct", "mrp", "auto", "srp"])
def test_no_mean_or_limit_leaves_the_scale(data, method):
    survey, frame = data
    survey = survey.head(500)
    rng = np.random.default_rng(2)
    survey = survey.assign(item=rng.binomial(10, expit(-3 + 4 * survey["x"])))
    for family in ("scale", "gaussian"):
        table = poststrat.estimate(survey, frame, "item", "state", method, family=family, **ROLES)
        assert table["lower"].min() >= 0
        assert table["upper"].max() <= 10


def test_categories_are_ranked_when_nothing_else_is_left_to_rank(ordered):
    ranks, width = ordered.ranks(within=["state", "sex"]), len(ordered.record.categories)
    winners = ordered.draws[:width].argmax(axis=0)
    assert list(ranks["first"][:width]) == pytest.approx(np.bincount(winners, None, width) / 500)
    among_states = ordered.ranks(within="sex").groupby(["sex", "category"])["first"].sum()
    assert among_states.to_numpy() == pytest.approx(1)


def test_contrasts_chances_and_ranks_are_those_of_the_draws(ordered):
    result = ordered.share("always")
    women, men = result.draws[::2], result.draws[1::2]
    gap = result.contrast("female", "male", level=0.5)
    assert list(gap["state"]) == list(result.table["state"][::2])
    assert list(gap["upper"]) == pytest.approx(np.quantile(women - men, 0.75, axis=1))
    assert list(gap["probability"]) == pytest.approx((women > men).mean(axis=1))
    chances = result.probability(above=0.2)["probability"]
    assert list(chances) == pytest.approx((result.draws > 0.2).mean(axis=1))
    ranks = result.ranks(within="sex").query("sex == 'male'")
    assert list(ranks["first"]) == pytest.approx(
        np.bincount(men.argmax(axis=0), minlength=12) / 500
    )
    with pytest.raises(poststrat.ConfigError, match=r"write 50% as 0\.5"):
        result.probability(above=50)


def test_a_variant_declares_a_slope(data):
    variants = {"mine": {"extends": ["mrp"], "terms": ["(0 + x|race)"]}}
    options = {"variants": variants, "family": "scale"}
    table = poststrat.estimate(*data, "point", "state", "mine", **options, **ROLES)
    assert "(0 + x|race)" in table.attrs["formula"]


def test_time_gives_each_area_each_year(data):
    survey, frame = data
    year = np.take([2000, 2001, 2004], survey.index % 3)
    rng = np.random.default_rng(3)
    survey = survey.assign(year=year, y=rng.random(3000) < 0.3 + 0.1 * (year - 2000))
    result = poststrat.estimate_draws(survey, frame, "y", "state", "mrp", time="year", **ROLES)
    assert list(result.table.columns[:2]) == ["state", "year"]
    assert list(result.contrast(2004, 2000)["estimate"]) == pytest.approx([0.4] * 12, abs=0.06)
    future = pd.concat([frame.assign(year=x) for x in (2004, 2010)])
    table = poststrat.estimate(survey, future, "y", "state", "auto", time="year", **ROLES)
    sd = table.groupby("year")["sd"].mean()
    assert sd[2010] > 2 * sd[2004]


def test_a_covariate_follows_the_year(data):
    survey, frame = data
    years = pd.DataFrame({"year": [2000, 2004], "sign": [1, -1]})
    frame = frame.merge(years, how="cross").assign(x=lambda table: table["x"] * table["sign"])
    survey = survey.merge(years, how="cross")
    chance = expit(survey["x"] * survey["sign"])
    survey = survey.assign(y=np.random.default_rng(4).random(6000) < chance).drop(columns="x")
    table = poststrat.estimate(survey, frame, "y", "state", "mrp", time="year", **ROLES)
    truth = expit(frame.groupby(["state", "year"])["x"].mean())
    assert list(table["estimate"]) == pytest.approx(list(truth), abs=0.04)


def test_a_group_that_favours_the_ends_is_not_forced_into_one_cumulative_logit(data):
    survey, frame = data
    is_split = survey["sex"] == survey["sex"].iloc[0]
    ends = survey["answer"].replace({"rarely": "never", "often": "always"})
    survey = survey.assign(answer=ends.where(is_split & (survey.index % 2 == 0), survey["answer"]))
    options = {"family": "ordinal", "categories": WORDS, "by": "sex"}
    table = poststrat.estimate(survey, frame, "answer", "state", "mrp", **options, **ROLES)
    shares = pd.crosstab(survey["sex"], survey["answer"], normalize="index")[WORDS]
    np.testing.assert_allclose(table["estimate"], shares.to_numpy().ravel(), atol=0.015)
