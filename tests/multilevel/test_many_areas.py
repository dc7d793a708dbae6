"""The shortcuts that only large problems take, against the plain route on small ones."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from poststrat import fit
from poststrat.multilevel import importance, prediction
from poststrat.multilevel.crossed import Anchor, crossed_variances
from poststrat.multilevel.posterior import find_peak

TERMS = "x + (1|race) + (1|sex) + (1|region) + (1|state) + (1|stratum:state)"


def peak_of(formula, survey):
    fitted = fit(formula, survey, draws=100)._fit
    return find_peak(fitted._problem(fitted.likelihood))


@pytest.mark.parametrize(("outcome", "tolerance"), [("score", 1e-7), ("y", 0.03)])
def test_an_anchor_gives_the_posterior_at_other_crossed_variances(make_poll, outcome, tolerance):
    peak = peak_of(f"{outcome} ~ {TERMS}", make_poll(areas=80, size=3000)[0])
    crossed = crossed_variances(peak.problem)
    assert crossed[:5].tolist() == [True, True, True, False, False]
    variances = peak.variances.copy()
    variances[crossed] *= [0.2, 6, 0.1]
    exact = peak.problem.mode(variances, peak.effects)
    anchor = Anchor(peak.problem, peak.variances, peak.mean, peak.cholesky)
    gain = exact.height + exact.correction() - peak.height - peak.correction()
    assert anchor.gain(variances) == pytest.approx(gain, abs=tolerance)

    rng = np.random.default_rng(0)
    noise = rng.standard_normal((len(peak.mean), 10_000))
    noise[peak.problem.system.local :] = anchor.noise(variances, 10_000, rng)
    draws = peak.mean[:, None] + peak.cholesky.backward(noise)
    sd = np.sqrt(exact.cholesky.inverse()[peak.problem.system.diagonal])
    np.testing.assert_allclose(draws.std(axis=1), sd, rtol=0.04)
    assert (np.abs(draws.mean(axis=1) - exact.mean) < 0.05 * sd).all()


def test_redrawing_some_coordinates_keeps_the_proposal():
    rng = np.random.default_rng(0)
    covariance = np.array([[1, 0.6, 0.3], [0.6, 2, -0.5], [0.3, -0.5, 1]])
    proposal, free = importance.Proposal(np.arange(3.0), covariance), np.array([True, False, True])
    points = np.vstack([proposal.redraw(x, free, 1, rng) for x in proposal.draw(3000, rng)])
    centred = points - proposal.center
    distance = (centred @ np.linalg.inv(covariance) * centred).sum(axis=1) / 3
    assert stats.kstest(distance, stats.f(3, importance.TAIL_DEGREES).cdf).pvalue > 0.01


@pytest.mark.parametrize("allowed_error", [importance.MAX_ANCHOR_ERROR, 0])
def test_anchors_give_the_estimates_of_the_plain_sampler(make_poll, monkeypatch, allowed_error):
    survey, frame = make_poll(areas=80, size=1500, sampled=70)
    plain = fit(f"y ~ {TERMS}", survey)
    monkeypatch.setattr(importance, "COSTLY_ENTRIES", 1000)
    monkeypatch.setattr(importance, "MAX_ANCHOR_ERROR", allowed_error)
    anchored = fit(f"y ~ {TERMS}", survey)
    assert anchored.diagnostics["sampler"] == "laplace"
    # Anchors that fail their check are not used.
    assert (anchored.diagnostics["effective_size"] < 500) == bool(allowed_error)
    np.testing.assert_allclose(anchored.sd, plain.sd, rtol=0.15)
    ours, theirs = (model.poststratify(frame, "state") for model in (anchored, plain))
    np.testing.assert_allclose(ours["estimate"], theirs["estimate"], atol=0.01)
    np.testing.assert_allclose(ours["sd"], theirs["sd"], rtol=0.1)


def test_with_one_answer_to_an_area_absurd_variances_stay_unlikely():
    rng = np.random.default_rng(0)
    survey = pd.DataFrame({"state": rng.integers(1500, size=1000), "y": rng.integers(2, size=1000)})
    peak = peak_of("y ~ (1|state)", survey)
    for sd in (2, 4, 6, 8, 15, 40):
        far = peak.nearby(np.array([sd**2.0]))
        assert far.height + far.correction() < peak.height - 5


def test_single_precision_changes_no_printed_digit(poll, monkeypatch):
    model = fit(f"y ~ {TERMS}", poll[0], draws=200)
    double = model.poststratify_draws(poll[1], "state").draws
    monkeypatch.setattr(prediction, "MANY_VALUES", 0)
    single = model.poststratify_draws(poll[1], "state").draws
    assert 0 < np.abs(single - double).max() < 1e-6
