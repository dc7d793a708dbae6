"""The covariance of a term's correlated columns is a function of its parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from poststrat.core.columns import Floats, Ints

# This is added to each variance, so that a singular fit still has a precision.
LEAST_VARIANCE = 1e-7
_STEP = 1e-20


@dataclass(frozen=True)
class Correlated:
    """A term's columns are correlated, and its `parameters` are places among the model's.

    For a posterior they are the variances, and then half the inverse tanh of each partial
    correlation. For ML they are the entries of the Cholesky factor, as in lme4, in which a
    singular fit is an ordinary point.
    """

    slots: Ints  # levels x columns
    entries: Ints  # levels x columns x columns, in the stored Hessian
    parameters: Ints
    links: slice  # its place among the prior's entries off the diagonal
    concentration: float | None  # of the LKJ prior; None for ML

    @property
    def width(self) -> int:
        return int(self.slots.shape[1])

    @cached_property
    def below(self) -> tuple[Ints, ...]:
        return np.tril_indices(self.width, -1)

    def factor(self, own: np.ndarray) -> np.ndarray:
        """Return the lower Cholesky factor, for each row of this term's parameters."""
        width, (rows, columns) = self.width, self.below
        factor = np.zeros((*own.shape[:-1], width, width), own.dtype)
        diagonal = np.arange(width)
        if self.concentration is None:
            factor[..., diagonal, diagonal] = own[..., :width]
            factor[..., rows, columns] = own[..., width:]
            return factor
        factor[..., rows, columns] = np.tanh(2 * own[..., width:])
        left = np.sqrt(1 - factor**2).cumprod(axis=-1)
        factor[..., diagonal, diagonal] = 1
        factor[..., 1:] *= left[..., :-1]
        return np.asarray(factor * np.sqrt(own[..., :width, None]))

    def precision(self, parameters: Floats) -> Floats:
        factor = self.factor(parameters[self.parameters])
        return np.asarray(np.linalg.inv(factor @ factor.T + LEAST_VARIANCE * np.eye(self.width)))

    def gradient(self, parameters: Floats, in_covariance: Floats) -> Floats:
        """Turn a gradient in the covariance into one in the parameters, by a complex step."""
        factors = self.factor(
            parameters[self.parameters] + 1j * _STEP * np.eye(len(self.parameters))
        )
        return np.asarray(((factors @ factors.mT).imag / _STEP * in_covariance).sum(axis=(1, 2)))

    def _powers(self) -> Floats:
        assert self.concentration is not None
        return np.asarray(self.concentration + (self.width - 2 - self.below[1]) / 2)

    def log_prior(self, parameters: Floats) -> float:
        angles = 2 * parameters[self.parameters[self.width :]]
        return float(-2 * self._powers() @ np.logaddexp(angles, -angles))

    def prior_slope(self, parameters: Floats) -> Floats:
        angles = 2 * parameters[self.parameters[self.width :]]
        return np.append(np.zeros(self.width), -4 * self._powers() * np.tanh(angles))
