"""A user's own question: every method, for the states and for each subgroup asked for."""

from functools import partial
from pathlib import Path

import pandas as pd

from poststrat.columns import factor
from poststrat.estimators.methods import DIRECT
from poststrat.pipeline.estimation import QuestionFits
from poststrat.pipeline.sampling import Sampling
from poststrat.studies.area_results import read_history, read_known, refuse_reversed
from poststrat.studies.context import with_context, with_tiles
from poststrat.studies.runs import keyed, run_methods

GROUPING = "by"
_ALONGSIDE = {"estimate": "direct", "lower": "direct_lower", "upper": "direct_upper"}


def estimate_question(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    fits: QuestionFits,
    sampling: Sampling,
    context_file: str | Path | None = None,
    map_file: str | Path | None = None,
) -> pd.DataFrame:
    """A row for each grouping, method, category and group, with the direct estimate beside it."""
    frame = with_context(frame, context_file, fits.context, survey.attrs["year"])
    frame = with_tiles(frame, map_file)
    year, areas = survey.attrs["year"], factor(frame, "state", "frame").labels
    history = known = None
    if fits.history:
        history = read_history(fits.history, year, areas, _is_binary(survey, fits.question))
    if fits.known:
        question, path = fits.known.question, fits.known.results
        known = read_known(path, year, areas, _is_binary(survey, question))
        refuse_reversed(survey, question, known, path)
        known = known.rename(columns={"value": question})
    # Regions are the frame's, which may group the states in its own way.
    survey = survey.drop(columns="region", errors="ignore")
    tables = []
    for by in {frozenset(by): by for by in [["state"], *fits.by]}.values():
        run = partial(
            run_methods,
            survey,
            frame,
            fits.question,
            sampling=sampling,
            demographics=fits.demographics,
            context=fits.context,
            inference=fits.inference,
            by=by,
        )
        table, direct = run(fits.methods, history=history, known=known), run([DIRECT])
        if "category" not in table:
            table.insert(2, "category", "")
            direct["category"] = ""
        direct = direct[["category", *by, *_ALONGSIDE]]
        table = table.merge(
            direct.rename(columns=_ALONGSIDE), on=["category", *by], validate="many_to_one"
        )
        tables.append(keyed(table, **{GROUPING: " x ".join(by) or "nation"}))
    return pd.concat(tables, ignore_index=True)


def _is_binary(survey: pd.DataFrame, question: str) -> bool:
    return bool(survey[question].dropna().isin([0, 1]).all())
