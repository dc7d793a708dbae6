"""Areas, such as counties, are estimated from a poll that records only those around them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, distinct, factor, numbers, require, totals
from poststrat.estimators.components import Component
from poststrat.estimators.levels import places_among
from poststrat.estimators.methods.builder import ModelBuilder
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.spec import Spec
from poststrat.multilevel.prediction.cells import require_levels
from poststrat.multilevel.prediction.unseen import Error, Unrecorded

# Counties differ within a state somewhat more than states do, given the same model.
UNRECORDED_RATIO, LEAST_UNRECORDED_SD = 1.3, 0.15


class Projection(Component):
    inputs, place = ("region",), 10

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        return bool(unrecorded)

    def described(self, design: Design, survey: pd.DataFrame) -> pd.DataFrame:
        """Give each respondent the mean covariates of the places where people like them live."""
        spec, frame = design.spec, design.frame
        if not (names := [x for x in spec.context + spec.coordinates if x in design.columns]):
            return survey
        keys = [design.recorded, *spec.time, *design.traits]
        require(survey, keys, "survey")
        require(frame, [*keys, *names, "n"], "frame")
        is_whole = survey[keys].notna().all(axis=1).to_numpy()
        codes = [_codes_in_both(frame, survey[is_whole], name) for name in keys]
        people, expected = amounts(frame, "n", "frame"), np.full((len(names), len(survey)), np.nan)
        # Where the frame has nobody like them, the area's own mean stays.
        for used in (1, len(keys)):
            group, example = distinct(codes[:used], len(codes[0]))
            of_cell, of_respondent = np.split(group, [len(frame)])
            sizes = totals(of_cell, people, len(example))[of_respondent]
            for row, name in zip(expected, names, strict=True):
                sums = totals(of_cell, people * numbers(frame, name, "frame"), len(example))
                row[is_whole] = np.divide(
                    sums[of_respondent], sizes, out=row[is_whole], where=sizes > 0
                )
        return survey.assign(**dict(zip(names, expected, strict=True)))

    def build(self, model: ModelBuilder) -> None:
        """Add effects for the unrecorded areas, unless a history gives their spread instead."""
        problem, least = model.problem, LEAST_UNRECORDED_SD * model.family.logit_unit
        if problem.history is None:
            where = problem.area, problem.recorded, problem.unrecorded_groups
            model.unseen.append(Unrecorded(*where, least, UNRECORDED_RATIO, problem.levels))
        # Each area also changes, or is persuaded, in its own way, which the poll cannot show.
        places = [problem.area, *problem.unrecorded_groups]
        sd = model.usual.over_time * least / len(places) ** 0.5
        model.unseen += [Error((x, each), sd) for x in places for each in problem.spec.copies]

    def sentence(self, problem: Problem) -> str:
        return (
            f"The poll records the {problem.recorded} alone, so the estimates for each "
            f"{problem.area} are projections."
        )


def _codes_in_both(frame: pd.DataFrame, survey: pd.DataFrame, name: str) -> np.ndarray:
    """Return a column's codes for the frame's rows, and then for the survey's."""
    ours = factor(frame, name, "frame")
    require_levels(name, factor(survey, name, "survey").labels, ours.labels)
    return np.concatenate([ours.codes, places_among(survey, name, ours.labels)])
