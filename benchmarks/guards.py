"""How often the guards that go by statistics refuse honest data, and faulty data.

Run it in a folder where `replicate` has finished.
"""

import warnings
from collections import defaultdict

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from poststrat import DataError, calibrate, estimate_draws, load_results
from poststrat.core.counts import people_counts
from poststrat.core.missing_codes import likely_answer_codes, refuse_missing_codes
from poststrat.estimators.problem.posing import pose
from poststrat.estimators.spec import Spec
from poststrat.frames.double_counting import refuse_double_counting

DEMOGRAPHICS = ["race", "sex", "age", "educ"]
CENSUS = {1968: 1970, 1972: 1970, 1976: 1980, 1980: 1980, 1984: 1980, 2000: 2000}
rng = np.random.default_rng(1)
refusals = defaultdict(list)


def refuses(step, *arguments, **options):
    try:
        step(*arguments, **options)
    except DataError:
        return True
    return False


def both_ways(case, survey, frame, question, year, kind, results):
    for side, value in (("honest", results["value"]), ("faulty", 1 - results["value"])):
        table = results.assign(value=value)
        if kind == "known":
            table = table[["state", "value"]].rename(columns={"value": question})
        spec = Spec.of(
            outcome=question, area="state", method="auto", demographics=DEMOGRAPHICS, year=year,
            weights="weight" if "weight" in survey else None, **{kind: table},
        )  # fmt: skip
        refusals[case, side].append(refuses(pose, spec, survey, frame))


def elections():
    shares = load_results("state")[["state", "year", "value"]]
    for year, census in CENSUS.items():
        survey = pd.read_parquet(f"results/surveys/anes_{year}.parquet")
        frame = pd.read_parquet(f"results/frames/public/{census}_three.parquet")
        for question in ("vote_intention", "reported_vote"):
            poll = survey, frame, question, year
            both_ways("ANES: known", *poll, "known", shares[shares["year"] == year])
            known = shares[shares["year"] == year]
            result = estimate_draws(
                survey, frame, question, "state", "mrp", demographics=DEMOGRAPHICS, draws=100
            )
            for side, table in (("honest", known), ("faulty", known.eval("value = 1 - value"))):
                refusals["ANES: calibrate", side].append(refuses(calibrate, result, table, "state"))
            both_ways("ANES: history", *poll, "history", shares[shares["year"] < year])
            both_ways("ANES: last election", *poll, "history", shares[shares["year"] == year - 4])


def years_like(shares, noise, count=4):
    years = {x: expit(logit(shares) + rng.normal(0, noise, len(shares))) for x in range(count)}
    return pd.concat(years, names=["year", "state"]).rename("value").reset_index()


def subsamples():
    people = pd.read_parquet("results/surveys/cces_2006.parquet")
    frame = people.groupby(["state", *DEMOGRAPHICS]).size().reset_index(name="n")
    for question in people.attrs["questions"]:
        truth = people.groupby("state")[question].mean()
        for size in [300, 1500] * 15:
            poll, case = (people.sample(size, random_state=rng), frame, question, 4), f"CCES {size}"
            both_ways(f"{case}: known", *poll, "known", truth.reset_index(name="value"))
            both_ways(f"{case}: history", *poll, "history", years_like(truth, 0.1))
            unrelated = truth * 0 + 0.5
            both_ways(f"{case}: noise", *poll, "history", years_like(unrelated, 0.4))
            both_ways(f"{case}: one year of noise", *poll, "history", years_like(unrelated, 0.4, 1))


def answers():
    honest = {
        "ages": lambda n: (18 + rng.gamma(3, 10, n)).round().clip(18, 105),
        "counts": lambda n: rng.negative_binomial(1, 0.1, n),
        "thermometers": lambda n: rng.choice([0, 15, 30, 40, 50, 60, 70, 85, 100], n),
        "0-10": lambda n: rng.binomial(10, rng.beta(2, 2, n)),
        "rounded normal": lambda n: rng.normal(rng.uniform(-10, 40), rng.uniform(3, 15), n).round(),
        "1-9": lambda n: 1 + rng.binomial(8, rng.beta(rng.uniform(1, 3), rng.uniform(1, 3), n)),
    }
    for name, draw in honest.items():
        for size in [100, 1500] * 500:
            values = draw(size).astype(float)
            refusals[f"answers: {name}", "honest"].append(len(likely_answer_codes(values)) > 0)
            stated = f"answers: {name}, family stated"
            refusals[stated, "honest"].append(refuses(refuse_missing_codes, values, "", ""))
            values[:3] = 999
            refusals[stated, "faulty"].append(refuses(refuse_missing_codes, values, "", ""))


def weights_and_covariates():
    for _ in range(1000):
        spread = rng.uniform(0.3, 1.5)
        columns = {
            "weights": rng.lognormal(0, spread, 1500).round(rng.integers(1, 5)),
            "whole covariates": rng.lognormal(rng.uniform(1, 6), spread, 50).round(),
        }
        for (name, values), code in zip(columns.items(), (9999, -999), strict=True):
            refusals[name, "honest"].append(refuses(refuse_missing_codes, values, "", ""))
            values[0] = code
            refusals[name, "faulty"].append(refuses(refuse_missing_codes, values, "", ""))


def frames():
    for _ in range(1000):
        levels = {"area": range(rng.integers(2, 20)), "group": range(1, rng.integers(3, 6))}
        frame = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
        people = rng.lognormal(rng.uniform(6, 8), 1, len(frame)).round(rng.integers(-2, 1)) + 100
        frame["n"] = people
        totals = frame.groupby("area")["n"].sum().reset_index().assign(group=0)
        survey = frame[frame["area"] > 0]
        for side, table in (("honest", frame), ("faulty", pd.concat([frame, totals]))):
            refusals["unnamed totals", side].append(
                refuses(refuse_double_counting, table, "", ["area"], survey=survey)
            )
        people = rng.lognormal(7, 1, len(frame))
        typed = np.where(people < 999.5, people.round(), people.round() / 1000)
        for side, counts in (("honest", (people / 100).round(3)), ("faulty", typed)):
            if side == "honest" or people.min() < 999.5 < people.max():
                table = frame.assign(n=counts)
                refusals["dotted counts", side].append(refuses(people_counts, table, "n", ""))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in (answers, weights_and_covariates, frames, elections, subsamples):
        part()
    cells = pd.Series({key: f"{sum(x)}/{len(x)}" for key, x in refusals.items()})
    print(cells.unstack(sort=False).fillna("").to_string())
