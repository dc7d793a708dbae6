"""Running a method that the config names on a recoded survey, into tidy tables."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from poststrat.analysis.sampling import UNWEIGHTED, Sampling, base_method, is_by_ml
from poststrat.analysis.tables.context import COORDINATES
from poststrat.core.columns import require
from poststrat.core.errors import PoststratError
from poststrat.core.geography import TILE
from poststrat.core.roles import ROLES
from poststrat.estimators.estimate import answer, make_request
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.states import ALL_STATES
from poststrat.estimators.results.estimates import CATEGORY, Estimates
from poststrat.estimators.results.intervals import summarise
from poststrat.multilevel.families import BINOMIAL, CATEGORICAL, GAUSSIAN, ORDINAL, SCALE, Family
from poststrat.multilevel.fitting import Inference
from poststrat.surveys.recoded import Recoded


def question_request(
    survey: Recoded,
    frame: pd.DataFrame,
    question: str,
    method: str,
    sampling: Sampling,
    area: str,
    inference: Inference = "posterior",
    **options: Any,
) -> Request:
    """A request whose design roles go by the shared column names. `options` are `estimate`'s."""
    require(survey.rows, survey.columns(question), "survey")
    answers = survey.answers(question)
    rows, family = survey.rows.assign(**{question: answers}), recoded_family(answers)
    recoded = {name: role.recoded_as for name, role in ROLES.items()}
    roles: dict[str, Any] = {name: x for name, x in recoded.items() if x in rows.columns}
    roles["coordinates"] = next((x for x in (COORDINATES, TILE) if set(x) <= set(frame)), None)
    if "region" in frame:
        roles["region"] = "region"
    if method.endswith(UNWEIGHTED):
        roles["weights"] = None
    if "firm" in rows and rows["firm"][answers.notna()].nunique() < 2:
        roles["nuisance"] = None
    options.setdefault("states", ALL_STATES)
    has_results = any(options.get(name) is not None for name in ("history", "known"))
    if question in survey.scales and family is GAUSSIAN and not has_results:
        family = SCALE
    request = make_request(
        rows,
        survey.matching(frame),
        question,
        area,
        base_method(method),
        inference="ml" if is_by_ml(method) else inference,
        family=family.name,
        categories=list(answers.cat.categories) if family.has_categories else None,
        year=survey.year,
        variants=sampling.variants,
        draws=sampling.draws,
        seed=sampling.seed,
        **roles | options,
    )
    return replace(request, may_be_scale=family is GAUSSIAN)


def recoded_family(answers: pd.Series) -> Family:
    """A recipe has said what its answers are, and been checked for missing codes."""
    if isinstance(answers.dtype, pd.CategoricalDtype):
        return ORDINAL if answers.cat.ordered else CATEGORICAL
    return BINOMIAL if answers.dropna().isin([0, 1]).all() else GAUSSIAN


def answered(method: str, request: Request) -> list[Estimates]:
    try:
        return answer(request)
    except PoststratError as error:
        raise type(error)(f"Fitting {method} to {request.roles.outcome!r}: {error}") from None


def tidy(method: str, request: Request, result: Estimates) -> pd.DataFrame:
    """A row for each group and any `category`, each category's together.

    `record` holds, as JSON, all that the method said of its fit.
    """
    record, question = result.record, request.roles.outcome
    gaps = request.survey.dropna(subset=question)[list(record.inputs.left_out)].isna()
    apart = [*request.roles["time"], *[CATEGORY] * bool(record.categories)]
    table = result.table.assign(
        **relative_to_nation(result, apart),
        weighted="weights" in record.roles,
        left_out=int(gaps.any(axis=1).sum()),
        formula=record.formula or "",
        record=json.dumps(record.as_attrs(), default=lambda value: value.tolist()),
    )
    table.attrs = {}
    if record.categories:
        order = np.argsort(np.arange(len(table)) % len(record.categories), kind="stable")
        table = table.iloc[order].reset_index(drop=True)
        table.insert(0, CATEGORY, table.pop(CATEGORY))
    return keyed(table, question=question, method=method)


def run_question(method: str, request: Request) -> list[pd.DataFrame]:
    """A table for each grouping."""
    return [tidy(method, request, result) for result in answered(method, request)]


def relative_to_nation(result: Estimates, apart: Sequence[str] = ()) -> dict[str, np.ndarray]:
    """Subtract, draw by draw, the frame-weighted mean of the areas that have an estimate.

    Each level of the columns `apart`, such as a year, has a mean of its own.
    """
    point, values = result.table["estimate"].to_numpy(), np.full((4, len(result.table)), np.nan)
    parts = result.table.groupby(list(apart)).indices.values() if apart else [range(len(point))]
    for rows in map(np.asarray, parts):
        draws = result.draws[rows]
        if (known := ~np.isnan(point[rows]) & ~np.isnan(draws).any(axis=1)).any():
            weights = result.population[rows][known]
            values[:, rows] = summarise(draws - np.average(draws[known], 0, weights)).T
            values[0, rows] = point[rows] - np.average(point[rows][known], weights=weights)
    return {f"relative{x}": values[k] for k, x in enumerate(("", "_sd", "_lower", "_upper"))}


def keyed(table: pd.DataFrame, **keys: str | float | None) -> pd.DataFrame:
    """Put constant key columns in front."""
    return table.assign(**keys)[[*keys, *table.columns]]
