"""Every study draws its subsamples and fits its methods in this one way."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from poststrat.analysis.running.runs import answered, design_of, pose_recoded, tidy
from poststrat.analysis.sampling import Sampling, is_by_ml
from poststrat.estimators.problem.states import ALL_STATES
from poststrat.surveys.recoded import Recoded

# Baselines have no counts, so these must allow gaps.
COUNTS = {"respondents": "Int64", "left_out": "Int64"}


def subsamples(
    people: pd.DataFrame, repeats: Mapping[int, int], *seed: int
) -> Iterator[tuple[int, int, pd.DataFrame]]:
    """Yield the size, number and rows of each simple random sample. `repeats` goes by size."""
    for size, count in repeats.items():
        for repeat in range(1, count + 1):
            rng = np.random.default_rng([*seed, size, repeat])
            yield size, repeat, people.sample(size, random_state=rng)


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
    return pd.concat(tables, ignore_index=True).astype(COUNTS)
