"""The kinds of outcome: the scale on which their effects add up, and how predictions are scored."""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import expit, logit, xlogy

from poststrat.core.columns import Floats
from poststrat.core.errors import ConfigError, listing

# A share of exactly 0 or 1, as `direct` gives in a small area, has no logit.
_LEAST_SHARE = 1e-9


class Family(ABC):
    name: str
    are_shares: bool  # whether estimates lie from 0 to 1
    is_logistic = True  # whether its effects are in logits
    is_ordered = False  # whether they shift a row of categories
    has_categories = False  # whether each category has an estimate
    logit_unit: float  # what a logit comes to, on the scale that the model is fitted on
    prior_looseness = 1.0  # how much less is known of its effects than of a yes/no question's

    def __repr__(self) -> str:
        return self.name

    @abstractmethod
    def link(self, means: Floats) -> Floats:
        """To the scale on which effects add up."""

    @abstractmethod
    def inverse(self, linear: Floats) -> Floats: ...

    @abstractmethod
    def variance(self, means: Floats) -> Floats:
        """Of one answer, up to a constant. It is also the slope of the inverse link."""

    @abstractmethod
    def loss(self, size: Floats, total: Floats, squares: Floats, predicted: Floats) -> Floats:
        """From sums over respondents. Its slope is (size * predicted - total) / variance."""

    @abstractmethod
    def dispersion(self, mean_loss: float) -> float:
        """The loss that one unit of log-likelihood is worth."""

    @abstractmethod
    def moved(self, values: Floats, start: Floats, end: Floats) -> Floats:
        """Shift values as far, on the link's scale, as it is from `start` to `end`."""


class Binomial(Family):
    name, are_shares, logit_unit = "binomial", True, 1.0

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


class Gaussian(Family):
    # Near one half, a logit is half a standard deviation of the outcome.
    name, are_shares, logit_unit = "gaussian", False, 0.5
    is_logistic, prior_looseness = False, 2.0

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


class Fractional(Binomial):
    """Numbers as fractions of their range, with a given mean and standard deviation."""

    name, prior_looseness = "fractional", Gaussian.prior_looseness

    def __init__(self, mean: float, sd: float) -> None:
        self.logit_unit = Gaussian.logit_unit * sd / (mean * (1 - mean))


class Categorical(Binomial):
    """Unordered answers, which are fitted as a series of choices between two."""

    name, has_categories = "categorical", True


class Ordinal(Categorical):
    name, is_ordered = "ordinal", True


class Scale(Gaussian):
    """Ordered answers, of which the mean is wanted."""

    name, logit_unit, is_logistic, is_ordered = "scale", 1.0, True, True
    prior_looseness = 1.0


BINOMIAL, GAUSSIAN, SCALE = Binomial(), Gaussian(), Scale()
ORDINAL, CATEGORICAL = Ordinal(), Categorical()
FAMILIES = {family.name: family for family in (BINOMIAL, GAUSSIAN, SCALE, ORDINAL, CATEGORICAL)}


def family_named(name: str | None) -> Family | None:
    if name is not None and name not in FAMILIES:
        raise ConfigError(f"family must be one of {listing(FAMILIES)}, not {name!r}.")
    return None if name is None else FAMILIES[name]
