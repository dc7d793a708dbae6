"""The truth of the study of the defaults, on a synthetic poll."""

import re

import numpy as np
import pandas as pd
import pytest

from poststrat.studies.default.run import evaluate, held_out_means
from poststrat.studies.registry import Scoring


def test_the_truth_is_unbiased_in_a_lopsided_poll_and_knows_its_own_noise():
    rng, areas, size = np.random.default_rng(0), 2000, 60_000
    frame = pd.DataFrame({"area": np.arange(areas).astype(str), "effect": rng.random(areas) / 4})
    frame = frame.merge(pd.DataFrame({"educ": ["low", "high"], "gap": [0, 0.4]}), how="cross")
    frame = frame.assign(p=0.2 + frame["effect"] + frame["gap"], n=rng.lognormal(size=len(frame)))
    people = frame.sample(size, replace=True, weights=0.1 + frame["gap"], random_state=rng)
    people = people.reset_index(drop=True)
    people = people.assign(y=rng.binomial(1, people["p"]), weight=rng.lognormal(0, 0.6, size))

    found = held_out_means(people, frame, "y", "area", ["educ"]).set_index("area")
    sums = frame.assign(yes=frame["p"] * frame["n"]).groupby("area")[["yes", "n"]].sum()
    error = found["truth"] - sums["yes"] / sums["n"]
    assert abs(error.mean()) < 0.01
    assert (found["truth_se"] ** 2).mean() == pytest.approx((error**2).mean(), rel=0.1)


def test_an_error_within_the_truths_noise_is_not_worse_than_itself():
    keys = {"survey": "s", "level": "state", "question": "q", "sample": "half"}
    ends = {f"{x}lower": 0 for x in ("", "sampling_")} | {"upper": 1, "sampling_upper": 1}
    areas = pd.DataFrame(keys | ends | {"area": ["a", "b"], "truth": 0.5, "truth_se": 0.1, "sd": 1})
    estimates = {"mrp": 0.51, "close": 0.52, "far": 0.6}
    table = pd.concat(areas.assign(method=x, estimate=y) for x, y in estimates.items())
    scoring = Scoring(keys=list(keys), area="area", compare={}, summary=[], notes=[])
    summary = evaluate(table.reset_index(drop=True), scoring)["summary"]
    assert re.findall(r"(\d) of 1", summary) == ["0", "0", "1"]
