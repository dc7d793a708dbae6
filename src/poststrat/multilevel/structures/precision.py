"""The normal prior of all the effects is a function of the model's parameters.

Parameters are ordered: each term's, then those of pooled coefficients, then a residual variance.
Most are variances, by which a fixed pattern of precisions is divided.
"""

from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from poststrat.core.columns import Floats, Ints
from poststrat.multilevel.algebra.blocks import BlockSystem
from poststrat.multilevel.algebra.field import Strips
from poststrat.multilevel.priors.distributions import Priors
from poststrat.multilevel.structures.correlation import Correlated


class Links(NamedTuple):
    """Links are the entries off a symmetric matrix's diagonal, with each pair once."""

    first: Ints = np.empty(0, np.intp)
    second: Ints = np.empty(0, np.intp)
    values: Floats = np.empty(0)


@dataclass(frozen=True)
class Pattern:
    """A pattern is a term's precision at unit variance, or its number of correlated columns."""

    width: int = 1
    diagonal: Floats | float = 1.0
    links: Links = field(default_factory=Links)
    follows: int | None = None  # an earlier term, whose variance it shares


@dataclass(frozen=True)
class Precision:
    prior: "EffectPrior"
    diagonal: Floats
    links: Floats  # the values of the prior's links
    half_logdet: float  # up to a constant

    @property
    def of_neighbours(self) -> Floats:
        return self.links[len(self.prior.link_entries) :]

    def add_to(self, past_cross: Floats) -> None:
        """Add all but a map's links to the stored Hessian's border and blocks."""
        prior = self.prior
        past_cross[prior.diagonal_entries] += self.diagonal
        if stored := len(prior.link_entries):
            past_cross[prior.link_entries - prior.system.corner.start] += self.links[:stored]

    def times(self, effects: Floats) -> Floats:
        result = self.diagonal * effects
        if len(self.links):
            first, second, _ = self.prior.links
            result += np.bincount(first, self.links * effects[second], len(result))
            result += np.bincount(second, self.links * effects[first], len(result))
        return result


