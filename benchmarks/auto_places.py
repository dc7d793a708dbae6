"""What heavy tails and neighbours do for `auto`, on synthetic polls. Needs the county results."""

import argparse
import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.special import expit

import poststrat
from poststrat.estimators.methods.defaults import usual_priors

STATES, RESPONDENTS, OUTLIER, OTHERS_SD = 50, 33, 1.5, 0.2


def outlier(seed: int) -> dict[str, float]:
    rng = np.random.default_rng(seed)
    truth = expit(np.append(OUTLIER * (-1) ** seed, rng.normal(0, OTHERS_SD, STATES - 1)))
    frame = pd.DataFrame({"state": range(STATES), "n": 1.0})
    survey = frame.loc[frame.index.repeat(RESPONDENTS), ["state"]]
    survey["y"] = rng.binomial(1, truth[survey["state"]])
    table = poststrat.estimate(survey, frame, "y", "state", "auto", poll_error=0, draws=1000)
    errors = 100 * (table["estimate"] - truth).abs()
    covered = table["lower"][0] < truth[0] < table["upper"][0]
    return {"its MAE": errors[0], "its coverage": covered, "others' MAE": errors[1:].mean()}


def counties(year: int, size: int, seed: int) -> dict[str, float]:
    """Respondents are drawn from the real results, and the models get no history or covariate."""
    rng = np.random.default_rng([year, seed])
    results = poststrat.load_results("county", lines=year).query(f"year == {year}")
    frame = results[["county", "state", "n"]].merge(
        poststrat.load_context(year)[["state", "region"]]
    )
    survey = results.sample(size, replace=True, weights="n", random_state=rng)
    survey = survey[["county"]].assign(y=rng.binomial(1, survey["value"]))
    pairs = poststrat.load_neighbours("county", year)
    pairs = pairs[pairs.isin(set(frame["county"])).all(axis=1)]
    truth, found = results.set_index("county")["value"], {}
    for name, neighbours in {"without": None, "with": pairs}.items():
        table = poststrat.estimate(
            survey, frame, "y", "county", "auto",
            region=["state", "region"], neighbours=neighbours, poll_error=0, draws=400,
        ).set_index("county")  # fmt: skip
        found[f"MAE {name}"] = 100 * (table["estimate"] - truth).abs().mean()
        found[f"coverage {name}"] = truth.between(table["lower"], table["upper"]).mean()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--sizes", type=int, nargs="*", default=[5_000, 50_000])
    options = parser.parse_args()
    warnings.simplefilter("ignore", UserWarning)
    for name, change in {"Heavy tails": {}, "Normal effects": {"outlier_chance": 0}}.items():
        with patch.dict(vars(usual_priors()), change):
            runs = pd.DataFrame(map(outlier, range(options.runs)))
        print(name, runs.mean().round(2).to_dict(), flush=True)
    for size in options.sizes:
        runs = pd.DataFrame(counties(year, size, 0) for year in (2016, 2020, 2024))
        print(f"Neighbours, {size:,} respondents", runs.mean().round(2).to_dict(), flush=True)


if __name__ == "__main__":
    main()
