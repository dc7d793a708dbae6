"""Each method is fitted to subsamples and simulated polls, and `auto` again with the vote known."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.studies.auto import AutoSurvey, IssueSimulation
from poststrat.studies.auto.simulation import simulate_issue
from poststrat.studies.fitting import run_methods
from poststrat.studies.items import read_item
from poststrat.studies.outputs import StoredSurvey
from poststrat.surveys.recoded import Recoded

CALIBRATED = "auto_calibrated"


def _with_and_without(
    survey: Recoded,
    frame: pd.DataFrame,
    question: str,
    methods: Sequence[str],
    known: pd.DataFrame | None,
    sampling: Sampling,
    **roles: Any,
) -> pd.DataFrame:
    """Fit every method, and `auto` once more with the known result."""
    run = partial(run_methods, survey, frame, question, sampling=sampling, poll_error=0, **roles)
    tables = [run(methods=methods)]
    if known is not None:
        tables.append(run(methods=["auto"], known=known).assign(method=CALIBRATED))
    return pd.concat(tables)


def item_estimates(
    name: str,
    survey: StoredSurvey,
    question: str,
    context_file: str | None,
    large: AutoSurvey,
    methods: list[str],
    size: int,
    repeats: int,
    sampling: Sampling,
) -> pd.DataFrame:
    """Fit one item, with the usual two covariates and with all."""
    votes = [large.known] if large.known else []
    item = read_item(survey, question, large, context_file, votes)
    known = item.people.groupby("state")[votes].mean().reset_index() if votes else None
    data, tables = "held_out" if question in large.held_out else "development", []
    for _, repeat, sample in item.samples([size], repeats, sampling.seed):
        for count in sorted({2, len(large.context)}):
            roles = {"demographics": large.demographics, "context": large.context[:count]}
            told = known if count == 2 else None
            fits = _with_and_without(sample, item.frame, question, methods, told, sampling, **roles)
            table = fits.merge(item.truth)
            tables.append(keyed(table, data=data, survey=name, covariates=count, repeat=repeat))
    return pd.concat(tables, ignore_index=True)


def simulated_estimates(
    rho: float, cluster_sd: float, simulation: IssueSimulation, sampling: Sampling
) -> pd.DataFrame:
    tables = []
    for run in range(1, simulation.runs + 1):
        survey, frame, truth = simulate_issue(rho, cluster_sd, [sampling.seed, run])
        methods, known = simulation.methods, truth[["state", "vote"]]
        roles = {"demographics": ["race", "age"], "context": ["x"]}
        table = _with_and_without(
            Recoded(survey), frame, "issue", methods, known, sampling, **roles
        )
        table = table.merge(truth[["state", "issue"]].rename(columns={"issue": "truth"}))
        tables.append(
            keyed(table, data="synthetic", covariates=1, rho=rho, cluster_sd=cluster_sd, repeat=run)
        )
    return pd.concat(tables, ignore_index=True)
