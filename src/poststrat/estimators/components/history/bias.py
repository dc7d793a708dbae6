"""With a history, the poll's own error can partly be told from real change, and is fitted."""

from poststrat.estimators.components.history.anchor import LEAN, Anchor
from poststrat.estimators.components.poll_error import (
    LOGITS_IN_A_SHARE,
    OF_AREAS,
    TYPICAL,
    erring_levels,
    poll_error_of,
    poll_errors,
)
from poststrat.estimators.methods.builder import Blueprint, Scale, Slopes
from poststrat.multilevel.formula.terms import Term
from poststrat.multilevel.prediction.unseen import Unseen

_NAME = "poll error: {}"


def add_poll_error(model: Blueprint, anchor: Anchor) -> Unseen:
    """The terms that it adds explain respondents' answers, and are in no prediction."""
    request, held, size = model.request, model.beliefs, poll_error_of(model.request)
    if not size:
        return Unseen((), [*anchor.hidden_change(), *anchor.unrecorded])
    biases = []
    for level in erring_levels(request):
        biases.append(name := _NAME.format(level))
        model.of_respondents[name] = model.response.rows[level]
        median = OF_AREAS * LOGITS_IN_A_SHARE * size
        model.terms[Term((name,))] = Scale(median, held.firm_spread)
    if LEAN in model.areas.columns and not request.uses_recall:
        name = _NAME.format("flattening")
        leans = anchor.flattened() / model.unit * min(size / TYPICAL, 1)
        model.of_respondents[name] = model.areas.of_each_respondent(leans)
        model.areas.columns[name] = 0.0
        model.slopes.append(Slopes([name], -held.flattening, held.flattening_sd))
    errors = poll_errors(request, model.family, is_of_areas=False)
    return Unseen(biases, [*errors, *anchor.hidden_change(), *anchor.unrecorded])
