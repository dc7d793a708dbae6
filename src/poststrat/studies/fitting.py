"""Every study fits its methods in this one way."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from poststrat.analysis.running.runs import answered, design_of, pose_recoded, tidy
from poststrat.analysis.sampling import Sampling, is_by_ml
from poststrat.estimators.problem.states import ALL_STATES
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
    options = {"as_published": True, "states": ALL_STATES, "year": survey.year} | options
    for method in methods:
        own = design_of(method, survey, frame, question) | options
        # The papers give no intervals for ML, and they would come from the posterior.
        draws = 0 if is_by_ml(method) else sampling.draws
        spec = sampling.spec(method, outcome=question, area=area, draws=draws, **own)
        posed = pose_recoded(method, spec, survey, frame, **options)
        tables += [tidy(method, posed, result) for result in answered(method, posed)]
    return pd.concat(tables, ignore_index=True)
