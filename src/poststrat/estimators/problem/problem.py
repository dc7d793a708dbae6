"""A `Problem` is a survey, a frame and any true results, matched and checked."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from poststrat.estimators.limits import Limit
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.evidence import Evidence
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.record import Inputs
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.structures.neighbours import Neighbours


@dataclass(frozen=True)
class Problem(Design):
    """`pose` builds a problem, and nothing changes it afterwards."""

    survey: pd.DataFrame  # everyone, in the frame's terms
    response: Response  # those whom the method can use, with the family of their answers
    inputs: Inputs
    neighbours: Neighbours | None = None
    groups: Sequence[Groups] = ()  # for each of the spec's groupings
    history: Evidence | None = None
    known: Evidence | None = None
    ballots: pd.DataFrame | None = None  # whether each category stands in each area

    @property
    def roles_used(self) -> dict[str, list[str]]:
        read = self.columns + self.spec.weights
        roles = {role: [x for x in names if x in read] for role, names in self.spec.roles.items()}
        roles["history"] = [self.area, "year", "value"] * (self.history is not None)
        roles["neighbours"] = [self.area] * (self.neighbours is not None)
        return {role: names for role, names in roles.items() if names}

    @property
    def interactions(self) -> list[Sequence[str]]:
        """The model lets these sets of columns interact. A tree can interact any of its own."""
        in_trees = [self.spec.demographics + self.spec.stratum] * (self.spec.kind == "stack")
        return [*(term.columns for term in self.formula.random), *in_trees]


@dataclass(frozen=True)
class Posed:
    """A posed problem comes with the groupings that were asked for, and the unused options."""

    problem: Problem
    groupings: list[list[str]]
    unused: dict[str, Limit]
