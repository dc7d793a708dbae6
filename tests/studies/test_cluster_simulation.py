import numpy as np
import pandas as pd
import pytest

from poststrat import estimate
from poststrat.core.errors import ConfigError
from poststrat.core.vocabulary import us_states
from poststrat.studies.clusters.population import Electorate, StateStrata
from poststrat.studies.clusters.run import fit_poll, simulate
from poststrat.studies.clusters.scores import in_order, score_simulation
from poststrat.studies.config import load_config


def setup(**changes):
    """The real states and regions, with synthetic sizes and white shares."""
    config = load_config({"draws": 200, "clusters": {"posterior_runs": 0} | changes})
    rng = np.random.default_rng(0)
    states = us_states().query("state != 'DC'")
    states = states.assign(n=rng.lognormal(0, 1, 50), white=rng.uniform(0.6, 0.98, 50))
    return StateStrata(states, config.clusters, config.seed), config


def run(**changes):
    country, sampling = setup(**changes)
    estimates = simulate(country, country.settings.cases(), sampling)
    return estimates, *score_simulation(estimates, country.settings)


@pytest.fixture(scope="module")
def mae():
    varied = ["region", "stratum", "stratum_region"]
    _, scores, _ = run(varied=varied, sigmas=[2], runs=12, methods=["mrp", "cmrp"])
    return scores.pivot_table("mae", "varied", ["design", "method"])


def test_cluster_sampling_hurts_when_stratum_terms_are_large(mae):
    ratio = mae["cluster", "mrp"] / mae["random", "mrp"]
    assert ratio[["stratum", "stratum_region"]].min() > 1.3
    assert ratio["region"] < 1.15


def test_more_clusters_help_and_larger_ones_do_not(mae):
    total = mae.loc[["stratum", "stratum_region"]].sum().xs("mrp", level="method")
    assert total["more_clusters"] < 0.95 * total["cluster"] < total["larger_clusters"]


def test_cmrp_halves_the_error_only_when_stratum_terms_are_large(mae):
    ratio = mae["cluster", "cmrp"] / mae["cluster", "mrp"]
    assert ratio[["stratum", "stratum_region"]].max() < 0.5
    assert ratio["region"] == pytest.approx(1, abs=0.1)


def test_batching_changes_nothing():
    country, sampling = setup(varied=["state"], sigmas=[0.1, 2], runs=2, methods=["mrp", "cmrp"])
    cases = country.settings.cases()
    parts = pd.concat([simulate(country, cases[batch::3], sampling) for batch in (2, 0, 1)])
    whole = simulate(country, cases, sampling)
    pd.testing.assert_frame_equal(in_order(parts), in_order(whole), check_exact=True)


def test_the_base_setting_is_fitted_once_and_scored_under_each_name():
    estimates, scores, _ = run(varied=["race", "state"], sigmas=[0.1], runs=2, posterior_runs=1)
    assert len(estimates) == 50 * (2 * 8 + 4)
    race, state = (
        x.drop(columns="varied").reset_index(drop=True) for _, x in scores.groupby("varied")
    )
    pd.testing.assert_frame_equal(race, state)
    with_intervals = race.dropna(subset="coverage")
    assert set(with_intervals["run"]) == {1}
    assert set(with_intervals["method"]) == {"auto", "mrp_posterior"}
    twins = race.set_index("method")["compared_with"]
    assert (set(twins["cmrp"]), set(twins["deep_cmrp"])) == ({"mrp"}, {"deep_mrp"})


def test_the_stated_terms_are_the_shipped_methods_and_auto_models_clusters():
    country, sampling = setup(varied=["stratum_state"], sigmas=[0.75])
    population = Electorate(country, country.settings.cases()[0])
    poll, frame = population.poll("cluster"), population.frame()
    roles = {"demographics": "race", "context": "rep_vote", "region": "region"}
    for method in country.settings.terms:
        ours = fit_poll(poll, frame, method, country.settings, sampling)
        shipped = estimate(
            poll, frame, "y", "state", method, **roles, stratum="stratum", inference="ml", draws=0
        )
        assert ours["state"].tolist() == population.truth().index.tolist()
        np.testing.assert_allclose(ours["estimate"], shipped["estimate"], atol=1e-3)
    auto = fit_poll(poll, frame, "auto", country.settings, sampling)
    assert auto["state"].tolist() == population.truth().index.tolist()
    assert "psu" in auto["formula"][0]


def test_a_poll_that_all_answer_alike_is_refused_and_stops_nothing():
    _, scores, _ = run(varied=["race"], sigmas=[1e6], runs=6, methods=["mrp"])
    assert len(scores) == scores["refused"].count() == 24


def test_refused_fits_are_kept_and_counted():
    _, scores, summary = run(varied=["region"], sigmas=[0.1, 1e6], runs=1, methods=["mrp", "cmrp"])
    refused = scores["sigma"] == 1e6
    assert scores.loc[refused, "refused"].str.contains("unanimous").all()
    assert scores["mae"].isna().tolist() == scores["refused"].notna().tolist() == refused.tolist()
    assert "5 of 10 fits were refused" in summary


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"terms": {"mrp": ["race:sex"]}}, "race:sex"),
        ({"sigmas": [1, 1]}, "twice"),
        ({"other_designs": {"random": ["mpr"]}}, "Unknown method 'mpr'"),
        ({"methods": ["auto"]}, "posterior_runs"),
    ],
)
def test_bad_settings_are_named(changes, message):
    with pytest.raises(ConfigError, match=message):
        setup(**changes)
