"""Each method is fitted with `time`, year by year, and once as if nothing changed."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.core.vocabulary import fifty_states, us_states
from poststrat.studies.fitting import run_methods
from poststrat.studies.outputs import Stored, StoredSurvey, finished, scored
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import coverage_heading
from poststrat.studies.time import Years
from poststrat.surveys.recoded import Recoded

CELL = ["state", "year"]


def estimate_years(
    survey: StoredSurvey, context: Stored, settings: Years, sampling: Sampling
) -> pd.DataFrame:
    """Fit samples of a survey, whose whole make-up is the frame and whose means are the truth."""
    (question,) = settings.questions
    people = fifty_states(survey.rows)[[*CELL, *settings.demographics, question]].dropna()
    people = people[people["year"].isin(settings.years or people["year"])]
    frame = people.value_counts([*CELL, *settings.demographics]).rename("n").reset_index()
    frame = frame[frame["n"] > 0].merge(us_states()[["state", "region"]])
    frame = frame.merge(context[[*CELL, *settings.context]])
    by_cell = people.groupby(CELL, observed=True)[question]
    truth = by_cell.agg(truth="mean", truth_se="sem").reset_index()
    people = people.merge(context[[*CELL, *settings.context]])
    tables = []
    for repeat in range(1, settings.repeats + 1):
        rng = np.random.default_rng([sampling.seed, repeat])
        sample = people.sample(frac=1, random_state=rng).groupby("year").head(settings.size)
        fits = pd.concat(_fits(sample, frame, question, settings, sampling))
        tables.append(keyed(fits.assign(question=question).merge(truth), repeat=repeat))
    return pd.concat(tables, ignore_index=True)


def _fits(
    sample: pd.DataFrame, frame: pd.DataFrame, question: str, settings: Years, sampling: Sampling
) -> Iterator[pd.DataFrame]:
    options = settings.model_dump(include={"demographics", "context", "methods"})
    options |= {"question": question, "sampling": sampling, "poll_error": 0}

    def run(rows: pd.DataFrame, cells: pd.DataFrame, **more: Any) -> pd.DataFrame:
        return run_methods(Recoded(rows), cells, **options, **more)

    def named(table: pd.DataFrame, ending: str) -> pd.DataFrame:
        return table.assign(method=table["method"] + ending)

    yield run(sample, frame, time="year", as_published=False)
    # In a paper's model only the nation moves. `auto` adds its terms for any grouping.
    yield named(run(sample, frame, by=CELL, terms=["year"]), "_pooled")
    for year, rows in sample.groupby("year"):
        cells = frame[frame["year"] == year]
        yield named(run(rows, cells), "_yearly").assign(year=year)
        national = {"method": "national", "estimate": rows[question].mean()}
        yield cells[CELL].drop_duplicates().assign(**national)


def evaluate(estimates: Stored, scoring: Scoring) -> dict[str, Any]:
    scores = scored(estimates, scoring)
    errors = (100 * scores["rmse"]) ** 2
    table = errors.groupby([scores["method"], scores["question"]], sort=False).mean().unstack()
    table["all"] = table.mean(axis="columns")
    table[coverage_heading(scores)] = (
        scores.groupby("method")["coverage"].mean().map("{:.0%}".format, "ignore")
    )
    text = table.rename_axis(columns=None).to_string(float_format="{:.1f}".format, na_rep="-")
    return finished(estimates, scores, scoring, ["Mean squared error, in points squared", text])
