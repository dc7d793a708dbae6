"""`auto` and calibration against synthetic truth."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy.special import expit, logit

import poststrat
from poststrat import ConfigError, DataError
from poststrat.estimators.calibration.carry import Carry, carry_over, estimate_carry
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.record import Record
from poststrat.multilevel.families import BINOMIAL, GAUSSIAN
from poststrat.studies.auto.simulation import simulate_issue

ROLES = {"demographics": ["race", "sex"], "context": "x", "region": "region", "draws": 400}


def estimate(survey, frame, method="auto", outcome="y", **options):
    return poststrat.estimate(survey, frame, outcome, "state", method, **ROLES | options)


def true_shares(frame):
    return (frame["p"] * frame["n"]).groupby(frame["state"]).sum() / frame.groupby("state")[
        "n"
    ].sum()


def error(table, frame):
    """Net of the poll's national error, which nothing known about areas can mend."""
    errors = table.set_index("state")["estimate"] - true_shares(frame)
    return (errors - errors.mean()).abs().mean()


def history_like(shares, noise, seed=0):
    rng = np.random.default_rng(seed)
    years = {year: expit(logit(shares) + rng.normal(0, noise, len(shares))) for year in range(4)}
    return pd.concat(years, names=["year", "state"]).rename("value").reset_index()


def test_good_history_helps_and_is_recorded(make_poll):
    survey, frame = make_poll(areas=40)
    informed = estimate(survey, frame, history=history_like(true_shares(frame), 0.1), year=4)
    assert error(informed, frame) < 0.6 * error(estimate(survey, frame), frame)
    assert informed.attrs["history_trust"] == 1
    assert set(informed.attrs["roles"]) == {"area", "demographics", "context", "region", "history"}


def test_history_that_never_predicted_itself_is_discounted(make_poll):
    survey, frame = make_poll(areas=40, size=1500)
    misled = estimate(
        survey, frame, history=history_like(true_shares(frame) * 0 + 0.5, 0.5), year=4
    )
    assert misled.attrs["history_trust"] < 0.3
    assert error(misled, frame) < 1.15 * error(estimate(survey, frame), frame)


def test_a_history_of_the_other_side_is_refused(make_poll):
    survey, frame = make_poll(areas=40, size=1500)
    with pytest.raises(DataError, match="history run against the poll's answers"):
        estimate(survey, frame, history=history_like(1 - true_shares(frame), 0.1), year=4)


def test_an_area_without_history_keeps_its_doubt(make_poll):
    survey, frame = make_poll(areas=40, sampled=38)
    history = history_like(true_shares(frame), 0.1).query("state != 's39'")
    table = estimate(survey, frame, history=history, year=4)
    assert table.attrs["without_history"] == ["s39"]
    assert table["sd"].iloc[39] > 2 * table["sd"].iloc[38]


def test_areas_without_history_do_not_count_as_crossed_effects(make_poll, monkeypatch):
    monkeypatch.setattr("poststrat.multilevel.algebra.layout.MAX_BORDER", 100)
    survey, frame = make_poll(areas=300, size=3000)
    shares = true_shares(frame)
    table = estimate(survey, frame, history=history_like(shares[:150], 0.1), year=4)
    table = table.set_index("state").loc[shares.index]
    assert shares.between(table["lower"], table["upper"])[150:].mean() > 0.8
    assert table["sd"][150:].mean() > 1.5 * table["sd"][:150].mean()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(value=100 * t["value"]), "shares from 0 to 1"),
        (lambda t: pd.concat([t, t.tail(1)]), "two rows for state 's11' in 3"),
        (lambda t: t.assign(state="area " + t["state"]), "Spell the areas alike"),
        (lambda t: t.replace({"s03": "s3"}), "has 's3'.*not the frame's 's03'"),
    ],
)
def test_bad_history_is_an_error(poll, change, message):
    with pytest.raises(DataError, match=message):
        estimate(*poll, history=change(history_like(true_shares(poll[1]), 0.1)), year=4)


def test_the_priors_yield_to_large_effects():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"state": range(50), "n": 1, "x": rng.normal(size=50)})
    frame["p"] = expit(1.5 * frame["x"] + rng.normal(0, 1.5, 50))
    survey = frame.sample(1500, replace=True, random_state=0)
    survey["y"] = rng.binomial(1, survey["p"])
    auto, mrp = (
        poststrat.estimate(survey, frame, "y", "state", m, context="x", draws=2000, poll_error=0)
        for m in ("auto", "mrp")
    )
    assert error(auto, frame) < 1.03 * error(mrp, frame)


def test_order_and_units_change_nothing(poll):
    survey, frame = poll
    history = history_like(true_shares(frame), 0.1).assign(value=lambda t: 50 + 30 * t["value"])
    options = {"outcome": "score", "cluster": "psu", "stratum": "stratum", "year": 4}
    plain = estimate(survey, frame, history=history, **options)
    shuffled = [table.sample(frac=1, random_state=0) for table in (survey, frame, history)]
    assert_frame_equal(estimate(*shuffled[:2], history=shuffled[2], **options), plain)
    survey, history = (
        survey.assign(score=survey["score"] / 100),
        history.assign(value=history["value"] / 100),
    )
    scaled = estimate(survey, frame, history=history, **options)
    np.testing.assert_allclose(100 * scaled.iloc[:, 1:5], plain.iloc[:, 1:5], rtol=1e-4)


