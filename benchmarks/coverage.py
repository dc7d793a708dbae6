"""The grid: every pair of features, and random fuller combinations, against a simulated truth.

A case fails if it is refused, if some kind of its 90% intervals covers under 80% beyond noise, or
if `auto`'s error is over 10% above `mrp`'s beyond noise. A new feature adds its factor to FACTORS.
"""

import argparse
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations, product
from unittest.mock import patch

import numpy as np
import pandas as pd
from scenarios import DEMOGRAPHICS, Scenario, World
from scipy import stats

import poststrat
from poststrat.estimators.problem import placing

# For each level, what it changes in the scenario or, in capitals, in the call. The first is usual.
FACTORS = {
    "method": {
        x: {"METHOD": x} for x in ("auto", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "direct")
    },
    "answer": {
        "even": {},
        "rare": {"answer": "rare"},
        "ordered": {"answer": "ordered"},
        "polarised": {"answer": "ordered", "polarisation": 0.15},
        "unordered": {"answer": "unordered"},
        "election": {"answer": "election"},
        "scale": {"answer": "scale", "polarisation": 0.15},
        "amount": {"answer": "amount"},
        "items": {"answer": "items"},
    },
    "size": {str(x): {"size": x} for x in (1500, 500, 10_000, 100_000)},
    "areas": {str(x): {"areas": x} for x in (50, 10, 400, 3000)},
    "by": {
        "area": {"BY": ["state"]},
        "nation": {"BY": []},
        "race": {"BY": ["race"], "race_gap_sd": 0.2},
        "subgroup": {"BY": ["state", "race"], "race_gap_sd": 0.15, "race_gap_slope": 0.4},
        "market": {"BY": ["market"], "market_sd": 0.2},
    },
    "waves": {"1": {}, "3": {"waves": 3}, "24": {"waves": 24}},
    "weights": {
        "none": {},
        "informative": {"trait_odds": 3},
        "by_area": {"equal_areas": True},
        "raked": {"trait_odds": 2, "response_of_young": 0.4, "RAKED": True},
    },
    "clusters": {"no": {}, "yes": {"cluster_size": 10, "cluster_sd": 0.4}},
    "firms": {"1": {}, "4": {"FIRMS": [0.55, 0.25, 0.15, 0.05], "house_sd": 0.15}},
    "history": {"no": {}, "yes": {"change_sd": 0.1}},
    "placed": {"area": {}, "projected": {"is_projected": True}, "zip": {"has_zip_codes": True}},
    "frame": {"whole": {}, "margins": {"MARGINS": True}},
    "party": {"no": {}, "yes": {"has_party": True}},
    "treatment": {"no": {}, "yes": {"effect": 0.4}},
    "poll_error": {"none": {}, "default": {"POLL_ERROR": None}, "stated": {"poll_error": 0.02}},
    "regress": {"no": {}, "yes": {"REGRESS": True}},
}
# Pairs that have no meaning, or that poststrat does not offer.
EXCLUDED = [
    # It is each group's own mean, with no model to correct a sample or to reach past it.
    ("method=direct", "waves=3 waves=24 firms=4 poll_error=stated weights=by_area"),
    ("method=direct", "placed=projected"),
    # A regression needs a posterior for each of many areas.
    ("regress=yes", "method=direct by=nation by=race"),
    # Many waves of so many areas are too slow for the grid, or past the limits.
    ("waves=24", "areas=400 areas=3000"),
    # A history sets priors.
    ("history=yes", "method=direct method=srp"),
    # A scale is part of a multilevel model, and no true result is in its units.
    ("answer=items", "method=direct method=srp history=yes"),
]
LEAST_COVERAGE, MOST_RELATIVE_ERROR = 0.8, 1.1
FALSE_ALARMS = 0.01  # the chance that noise fails a kind of interval that is just at its limit
FEWEST_RUNS, ENOUGH_RESPONDENTS = 3, 100_000  # a poll so large, and so slow, may pass in one run
POLICIES, SHARES = 2, ["zip", "state", "share"]


def words(case: dict[str, str]) -> list[str]:
    return [f"{name}={level}" for name, level in case.items()]


def is_valid(case: dict[str, str]) -> bool:
    chosen = set(words(case))
    return not any(one in chosen and chosen & set(others.split()) for one, others in EXCLUDED)


