"""Running several methods on one survey and frame, into one tidy table."""

import json
from collections.abc import Sequence
from zlib import crc32

import numpy as np
import pandas as pd

from poststrat.columns import require
from poststrat.errors import PoststratError
from poststrat.estimators.estimate import estimate_draws
from poststrat.estimators.methods import DIRECT
from poststrat.estimators.results import Estimates, summarise
from poststrat.multilevel.fitting import Inference
from poststrat.pipeline.sampling import BY_ML, UNWEIGHTED, Sampling, base_method
from poststrat.studies.categories import summing_to_one
from poststrat.studies.context import COORDINATES
from poststrat.studies.tiles import TILE


def run_methods(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    question: str,
    methods: Sequence[str],
    sampling: Sampling,
    *,
    demographics: Sequence[str],
    context: Sequence[str],
    inference: Inference = "posterior",
    by: Sequence[str] = ("state",),
    history: pd.DataFrame | None = None,
    known: pd.DataFrame | None = None,
) -> pd.DataFrame:
    """A row for each method and group, and for each `category` if the question has several.

    The design's roles go by the shared column names. `record` holds, as JSON, all that the method
    said of its fit.
    """

    def present(name: str, table: pd.DataFrame = survey) -> str | None:
        return name if name in table.columns else None

    def fitted(column: str, method: str, seed: int) -> Estimates:
        several_firms = "firm" in survey and survey["firm"][survey[column].notna()].nunique() > 1
        try:
            result = estimate_draws(
                survey,
                frame,
                column,
                "state",
                base_method(method),
                demographics=demographics,
                context=context,
                region=present("region", frame),
                stratum=present("stratum"),
                cluster=present("psu"),
                coordinates=next((x for x in (COORDINATES, TILE) if set(x) <= set(frame)), None),
                weights=None if method.endswith(UNWEIGHTED) else present("weight"),
                nuisance="firm" if several_firms else None,
                by=by,
                inference="ml" if method.removesuffix(UNWEIGHTED).endswith(BY_ML) else inference,
                history=history,
                year=survey.attrs.get("year"),
                known=known,
                variants=sampling.variants,
                draws=sampling.draws,
                seed=seed,
            )
        except PoststratError as error:
            raise type(error)(f"Fitting {method} to {column!r}: {error}") from None
        return result

    columns = survey.attrs.get("questions", {}).get(question, [question])
    require(survey, columns, "survey")
    tables = []
    for method in methods:
        if len(columns) == 1:
            results = [fitted(question, method, sampling.seed)]
        else:
            # One seed would move the categories' draws together, and dividing would cancel them.
            separate = [fitted(x, method, crc32(f"{sampling.seed} {x}".encode())) for x in columns]
            results = summing_to_one(separate, base_method(method) == DIRECT)
        for column, result in zip(columns, results, strict=True):
            category = {"category": column.removeprefix(f"{question}_")} if len(columns) > 1 else {}
            table = _described(result, survey[survey[column].notna()])
            tables.append(keyed(table, question=question, method=method, **category))
    return pd.concat(tables, ignore_index=True)


def _described(result: Estimates, answered: pd.DataFrame) -> pd.DataFrame:
    record = result.table.attrs
    table = result.table.assign(
        **relative_to_nation(result),
        weighted="weights" in record["roles"],
        left_out=int(answered[list(record["left_out"])].isna().any(axis=1).sum()),
        formula=record.get("formula", ""),
        record=json.dumps(record, default=lambda value: value.tolist()),
    )
    table.attrs = {}
    return table


def relative_to_nation(result: Estimates) -> dict[str, np.ndarray]:
    """Subtract, draw by draw, the frame-weighted mean of the areas that have an estimate."""
    point = result.table["estimate"].to_numpy()
    known = ~np.isnan(point) & ~np.isnan(result.draws).any(axis=1)
    if not known.any():
        return {f"relative{part}": point * np.nan for part in ("", "_sd", "_lower", "_upper")}
    weights = result.population[known]
    _, sd, lower, upper = summarise(result.draws - np.average(result.draws[known], 0, weights)).T
    return {
        "relative": point - np.average(point[known], weights=weights),
        "relative_sd": sd,
        "relative_lower": lower,
        "relative_upper": upper,
    }


def keyed(table: pd.DataFrame, **keys: str | float) -> pd.DataFrame:
    """Put constant key columns in front."""
    return table.assign(**keys)[[*keys, *table.columns]]
