"""A synthetic poll with varying slopes, ordered answers, years and a map; and its models."""

import numpy as np
import pandas as pd
from scipy.special import expit

ROWS, COLUMNS, YEARS = 7, 7, [2000, 2002, 2003, 2006, 2010, 2012]
BASE = "x + (1|race) + (1|age) + (1|region)"
RARE_SIZES = {"rare": 1500, "rare_large": 12_000}
# For each posterior: the arguments of `fit`, and the groups to estimate.
POSTERIORS = {
    "slopes": ({"formula": f"y ~ z + {BASE} + (1 + z|state)"}, ["state", "z"]),
    "ordinal": ({"formula": f"rating ~ {BASE} + (1|state)", "family": "ordinal"}, ["state"]),
    "time": ({"formula": f"y ~ {BASE} + (1|state) + rw(year) + rw(year|state)"}, ["state", "year"]),
    "space": ({"formula": f"y ~ {BASE} + (1|state) + car(state)"}, ["state"]),
    "tails": (
        {"formula": f"y ~ {BASE} + (1|state)", "priors": {"effects(state)": "student(3)"}},
        ["state"],
    ),
    **dict.fromkeys(
        RARE_SIZES,
        ({"formula": "y ~ x + (1|state)", "priors": {"effects(state)": "student(3)"}}, ["state"]),
    ),
}


def neighbours() -> pd.DataFrame:
    """A grid, and the island s49."""
    grid = np.arange(ROWS * COLUMNS).reshape(ROWS, COLUMNS)
    first = np.append(grid[:, :-1], grid[:-1])
    second = np.append(grid[:, 1:], grid[1:])
    return pd.DataFrame({"a": first, "b": second}).map("s{:02}".format)


def poll_and_frame(size: int = 1500, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The frame has two years and three states that the poll lacks. One state is an odd one."""
    rng, states = np.random.default_rng(seed), ROWS * COLUMNS + 1
    years = sorted([*YEARS, 2008, 2014])
    shape = (states, 3, 3, 3, len(years))
    state, race, age, z, year = np.indices(shape).reshape(len(shape), -1)
    x, (row, column) = rng.normal(size=states).round(2), np.divmod(np.arange(states), COLUMNS)
    level, slope = rng.multivariate_normal([0, 0], [[0.06, 0.04], [0.04, 0.09]], states).T
    level += 0.3 * x + 0.5 * np.sin(row / 1.5) * np.cos(column / 2) + 1.5 * (np.arange(states) == 8)
    steps = rng.normal(0, 0.1, (states, len(years))) + rng.normal(0, 0.15, len(years))
    drift = (steps * np.sqrt(np.diff(years, prepend=1999))).cumsum(axis=1)
    logit = level[state] + (0.4 + slope[state]) * (z - 1) + drift[state, year]
    logit += np.take([-0.3, 0.9, 0.2], race) + np.take([0.2, 0, -0.3], age)
    people = rng.lognormal(0, 0.7, states)[state] * np.take([7, 2, 1], race)
    frame = pd.DataFrame({"state": np.char.mod("s%02d", state), "region": state // 10})
    frame = frame.assign(race=np.take(["white", "black", "other"], race), age=age, x=x[state])
    frame = frame.assign(z=z, year=np.take(years, year), n=(1000 * people).round())
    chances = people * frame["year"].isin(YEARS) * ~np.isin(state, [3, 24, 40])
    cell = rng.choice(len(frame), size, p=chances / chances.sum())
    latent = logit[cell] + rng.logistic(size=size)
    poll = frame.drop(columns="n").iloc[cell].reset_index(drop=True)
    poll["y"] = rng.binomial(1, expit(logit[cell]))
    poll["rating"] = 1 + np.searchsorted([-1.8, -0.5, 0.6, 2], latent)
    return poll.assign(score=(50 + 10 * latent).round(1)), frame


def rare_answer(size: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A small party with a few strongholds. In s000, one of just four respondents supports it."""
    rng, states = np.random.default_rng(0), 300
    frame = pd.DataFrame({"state": np.char.mod("s%03d", range(states)), "n": 1})
    frame["x"] = rng.normal(size=states).round(2)
    logit = -4.2 + 0.4 * frame["x"] + rng.normal(0, 0.2, states) + 3 * (frame.index % 60 == 59)
    state = np.append([0] * 4, rng.integers(1, states, size))
    answers = np.append([1, 0, 0, 0], rng.binomial(1, expit(logit[state[4:]])))
    return frame.drop(columns="n").iloc[state].reset_index(drop=True).assign(y=answers), frame


def case(kind: str) -> tuple[pd.DataFrame, pd.DataFrame, dict, list[str]]:
    """The poll, the frame, the arguments of `fit` and the groups of one of the `POSTERIORS`."""
    if kind in RARE_SIZES:
        return *rare_answer(RARE_SIZES[kind]), *POSTERIORS[kind]
    (survey, frame), (options, by) = poll_and_frame(), POSTERIORS[kind]
    if kind != "time":
        frame = frame[frame["year"] == frame["year"].max()].drop(columns="year")
    return survey, frame, options | ({"neighbours": neighbours()} if kind == "space" else {}), by
