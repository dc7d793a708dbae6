"""Priors are on the standardised scale of the predictors and of a continuous outcome.

The densities of standard deviations are those of their cube roots, on which the samplers work,
and their slopes are in the variances.
"""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from poststrat.core.columns import Floats, Ints
from poststrat.multilevel.structures.mixtures import ScaleMixture

COEFFICIENT_SD = 2.5


class Deviations(Protocol):
    """This is a prior for standard deviations. Their variances run along the last axis.

    One that is NaN has another prior, and plays no part in this one.
    """

    def log_density(self, variances: Floats) -> Floats: ...

    def slope(self, variances: Floats) -> Floats: ...


@dataclass(frozen=True)
class Gamma:
    """This is a gamma prior for standard deviations, which by default is Exponential(1)."""

    shape: Floats | float = 1.0
    rate: Floats | float = 1.0

    def log_density(self, variances: Floats) -> Floats:
        power = self.shape / 2 - 1 / 6
        return np.asarray(np.nansum(power * np.log(variances) - self.rate * np.sqrt(variances), -1))

    def slope(self, variances: Floats) -> Floats:
        return (self.shape / 2 - 1 / 6) / variances - 0.5 * self.rate / np.sqrt(variances)


@dataclass(frozen=True)
class HalfStudent:
    degrees: float
    scale: float

    def log_density(self, variances: Floats) -> Floats:
        tail = (self.degrees + 1) / 2 * np.log1p(variances / self.scale**2 / self.degrees)
        return np.asarray((np.log(variances) / 3 - tail).sum(-1))

    def slope(self, variances: Floats) -> Floats:
        pull = (self.degrees + 1) / 2 / (self.degrees * self.scale**2 + variances)
        return 1 / (3 * variances) - pull


@dataclass(frozen=True)
class LogStudent:
    """The logarithm has Student's t prior, which is firm near the median but yields to the data.

    The logarithms of those that `are_alike` have this `correlation` with one another.
    """

    median: Floats | float
    spread: Floats | float
    degrees: float = 5
    are_alike: np.ndarray | bool = False
    correlation: float = 0.0

    def _distance(self, variances: Floats) -> Floats:
        return self._whitened((0.5 * np.log(variances) - np.log(self.median)) / self.spread)

    def _whitened(self, values: Floats) -> Floats:
        """Multiply by the inverse of the correlation matrix's symmetric square root."""
        alike, own = self.are_alike & ~np.isnan(values), 1 - self.correlation
        count = alike.sum(-1, keepdims=True).clip(1)
        mean = np.where(alike, values, 0).sum(-1, keepdims=True) / count
        whitened = (values - mean) / own**0.5 + mean / np.sqrt(own + count * self.correlation)
        return np.where(alike, whitened, values)

    def log_density(self, variances: Floats) -> Floats:
        tail = np.log1p(self._distance(variances) ** 2 / self.degrees)
        return np.asarray(-np.nansum((self.degrees + 1) / 2 * tail + np.log(variances) / 6, -1))

    def slope(self, variances: Floats) -> Floats:
        distance = self._distance(variances)
        pull = self._whitened((self.degrees + 1) * distance / (self.degrees + distance**2))
        return -(pull / (2 * self.spread) + 1 / 6) / variances


@dataclass(frozen=True)
class Overruled:
    """The `usual` prior holds, except for the standard deviations that have a `stated` one."""

    usual: Deviations
    stated: dict[int, Deviations]

    def _others(self, variances: Floats) -> Floats:
        others = variances.copy()
        others[..., list(self.stated)] = np.nan
        return others

    def log_density(self, variances: Floats) -> Floats:
        own = sum(prior.log_density(variances[..., [k]]) for k, prior in self.stated.items())
        return self.usual.log_density(self._others(variances)) + own

    def slope(self, variances: Floats) -> Floats:
        slope = self.usual.slope(self._others(variances))
        for place, prior in self.stated.items():
            slope[[place]] = prior.slope(variances[[place]])
        return slope


@dataclass(frozen=True)
class Priors:
    """Coefficients, or `coefficient_basis` times them, are normal, with one prior or one each.

    Coefficients in one of the `pools`, numbered from 0 with -1 for none, share a standard
    deviation that is estimated. Deviations are ordered: the terms' columns, pools, the residual.
    """

    deviations: Deviations = Gamma()
    coefficient_mean: Floats | float = 0.0
    coefficient_sd: Floats | float = COEFFICIENT_SD
    pools: Ints | int = -1
    pool_count: int = 0
    coefficient_basis: Floats | None = None
    concentrations: dict[int, float] = field(default_factory=dict)  # of a term's LKJ prior
    tails: dict[int, ScaleMixture] = field(default_factory=dict)  # of a term's effects
    jumps: dict[int, Floats] = field(default_factory=dict)  # multiply a walk's steps' variances
