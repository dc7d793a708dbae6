"""Every limit refuses before the allocation that it guards, so a small memory cap is enough."""

import json
import os
import subprocess
import sys

import pytest

METHODS = ["direct", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "auto"]
MODELS = ["fit", "mrp", "deep_cmrp", "srp", "auto"]
CASES = {
    "respondents": (["fit", *METHODS], "5,000,001 rows, more than the limit of 5,000,000"),
    "cells": (["poststratify", *METHODS], "20,000,001 rows, more than the limit of 20,000,000"),
    "levels": (["fit", "poststratify", *METHODS], "100,001 levels, more than the limit of 100,000"),
    "draws": (["fit", *METHODS], "1,000,001 draws are more than the limit"),
    "group_draws": (METHODS, "more than the limit of 500,000,000 values"),
    "effect_draws": (MODELS, "more than the limit of 2,000,000,000 values"),
    "crossed": (MODELS, "5,000 crossed effects"),
    "entries": (MODELS, "100,000,000 pairs"),
    "fixed": (MODELS[1:], "past 500 fixed effects"),
    "pairs": (["mrp", "auto"], "pairs of terms is more than the limit"),
    "neighbours": (["srp"], "Leave 'knn' out"),
}
SCRIPT = """
import json, resource, sys, time
resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))
import numpy as np, pandas as pd, poststrat

def table(rows, areas=10, kinds=2, **more):
    row = np.arange(rows)
    kind = np.random.default_rng(0).permutation(rows) % kinds
    columns = {"state": row % areas, "kind": kind, "stratum": 0, "y": row % 3 == 0, "n": 1}
    return pd.DataFrame(columns | {"row": row} | more)

def tall(rows):
    return pd.DataFrame({name: np.ones(rows, np.int8) for name in table(1)})

def both(survey, **options):
    return survey, survey, options

def wide(rows, columns, role):
    values = np.random.default_rng(0).integers(2, size=(columns, rows), dtype=np.int8)
    more = {f"x{k}": column for k, column in enumerate(values)}
    return both(table(rows, **more), **{role: list(more)})

inputs = {
    "respondents": lambda: (tall(5_000_001), table(40), {}),
    "cells": lambda: (table(40), tall(20_000_001), {}),
    "levels": lambda: both(table(100_001, 100_001)),
    "draws": lambda: both(table(40), draws=1_000_001),
    "group_draws": lambda: both(table(2000, 1000), draws=600_000),
    "effect_draws": lambda: both(table(6000, 3000), draws=1_000_000, by=[]),
    "crossed": lambda: both(table(24_000, 12_000, 12_000)),
    "entries": lambda: both(table(50_000, 25_000, 4500)),
    "fixed": lambda: wide(40, 501, "context"),
    "pairs": lambda: wide(26_000, 280, "demographics"),
    "neighbours": lambda: wide(205_000, 24, "demographics"),
}
small = poststrat.fit("y ~ (1|state)", table(40), inference="ml")
results = {}
for case, calls in json.loads(sys.argv[1]).items():
    survey, frame, options = inputs[case]()
    options = {"demographics": "kind", "stratum": "stratum", "draws": 4000} | options
    for call in calls:
        start, message = time.process_time(), "not refused"
        try:
            if call == "fit":
                poststrat.fit("y ~ (1|state) + (1|kind)", survey, draws=options["draws"])
            elif call == "poststratify":
                small.poststratify(frame, "state")
            else:
                poststrat.estimate(survey, frame, "y", "state", call, **options)
        except poststrat.PoststratError as error:
            message = str(error)
        results[f"{case} {call}"] = message, time.process_time() - start
print(json.dumps(results))
"""


@pytest.fixture(scope="module")
def refusals():
    calls = json.dumps({case: calls for case, (calls, _) in CASES.items()})
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, calls],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=110,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("case", CASES)
def test_past_a_limit_every_method_refuses_at_once_under_a_memory_cap(refusals, case):
    calls, expected = CASES[case]
    for call in calls:
        message, seconds = refusals[f"{case} {call}"]
        assert expected in message, call
        assert seconds < 15, call
