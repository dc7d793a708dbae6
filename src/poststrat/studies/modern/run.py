"""Each method is fitted to whole polls and subsamples, and set beside the previous election."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.frames.us.registry import divides_states
from poststrat.studies.fitting import run_methods, subsamples
from poststrat.studies.modern import Modern
from poststrat.studies.outputs import Stored, StoredSurvey
from poststrat.studies.scoring import PREVIOUS
from poststrat.surveys.recoded import Recoded

WHOLE, RECALLED = "whole", "auto_recalled"


def estimate_areas(
    name: str,
    level: str,
    survey: StoredSurvey,
    frame: Stored,
    context: Stored,
    results: Stored,
    settings: Modern,
    sampling: Sampling,
) -> pd.DataFrame:
    """Fit one poll on earlier results alone. Its weights may be raked to the vote, so go unused."""
    poll = settings.polls[name]
    survey = replace(survey, year=poll.election or survey.year)
    results = results[[level, "year"]].assign(value=results[poll.result]).dropna()
    history = results[results["year"] < survey.year]
    frame = frame.merge(context[[level, *settings.context]])
    people = frame.groupby(level, observed=True)["n"].sum()
    options: dict[str, Any] = {
        "sampling": sampling,
        "area": level,
        "region": ["state", "region"] if divides_states(level) else ["region"],
        "demographics": settings.demographics,
        "context": settings.context,
        "weights": None,
        "as_published": False,
    }
    truth = _scored_areas(results, history, survey, people, level)
    baseline = truth[[level]].assign(method=PREVIOUS, relative=truth.pop("previous"))
    rows, tables = survey.rows.dropna(subset=[poll.question, *settings.demographics]), []
    repeats = {size: settings.repeats for size in settings.sizes if size < len(rows)}
    for size, repeat, sample in [(WHOLE, 1, rows), *subsamples(rows, repeats, sampling.seed)]:
        fit = partial(run_methods, survey.with_rows(sample), frame, poll.question, **options)
        # Other methods stand for usual practice, with just the last vote as a covariate.
        fits = [
            fit(methods=[x], history=history if x == "auto" else None) for x in settings.methods
        ]
        if poll.recalled:
            recalled = fit(methods=["auto"], history=history, recalled=poll.recalled)
            fits.append(recalled.assign(method=RECALLED))
        table = pd.concat([*fits, baseline]).merge(truth).rename(columns={level: "area"})
        tables.append(keyed(table, level=level, sample=str(size), repeat=repeat))
    table = pd.concat(tables, ignore_index=True).assign(question=poll.question)
    return keyed(table, survey=name, year=survey.year)


def _scored_areas(
    results: pd.DataFrame, history: pd.DataFrame, survey: Recoded, people: pd.Series, level: str
) -> pd.DataFrame:
    """Keep the areas that have this result and the last, and give each net of the nation's."""
    years = {"truth": survey.year, "previous": history["year"].max()}
    shares = results.pivot(index=level, columns="year", values="value")
    table = pd.DataFrame({x: shares[year] for x, year in years.items()} | {"population": people})
    table = table.dropna()

    def relative(name: str) -> pd.Series:
        return table[name].sub(np.average(table[name], weights=table["population"]))

    table = table.assign(relative_truth=relative("truth"), previous=relative("previous"))
    return table.rename_axis(level).reset_index()
