"""An analysis's regressions go into each fit's record, and so are kept with its estimates."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.settings import Regressions
from poststrat.analysis.tables.area_results import read_by_area
from poststrat.core.errors import naming_files
from poststrat.estimators.problem.problem import Posed
from poststrat.estimators.regression.rows import AREAS, read_formula, read_rows
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import SUMMARIES
from poststrat.estimators.spec import as_list

REGRESSIONS = "regressions"
COLUMNS = ["category", "formula", "term", *SUMMARIES, "family", "rows"]


@dataclass(frozen=True)
class AreaRegressions:
    asked: Regressions
    areas: pd.DataFrame

    @classmethod
    def read(cls, plan: Plan, asked: Regressions, frame: pd.DataFrame) -> Self:
        formulas, time = list(map(read_formula, asked.formulas)), as_list(plan.settings.time)
        named = as_list([plan.area, *time, *(name for x in formulas for name in x.columns)])
        factors = [x for x in named if x not in [*time, *(each.outcome for each in formulas)]]
        about = asked.areas, frame, plan.area, plan.lines
        areas = read_by_area(*about, optional=named, factors=factors)
        # In an experiment, the areas' own opinion is that of the control arm.
        arm = dict.fromkeys(as_list(plan.settings.treatment), plan.settings.control)
        return cls(asked, areas.assign(**arm))

    def check(self, posed: Posed) -> None:
        spec, keys = posed.problem.spec, Groups(posed.problem.frame, posed.groupings[0], 0).keys
        with naming_files({AREAS: self.asked.areas}):
            for formula in self.asked.formulas:
                rows = read_rows(
                    formula, self.areas, keys, self.asked.family, spec.time, spec.every
                )
                rows.refuse_circular(spec.context)

    def recorded(self, result: Estimates) -> Estimates:
        """Add the regressions to the record."""
        found = []
        with naming_files({AREAS: self.asked.areas}):
            for formula in self.asked.formulas:
                table = result.regress(formula, self.areas, family=self.asked.family)
                about = {x: table.attrs.get(x, "") for x in COLUMNS if x not in table}
                found += table.assign(**about).to_dict("records")
        details = result.record.details | {REGRESSIONS: found}
        return result.with_record(replace(result.record, details=details))
