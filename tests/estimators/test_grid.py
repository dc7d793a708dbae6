"""A seeded slice of the grid of simulated truths. benchmarks/coverage.py runs all of it."""

import runpy
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
sys.path.append(str(BENCHMARKS))  # A script finds the modules beside it.
GRID = runpy.run_path(str(BENCHMARKS / "coverage.py"))
SLICE = [
    "party=yes weights=informative by=nation",
    "answer=rare areas=400 history=yes poll_error=default",
    "size=100000 poll_error=default weights=informative",
    "answer=polarised size=10000 areas=10 by=subgroup",
    "answer=scale size=10000 by=race clusters=yes history=yes",
    "answer=amount size=10000 by=subgroup weights=by_area",
    "answer=election size=10000 history=yes",
    "size=10000 areas=400 by=market placed=projected",
    "answer=items areas=10 waves=3 weights=informative clusters=yes",
    "size=10000 areas=10 by=subgroup treatment=yes poll_error=stated",
    "size=10000 placed=zip frame=margins weights=raked regress=yes",
    "answer=election size=10000 areas=10 history=yes placed=projected treatment=yes",
    "method=mrp areas=10 waves=24 regress=yes",
    "method=mrp answer=polarised size=10000 areas=10 waves=3",
    "method=mrp size=10000 areas=3000 by=market firms=4",
    "method=mrp size=100000 areas=400 waves=3 placed=projected",
    "method=mrp size=10000 areas=10 waves=24",
    "method=cmrp answer=unordered size=10000 areas=10 clusters=yes",
    "method=deep_mrp size=100000 areas=10 waves=3 poll_error=stated",
    "method=deep_cmrp answer=ordered size=500 placed=projected",
    "method=srp answer=amount size=500 by=subgroup",
    "method=direct answer=scale size=10000 weights=informative clusters=yes",
]


@pytest.mark.parametrize("words", SLICE)
def test_a_case_keeps_the_rules(words):
    verdict = GRID["judged"](GRID["parsed"](words), most=12, draws=200)
    assert not verdict.failures, str(verdict)


def test_a_party_that_whole_areas_never_choose_is_sampled():
    """In this world, the approximation's variances run past their limit."""
    words = "method=mrp answer=unordered size=100000 areas=10 by=market weights=informative "
    words += "clusters=yes history=yes placed=zip poll_error=default"
    assert GRID["one_run"](GRID["parsed"](words), seed=1002, draws=200)["all"] >= 0.75


def test_the_cases_hold_every_valid_pair_of_levels():
    cases = GRID["all_pairs"](np.random.default_rng(0))
    held = {pair for case in cases for pair in combinations(GRID["words"](case), 2)}
    levels = [f"{name}={x}" for name, of_factor in GRID["FACTORS"].items() for x in of_factor]
    for pair in combinations(levels, 2):
        if len({word.split("=")[0] for word in pair}) == 2:
            assert (pair in held) == GRID["is_valid"](GRID["parsed"](" ".join(pair))), pair


@pytest.mark.parametrize(
    ("runs", "failures"),
    [
        ([{"all": x, "error": 1} for x in (0.6, 0.62, 0.58, 0.61)], ["all"]),
        ([{"all": x, "error": 1} for x in (0.6, 0.95, 0.7, 0.9)], []),
        ([{"all": 0, "error": 1}] * 3, ["all"]),
        ([{"all": 0.9, "error": x, "mrp's error": 1} for x in (1.3, 1.31, 1.29)], ["error"]),
    ],
)
def test_a_case_fails_only_beyond_noise(runs, failures):
    assert GRID["Verdict"]({}, runs).failures == failures
