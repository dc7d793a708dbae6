"""Areas that touch share an effect."""

from collections.abc import Sequence

from poststrat.estimators.components import Component
from poststrat.estimators.problem.design import Design
from poststrat.multilevel.formula.terms import Term


class SharedWithNeighbours(Component):
    inputs, place = ("neighbours",), 4

    def terms(self, design: Design, earlier: Sequence[Term]) -> list[Term]:
        return [Term((design.area,), structure="car")]