@settings(max_examples=8)
@given(st.sampled_from(["direct", "mrp"]), st.sampled_from(["y", "score"]), st.floats(0.01, 0.99))
def test_calibrated_groups_average_to_the_known_result(make_poll, method, outcome, value):
    survey, frame = make_poll()
    raw = poststrat.estimate_draws(
        survey, frame, outcome, "state", method, by=["state", "sex"], inference="ml", **ROLES
    )
    result = poststrat.calibrate(raw, pd.DataFrame({"state": ["s01"], "value": [value]}), "state")
    np.testing.assert_allclose(np.average(result.draws[2:4], 0, result.population[2:4]), value)
    link = logit if outcome == "y" else np.asarray
    np.testing.assert_allclose(
        *(np.diff(link(x.draws[2:4]), axis=0) for x in (result, raw)), atol=1e-6
    )
    assert result.table["uncalibrated"].equals(raw.table["estimate"])
    own = raw.table.columns[~raw.table.columns.str.startswith("relative")]
    assert_frame_equal(result.table.loc[4:, own], raw.table.loc[4:, own])


def test_known_results_reach_groups_that_span_areas(poll):
    survey, frame = poll
    known = true_shares(frame).rename("y").reset_index()
    nation = estimate(survey, frame, "mrp", known=known, by=[])
    assert nation["estimate"].item() == pytest.approx(np.average(frame["p"], weights=frame["n"]))
    assert nation["uncalibrated"].item() == pytest.approx(
        estimate(*poll, "mrp", by=[])["estimate"].item()
    )
    assert nation["respondents"].item() == 600


@pytest.mark.parametrize("rho", [-0.8, 0, 0.8])
def test_the_carry_is_the_slope_between_place_effects(rho):
    rng = np.random.default_rng(0)
    effects = rng.multivariate_normal([0, 0], 0.25 * np.array([[1, rho], [rho, 1]]), 2000)
    place = np.repeat(np.arange(2000), 20)
    survey = pd.DataFrame(rng.binomial(1, expit(effects[place])), columns=["a", "b"])
    carry = estimate_carry(
        survey.assign(place=place), {"a": BINOMIAL, "b": BINOMIAL}, [], [], ["place"]
    )
    assert carry.slope == pytest.approx(rho, abs=0.1)


@pytest.mark.parametrize("method", ["direct", "cmrp"])
def test_a_known_vote_corrects_a_correlated_issue(method):
    errors = []
    for seed in range(4):
        survey, frame, truth = simulate_issue(0.9, 0.6, [seed])
        table = poststrat.estimate(
            survey, frame, "issue", "state", method, demographics=["race", "age"],
            stratum="stratum", cluster="psu", known=truth[["state", "vote"]], draws=400,
        )  # fmt: skip
        errors.append(table[["estimate", "uncalibrated"]].sub(truth["issue"], axis=0).abs().mean())
    calibrated, uncalibrated = np.mean(errors, axis=0)
    assert calibrated < 0.9 * uncalibrated


def test_known_results_must_name_a_question(poll):
    known = true_shares(poll[1]).rename("value").reset_index()
    with pytest.raises(DataError, match="no column 'result'"):
        estimate(*poll, known=known.rename(columns={"value": "result"}))
    with pytest.raises(DataError, match="Spell the areas alike"):
        estimate(*poll, "direct", known=known.rename(columns={"value": "y"}).replace({"s03": "3"}))
    with pytest.raises(ConfigError, match="one more column"):
        estimate(*poll, known=known.assign(year=1980))


def issue_errors(seed, change_known=lambda table: table, method="auto", **options):
    survey, frame, truth = simulate_issue(0.6, 0.4, [seed])
    if options.pop("with_history", False):
        options |= {"history": history_like(truth.set_index("state")["issue"], 0.1), "year": 4}
    known, options["poll_error"] = change_known(truth[["state", "vote"]]), 0
    table = poststrat.estimate(
        survey, frame, "issue", "state", method, cluster="psu", known=known, draws=400, **options
    )
    return table[["estimate", "uncalibrated"]].sub(truth["issue"], axis=0)


def test_history_and_a_known_result_do_not_correct_one_error_twice():
    errors = [issue_errors(seed, with_history=True) for seed in range(4)]
    both, history_alone = np.mean([(x - x.mean()).abs().mean() for x in errors], axis=0)
    assert both < 1.1 * history_alone


def test_an_uncontested_area_is_left_as_it_is():
    errors = issue_errors(
        0, lambda known: known.assign(vote=known["vote"].mask(known.index == 1, 0))
    )
    assert (errors["estimate"] == errors["uncalibrated"]).tolist() == [x == 1 for x in range(50)]


