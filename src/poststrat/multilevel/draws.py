"""A model's effects and covariances are held on the standardised scale that it is fitted on."""

from dataclasses import dataclass, field

import numpy as np

from poststrat.core.columns import Floats


@dataclass(frozen=True)
class Draws:
    """This holds a posterior's draws, or one value. Draws run along the effects' last axis."""

    terms: list[np.ndarray]  # for each, columns x levels x draws
    fixed: Floats  # columns x draws
    cuts: Floats  # of an ordered outcome, cuts x draws
    factors: list[Floats]  # for each term, draws x the Cholesky factor of its covariance
    residual: Floats  # the standard deviation of a continuous outcome's error, in one row or none
    diagnostics: dict[str, float | str] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return int(self.fixed.shape[1])

    def variances(self, terms: list[int]) -> Floats:
        """Return variances as terms x draws. Slopes count at their columns' mean square of one."""
        sums = [(self.factors[term] ** 2).sum(axis=(1, 2)) for term in terms]
        return np.array(sums).reshape(len(terms), self.count)


def mirrored(rng: np.random.Generator, rows: int, count: int) -> np.ndarray:
    """Return standard normal draws in antithetic pairs: each second is minus the one before."""
    half = rng.standard_normal((rows, (count + 1) // 2), np.float32)
    return np.stack([half, -half], axis=2).reshape(rows, -1)[:, :count]
