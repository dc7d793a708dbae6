"""Where respondents were placed by ZIP codes that are split, some are in the wrong area.

Each area's answers are then a blend of its own and its neighbours'. If a share of them are its own,
the fit is taken to see that share of the variance among areas, and the rest is added unseen.
Respondents have the mean covariates of their possible areas, or else the slopes would be too flat.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from poststrat.core.columns import factor, numbers
from poststrat.estimators.components import Component
from poststrat.estimators.components.projection import LEAST_UNRECORDED_SD
from poststrat.estimators.methods.builder import ModelBuilder
from poststrat.estimators.problem.placing import has_split_units, misplacement
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.spec import Spec
from poststrat.multilevel.prediction.unseen import Blurred


class SplitUnits(Component):
    inputs, place = ("zip",), 1

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        """An analysis places its polls before it poses them, so only the survey can tell."""
        return True

    def build(self, model: ModelBuilder) -> None:
        problem, rows, area = model.problem, model.response.rows, model.problem.recorded
        if not has_split_units(rows):
            return
        every, given = factor(problem.frame, area, "frame"), factor(rows, area, "survey")
        moves = misplacement(rows, area, every.labels)
        for name in [] if problem.unrecorded else problem.spec.context:
            sums = np.bincount(every.codes, numbers(problem.frame, name, "frame"))
            shift = moves @ (sums / np.bincount(every.codes))
            rows = rows.assign(**{name: numbers(rows, name, "survey") + shift})
        model.response = replace(model.response, rows=rows)

        wrong = moves.maximum(0).sum(axis=1)
        hidden = np.bincount(given.codes, wrong) / np.bincount(given.codes)
        least = LEAST_UNRECORDED_SD * model.family.logit_unit
        model.unseen.append(
            Blurred(
                area, dict(zip(given.labels, hidden, strict=True)), float(1 - wrong.mean()), least
            )
        )

    def sentence(self, problem: Problem) -> str:
        if not has_split_units(problem.survey):
            return ""
        return (
            f"Respondents of a place that is split were allotted to a {problem.recorded} at "
            "random, in proportion to that place's people in each."
        )
