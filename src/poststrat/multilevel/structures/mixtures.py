"""A heavy-tailed distribution is a normal one whose variance is multiplied by a random factor."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from poststrat.core.columns import Floats

_GRID = np.geomspace(0.08, 3000, 32)


@dataclass(frozen=True)
class Student:
    degrees: float

    def factors(self) -> tuple[Floats, Floats]:
        """Return a grid of factors for the variance, and the probability of each."""
        return _GRID, softmax(-self.degrees / 2 * (np.log(_GRID) + 1 / _GRID))

    def drawn(self, rng: np.random.Generator, count: int) -> Floats:
        return self.degrees / rng.chisquare(self.degrees, count)

    def log_density(self, values: Floats, variances: Floats) -> tuple[Floats, Floats]:
        """Return the log density, less the normal's own constant, and its slope."""
        room, power = self.degrees * variances, self.degrees + 1
        return -power / 2 * np.log1p(values**2 / room), -power * values / (room + values**2)


@dataclass(frozen=True)
class Outliers:
    """Effects are normal but for a few outliers, which are shrunk far less than by Student's t."""

    chance: float
    widening: float

    def factors(self) -> tuple[Floats, Floats]:
        return np.array([1, self.widening**2]), np.array([1 - self.chance, self.chance])

    def drawn(self, rng: np.random.Generator, count: int) -> Floats:
        return np.where(rng.random(count) < self.chance, self.widening**2, 1.0)

    def log_density(self, values: Floats, variances: Floats) -> tuple[Floats, Floats]:
        factors, chances = (x[:, None] for x in self.factors())
        parts = np.log(chances / np.sqrt(factors)) - values**2 / (2 * variances * factors)
        pull = (softmax(parts, axis=0) / factors).sum(axis=0) / variances
        return np.logaddexp(*parts), -pull * values


ScaleMixture = Student | Outliers
