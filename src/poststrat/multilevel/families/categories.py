"""Answers in several categories may be unordered or ordered, or the points of a scale."""

import numpy as np

from poststrat.core.columns import Floats
from poststrat.core.errors import DataError
from poststrat.core.limits import refuse_over
from poststrat.core.missing_codes import likely_answer_codes, refuse_missing_codes
from poststrat.multilevel.families.binomial import Binomial
from poststrat.multilevel.families.family import Form, offered
from poststrat.multilevel.families.gaussian import Gaussian

MOST_CATEGORIES = 30


@offered
class Categorical(Binomial):
    name, regression, has_categories = "categorical", "multinomial logistic", True
    form: Form = "separate"
    textbook_form: Form = "separate"
    stacked_form: Form = "separate"

    def check(self, name: str, answers: Floats, values: Floats) -> None:
        advice = "Combine some, or set family to 'gaussian'."
        refuse_over(len(values), MOST_CATEGORIES, f"Column {name!r}", "different answers", advice)

    def log_density(self, observed: Floats, size: Floats, predicted: Floats, sd: Floats) -> Floats:
        return np.asarray(np.log((observed * predicted).sum(axis=1).clip(1e-300)))

    def simulate(
        self, rng: np.random.Generator, size: Floats, predicted: Floats, sd: Floats
    ) -> np.ndarray:
        chances = predicted.mT / predicted.sum(axis=1)[..., None]
        return rng.multinomial(size[..., 0].astype(int), chances).mT


@offered
class Ordinal(Categorical):
    name, regression, is_ordered = "ordinal", "ordinal logistic", True
    form: Form = "sequential"
    textbook_form: Form = "whole"

    def check(self, name: str, answers: Floats, values: Floats) -> None:
        super().check(name, answers, values)
        refuse_missing_codes(values, name, "survey")


@offered
class Scale(Gaussian):
    """A scale's answers are ordered, and their mean is what is estimated."""

    name, regression, is_logistic, is_ordered = "scale", Ordinal.regression, True, True
    logit_unit, prior_looseness = 1.0, 1.0

    def check(self, name: str, answers: Floats, values: Floats) -> None:
        has_gap = len(values) > 1 and values[-1] - values[-2] > 2
        if has_gap and values[-1] in likely_answer_codes(answers):
            raise DataError(
                f"Column {name!r} of the survey has {values[-1]:g}, though its other answers end "
                f"at {values[-2]:g}. Make it missing or, if it is a point of the scale, set family "
                "to 'gaussian'."
            )
        Ordinal().check(name, answers, values)
