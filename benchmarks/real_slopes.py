"""Slopes on real opinion are set against the true ones. Only the policies are synthetic.

Run it where `replicate` has run. Each large survey is the population of some polls of 1,500.
"""

import warnings
from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd
from categories import DEMOGRAPHICS
from scipy import stats

import poststrat
from poststrat.surveys.recoded import Recoded

QUESTIONS = {
    ("cces_2006", 2006): "aff_act ban_gaymarr cafta env_over_jobs minwage pro_choice ss_priv",
    ("cces_2016", 2016): "trump party_democrat born_again ideology",
    ("nationscape_2020", 2020): "legal_marijuana cap_carbon guns_assault minimum_wage_15d",
    ("ces_2024", 2024): "approval economy",
}
COVARIATES = ["dem_lean", "rural"]  # The first explains most of opinion, and the second little.
FORMULAS, POLLS = {"policy ~ estimate": 0.0, "policy ~ estimate + x": 0.5}, 10


def slopes(people: pd.DataFrame, covariate: pd.Series, seed: int) -> Iterator[dict[str, object]]:
    people = people.assign(x=people["state"].map(covariate))
    frame = people.groupby(["state", "x", *DEMOGRAPHICS]).size().reset_index(name="n")
    states = people.groupby(["state", "x"], as_index=False)["y"].mean()
    truth, rng = 1 / states["y"].std(ddof=0), np.random.default_rng(seed)
    for _ in range(POLLS):
        result = poststrat.estimate_draws(
            people.sample(1500, replace=True, random_state=rng), frame, "y", "state", "auto",
            demographics=DEMOGRAPHICS, context="x", poll_error=0, draws=400,
        )  # fmt: skip
        for formula, of_control in FORMULAS.items():
            linear = truth * states["y"] + of_control * stats.zscore(states["x"])
            found = result.regress(formula, states.assign(policy=rng.normal(linear, 0.7))).iloc[1]
            covered = found["lower"] <= truth <= found["upper"]
            yield {"formula": formula, "slope": found["estimate"] / truth, "covered": covered}


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)
    found: list[dict[str, object]] = []
    for (name, year), questions in QUESTIONS.items():
        survey = Recoded.read(f"results/surveys/{name}.parquet")
        context = poststrat.load_context(year).set_index("state")
        for question, covariate in product(questions.split(), COVARIATES):
            people = survey.rows[["state", *DEMOGRAPHICS]].assign(y=survey.answers(question))
            people = people.dropna()
            if people["y"].dtype == "category":
                people["y"] = 1 * (people["y"].cat.codes >= len(people["y"].cat.categories) / 2)
            about = {"survey": name, "covariate": covariate}
            found += [x | about for x in slopes(people, context[covariate], len(found))]
    for by in (["covariate", "formula", "survey"], ["covariate", "formula"]):
        groups = pd.DataFrame(found).groupby(by)
        table = groups["slope"].agg(["mean", "sem", "median"]).join(groups["covered"].mean())
        print(table.round(2), end="\n\n")


if __name__ == "__main__":
    main()