def random_cases(rng: np.random.Generator, fixed: dict[str, str]) -> Iterator[dict[str, str]]:
    while True:
        case = {name: str(rng.choice(list(levels))) for name, levels in FACTORS.items()} | fixed
        if is_valid(case):
            yield case


def all_pairs(rng: np.random.Generator) -> list[dict[str, str]]:
    """Few cases that hold every valid pair of levels, each the best of many random ones."""
    pairs = (
        {one: x, other: y}
        for one, other in combinations(FACTORS, 2)
        for x, y in product(FACTORS[one], FACTORS[other])
    )
    usual = {name: next(iter(levels)) for name, levels in FACTORS.items()}
    left = {tuple(words(x)): x for x in pairs if is_valid(usual | x)}
    cases = []
    while left:
        drawn = random_cases(rng, next(iter(left.values())))
        held = {
            x: {*combinations(words(dict(x)), 2)}
            for x in (tuple(next(drawn).items()) for _ in range(200))
        }
        best = max(held, key=lambda case: len(held[case] & left.keys()))
        cases.append(dict(best))
        left = {key: pair for key, pair in left.items() if key not in held[best]}
    return cases


def parsed(text: str) -> dict[str, str]:
    """From words such as "answer=rare size=500". The other factors are at their usual levels."""
    usual = {name: next(iter(levels)) for name, levels in FACTORS.items()}
    return usual | dict(word.split("=") for word in text.split())


def described(case: dict[str, str]) -> str:
    usual = set(words(parsed(""))[1:])
    return " ".join(word for word in words(case) if word not in usual)


def one_run(case: dict[str, str], seed: int, draws: int) -> dict[str, float]:
    """Each kind of interval's coverage, and the mean absolute errors."""
    changes = {k: x for name, level in case.items() for k, x in FACTORS[name][level].items()}
    call = {name.lower(): changes.pop(name) for name in [*changes] if name.isupper()}
    firms = tuple(round(changes["size"] * share) for share in call.pop("firms", []))
    world = World(Scenario(**changes, firms=firms), seed)
    by = [*call["by"], *["year"] * (world.scenario.waves > 1)]
    is_raked, from_margins, regresses = (
        call.pop(x, False) for x in ("raked", "margins", "regress")
    )
    survey, frame = world.survey, world.frame
    if is_raked:
        raked = poststrat.survey_weights(survey, world.census, DEMOGRAPHICS, weights="weight")
        survey = survey.assign(weight=raked)
    if from_margins:
        frame = poststrat.build_frame(world.margins(), survey=survey, area="state")

    def estimate(**options: object) -> poststrat.Estimates:
        # The country's own ZIP codes stand in for those of the US.
        with patch.object(placing, "load_shares", lambda *_: world.zip_codes[SHARES]):
            return poststrat.estimate_draws(survey, frame, draws=draws, seed=seed, **options)

    history = world.history() if world.scenario.change_sd else {}
    result = estimate(**world.roles | call | history)
    table = world.scored(result.table, by)

    found = {"all": table["covered"].mean(), "error": table["error"].abs().mean()}
    for name in {"race", "category"} & set(table):
        found |= table.groupby(name)["covered"].mean().add_prefix(f"{name} ").to_dict()
    for kind, name in (("change", "year"), ("effect", "arm")):
        if name in table:
            truth = (table["estimate"] - table["error"]).groupby(table[name])
            first, last = table[name].min(), table[name].max()
            change = truth.get_group(last).to_numpy() - truth.get_group(first).to_numpy()
            gaps = result.contrast({name: last}, {name: first})
            is_covered = (gaps["lower"] <= change) & (change <= gaps["upper"])
            found[kind] = is_covered[gaps["lower"].notna()].mean()
    if regresses:
        found["slope"] = slope_coverage(result, table, seed)
    if call["method"] == "auto":
        plain = estimate(**world.roles | call | {"method": "mrp"}).table
        found["mrp's error"] = world.scored(plain, by)["error"].abs().mean()
    return found


def slope_coverage(result: poststrat.Estimates, scored: pd.DataFrame, seed: int) -> float:
    """Regress a few policies, which rise by one with each SD of true opinion, on the estimates."""
    if "category" in scored:
        first = scored["category"].iloc[0]
        result, scored = result.share([first]), scored[scored["category"] == first]
    truth, rng = scored["estimate"] - scored["error"], np.random.default_rng([seed, 2])
    covered = []
    for _ in range(POLICIES):
        areas = scored[result.keys.columns].assign(policy=rng.normal(truth / truth.std(), 0.7))
        slope = result.regress("policy ~ estimate", areas).set_index("term").loc["estimate"]
        covered.append(slope["lower"] <= 1 / truth.std() <= slope["upper"])
    return float(np.mean(covered))


