"""Heavy-tailed effects are normal ones whose variances are each multiplied by a factor.

What the data and the other effects say of each effect, its cavity, is taken as fixed. The factors
are then independent, and can be summed over or drawn one by one. Each factor has a quadratic
approximation of its own, since one made near a rare answer's usual share is far too flat elsewhere.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from poststrat.core.columns import Floats, Ints
from poststrat.multilevel.outcomes.likelihood import BinomialLikelihood
from poststrat.multilevel.structures.mixtures import ScaleMixture
from poststrat.multilevel.structures.precision import EffectPrior

MOST_NEWTON_STEPS, TOLERANCE = 12, 0.01


class Cavity(NamedTuple):
    """For each effect u and factor, the log-likelihood is level + score u - information u² / 2."""

    information: Floats
    score: Floats
    level: Floats | float = 0.0

    def evidence(self, variances: Floats) -> Floats:
        """Return the logarithm of the likelihood's integral over a normal prior."""
        widening = 1 + self.information * variances
        gain = self.score**2 * variances / widening - np.log(widening)
        return np.asarray(self.level + gain / 2)


class CellApproximation(NamedTuple):
    """This holds the cells' exact likelihood, its quadratic approximation and their predictors."""

    exact: BinomialLikelihood
    weight: Floats
    pull: Floats
    mean: Floats
    variance: Floats


class Conditional(NamedTuple):
    """A normal prior stands in for the heavy-tailed one, with a further pull on each effect."""

    prior: EffectPrior
    pull: Floats | float = 0.0


