"""Estimates of the Democratic vote are set beside the results, and baselines that use no poll."""

from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.disclosure import shareable_estimates
from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.tables.context import with_context
from poststrat.analysis.tables.state_tables import earlier_lean, election_history
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.diagnostics import poll_diagnostics
from poststrat.studies.elections import OWN_SCHEME, Elections
from poststrat.studies.fitting import run_methods
from poststrat.studies.outputs import Stored, StoredSurvey, finished, scored, summary_tables
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import PREVIOUS
from poststrat.studies.votes import true_shares, vote_questions

KEYS = Elections.run_keys
# Each baseline averages this many earlier elections.
BASELINES = {"national": 0, PREVIOUS: 1, "three_previous": 3}


def estimate_election(
    name: str,
    samples: dict[str, tuple[StoredSurvey, Stored]],
    context_file: Path,
    results: Stored,
    settings: Elections,
    sampling: Sampling,
) -> dict[str, pd.DataFrame]:
    """Fit every method to one poll. Nothing here sees that year's result.

    `samples` has the poll and its frame in each scheme.
    """
    poll = samples[OWN_SCHEME][0]
    history = election_history(results[results["year"] < poll.year], settings.share)
    tables = []
    for question in vote_questions(name, poll.rows, settings.questions, settings.share):
        for specification, choice in settings.specifications_for(name).items():
            survey, frame = samples[choice.scheme or OWN_SCHEME]
            table = run_methods(
                survey.with_rows(fifty_states(survey.rows)),
                with_context(fifty_states(frame), "state", context_file, choice.context, poll.year),
                question,
                choice.methods or settings.methods,
                sampling,
                demographics=settings.polls[name].demographics,
                context=choice.context,
                history=history if choice.history else None,
            )
            tables.append(keyed(table, survey=name, year=poll.year, specification=specification))
    return {
        "estimates": pd.concat(tables, ignore_index=True),
        "diagnostics": poll_diagnostics(name, *samples[OWN_SCHEME]),
    }


def baselines(shares: pd.DataFrame, year: int) -> pd.DataFrame:
    """Predict each state's lean from its last contested elections before `year`, or else as 0."""
    states = shares.loc[shares["year"] == year, "state"]
    tables = []
    for method, count in BASELINES.items():
        lean = earlier_lean(shares, year, count)
        tables.append(states.to_frame().assign(method=method, relative=states.map(lean).fillna(0)))
    return pd.concat(tables)


def with_truth(estimates: pd.DataFrame, results: pd.DataFrame, share: str) -> pd.DataFrame:
    """Add the baselines and the truth to the estimates."""
    shares = true_shares(estimates, results, share)
    runs = []
    for _, run in estimates.groupby(KEYS, sort=False):
        keys = run[KEYS].iloc[0].to_dict()
        runs += [run, baselines(shares, keys["year"]).assign(**{k: keys[k] for k in KEYS})]
    return pd.concat(runs).merge(shares, on=["state", "year"]).drop(columns="contested")


def evaluate(
    estimates: Stored, diagnostics: Stored, results: Stored, share: str, scoring: Scoring
) -> dict[str, Any]:
    estimates = with_truth(estimates, results, share)
    scores = scored(estimates, scoring)
    table = shareable_estimates(estimates).drop(columns="record")
    # Methods that take no covariate are the same in every specification.
    repeats = scores["method"].isin([*BASELINES, "direct", "direct_unweighted"])
    repeats &= scores["specification"] != scores["specification"].iloc[0]
    summary = summary_tables(scores[~repeats], scoring)
    return finished(estimates, scores, scoring, summary, table=table, diagnostics=diagnostics)