@dataclass
class Verdict:
    case: dict[str, str]
    runs: list[dict[str, float]] = field(default_factory=list)
    refusal: str = ""
    seconds: float = 0.0

    def _margins(self) -> pd.DataFrame:
        """By how much each run keeps each rule."""
        runs = pd.DataFrame(self.runs)
        margins = runs.drop(columns=["error", "mrp's error"], errors="ignore") - LEAST_COVERAGE
        if "mrp's error" in runs:
            margins["error"] = MOST_RELATIVE_ERROR * runs["mrp's error"] - runs["error"]
        return margins

    @property
    def is_open(self) -> bool:
        fewest = 1 if int(self.case["size"]) >= ENOUGH_RESPONDENTS else FEWEST_RUNS
        return len(self.runs) < fewest or bool((self._margins().mean() < 0).any())

    @property
    def failures(self) -> list[str]:
        if self.refusal:
            return [self.refusal]
        margins = self._margins()
        noise = margins.sem() * stats.t.isf(FALSE_ALARMS, margins.count() - 1)
        # A few runs that all miss a single interval have no spread, and still prove little.
        all_missed = stats.binom.cdf(0, margins.count(), LEAST_COVERAGE) < FALSE_ALARMS
        is_short = (margins.mean() + noise < 0) & ((margins.sem() > 0) | all_missed)
        return list(margins.columns[is_short])

    def __str__(self) -> str:
        means = pd.DataFrame(self.runs).mean()
        coverage = means.drop(["error", "mrp's error"], errors="ignore")
        figures = ["", "", ""]
        if len(coverage.dropna()):
            relative = means["error"] / means.get("mrp's error", np.nan)
            worst = f"{coverage.min():.0%} {coverage.idxmin()}"
            figures = [f"{coverage['all']:.0%}", worst, f"{relative:.2f}".replace("nan", "")]
        verdict = f"FAILS: {', '.join(self.failures)}" if self.failures else "ok"
        cells = [described(self.case), len(self.runs), *figures, f"{self.seconds:.0f}", verdict]
        return f"| {' | '.join(map(str, cells))} |"


def judged(
    case: dict[str, str], seed: int = 0, fewest: int = 0, most: int = 24, draws: int = 400
) -> Verdict:
    """Runs are added while some mean is on the wrong side of its limit."""
    verdict, started = Verdict(case), time.process_time()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        while len(verdict.runs) < fewest or (verdict.is_open and len(verdict.runs) < most):
            try:
                verdict.runs.append(one_run(case, 1000 * seed + len(verdict.runs), draws))
            except poststrat.PoststratError as error:
                verdict.refusal = f"refused ({error})"
                break
    verdict.seconds = time.process_time() - started
    return verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help='such as "answer=rare size=500"; by default, all')
    parser.add_argument("--random", type=int, default=20, help="cases besides those of the pairs")
    parser.add_argument("--seed", type=int, default=1, help="of the cases and their worlds")
    parser.add_argument("--fewest", type=int, default=0, help="runs of a case")
    parser.add_argument("--most", type=int, default=24, help="runs of a case that is in doubt")
    parser.add_argument("--skip", type=int, default=0, help="cases, to take up a broken run")
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    rng = np.random.default_rng(options.seed)
    drawn = random_cases(rng, {})
    cases = [*map(parsed, options.cases)]
    cases = cases or [*all_pairs(rng), *(next(drawn) for _ in range(options.random))]
    cases = cases[options.skip :]
    print("Synthetic polls. Coverage is of 90% intervals.\n")
    print("| Case | Runs | Coverage | Least | Error against mrp's | Seconds | Verdict |")
    print("|---" * 7 + "|")
    failed, judge = 0, partial(judged, seed=options.seed, fewest=options.fewest, most=options.most)
    with ProcessPoolExecutor(options.cores) as pool:
        for done in as_completed(pool.submit(judge, case) for case in cases):
            verdict = done.result()
            failed += bool(verdict.failures)
            print(verdict, flush=True)
    print(f"\n{failed} of {len(cases)} cases fail.")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