@dataclass(frozen=True)
class Tails:
    """This holds all of a model's heavy-tailed effects. `usual` gives each its posterior mean."""

    usual: Conditional
    slots: Ints
    kinds: list[ScaleMixture]
    kind: Ints
    factors: Floats  # for each effect, those that it could have
    before: Floats  # and their prior chances
    shared: Cavity  # under the whole model's approximation, in one column
    by_factor: Cavity

    @classmethod
    def of(cls, prior: EffectPrior) -> "Tails | None":
        if not (prior.priors and prior.priors.tails):
            return None
        slots = [prior.slots[term][:, 0] for term in prior.priors.tails]
        kinds = list(prior.priors.tails.values())
        kind = np.arange(len(kinds)).repeat([*map(len, slots)])
        tables = [np.array(each.factors()) for each in kinds]
        longest = max(x.shape[1] for x in tables)
        padded = np.array([np.pad(x, [(0, 0), (0, longest - x.shape[1])], "edge") for x in tables])
        for chances, table in zip(padded[:, 1], tables, strict=True):
            chances[table.shape[1] :] = 0
        usual, unknown = Conditional(prior, np.zeros(prior.system.size)), np.zeros((len(kind), 1))
        cavity, (factors, before) = Cavity(unknown, unknown), padded[kind].transpose(1, 0, 2)
        return cls(usual, np.concatenate(slots), kinds, kind, factors, before, cavity, cavity)

    @property
    def prior(self) -> EffectPrior:
        return self.usual.prior

    def _variances(self, parameters: Floats) -> Floats:
        return parameters[self.prior.owner[self.slots], None]

    @property
    def _pull(self) -> Floats:
        return np.asarray(self.usual.pull)[self.slots, None]

    def _chances(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Return each effect's posterior probabilities of the factors, and its log evidence."""
        evidence = self.by_factor.evidence(self._variances(parameters) * self.factors)
        highest = evidence.max(axis=1)
        after = self.before * (np.exp(evidence - highest[:, None]) + 1e-280)
        total = after.sum(axis=1)
        return after / total[:, None], highest + np.log(total)

    def refitted(
        self, parameters: Floats, mean: Floats, variance: Floats, cells: CellApproximation | None
    ) -> "Tails":
        """Refit to the effects' posterior. Without `cells`, the likelihood is exactly quadratic."""
        own, mean, variance = (
            self._variances(parameters),
            mean[self.slots, None],
            variance[self.slots, None],
        )
        information = np.maximum(1 / variance - self.prior.base[self.slots, None] / own, 0)
        shared = by_factor = Cavity(information, mean / variance - self._pull)
        if cells is not None:
            by_factor = self._approximated_anew(shared, own * self.factors, mean, variance, cells)
        tails = replace(self, shared=shared, by_factor=by_factor)
        chances = tails._chances(parameters)[0] / (1 + by_factor.information * own * self.factors)
        usual = (chances * self.factors).sum(axis=1) / chances.sum(axis=1)
        means = (chances * own * self.factors * by_factor.score).sum(axis=1)
        return replace(tails, usual=tails._conditional(own[:, 0], 1 / usual, means))

    def _approximated_anew(
        self,
        shared: Cavity,
        priors: Floats,
        mean: Floats,
        variance: Floats,
        cells: CellApproximation,
    ) -> Cavity:
        """Run Newton's method for each effect under each of its `priors`, which are variances."""
        rows, parts = len(cells.exact.size), []
        for number in range(len(self.kinds)):
            these = self.kind == number
            design = self.prior.system.design_transposed[self.slots[these]][:, :rows]
            cavity = Cavity(shared.information[these], shared.score[these])
            parts.append(_exact(cavity, priors[these], mean[these], variance[these], design, cells))
        return Cavity(*map(np.concatenate, zip(*parts, strict=True)))

    def _conditional(self, own: Floats, precisions: Floats, means: Floats) -> Conditional:
        """Return a normal prior with these precisions, and the pull that gives these means."""
        information, score = self.shared.information[:, 0], self.shared.score[:, 0]
        pull = np.zeros(self.prior.system.size)
        pull[self.slots] = means * (information + precisions / own) - score
        return Conditional(self.prior.with_precisions(self.slots, precisions), pull)

    def gain(self, parameters: Floats) -> float:
        """Return the log marginal likelihood, less that under the usual prior."""
        pulled = Cavity(self.shared.information, self.shared.score + self._pull)
        usual = pulled.evidence(self._variances(parameters) / self.prior.base[self.slots, None])
        return float(self._chances(parameters)[1].sum() - usual.sum())

    def slope(self, parameters: Floats) -> Floats:
        """Return the gradient of `gain` in the parameters, by central differences."""
        slope = np.zeros(len(parameters))
        for index in np.unique(self.prior.owner[self.slots]):
            step = 1e-4 * parameters * (np.arange(len(parameters)) == index)
            change = self.gain(parameters + step) - self.gain(parameters - step)
            slope[index] = change / (2 * step[index])
        return slope

    def drawn(self, parameters: Floats, uniform: Floats) -> Conditional:
        """Return the prior given a draw of each factor, made from a uniform number for each."""
        below = (self._chances(parameters)[0].cumsum(axis=1)[:, :-1] < uniform[:, None]).sum(axis=1)
        factors, information, score = (
            np.broadcast_to(x, self.factors.shape)[np.arange(len(below)), below]
            for x in (self.factors, *self.by_factor[:2])
        )
        own = self._variances(parameters)[:, 0]
        # The prior makes up for the other information, as far as it can and remain a prior.
        precisions = 1 / factors + own * (information - self.shared.information[:, 0])
        means = score / (information + 1 / (own * factors))
        return self._conditional(own, np.maximum(precisions, 0.1 / factors), means)

    def excess(self, parameters: Floats, effects: Floats) -> tuple[float, Floats]:
        """Return the exact log prior less the normal one with the usual factors, and its slope."""
        own, values = self._variances(parameters)[:, 0], effects[self.slots]
        normal = self.prior.base[self.slots] / own
        density, slope = normal @ values**2 / 2, np.zeros(len(effects))
        slope[self.slots] = normal * values
        for number, kind in enumerate(self.kinds):
            these = self.kind == number
            exact, its_slope = kind.log_density(values[these], own[these])
            density += exact.sum()
            slope[self.slots[these]] += its_slope
        return float(density), slope


def _exact(
    shared: Cavity,
    priors: Floats,
    mean: Floats,
    variance: Floats,
    design: sparse.sparray,
    cells: CellApproximation,
) -> Cavity:
    """Return one term's cavities, from the best normal posterior under each prior."""
    weight, pull, center, leverage = (x[: design.shape[1], None] for x in cells[1:])
    # The other effects give way, so a cell's predictor moves by only part of its own effect.
    part = shared.information / np.maximum(design.power(2) @ weight, shared.information + 1e-12)
    design = sparse.csr_array(design.multiply(part))
    squares, has_cell = design.power(2), design != 0

    def assessed(at: Floats, spread: Floats) -> Floats:
        """Return a mean and variance, their lower bound on the evidence, and Newton's next pair."""
        linear, doubt = center + design.T @ (at - mean), leverage + squares.T @ (spread - variance)
        loglik, score, curvature = cells.exact.expected(linear.T, doubt.T).transpose(0, 2, 1)
        precision = shared.information + 1 / priors
        bound = shared.score * at - (precision * (at**2 + spread) - np.log(spread / priors)) / 2
        bound += has_cell @ (loglik - pull * linear + weight * (linear**2 + doubt) / 2)
        slope = shared.score - precision * at + design @ (score - pull + weight * linear)
        wanted = 1 / np.maximum(precision + squares @ (curvature - weight), 1 / priors)
        return np.array([at, spread, bound, at + wanted * slope, wanted])

    start = np.minimum(1 / (shared.information + 1 / priors), variance + 1)
    best, length = assessed(np.broadcast_to(mean, priors.shape), start), np.ones(priors.shape)
    for _ in range(MOST_NEWTON_STEPS):
        at, spread, bound, onward, wanted = best
        step, widening = length * (onward - at), length * np.log(wanted / spread)
        if (step**2 / spread + widening**2).max() < TOLERANCE:
            break
        # Where the likelihood is flat a whole step overshoots, so each is kept only if it gains.
        reach = 2 * np.sqrt(spread + 1)
        tried = assessed(at + step.clip(-reach, reach), spread * np.exp(widening.clip(max=2)))
        gains = tried[2] > bound
        best, length = np.where(gains, tried, best), np.where(gains, length, length / 4)
    at, spread, bound = best[:3]
    cavity = Cavity(np.maximum(1 / spread - 1 / priors, 0), at / spread)
    return cavity._replace(level=bound - bound[:, :1] - cavity.evidence(priors))
