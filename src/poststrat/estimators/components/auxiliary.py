"""A second question of the poll, such as party or turnout, is modelled to reshape the frame."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, amounts
from poststrat.core.counts import count_ratios, with_ratios
from poststrat.core.limits import MOST_CELLS, refuse_over
from poststrat.estimators.components import Tables
from poststrat.estimators.methods.dispatch import fit_method, net_weights
from poststrat.estimators.methods.fitted import Target
from poststrat.estimators.problem.posing import pose
from poststrat.estimators.problem.states import ALL_STATES
from poststrat.estimators.spec import FEWEST_DRAWS, Spec
from poststrat.frames.propensity import DRAWS
from poststrat.multilevel.fitting import one_thread

_SHARED = "demographics context time stratum cluster weights nuisance seed year"


class Scaled(NamedTuple):
    """The frame has a row for each cell, or for each cell and category, with `shares` of it."""

    frame: pd.DataFrame
    shares: Floats
    scores: Floats  # the answer of each row, if there are categories


def scaled_by_model(tables: Tables, area: str, question: str, family: str) -> Scaled:
    """Multiply the counts by a question's predictions, with some draws as ratios to them."""
    spec, survey, frame = tables
    own = Spec.of(
        **{name: getattr(spec, name) for name in _SHARED.split()},
        outcome=question,
        area=area,
        region=[x for x in (spec.area, *spec.region) if x != area],
        method="auto",
        family=family,
        poll_error=0,
        states=ALL_STATES,
        draws=FEWEST_DRAWS,
    )
    # The question that was asked for gives the same warnings.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        problem = pose(own, survey, frame).problem
    frame, response = problem.frame, problem.response
    width = len(response.scores) if response.family.has_categories else 1
    people = amounts(frame, "n", "frame")
    advice = f"Merge some levels of {question!r}."
    refuse_over(len(frame) * width, MOST_CELLS, f"The frame by {question!r}", "rows", advice)
    fitted = fit_method(problem, net_weights(problem, response))
    predictions = fitted.predict(Target(frame, problem.sample_only, problem.clusters, people))
    kept, means, drawn = np.linspace(0, FEWEST_DRAWS - 1, DRAWS).astype(int), [], []
    with one_thread():
        for _, values in predictions.draws():
            shares = values.reshape(-1, FEWEST_DRAWS)
            means.append(shares.mean(axis=1))
            drawn.append((shares[:, kept] / means[-1][:, None].clip(1e-30)).astype(np.float32))
    row, category = np.divmod(np.arange(len(frame) * width), width)
    place = predictions.cell_of_row[row] * width + category
    shares, ratios = np.concatenate(means)[place], np.concatenate(drawn)[place]
    if (earlier := count_ratios(frame)).shape[1] == DRAWS:
        ratios *= earlier[row]
    frame = frame.iloc[row].reset_index(drop=True).assign(n=people[row] * shares)
    return Scaled(with_ratios(frame, ratios), shares, response.scores[category])
