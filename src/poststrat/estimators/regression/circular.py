"""Estimates cannot explain what they are made from, whatever its name and unit."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, factor, numbers
from poststrat.core.errors import ConfigError
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.spec import KNOWN

_SAME_BUT_FOR_ROUNDING = 0.999  # a correlation


def circular(outcome: str, source: str) -> ConfigError:
    return ConfigError(
        f"The estimates are made from {outcome!r}, so they cannot also explain it. "
        f"Leave out {source}."
    )


def refuse_inputs(problem: Problem, keys: pd.DataFrame, outcome: "pd.Series[float]") -> None:
    """`keys` names the outcome's rows."""
    groups = Groups(problem.frame, list(keys.columns), 0)
    place = groups.of_respondents(keys)
    for source, values in _inputs(problem):
        with np.errstate(invalid="ignore", divide="ignore"):
            sums, sizes = (np.bincount(groups.of_row, groups.counts * x) for x in (values, 1))
            correlation = outcome.corr(pd.Series((sums / sizes)[place].round(9)), min_periods=5)
        if abs(correlation) > _SAME_BUT_FOR_ROUNDING:
            raise circular(str(outcome.name), source)


def _inputs(problem: Problem) -> Iterator[tuple[str, Floats]]:
    """Yield each covariate and each past result, with a value for each row of the frame."""
    for name in problem.spec.context:
        yield f"the context's {name.removeprefix(KNOWN)!r}", numbers(problem.frame, name, "frame")
    if history := problem.history:
        areas = factor(problem.frame, problem.area, "frame")
        results = history.values.unstack(history.keys[1:]).reindex(areas.labels)
        for year, values in zip(
            results.columns.get_level_values(0), results.to_numpy().T, strict=True
        ):
            yield f"the history's {year}", values[areas.codes]
