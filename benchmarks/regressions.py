"""Slopes on estimated opinion are set against the true ones, in simulated countries.

Each poll of 1,500 (a wave) is fitted once, and then explains several simulated policies.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scenarios import Scenario, World
from scipy import stats

import poststrat


@dataclass(frozen=True)
class Case:
    """Opinion adds `slope` to the policy for each of its SDs, and the control adds half."""

    formula: str = "policy ~ estimate"
    slope: float = 1.0
    noise: float | None = 0.7  # or None for a logit
    poll: dict[str, Any] = field(default_factory=dict)


PANEL = {"waves": 5, "size": 7500}
CASES = {
    "numeric": Case(),
    "numeric, little noise": Case(noise=0.2),
    "no effect": Case("policy ~ estimate + z", slope=0),
    "the model's covariate": Case("policy ~ estimate + x"),
    "a control that the model lacks": Case("policy ~ estimate + z"),
    "yes/no": Case(noise=None),
    "yes/no, 400 areas": Case(
        "policy ~ estimate + x", noise=None, poll={"areas": 400, "size": 20_000}
    ),
    "3,000 areas": Case("policy ~ estimate + x", poll={"areas": 3000, "size": 30_000}),
    "panel": Case("policy ~ estimate + x", poll=PANEL),
    "panel, fixed effects": Case("policy ~ estimate + factor(state)", poll=PANEL),
    "panel, fixed effects, polls of 5,000": Case(
        "policy ~ estimate + factor(state)", poll=PANEL | {"size": 25_000}
    ),
    "panel, fixed effects, polls of 20,000": Case(
        "policy ~ estimate + factor(state)", poll=PANEL | {"size": 100_000}
    ),
    "panel, yes/no": Case(noise=None, poll=PANEL),
}


def policies(case: Case, world: World, seed: int) -> Iterator[tuple[pd.DataFrame, float]]:
    """Yield tables of areas without end, each with its true slope."""
    rng = np.random.default_rng([seed, 2])  # The world has the plain seed.
    by = ["state", *["year"] * (world.scenario.waves > 1)]
    areas, truth = world.frame.groupby(by, as_index=False)["x"].first(), world.truth(by)
    opinion, area = stats.zscore(truth), areas["state"].factorize()[0]
    areas["z"] = 0.7 * opinion + 0.7 * rng.normal(size=len(areas))
    linear = case.slope * opinion + sum(0.5 * areas[x] for x in "xz" if f"+ {x}" in case.formula)
    while True:
        # In a panel, what else moves an area's policy lasts from year to year.
        lasting = rng.normal(0, 0.4, (area.max() + 1, world.scenario.waves)).cumsum(axis=1).ravel()
        policy = linear + lasting * (world.scenario.waves > 1)
        if case.noise is None:
            policy = 1 * (policy > rng.logistic(size=len(areas)))
        else:
            policy = policy + rng.normal(0, case.noise, len(areas))
        yield areas.assign(policy=policy), case.slope / truth.std()


def one_run(
    case: Case, method: str, seed: int, draws: int, each: int
) -> Iterator[dict[str, float]]:
    world = World(Scenario(**case.poll), seed)
    options = world.roles | {"method": method, "draws": draws, "seed": seed, "stratum": None}
    result = poststrat.estimate_draws(world.survey, world.frame, **options)
    for _, (areas, truth) in zip(range(each), policies(case, world, seed), strict=False):
        found = result.regress(case.formula, areas).set_index("term").loc["estimate"]
        yield {
            "seed": seed,
            "ratio": found["estimate"] / truth if truth else np.nan,
            "covered": found["lower"] <= truth <= found["upper"],
            "width": (found["upper"] - found["lower"]) / truth if truth else np.nan,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help="by default, all")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--polls", type=int, default=100)
    parser.add_argument("--policies", type=int, default=1, help="for each poll")
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0, help="of the first poll")
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    print("Synthetic polls. Slopes and 90% intervals' widths are multiples of the true slope.\n")
    print("| Case | Mean slope (s.e.) | Median | Coverage | Width | Seconds |")
    print("|---" * 6 + "|")
    for name in options.cases:
        started, seeds = time.process_time(), range(options.seed, options.seed + options.polls)
        about = options.draws, options.policies
        runs = pd.DataFrame(
            [x for y in seeds for x in one_run(CASES[name], options.method, y, *about)],
            columns=["seed", "ratio", "covered", "width"],
        ).astype(float)
        ratio = runs.groupby("seed")["ratio"].mean()
        print(
            f"| {name} | {ratio.mean():.2f} ({ratio.sem():.2f}) | {runs['ratio'].median():.2f} | "
            f"{runs['covered'].mean():.0%} | {runs['width'].median():.2f} | "
            f"{time.process_time() - started:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
