"""A yes/no answer is modelled by logistic regression."""

import numpy as np
from scipy.special import expit, gammaln, logit, xlogy

from poststrat.core.columns import Floats
from poststrat.core.errors import DataError, listing
from poststrat.multilevel.families.family import Family, offered

# A share of exactly 0 or 1, as `direct` gives in a small area, has no logit.
_LEAST_SHARE = 1e-9


@offered
class Binomial(Family):
    name, regression, are_shares = "binomial", "logistic", True

    def check(self, name: str, answers: Floats, values: Floats) -> None:
        if len(other := np.setdiff1d(values, [0, 1])):
            shown = listing((f"{value:g}" for value in other), 5)
            raise DataError(f"Column {name!r} of the survey must hold 0 and 1, but has {shown}.")

    def ends(self, scores: Floats) -> Floats:
        return np.array([0.0, 1.0])

    def usable_results(self, values: Floats, name: str, what: str) -> Floats:
        if len(outside := values[(values < 0) | (values > 1)]):
            raise DataError(
                f"Column {name!r} of the {what} has {outside[0]:g}. Give shares from 0 to 1."
            )
        # A share of 0 or 1 means that one side did not stand.
        return np.where(np.isin(values, [0, 1]), np.nan, values)

    def link(self, means: Floats) -> Floats:
        return np.asarray(logit(np.clip(means, _LEAST_SHARE, 1 - _LEAST_SHARE)))

    def inverse(self, linear: Floats) -> Floats:
        return np.asarray(expit(linear))

    def variance(self, means: Floats) -> Floats:
        return means * (1 - means)

    def loss(self, size: Floats, total: Floats, squares: Floats, predicted: Floats) -> Floats:
        return np.asarray(-(xlogy(total, predicted) + xlogy(size - total, 1 - predicted)))

    def dispersion(self, mean_loss: float) -> float:
        return 1.0

    def moved(self, values: Floats, start: Floats, end: Floats) -> Floats:
        odds = values * (end / (1 - end) * (1 - start) / start)
        return odds / (odds + 1 - values)

    def log_density(self, observed: Floats, size: Floats, predicted: Floats, sd: Floats) -> Floats:
        yes, chance = size * observed, predicted.clip(1e-12, 1 - 1e-7)
        ways = gammaln(size + 1) - gammaln(yes + 1) - gammaln(size - yes + 1)
        return np.asarray(ways + xlogy(yes, chance) + xlogy(size - yes, 1 - chance))[:, 0]

    def simulate(
        self, rng: np.random.Generator, size: Floats, predicted: Floats, sd: Floats
    ) -> np.ndarray:
        return rng.binomial(size.astype(int), predicted)
