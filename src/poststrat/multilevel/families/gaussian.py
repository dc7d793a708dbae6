"""A continuous outcome is modelled by linear regression with normal errors."""

import numpy as np

from poststrat.core.columns import Floats
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.multilevel.families.family import Family, Form, offered


@offered
class Gaussian(Family):
    name, regression, are_shares, is_logistic = "gaussian", "linear", False, False
    # Near one half, a logit is half a standard deviation of the outcome.
    logit_unit, prior_looseness = 0.5, 2.0
    form: Form = "fractional"

    def check(self, name: str, answers: Floats, values: Floats) -> None:
        refuse_missing_codes(values, name, "survey")

    def ends(self, scores: Floats) -> Floats:
        return scores[[0, -1]]

    def usable_results(self, values: Floats, name: str, what: str) -> Floats:
        refuse_missing_codes(values, name, what)
        return values

    def link(self, means: Floats) -> Floats:
        return means

    def inverse(self, linear: Floats) -> Floats:
        return linear

    def variance(self, means: Floats) -> Floats:
        return np.full_like(means, 0.5)

    def loss(self, size: Floats, total: Floats, squares: Floats, predicted: Floats) -> Floats:
        return squares - predicted * (2 * total - size * predicted)

    def dispersion(self, mean_loss: float) -> float:
        return 2 * mean_loss

    def moved(self, values: Floats, start: Floats, end: Floats) -> Floats:
        return values + end - start

    def log_density(self, observed: Floats, size: Floats, predicted: Floats, sd: Floats) -> Floats:
        distance = (observed - predicted) / sd
        return np.asarray(-(distance**2) / 2 - np.log(sd * np.sqrt(2 * np.pi)))[:, 0]

    def simulate(
        self, rng: np.random.Generator, size: Floats, predicted: Floats, sd: Floats
    ) -> np.ndarray:
        return rng.normal(size * predicted, np.sqrt(size) * sd)