class EffectPrior:
    """The effects' prior has a pattern for each term, whose columns are the system's components.

    Without `priors`, as for ML, the parameters and any fixed effects in the system have flat ones.
    `on_map` is the term, if any, whose component is the system's field.
    """

    def __init__(
        self,
        system: BlockSystem,
        patterns: list[Pattern],
        priors: Priors | None = None,
        own_variances: int = 0,
        on_map: int | None = None,
    ) -> None:
        self.system, self.priors = system, priors
        self.diagonal_entries = system.diagonal - system.corner.start
        self.owner = np.full(system.size, -1)  # the variance that divides each slot's precision
        self.base = np.ones(system.size)
        self.slots: list[Ints] = []  # for each term, levels x columns
        self.of_term: list[Ints] = []  # its parameters
        self.correlated: dict[int, Correlated] = {}
        self.field: tuple[Ints, Strips] | None = None
        self._kinds: list[bool] = []
        self._links: list[tuple[Links, int]] = []

        for index, pattern in enumerate(patterns):
            self._add_term(index, pattern, index == on_map)
        self._add_fixed(priors)
        self.residual = self._new_parameters([True] * own_variances)
        stored = sum(len(links.first) for links, _ in self._links)
        if on_map is not None:
            areas, links = self.slots[on_map][:, 0], patterns[on_map].links
            self.field = areas, Strips(len(areas), links.first, links.second)
            self._add_links(areas, links, self.of_term[on_map][0])
        parts = [Links(), *(links for links, _ in self._links)]
        self.links = Links(*map(np.concatenate, zip(*parts, strict=True)))
        owners = np.array([owner for _, owner in self._links], np.intp)
        self.link_owner = owners.repeat([len(part.first) for part in parts[1:]])
        self.link_entries = system.entry(self.links.first[:stored], self.links.second[:stored])
        self.is_variance = np.array(self._kinds, bool)
        self.sizes = self.by_owner(np.ones(system.size))
        # Draws hold the slots of each term's columns in turn, and then those of the fixed effects.
        fixed = np.arange(system.size)[system.fixed_slots]
        self.in_order = np.concatenate([*(slots.T.ravel() for slots in self.slots), fixed])

    def _new_parameters(self, are_variances: list[bool]) -> Ints:
        self._kinds += are_variances
        return np.arange(len(self._kinds) - len(are_variances), len(self._kinds))

    def _add_links(self, slots: Ints, links: Links, owner: int) -> None:
        self._links.append((Links(slots[links.first], slots[links.second], links.values), owner))

    def _add_term(self, index: int, pattern: Pattern, is_field: bool) -> None:
        width, first = pattern.width, sum(each.shape[1] for each in self.slots)
        slots = np.column_stack([self.system.slots[first + k] for k in range(width)])
        are_variances = [width == 1 or self.priors is not None] * width
        if pattern.follows is None:
            own = self._new_parameters(are_variances + [False] * (width * (width - 1) // 2))
        else:
            own = self.of_term[pattern.follows]
        self.slots.append(slots)
        self.of_term.append(own)
        if width == 1:
            self.owner[slots[:, 0]], self.base[slots[:, 0]] = own[0], pattern.diagonal
            if len(pattern.links.first) and not is_field:
                self._add_links(slots[:, 0], pattern.links, own[0])
            return
        rows, columns = (slots[:, side].ravel() for side in np.tril_indices(width, -1))
        start = sum(len(links.first) for links, _ in self._links)
        self._links.append((Links(rows, columns, np.zeros(len(rows))), -1))
        entries = self.system.entry(slots[:, :, None], slots[:, None, :])
        concentration = self.priors.concentrations.get(index, 1.0) if self.priors else None
        place = slice(start, start + len(rows))
        self.correlated[index] = Correlated(slots, entries, own, place, concentration)

    def _add_fixed(self, priors: Priors | None) -> None:
        slots = np.arange(self.system.size)[self.system.fixed_slots]
        if priors is None:
            self.base[slots] = 0
            return
        pools = np.broadcast_to(priors.pools, slots.shape)
        own = self._new_parameters([True] * priors.pool_count)
        self.owner[slots] = np.append(own, -1)[pools]
        precision = np.where(pools < 0, np.power(priors.coefficient_sd, -2.0), 1)
        self.base[slots] = precision
        if priors.coefficient_basis is not None:
            matrix = priors.coefficient_basis.T * precision @ priors.coefficient_basis
            self.base[slots], above = matrix.diagonal(), np.triu_indices(len(slots), 1)
            self._add_links(slots, Links(above[0], above[1], matrix[above]), -1)

    def with_precisions(self, slots: Ints, precisions: Floats) -> "EffectPrior":
        """Return the prior with new precisions, at unit variance, for some independent effects."""
        other = copy(self)
        other.base = self.base.copy()
        other.base[slots] = precisions
        return other

    def by_owner(self, values: Floats) -> Floats:
        """Sum over the effects of each variance."""
        return np.bincount(self.owner + 1, values, len(self._kinds) + 1)[1:].astype(np.float64)

    def start(self, variance: float) -> Floats:
        parameters = np.where(self.is_variance, variance, 0.0)
        for term in self.correlated.values():
            if term.concentration is None:
                parameters[term.parameters[: term.width]] = np.sqrt(variance)
        return parameters

    def precision(self, parameters: Floats) -> Precision:
        divisors = np.append(np.where(self.is_variance, parameters, 1), 1)
        diagonal, links = (
            self.base / divisors[self.owner],
            self.links.values / divisors[self.link_owner],
        )
        half_logdet = -0.5 * float(self.sizes @ np.log(divisors[:-1]))
        for term in self.correlated.values():
            matrix, levels = term.precision(parameters), len(term.slots)
            diagonal[term.slots] = matrix.diagonal()
            links[term.links] = np.tile(matrix[term.below], levels)
            half_logdet += levels * np.linalg.slogdet(matrix)[1] / 2
        return Precision(self, diagonal, links, half_logdet)

    def log_prior(self, parameters: Floats) -> float:
        if self.priors is None:
            return 0.0
        of_correlations = sum(term.log_prior(parameters) for term in self.correlated.values())
        return (
            float(self.priors.deviations.log_density(parameters[self.is_variance]))
            + of_correlations
        )

    def factors(self, parameters: Floats) -> list[Floats]:
        """Return the Cholesky factor of each term's covariance at each row of parameters."""
        return [
            self.correlated[index].factor(parameters[:, own])
            if index in self.correlated
            else np.sqrt(parameters[:, own, None])
            for index, own in enumerate(self.of_term)
        ]