def test_the_carry_is_on_the_scale_of_the_family_fitted():
    logistic, linear = (issue_errors(0, method="mrp", family=x) for x in ("binomial", "gaussian"))
    np.testing.assert_allclose(linear["estimate"], logistic["estimate"], atol=0.03)


def test_results_on_another_scale_than_the_answers_are_an_error(poll):
    shares = true_shares(poll[1])
    with pytest.raises(DataError, match="one scale"):
        estimate(*poll, known=shares.rename("score").reset_index())
    history = history_like(shares, 0.1).assign(value=lambda table: 3000 * table["value"])
    with pytest.raises(DataError, match="outcome's scale"):
        estimate(*poll, outcome="score", history=history, year=4)


def test_composition_lets_areas_differ_less_than_their_people_imply():
    """Each race's support falls as the Black share rises, so that all areas come out alike."""
    rng = np.random.default_rng(0)
    share = np.linspace(0.05, 0.6, 60)
    frame = pd.DataFrame({"state": np.tile(range(60), 2), "race": np.repeat(["b", "w"], 60)})
    frame["n"] = np.concatenate([share, 1 - share])
    frame["p"] = expit(2 * ((frame["race"] == "b") - share[frame["state"]]))
    survey = frame[frame["state"] % 2 == 0].sample(3000, replace=True, weights="n", random_state=0)
    survey["y"] = rng.binomial(1, survey["p"])
    auto, mrp = (
        poststrat.estimate(survey, frame, "y", "state", x, demographics="race", draws=400)
        for x in ("auto", "mrp")
    )
    assert error(auto, frame) < 0.5 * error(mrp, frame)


def test_calibrated_subgroups_keep_the_doubt_about_how_they_differ(poll):
    survey, frame = poll
    known = true_shares(frame).rename("y").reset_index()
    result = poststrat.estimate_draws(
        survey, frame, "y", "state", "mrp", known=known, by=["state", "race"], **ROLES
    )
    table = result.table
    assert table["sd"].min() > 0.01
    np.testing.assert_allclose(table["sd"], result.draws.std(axis=1, ddof=1))
    np.testing.assert_allclose(
        table[["lower", "upper"]].T, np.quantile(result.draws, [0.05, 0.95], 1)
    )


def test_intervals_carried_from_a_known_vote_cover():
    covered = []
    for seed in range(6):
        survey, frame, truth = simulate_issue(0.6, 0.4, [seed])
        table = poststrat.estimate(
            survey, frame, "issue", "state", "mrp", demographics=["race", "age"], context="x",
            cluster="psu", known=truth[["state", "vote"]], draws=400,
        )  # fmt: skip
        covered.append(truth["issue"].between(table["lower"], table["upper"]))
    assert 0.84 < np.mean(covered) < 0.96


def test_a_carried_interval_loses_what_is_explained_and_gains_the_slopes_doubt():
    rng = np.random.default_rng(0)

    def estimates(sd):
        table = pd.DataFrame({"estimate": [0.0, 0.0], "sd": float(sd), "lower": 0.0, "upper": 0.0})
        return Estimates(table, rng.normal(0, sd, (2, 50_000)), np.ones(2), Record(GAUSSIAN))

    errors = np.array([0.0, 4.0])
    table = carry_over(estimates(1), estimates(2), errors, Carry(0.3, 0.2), np.ones(2), 0).table
    np.testing.assert_allclose(table["estimate"], 0.3 * errors, atol=0.02)
    np.testing.assert_allclose(table["sd"] ** 2, 1 - 0.6**2 + (0.2 * errors) ** 2, rtol=0.03)


def test_a_small_poll_leans_on_a_trusted_history(make_poll):
    survey, frame = make_poll(areas=40, size=100)
    shares = true_shares(frame)
    table = estimate(survey, frame, history=history_like(shares, 0.05), year=4, context=None)
    assert np.polyfit(shares, table["estimate"], 1)[0] == pytest.approx(1, abs=0.3)


def test_a_trusted_history_narrows_the_doubt_about_areas(make_poll):
    """Even one that says that all areas are alike, which leaves its slope nothing to explain."""
    survey, frame = make_poll(areas=40, size=100)
    history = history_like(0.5 + (true_shares(frame) - 0.5) / 100, 0)

    def spread(**options):
        draws = poststrat.estimate_draws(survey, frame, "y", "state", "auto", draws=400, **options)
        return (draws.draws - draws.draws.mean(axis=0)).std(axis=1).mean()

    assert spread(history=history, year=4) < 0.55 * spread()


def test_useless_covariates_cost_little(make_poll):
    survey, frame = make_poll(areas=40, size=400)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 20)), frame["state"].unique())
    frame = frame.join(noise.add_prefix("z"), on="state")
    padded = estimate(survey, frame, context=["x", *frame.filter(like="z")])
    assert padded["sd"].mean() < 1.4 * estimate(survey, frame)["sd"].mean()
