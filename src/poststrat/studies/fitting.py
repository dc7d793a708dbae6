"""How every study fits its methods."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from poststrat.analysis.running.runs import question_request, run_question
from poststrat.analysis.sampling import Sampling, is_by_ml
from poststrat.surveys.recoded import Recoded


def run_methods(
    survey: Recoded,
    frame: pd.DataFrame,
    question: str,
    methods: Sequence[str],
    sampling: Sampling,
    area: str = "state",
    **options: Any,
) -> pd.DataFrame:
    """Estimate the areas by each method, with the papers' models. `options` are `estimate`'s."""
    tables = []
    options = {"as_published": True} | options
    for method in methods:
        request = question_request(survey, frame, question, method, sampling, area=area, **options)
        if is_by_ml(method):
            # The papers give none, and intervals would come from the posterior.
            request = replace(request, draws=0)
        tables += run_question(method, request)
    return pd.concat(tables, ignore_index=True)
