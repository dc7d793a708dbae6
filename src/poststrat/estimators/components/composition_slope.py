"""Areas may differ by more or by less than their people imply, and a slope measures which.

`auto` expects less, which makes its estimates more accurate. But a regression's slope is off by as
much as that expectation is, and no noise shows it. So there the poll alone decides.
"""

from collections.abc import Sequence

from poststrat.estimators.components import Component
from poststrat.estimators.methods.builder import COMPOSITION, ModelBuilder, Slopes
from poststrat.estimators.spec import Spec
from poststrat.multilevel.priors.distributions import COEFFICIENT_SD

_OPEN_PRIOR = 0.0, 1.0  # From no part of what its people imply to twice that is one SD either way.


class CompositionSlope(Component):
    place = 8

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        return spec.learns_composition or spec.kind == "auto"

    def build(self, model: ModelBuilder) -> None:
        spec, usual, areas = model.problem.spec, model.usual, model.areas
        # A history's forecast takes the place of the people's, and has slopes of its own.
        if model.problem.history is not None or not model.has_traits:
            return
        if spec.kind != "auto":
            model.slopes.append(Slopes(spec.context, 0.0, COEFFICIENT_SD))
        leans = model.composition.leans(model.composition.linear(model.of_people.at_peak()))
        areas.add(COMPOSITION, areas.less_nation(leans) / model.unit)
        expected = usual.composition_slope, usual.composition_sd
        mean, sd = _OPEN_PRIOR if spec.learns_composition else expected
        model.slopes.append(Slopes([COMPOSITION], mean, sd))
