"""Times a sample of the cluster simulation's maximum-likelihood fits beside lme4's."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.studies.clusters.population import Electorate, StateStrata, state_table
from poststrat.studies.clusters.run import formula, simulate
from poststrat.studies.clusters.scores import score_simulation
from poststrat.studies.config import load_config


def lme4(country: StateStrata, fits: pd.DataFrame, rscript: str) -> pd.DataFrame:
    """Its estimates and seconds for each fit and state."""
    with tempfile.TemporaryDirectory() as name:
        folder, formulas = Path(name), []
        cases = {tuple(case): case for case in country.settings.cases()}
        for number, fit in enumerate(fits.itertuples(), 1):
            population = Electorate(country, cases[fit.varied, fit.sigma, fit.run])
            population.frame().to_csv(folder / f"frame_{number}.csv", index=False)
            population.poll(fit.design).to_csv(folder / f"poll_{number}.csv", index=False)
            formulas.append(formula(country.settings.terms[fit.method]) + "\n")
        (folder / "formulas.txt").write_text("".join(formulas))
        one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        script = Path(__file__).resolve().with_suffix(".R")
        subprocess.run([rscript, script, folder], check=True, env=one_thread)
        return pd.concat(
            pd.read_csv(folder / f"lme4_{number}.csv", index_col=0).assign(**fit)
            for number, fit in enumerate(fits.to_dict("records"), 1)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frame", help="such as results/frames/public/1980_three.parquet")
    parser.add_argument("--populations", type=int, default=13, help="13 is one of each setting")
    parser.add_argument("--rscript", default="Rscript")
    options = parser.parse_args()
    config = load_config({"clusters": {"posterior_runs": 0}})
    settings = config.clusters
    country = StateStrata(state_table(pd.read_parquet(options.frame)), settings, config.seed)
    cases = settings.cases()[: options.populations]

    simulate(country, cases[:1], config)  # loads the libraries
    started = time.perf_counter()
    ours = simulate(country, cases, config)
    score_simulation(ours, settings)
    our_seconds = time.perf_counter() - started

    keys = ["design", "varied", "sigma", "run", "method"]
    theirs = lme4(country, ours[keys].drop_duplicates(), options.rscript)
    both = ours.merge(theirs, on=[*keys, "state"], suffixes=("", "_lme4"), validate="1:1")
    errors = {
        "gap": 100 * (both["estimate"] - both["estimate_lme4"]).abs(),
        "mae": 100 * (both["estimate"] - both["truth"]).abs(),
        "mae_lme4": 100 * (both["estimate_lme4"] - both["truth"]).abs(),
    }
    fits = both.assign(**errors).groupby(keys)
    fits = fits.agg({"gap": "max", "mae": "mean", "mae_lme4": "mean", "seconds": "first"})
    print("| Method | Fits | lme4, s a fit | MAE | lme4's MAE | Median gap | Largest gap |")
    print("|---|---|---|---|---|---|---|")
    for method, rows in fits.dropna().groupby("method"):
        print(
            f"| {method} | {len(rows)} | {rows['seconds'].mean():.2f} | {rows['mae'].mean():.2f} "
            f"| {rows['mae_lme4'].mean():.2f} | {np.median(rows['gap']):.3f} "
            f"| {rows['gap'].max():.3f} |"
        )
    their_seconds = fits["seconds"].sum()
    print(
        f"\nMAE is in points, and a fit's gap is its largest difference in any state. Of "
        f"{len(fits)} fits, we refused {fits['mae'].isna().sum()} and lme4 failed on "
        f"{fits['mae_lme4'].isna().sum()}. Drawing, fitting and scoring took {our_seconds:.2f} s, "
        f"and lme4's fits {their_seconds:.1f} s: {their_seconds / our_seconds:.0f} times as long."
    )


if __name__ == "__main__":
    main()
