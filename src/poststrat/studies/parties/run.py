"""Each poll is fitted on earlier results. Of its own election, it is told only who stood."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.fitting import run_methods
from poststrat.studies.outputs import Stored, StoredSurvey
from poststrat.studies.parties import Parties, britain
from poststrat.studies.parties.swings import swings
from poststrat.surveys.recoded import Recoded


def estimate_seats(
    survey: StoredSurvey, seats_file: Path, settings: Parties, sampling: Sampling
) -> pd.DataFrame:
    seats = britain.read_seats(seats_file)
    survey = survey.with_rows(survey.rows.dropna(subset="weight"))
    tables = britain.frame_of(seats, survey.rows), britain.results_of(seats)
    return _estimated(survey, *tables, settings, sampling, "seat", context="leave")


def estimate_states(
    survey: StoredSurvey, frame: Stored, results: Stored, settings: Parties, sampling: Sampling
) -> pd.DataFrame:
    survey = survey.with_rows(fifty_states(survey.rows))
    tables = fifty_states(frame), fifty_states(results)
    return _estimated(survey, *tables, settings, sampling, "state", context=[])


def _estimated(
    survey: Recoded,
    frame: pd.DataFrame,
    results: pd.DataFrame,
    settings: Parties,
    sampling: Sampling,
    area: str,
    **options: Any,
) -> pd.DataFrame:
    """Return the methods' and the baselines' estimates, beside the truth where a party stood."""
    ((name, poll),), methods = settings.polls.items(), settings.methods
    results = results[[area, "category", "year", "value"]].astype({area: "str", "category": "str"})
    history = results[results["year"] < survey.year]
    truth = results[(results["year"] == survey.year) & (results["value"] > 0)].drop(columns="year")
    standing = truth[[area, "category"]]

    wide = partial(pd.pivot, index=area, columns="category", values="value")
    last, stands = wide(history[history["year"] == history["year"].max()]), wide(truth).notna()
    people = frame["n"].groupby(frame[area].astype("str")).sum()
    options |= {"demographics": poll.demographics, "turnout": poll.turnout, "as_published": False}
    options |= {"history": history, "standing": standing}
    tables = []
    for question in poll.questions:
        tables.append(run_methods(survey, frame, question, methods, sampling, area, **options))
        for method, shares in swings(last, _polled(survey, question), stands, people).items():
            table = shares.reset_index().melt(area, var_name="category", value_name="estimate")
            tables.append(table.assign(method=method, question=question))
    table = pd.concat(tables).merge(truth.rename(columns={"value": "truth"}))
    return keyed(table.rename(columns={area: "area"}), survey=name, year=survey.year)


def _polled(survey: Recoded, question: str) -> pd.Series:
    weights = survey.rows.get("weight", pd.Series(1.0, survey.rows.index))
    totals = weights.groupby(survey.answers(question).astype("str")).sum()
    return totals.div(totals.sum())
