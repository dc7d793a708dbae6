"""Each firm, or other feature of an interview that the frame lacks, has a house effect."""

from collections.abc import Sequence

from poststrat.estimators.components import Component
from poststrat.estimators.problem.design import Design
from poststrat.multilevel.formula.terms import Term


class Firms(Component):
    inputs, place = ("nuisance",), 2

    def terms(self, design: Design, earlier: Sequence[Term]) -> list[Term]:
        return [Term((name,)) for name in design.spec.nuisance]
