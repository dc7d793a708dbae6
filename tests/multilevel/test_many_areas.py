"""The shortcuts that only large problems take, against the plain route on small ones."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks.scenarios import Scenario, World
from poststrat import estimate_draws, fit
from poststrat.multilevel.inference import importance
from poststrat.multilevel.inference.anchors import ConditionalPosterior, crossed_variances
from poststrat.multilevel.inference.proposal import TAIL_DEGREES, Proposal, settle
from poststrat.multilevel.prediction import cells as prediction
from poststrat.multilevel.prediction import separable
from poststrat.multilevel.prediction.frame_effects import FrameEffects

TERMS = "x + (1|race) + (1|sex) + (1|region) + (1|state) + (1|stratum:state)"


def peak_of(formula, survey):
    return fit(formula, survey, inference="ml")._model.fits[""].posterior.peak


@pytest.mark.parametrize("outcome", ["score", "y"])
def test_an_anchor_gives_the_posterior_at_other_crossed_variances(make_poll, outcome):
    peak = peak_of(f"{outcome} ~ {TERMS}", make_poll(areas=80, size=3000)[0])
    model = settle(peak)[0]
    crossed = crossed_variances(model)
    assert crossed[:5].tolist() == [True, True, True, False, False]
    variances = peak.parameters.copy()
    variances[crossed] *= [0.2, 6, 0.1]
    exact = model.at(variances)
    anchor = ConditionalPosterior(model.at(peak.parameters), np.array([peak.parameters, variances]))
    assert anchor.heights(keep=False)[1] == pytest.approx(exact.height, abs=1e-7)

    draws = anchor.draws(np.array([0, 20_000]), np.random.default_rng(0))
    sd = np.sqrt(exact.cholesky.inverse().stored[peak.problem.system.diagonal])
    np.testing.assert_allclose(draws.std(axis=1), sd, rtol=0.04)
    np.testing.assert_allclose(draws.mean(axis=1), exact.mean, atol=1e-7)


def test_points_that_share_some_coordinates_keep_the_proposal():
    covariance = np.array([[1, 0.6, 0.3], [0.6, 2, -0.5], [0.3, -0.5, 1]])
    free = np.array([True, False, True])
    points = Proposal(np.arange(3.0), covariance, free).draw(
        3000, 2, free, np.random.default_rng(0)
    )
    assert (points[:, 0] == points[:, 1]).all(axis=0).tolist() == [False, True, False]
    centred = points[:, 1] - np.arange(3.0)
    distance = (centred @ np.linalg.inv(covariance) * centred).sum(axis=1) / 3
    assert stats.kstest(distance, stats.f(3, TAIL_DEGREES).cdf).pvalue > 0.01


def test_fewer_anchors_give_the_estimates_of_many(make_poll, monkeypatch):
    survey, frame = make_poll(areas=80, size=1500, sampled=70)
    plain, *more = (fit(f"y ~ {TERMS}", survey, seed=seed) for seed in range(8))
    expected = sum(x.sd for x in [plain, *more]) / 8
    monkeypatch.setattr(importance, "COSTLY_ENTRIES", 1000)
    costly, *others = (fit(f"y ~ {TERMS}", survey, seed=seed) for seed in range(8))
    assert costly.diagnostics["sampler"] == "laplace"
    assert costly.diagnostics["effective_size"] < plain.diagnostics["effective_size"] / 2
    np.testing.assert_allclose(sum(x.sd for x in [costly, *others]) / 8, expected, rtol=0.1)
    ours, theirs = (model.poststratify(frame, "state") for model in (costly, plain))
    np.testing.assert_allclose(ours["estimate"], theirs["estimate"], atol=0.01)
    np.testing.assert_allclose(ours["sd"], theirs["sd"], rtol=0.1)


def test_with_one_answer_to_an_area_absurd_variances_stay_unlikely():
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({"state": rng.integers(1500, size=1000), "y": rng.integers(2, size=1000)})
    model, proposal = settle(peak_of("y ~ (1|state)", survey))
    for sd in (2, 4, 6, 8, 15, 40):
        assert model.at(np.array([sd**2.0])).height < model.at(proposal.center**6).height - 5


@pytest.mark.parametrize("family", ["binomial", "ordinal", "scale"])
def test_the_shortcuts_of_large_frames_change_no_printed_digit(poll, monkeypatch, family):
    survey, frame = poll
    survey["y"] += 0 if family == "binomial" else survey["score"] > 60
    model = fit(f"y ~ {TERMS}", survey, family=family, draws=200)
    double = model.poststratify_draws(frame, ["state", "sex"]).draws
    monkeypatch.setattr(prediction, "MANY_VALUES", 0)
    single = model.poststratify_draws(frame, ["state", "sex"]).draws
    assert 0 < np.abs(single - double).max() < 1e-6
    monkeypatch.setattr(separable, "PRODUCT_COST", 0)
    monkeypatch.setattr(separable, "NODE_COST", 0)
    by_nodes = model.poststratify_draws(frame, ["state", "sex"]).draws
    assert 0 < np.abs(by_nodes - single).max() < 1e-5


@pytest.mark.parametrize("by_nodes", [False, True])
@pytest.mark.parametrize(
    ("scenario", "method"),
    [
        ({}, {"method": "auto"}),
        ({"waves": 3}, {"method": "auto"}),
        ({"answer": "ordered"}, {"method": "mrp", "inference": "ml"}),
        ({}, {"method": "srp", "learners": ["lasso"]}),
    ],
)
@pytest.mark.filterwarnings("ignore:stratum goes unused")
def test_draws_without_poll_error_come_from_the_same_pass(monkeypatch, scenario, method, by_nodes):
    world = World(Scenario(size=400, areas=10, **scenario), 0)
    if by_nodes:
        monkeypatch.setattr(prediction, "MANY_VALUES", 0)
        monkeypatch.setattr(separable, "PRODUCT_COST", 0)
        monkeypatch.setattr(separable, "NODE_COST", 0)
    look_ups, at = [], FrameEffects.at

    def counted(effects, cells):
        look_ups[-1] += 1
        return at(effects, cells)

    monkeypatch.setattr(FrameEffects, "at", counted)

    def with_error(size):
        look_ups.append(0)
        options = world.roles | method | {"poll_error": size, "draws": 100}
        return estimate_draws(world.survey, world.frame, **options)

    alone, whole = with_error(0), with_error(0.03)
    np.testing.assert_allclose(whole.sampling_draws, alone.draws, atol=1e-5)
    assert whole.table["sd"].mean() > alone.table["sd"].mean()
    assert look_ups[0] == look_ups[1]
