"""In an experiment, everyone in the frame is estimated under each arm."""

from collections.abc import Sequence

import pandas as pd

from poststrat.core.columns import levels_present, require, without_na
from poststrat.core.errors import DataError, listing
from poststrat.core.limits import MOST_CELLS, refuse_over
from poststrat.estimators.components import Component, Tables
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.problem import Problem
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.outcomes.response import answered_rows

MOST_ARMS = 50
_MODERATORS = ("demographics", "party", "area", "region", "recalled")


def under_each_arm(frame: pd.DataFrame, arms: pd.DataFrame) -> pd.DataFrame:
    """Repeat a frame for each row of `arms`, which has one column."""
    refuse_over(len(arms) * len(frame), MOST_CELLS, "The frame of all arms", "rows")
    repeated = frame.merge(arms, how="cross")
    repeated.attrs = frame.attrs
    return repeated


class Treatment(Component):
    inputs, place = ("treatment",), 5
    written_terms = ("treatment", *(f"treatment:{role}" for role in _MODERATORS))

    def prepared(self, tables: Tables, area: str) -> Tables:
        spec, survey, frame = tables
        (name,) = spec.treatment
        if name in frame.columns:
            raise DataError(
                f"The frame has the column {name!r}, but every arm is estimated for the same "
                "people. Drop it there or, if it describes people, list it in demographics."
            )
        require(survey, [name], "survey")
        survey = survey.assign(**{name: without_na(survey[name], "survey")})
        arms = answered_rows(survey, spec.outcome)[0][[name]].dropna().drop_duplicates()
        if not 2 <= len(arms) <= MOST_ARMS:
            raise DataError(
                f"An experiment has from 2 to {MOST_ARMS} arms, but those who answered have "
                f"{listing(sorted(levels_present(arms, name))) or 'nothing'} in column {name!r} of "
                "the survey. The control group needs a value too."
            )
        return Tables(spec, survey, under_each_arm(frame, arms))

    def terms(self, design: Design, earlier: Sequence[Term]) -> list[Term]:
        """Let the effects differ by person, place and time. No poll error or firm has an arm."""
        spec = design.spec
        (arm,) = spec.treatment
        return [
            *super().terms(design, earlier),
            *(Term((arm, time), structure="rw") for time in spec.time),
            *(
                Term((arm,), ((name,),), is_centred=True, pool=f"slopes by {arm}")
                for name in spec.leading_context
            ),
        ]

    def sentence(self, problem: Problem) -> str:
        return (
            f"We estimated the whole population under each level of {problem.spec.treatment[0]}, "
            "with any error of the poll itself shared by them."
        )
