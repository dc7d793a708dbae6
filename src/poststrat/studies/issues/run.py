"""Each issue is estimated here, and scored against each benchmark."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.runs import keyed
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.tables.context import with_context
from poststrat.core.vocabulary import fifty_states
from poststrat.studies.fitting import run_methods
from poststrat.studies.issues import IssueFits, IssueStudy
from poststrat.studies.issues.benchmarks import read_benchmark
from poststrat.studies.issues.representation import COLUMNS, who_represents
from poststrat.studies.outputs import Stored, StoredSurvey, finished, summary_text
from poststrat.studies.scoring import score, summary_table

KEYS = IssueStudy.run_keys
# These scores mean something whatever the benchmark's scale.
SCALE_FREE = ["method", "correlation", "areas", "compared_with", "variance_change"]


def estimate_issues(
    name: str,
    survey: StoredSurvey,
    frame: Stored,
    context_file: str | Path | None,
    fits: IssueFits,
    sampling: Sampling,
) -> dict[str, pd.DataFrame]:
    """Fit one poll. If it is a poll of the case, also describe the clusters of the case's state."""
    year, case = survey.year, fits.case
    people = fifty_states(survey.rows)
    frame = with_context(fifty_states(frame), "state", context_file, fits.context, year)
    clusters = pd.DataFrame(columns=COLUMNS)
    if year == case.year and case.question in people:
        clusters = who_represents(people, frame, case.question, case.state, fits.demographics)
    tables = [
        run_methods(
            survey.with_rows(people),
            frame,
            question,
            fits.methods,
            sampling,
            demographics=fits.demographics,
            context=fits.context,
        )
        for question in fits.questions
    ]
    return {
        "estimates": keyed(pd.concat(tables, ignore_index=True), survey=name, year=year),
        "clusters": keyed(clusters, survey=name, year=year, question=case.question),
    }


def score_issues(
    estimates: pd.DataFrame, files: Mapping[str, str], settings: IssueStudy
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Set the estimates beside each benchmark in `files`, as `truth`, and score them."""
    tables, scores = [], []
    for _, run in estimates.groupby(["survey", "question"], sort=False):
        question, year = run["question"].iloc[0], int(run["year"].iloc[0])
        case = (question, year) == (settings.case.question, settings.case.year)
        for name, path in files.items():
            benchmark = settings.benchmarks[name]
            if not (benchmark.judges(year) and question in benchmark.questions):
                continue
            truth = read_benchmark(benchmark, path, question, year)
            table = run.merge(truth, on="state", how="left").assign(benchmark=name, case=case)
            scored = score(table, KEYS, "state", compare=settings.compare)
            if benchmark.same_scale or benchmark.survey:
                scored["mae_centred"] = scored["method"].map(_centred_mae(table))
            else:
                scored = scored.filter([*KEYS, *SCALE_FREE]).reindex(columns=scored.columns)
            tables.append(table)
            scores.append(scored.assign(case=case))
    return pd.concat(tables, ignore_index=True), pd.concat(scores, ignore_index=True)


def _centred_mae(table: pd.DataFrame) -> pd.Series:
    """Take the MAE net of the mean error, since two wordings of a question differ in level."""
    error, method = table["estimate"] - table["truth"], table["method"]
    return (error - error.groupby(method).transform("mean")).abs().groupby(method).mean()


def evaluate(
    estimates: Stored,
    clusters: Stored,
    files: dict[str, str],
    settings: IssueStudy,
    skipped: list[str],
) -> dict[str, Any]:
    estimates, scores = score_issues(estimates, files, settings)
    parts = [
        f"Issues: means over the questions of {', '.join(scores['survey'].unique())}",
        summary_table(scores, ["benchmark", "method"]).to_string(index=False),
        "Errors are in points. A benchmark on another scale gives a correlation alone, and no\n"
        "benchmark is the truth: each has errors of its own.",
    ]
    return finished(estimates, "state", scores, summary_text(parts, skipped), clusters=clusters)
