"""The frame is split by how its people voted last time, to the known result."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, as_numbers, factor, numbers, require, totals
from poststrat.core.errors import DataError, listing
from poststrat.estimators.components import Component, Tables
from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.evidence import read_history
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.spec import Spec, one
from poststrat.frames.extension import extend_frame
from poststrat.multilevel.families import BINOMIAL
from poststrat.multilevel.formula.terms import Term

YES, NO, NEITHER = "yes", "no", "neither"


class RecalledVote(Component):
    inputs, place = ("recalled",), 1

    def prepared(self, tables: Tables, area: str) -> Tables:
        """Split the frame by recalled vote. Those who recall neither side keep their poll share."""
        spec, survey, frame = tables
        (name,) = spec.recalled
        if name in frame.columns:
            return tables
        require(survey, [name, spec.outcome, *spec.demographics], "survey")
        survey = survey.reset_index(drop=True).assign(**{name: sides_of(survey, name, "survey")})
        answered = survey[survey[spec.outcome].notna()]
        shares = answered[name].value_counts(normalize=True)
        if not {YES, NO} <= set(shares.index):
            raise DataError(f"Column {name!r} of the survey must have both sides, as 1 and 0.")
        _refuse_other_side(answered, name, spec.outcome)

        result, neither = _last_result(spec, frame, area), shares.get(NEITHER, 0.0)
        sides = {YES: (1 - neither) * result, NO: (1 - neither) * (1 - result), NEITHER: neither}
        margin = pd.DataFrame({x: sides[x] for x in shares.index}).rename_axis(area).reset_index()
        frame = extend_frame(
            frame,
            margin.melt(area, var_name=name, value_name="share"),
            name,
            survey=answered.dropna(subset=spec.weights),
            demographics=spec.demographics,
            weights=one(spec.weights),
        )
        return Tables(spec, survey, frame)

    def terms(self, design: Design, earlier: Sequence[Term]) -> list[Term]:
        return terms_of(design.spec, "recalled") + terms_of(design.spec, "recalled:demographics")

    def sentence(self, problem: Problem) -> str:
        (name,) = problem.spec.recalled
        return f"We also poststratified on recalled vote ({name}), to the known result."


def sides_of(table: pd.DataFrame, name: str, what: str) -> np.ndarray:
    """Name the side that each row recalls."""
    column = as_numbers(table[name].mask(table[name].isin([NEITHER])), what)
    answers = numbers(column.to_frame(name), name, what, gaps=True)
    if others := set(answers[~np.isnan(answers)]) - {0, 1}:
        raise DataError(
            f"Column {name!r} of the {what} has {listing(f'{x:g}' for x in sorted(others))}. Write "
            "1 for the side that the history counts, 0 for the other, and nothing for anyone else."
        )
    return np.select([answers == 1, answers == 0], [YES, NO], NEITHER)


def _refuse_other_side(answered: pd.DataFrame, name: str, outcome: str) -> None:
    answers = pd.Series(numbers(answered, outcome, "survey"), answered.index)
    means = answers.groupby(answered[name]).mean()
    if means[YES] < means[NO]:
        raise DataError(
            f"Column {name!r} of the survey counts the other side from {outcome!r}, which averages "
            f"{means[YES]:.2g} where it is 1 and {means[NO]:.2g} where it is 0. Code the two, and "
            "the history, the same way round."
        )


def _last_result(spec: Spec, frame: pd.DataFrame, area: str) -> "pd.Series[float]":
    """Return each area's last result, or the nation's where the area lacks it."""
    areas = factor(frame, area, "frame")
    people = totals(areas.codes, amounts(frame, "n", "frame"), len(areas.labels))
    history = read_history(spec, area, areas.labels, BINOMIAL)
    last = history.by_year(areas.labels, BINOMIAL).iloc[:, -1]
    return last.fillna(np.average(last.dropna(), weights=people[last.notna()]))
