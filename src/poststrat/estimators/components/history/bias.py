"""With a history, the poll's own error can partly be told from real change, and is fitted."""

from poststrat.estimators.components.history.anchor import LEAN, Anchor
from poststrat.estimators.components.poll_error import (
    erring_levels,
    national_error,
    poll_error_of,
)
from poststrat.estimators.methods.builder import ModelBuilder, ScalePrior, Slopes
from poststrat.multilevel.formula.terms import Term

_NAME = "poll error: {}"


def add_poll_bias(model: ModelBuilder, anchor: Anchor) -> None:
    """Add terms for the poll's bias, which explain respondents' answers but enter no prediction."""
    spec, usual, areas = model.problem.spec, model.usual, model.areas
    if not (size := poll_error_of(spec)):
        return
    median = usual.area_error * national_error(model)[1] / model.family.logit_unit
    for level in erring_levels(spec):
        model.biases.append(name := _NAME.format(level))
        areas.of_recorded[name] = areas.recorded_levels(level)
        model.add_term(Term((name,)), ScalePrior(median, usual.firm_spread))
    if LEAN in areas.columns and not spec.recalled:
        name = _NAME.format("flattening")
        areas.add(name, anchor.flattened() / model.unit * min(size / usual.poll_error, 1))
        areas.columns[name] = 0.0
        model.slopes.append(Slopes([name], -usual.flattening, usual.flattening_sd))
