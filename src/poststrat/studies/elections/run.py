"""Estimates of the Democratic vote are set beside the results, and baselines that use no poll."""

from collections.abc import Sequence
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
from poststrat.studies.outputs import (
    Stored,
    StoredSurvey,
    finished,
    summary_text,
    with_stack_weights,
)
from poststrat.studies.scoring import score, summary_table
from poststrat.studies.votes import true_shares, vote_questions, with_variances_raised

KEYS = Elections.run_keys
# Each baseline averages this many earlier elections.
BASELINES = {"national": 0, "previous_election": 1, "three_previous": 3}

CAVEAT = (
    "Errors are in points, relative to national support. Frames count adults, while results\n"
    "count voters. The paper's figures come from Gallup polls: on any other poll this is a\n"
    "replication of its design, not of its numbers."
)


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


def score_elections(
    estimates: pd.DataFrame, results: pd.DataFrame, settings: Elections
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Add the baselines and the truth to the estimates, and score them."""
    shares = true_shares(estimates, results, settings.share)
    runs = []
    for _, run in estimates.groupby(KEYS, sort=False):
        keys = run[KEYS].iloc[0].to_dict()
        runs += [run, baselines(shares, keys["year"]).assign(**{k: keys[k] for k in KEYS})]
    table = pd.concat(runs).merge(shares.drop(columns="contested"), on=["state", "year"])
    table = table.astype({"respondents": "Int64", "left_out": "Int64"})
    scores = score(table, KEYS, "state", relative=True, compare=settings.compare)
    scores = with_variances_raised(scores, table, KEYS, "state")
    return table, with_stack_weights(scores, table, KEYS)


def evaluate(
    estimates: Stored, diagnostics: Stored, results: Stored, settings: Elections, skipped: list[str]
) -> dict[str, Any]:
    table, scores = score_elections(estimates, results, settings)
    further = {
        "table": shareable_estimates(table).drop(columns="record"),
        "diagnostics": diagnostics,
    }
    return finished(table, "state", scores, _summary(scores, skipped), **further)


def _summary(scores: pd.DataFrame, skipped: Sequence[str]) -> str:
    # Methods that take no covariate are the same in every specification.
    repeats = scores["method"].isin([*BASELINES, "direct", "direct_unweighted"])
    repeats &= scores["specification"] != scores["specification"].iloc[0]
    table = summary_table(scores[~repeats], ["specification", "method"]).to_string(index=False)
    polls = ", ".join(scores["survey"].unique())
    return summary_text([f"Means over the questions of {polls}", table, CAVEAT], skipped)
