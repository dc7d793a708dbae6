"""The studies' jobs read and return these tables."""

import json
from collections.abc import Iterable, Iterator
from typing import Annotated, Any

import pandas as pd
from pandas.api.types import union_categoricals
from pydantic import PlainValidator

from poststrat.analysis.running.disclosure import shareable_estimates
from poststrat.studies.registry import Scoring
from poststrat.studies.results import selected
from poststrat.studies.scoring import score, summary_table
from poststrat.surveys.recoded import Recoded


def _read(paths: str | list[str]) -> pd.DataFrame:
    if isinstance(paths, str):
        return pd.read_parquet(paths)
    # A fit's record is repeated in each of its rows, and as plain text would take gigabytes.
    parts = [pd.read_parquet(path, read_dictionary=["record"]) for path in paths]
    if all("record" in part for part in parts):
        records = union_categoricals([part["record"] for part in parts]).dtype
        parts = [part.astype({"record": records}) for part in parts]
    return pd.concat(parts, ignore_index=True)


# A job's function gets the content of an input that it declares as one of these.
Stored = Annotated[pd.DataFrame, PlainValidator(_read)]  # a Parquet file, or several as one table
StoredSurvey = Annotated[Recoded, PlainValidator(Recoded.read)]


def evaluate(estimates: Stored, scoring: Scoring) -> dict[str, Any]:
    """Score estimates that have their `truth`."""
    return finished(estimates, scored(estimates, scoring), scoring)


def scored(estimates: pd.DataFrame, scoring: Scoring) -> pd.DataFrame:
    """Score each fit, with the weights of any stack."""
    keys = scoring.keys
    # A key that only some parts have is absent when those are skipped.
    table = estimates.reindex(columns=list(dict.fromkeys([*keys, *estimates.columns])))
    scores = score(table, keys, scoring.area, scoring.compare)
    return _with_stack_weights(scores, table, keys) if "record" in table else scores


def summary_tables(scores: pd.DataFrame, scoring: Scoring) -> Iterator[str]:
    """Write the tables that study.yaml lists under `summary`."""
    for table in scoring.summary:
        if len(rows := selected(scores, table)):
            items = rows.reindex(columns=["survey", "question"]).drop_duplicates()
            surveys = ", ".join(items["survey"].dropna().unique())
            yield table.title.format(surveys=surveys, items=len(items))
            shown = rows[[*table.by, *table.scores]] if table.scores else rows
            yield summary_table(shown, table.by, table.scale).to_string(index=False)


def finished(
    estimates: pd.DataFrame,
    scores: pd.DataFrame,
    scoring: Scoring,
    tables: Iterable[str] = (),
    **further: pd.DataFrame,
) -> dict[str, Any]:
    """Assemble what a study's scoring returns. Any `tables` take the place of study.yaml's."""
    parts = [*(tables or summary_tables(scores, scoring)), *scoring.notes]
    return {
        "estimates": shareable_estimates(estimates).astype({scoring.area: "str"}),
        "scores": scores,
        "summary": "\n\n".join(parts) + "\n",
        **further,
    }


def _with_stack_weights(
    scores: pd.DataFrame, estimates: pd.DataFrame, keys: list[str]
) -> pd.DataFrame:
    """Add `weight_NAME` and `loss_NAME` for each learner of a stack, and its `largest_weight`."""
    fits = estimates.drop_duplicates([*keys, "method"]).dropna(subset="record")
    rows = []
    for record in fits["record"]:
        learners = [x for x in json.loads(record).get("learners", []) if x["learner"] != "stack"]
        row = {f"{key}_{x['learner']}": x[key] for key in ("weight", "loss") for x in learners}
        rows.append(row | ({"largest_weight": max(x["weight"] for x in learners)} if row else {}))
    weights = pd.concat([fits[[*keys, "method"]], pd.DataFrame(rows, fits.index)], axis="columns")
    return scores.merge(weights, how="left", on=[*keys, "method"])
