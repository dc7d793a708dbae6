"""Times each kind of posterior beside nutpie, the fastest exact sampler, and compares answers."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import structured
from run import CMRP
from synthetic import Country

import poststrat

GOLDEN = Path(__file__).parents[1] / "tests/multilevel/golden/golden_nutpie.json"


def ours(survey: pd.DataFrame, frame: pd.DataFrame, by: list[str], options: dict) -> dict:
    seconds = []
    for seed in range(6):
        started = time.process_time()
        table = poststrat.fit(survey=survey, seed=seed, **options).poststratify(frame, by)
        seconds.append(time.process_time() - started)
    return {**table, "seconds": statistics.median(seconds[1:])}


def main() -> None:
    # Numba would take our coverage.py for the package of that name.
    sys.modules["coverage"] = None
    from exact import Exact

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", default=["cmrp", *structured.POSTERIORS])
    parser.add_argument("--survey", type=Path, help="for cmrp, in place of a synthetic poll")
    parser.add_argument("--frame", type=Path)
    parser.add_argument("--write-golden", action="store_true", help="from longer chains")
    arguments, golden = parser.parse_args(), json.loads(GOLDEN.read_text())
    print("| Posterior | Ours | nutpie | Ratio | Means differ by (worst) | SDs differ by (worst) |")
    print("|---|---|---|---|---|---|")
    for case in arguments.cases:
        if case == "cmrp":
            country, options, by = Country(50, 3, 1.3), {"formula": CMRP}, ["state"]
            survey = pd.read_csv(arguments.survey) if arguments.survey else country.poll(1200)
            frame = pd.read_csv(arguments.frame) if arguments.frame else country.frame(10_500)
        else:
            survey, frame, options, by = structured.case(case)
        exact = Exact(survey, frame, **options).estimates(
            by, 3000 if arguments.write_golden else 1000
        )
        found = ours(survey, frame, by, options)
        means, sds = (
            100 * abs(found["estimate"] - exact["estimate"]),
            abs(found["sd"] / exact["sd"] - 1),
        )
        ratio = exact["seconds"] / found["seconds"]
        print(
            f"| {case} | {found['seconds']:.2f} s | {exact['seconds']:.0f} s "
            f"| {ratio:.0f}x | {means.mean():.2f} ({means.max():.2f}) "
            f"| {sds.mean():.0%} ({sds.max():.0%}) |",
            flush=True,
        )
        golden[case] = {name: np.round(exact[name], 4).tolist() for name in ("estimate", "sd")}
    if arguments.write_golden:
        GOLDEN.write_text(json.dumps(golden) + "\n")


if __name__ == "__main__":
    main()
