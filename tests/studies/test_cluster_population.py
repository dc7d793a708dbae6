import numpy as np
import pandas as pd
import pytest

from poststrat.core.errors import ConfigError
from poststrat.studies.clusters import Case
from poststrat.studies.clusters.population import Electorate, StateStrata, state_table
from poststrat.studies.config import load_config

STATES = pd.DataFrame(
    {
        "state": list("abcd"),
        "region": list("xxyy"),
        "n": [10, 40, 20, 30],
        "white": [0.9, 0.5, 0.7, 0.8],
    }
)


def country(states=STATES, **changes):
    return StateStrata(states, load_config({"clusters": changes}).clusters, 0)


def test_states_come_from_the_frame_without_dc():
    frame = pd.DataFrame(
        {"state": ["AL"] * 3 + ["DC"], "race": ["white", "black", "other", "white"]}
    ).assign(region="south", n=[60, 30, 10, 5])
    assert state_table(frame).to_numpy().tolist() == [["AL", "south", 100, 0.6]]


def test_voters_follow_the_states_and_keep_their_strata_between_runs():
    first, second = (Electorate(country(), Case("race", 2.0, run)).frame() for run in (1, 2))
    assert first["n"].sum() == 1_000_000
    found = state_table(first)
    np.testing.assert_allclose(found["n"] / 1e6, STATES["n"] / 100, atol=0.002)
    np.testing.assert_allclose(found["white"], STATES["white"], atol=0.004)
    assert 0 < (first["n"] - second["n"]).abs().max() < 2000


@pytest.mark.parametrize(
    ("varied", "levels"),
    [
        ("race", ["race"]),
        ("state", ["state"]),
        ("region", ["region"]),
        ("stratum", ["stratum"]),
        ("stratum_state", ["stratum", "state"]),
        ("stratum_region", ["stratum", "region"]),
    ],
)
def test_each_sigma_is_the_spread_of_its_own_effect(varied, levels):
    plain = country(base_sigma=0, vote_slope_sd=0, strata=2)
    logits = [Electorate(plain, Case(varied, 2.0, run)).logit.ravel() for run in range(150)]
    effects = pd.DataFrame(np.transpose(logits)).groupby([plain.cells[x] for x in levels])
    assert (effects.nunique() == 1).all(axis=None)
    assert effects.first().var().mean() == pytest.approx(4, rel=0.3)


def test_designs_have_gallups_shape_and_the_doubled_ones_hold_the_single():
    population = Electorate(country(), Case("stratum", 2.0, 1))
    single = population.poll("cluster")
    shapes = {"cluster": (2, 14), "more_clusters": (4, 14), "larger_clusters": (2, 28)}
    for design, (clusters, size) in shapes.items():
        poll = population.poll(design)
        assert poll.groupby(["region", "stratum"])["psu"].nunique().tolist() == [clusters] * 14
        assert poll.groupby(["psu", "state", "stratum"]).size().tolist() == [size] * 14 * clusters
        held = poll[poll["psu"] % clusters < 2].groupby("psu").head(14)
        assert held.drop(columns="psu").to_numpy().tolist() == (
            single.drop(columns="psu").to_numpy().tolist()
        )
    assert len(population.poll("random")) == len(single) == 2 * 7 * 2 * 14


def test_large_polls_recover_the_voters():
    population = Electorate(country(clusters=400, strata=2), Case("stratum_state", 2.0, 1))
    means = population.poll("random").groupby("state")["y"].mean()
    np.testing.assert_allclose(means, population.truth(), atol=0.03)
    places = population.poll("more_clusters").groupby(["state", "stratum"])["y"]
    voters = population.voters.sum(axis=2)
    in_region = voters / voters.reshape(2, 2, 2).sum(axis=1).repeat(2, axis=0)
    np.testing.assert_allclose(places.size() / (800 * 14), in_region.ravel(), atol=0.06)
    support = population.supporters.sum(axis=2) / voters
    np.testing.assert_allclose(places.mean(), support.ravel(), atol=0.05)


def test_too_few_voters_are_refused():
    with pytest.raises(ConfigError, match="200 voters are too few"):
        Electorate(country(voters=200), Case("race", 2.0, 1))
