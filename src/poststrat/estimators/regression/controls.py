"""A regression's controls join the model of opinion, as an imputation's model must hold them.

Otherwise areas are shrunk towards a prediction that ignores the controls. What the estimates miss
then goes with the controls, which take part of opinion's slope. The same goes for what the
areas' people imply, which the estimates follow.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from poststrat.core.columns import factor, levels_present, numbers
from poststrat.estimators.answering import answer
from poststrat.estimators.problem.posing import with_covariates
from poststrat.estimators.problem.problem import Posed, Problem
from poststrat.estimators.regression.circular import refuse_inputs
from poststrat.estimators.regression.rows import independent_columns
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.groups import Groups

# The model already holds a control if its covariates leave less than this share of its SD.
_ALREADY_HELD = 0.05


@dataclass(frozen=True)
class Refit:
    """A refit makes one grouping's estimates again, with further covariates."""

    posed: Posed
    grouping: int = 0
    # Each category of an answer, and each outcome with the same controls, asks for the same fit.
    _latest: list[tuple[pd.DataFrame, Estimates]] = field(default_factory=list, repr=False)

    def __call__(
        self, keys: pd.DataFrame, outcome: "pd.Series[float]", controls: pd.DataFrame
    ) -> Estimates | None:
        """Return None if the model serves as it is. `keys` names the regression's rows."""
        problem = self.posed.problem
        refuse_inputs(problem, keys, outcome)
        covariates = _new(problem, _of_areas(problem, keys, controls))
        learns = bool(problem.traits) and not (problem.history or problem.is_textbook_model)
        if covariates.empty and not learns:
            return None
        if not any(covariates.equals(before) for before, _ in self._latest):
            named = covariates.add_suffix(" (control)")
            widened = with_covariates(problem, named, learns_composition=learns)
            result = answer(replace(self.posed, problem=widened))[self.grouping]
            self._latest[:] = [(covariates, result)]
        return self._latest[0][1]


def refittable(posed: Posed, results: list[Estimates]) -> list[Estimates]:
    # The user may go on to change their own tables.
    tables = {x: getattr(posed.problem, x).copy(deep=False) for x in ("survey", "frame")}
    posed = replace(posed, problem=replace(posed.problem, **tables))
    return [replace(result, refit=Refit(posed, place)) for place, result in enumerate(results)]


def _of_areas(problem: Problem, keys: pd.DataFrame, controls: pd.DataFrame) -> pd.DataFrame:
    """Give each cell its area's mean at its time; or else the area's, or else everyone's."""
    frame, time = problem.frame, problem.spec.time
    groups = Groups(frame, list(keys.columns), 0)
    values = controls.groupby(groups.of_respondents(keys)).mean().reindex(groups.of_row)
    values = values.reset_index(drop=True)
    people = values.notna().mul(groups.counts, axis=0)
    means = values * np.nan
    for by in ([problem.area, *time], [problem.area], []):
        of_row = Groups(frame, by, 0).of_row
        sums, sizes = (x.groupby(of_row).transform("sum") for x in (values * people, people))
        means = means.fillna(sums / sizes)
    return means


def _new(problem: Problem, covariates: pd.DataFrame) -> pd.DataFrame:
    """Standardise the covariates that tell the sampled areas apart in a new way."""
    frame, areas = problem.frame, factor(problem.frame, problem.recorded, "frame")
    polled = levels_present(problem.response.rows, problem.recorded)
    is_sampled = np.isin(areas.labels, list(polled))[areas.codes]
    held = [numbers(frame, name, "frame") for name in problem.spec.context]
    both = np.column_stack([*held, covariates])[is_sampled]
    varies = np.ptp(both, axis=0) > 1e-9 * abs(both).max(axis=0)
    is_new = independent_columns((both - both.mean(axis=0)) * varies, _ALREADY_HELD)
    covariates = covariates.loc[:, is_new[len(held) :]]
    return ((covariates - covariates.mean()) / covariates.std()).round(9)
