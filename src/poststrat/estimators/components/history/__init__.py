"""Each area starts from a forecast, which its earlier results give."""

import numpy as np

from poststrat.core.errors import DataError
from poststrat.estimators.components import Component
from poststrat.estimators.components.history.anchor import Anchor
from poststrat.estimators.components.history.bias import add_poll_bias
from poststrat.estimators.components.history.forecast import forecast_of
from poststrat.estimators.levels import people_by_area
from poststrat.estimators.methods.builder import ModelBuilder
from poststrat.estimators.problem.area_means import in_recorded_areas, poll_by_area
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.problem.reversal import refuse_reversed_history


class History(Component):
    inputs, place = ("history",), 9

    def check(self, problem: Problem) -> None:
        """Refuse a history that is on another scale than the answers, or counts the other side."""
        assert problem.history is not None
        if problem.history.has_categories:
            return  # They are matched by name, and so cannot be the wrong way round.
        poll, leans = poll_by_area(problem)
        family, population = poll.family, people_by_area(problem.frame, problem.area)
        earlier = forecast_of(problem.history, problem.area_names, population, family)
        if not family.are_shares and earlier.lean.std() > 2 * poll.answer_sd:
            raise DataError(
                f"In the history, areas differ by {earlier.lean.std():g} (SD), but respondents "
                f"differ by only {poll.answer_sd:g}. Put it on the outcome's scale."
            )
        nation = family.link(np.average(poll.mean, 0, poll.precision, keepdims=True))
        expected = np.where(earlier.absent, np.nan, family.inverse(nation + earlier.lean))
        expected = in_recorded_areas(problem, expected)
        refuse_reversed_history(poll, expected, earlier.trust, leans, problem.spec.outcome)

    def build(self, model: ModelBuilder) -> None:
        if model.problem.history is None:
            return  # A new party has none.
        anchor = Anchor(model)
        add_poll_bias(model, anchor)
        model.unseen += [*anchor.hidden_change(), *anchor.unrecorded]
        anchor.aim()

    def sentence(self, problem: Problem) -> str:
        return "The earlier results counted as far as they had predicted one another."
