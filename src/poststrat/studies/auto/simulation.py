"""A synthetic cluster-sampled poll asks about an issue and about the vote."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit

from poststrat.core.columns import Floats

STATES, REGIONS, CLUSTERS, CLUSTER_SIZE = 50, 8, 100, 15
QUESTIONS = ["vote", "issue"]
LEVELS = {"stratum": 3, "race": 3, "age": 4}
# These standard deviations are in logits. The two questions share the effects of places.
PLACE_SDS = {"state": 0.25, "region": 0.15}
OWN_SDS = {"stratum": 0.25, "race": 0.5, "age": 0.25, "x": 0.15}


def simulate_issue(
    rho: float, cluster_sd: float, seed: Sequence[int]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Simulate the poll, the frame, and both questions' true shares by state.

    The effects of states, regions and clusters on the two questions have the correlation `rho`.
    Given those, a person's two answers are independent, which is the hardest case for calibration.
    """
    rng = np.random.default_rng(seed)

    def shared(count: int) -> Floats:
        vote, noise = rng.standard_normal((2, count))
        return np.column_stack([vote, rho * vote + np.sqrt(1 - rho**2) * noise])

    sizes = {"state": STATES, **LEVELS}
    frame = pd.MultiIndex.from_product(
        [range(n) for n in sizes.values()], names=list(sizes)
    ).to_frame(index=False)
    state = frame["state"].to_numpy()
    frame["region"], frame["x"] = state % REGIONS, rng.standard_normal(STATES)[state]
    frame["n"] = 1e6 * rng.lognormal(0, 1, STATES)[state]
    logit = np.outer(frame["x"], rng.normal(0, OWN_SDS["x"], 2))
    for name, count in LEVELS.items():
        frame["n"] *= rng.dirichlet(np.full(count, 5.0), STATES)[state, frame[name]]
        logit += rng.normal(0, OWN_SDS[name], (count, 2))[frame[name]]
    for name, sd in PLACE_SDS.items():
        logit += sd * shared(STATES)[frame[name]]

    nodes, weights = np.polynomial.hermite_e.hermegauss(15)
    shares = expit(logit[..., None] + cluster_sd * nodes) @ (weights / weights.sum())
    people = pd.DataFrame(shares, columns=QUESTIONS).mul(frame["n"], axis=0).groupby(state).sum()
    truth = people.div(frame.groupby("state")["n"].sum(), axis=0).rename_axis("state").reset_index()

    # A cluster lies in one stratum of one state, drawn in proportion to its people.
    cells = frame["n"].to_numpy().reshape(STATES * LEVELS["stratum"], -1)
    places = rng.choice(len(cells), CLUSTERS, p=cells.sum(axis=1) / cells.sum())
    rows = np.concatenate(
        [
            place * cells.shape[1]
            + rng.choice(cells.shape[1], CLUSTER_SIZE, p=cells[place] / cells[place].sum())
            for place in places
        ]
    )
    psu = np.repeat(np.arange(CLUSTERS), CLUSTER_SIZE)
    survey = frame.iloc[rows].drop(columns="n").assign(psu=psu).reset_index(drop=True)
    survey[QUESTIONS] = rng.binomial(1, expit(logit[rows] + cluster_sd * shared(CLUSTERS)[psu]))
    return survey, frame, truth
