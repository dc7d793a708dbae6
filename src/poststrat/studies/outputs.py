"""The studies' jobs read and return these tables."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

import pandas as pd
from pydantic import PlainValidator

from poststrat.analysis.running.disclosure import shareable_estimates
from poststrat.surveys.recoded import Recoded


def _read(paths: str | list[str]) -> pd.DataFrame:
    if isinstance(paths, str):
        return pd.read_parquet(paths)
    return pd.concat(map(pd.read_parquet, paths), ignore_index=True)


# A job's function gets the content of an input that it declares as one of these.
Stored = Annotated[pd.DataFrame, PlainValidator(_read)]  # a Parquet file, or several as one table
StoredSurvey = Annotated[Recoded, PlainValidator(Recoded.read)]


def with_stack_weights(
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


def summary_text(parts: Iterable[str], skipped: Iterable[str]) -> str:
    return "\n\n".join([*parts, *(f"Skipped: {absence}" for absence in skipped)]) + "\n"


def finished(
    estimates: pd.DataFrame, area: str, scores: pd.DataFrame, summary: str, **further: pd.DataFrame
) -> dict[str, Any]:
    """Assemble what a study's scoring returns."""
    tables = {
        "estimates": shareable_estimates(estimates).astype({area: "str"}),
        "scores": scores,
        **further,
    }
    return tables | {"summary": summary}
