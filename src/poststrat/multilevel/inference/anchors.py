"""The posterior is updated to other variances of the crossed terms with no pass over the areas.

Those variances change only the prior of the few effects in the border. So from the posterior at one
setting, the anchor, both the new marginal likelihood and the new posterior follow from the border.
"""

import numpy as np
from scipy.linalg import lapack

from poststrat.core.columns import Floats, Ints
from poststrat.multilevel.algebra.field import upper_factor
from poststrat.multilevel.draws import mirrored
from poststrat.multilevel.inference.proposal import Mask
from poststrat.multilevel.inference.quadratic import NormalPosterior, QuadraticModel


def crossed_variances(model: QuadraticModel) -> Mask:
    """Mark which parameters are variances of independent normal effects in the border."""
    prior = model.prior
    heavy = prior.owner[model.tails.slots] if model.tails else prior.owner[:0]
    tied = [prior.owner[: prior.system.local], prior.link_owner, heavy]
    return (prior.sizes > 0) & ~np.isin(np.arange(len(prior.sizes)), np.concatenate(tied))


class ConditionalPosterior:
    """This is the effects' posterior at each row of `points`, from the solution at the first."""

    def __init__(self, solution: NormalPosterior, points: Floats) -> None:
        self.solution, self.points = solution, points
        prior, factor = solution.precision.prior, solution.cholesky.border
        self._local = prior.system.local
        self._matrix = np.asfortranarray(factor.T @ factor)
        self._linear = factor.T @ solution.whitened[self._local :]
        self._divisors = np.column_stack(
            [np.where(prior.is_variance, points, 1), np.ones(len(points))]
        )
        owner, base = prior.owner[self._local :], prior.base[self._local :]
        self._changes = base * (1 / self._divisors - 1 / self._divisors[0])[:, owner]
        self._borders = {0: (factor, solution.whitened[self._local :])}

    def _border(self, point: int, keep: bool = False) -> tuple[Floats, Floats]:
        """Return the border's Cholesky factor at a point, and that times the border's mean."""
        if point in self._borders:
            return self._borders[point]
        matrix = self._matrix.copy(order="F")
        matrix.ravel(order="F")[:: len(matrix) + 1] += self._changes[point]
        factor = upper_factor(matrix)
        found = factor, lapack.dtrtrs(factor, self._linear, trans=1)[0]
        if keep:
            self._borders[point] = found
        return found

    def heights(self, keep: bool) -> Floats:
        """Return the log posterior of each point. With `keep`, their factors stay for the draws."""
        prior = self.solution.precision.prior
        borders = (self._border(point, keep) for point in range(len(self.points)))
        gains = np.array([x @ x / 2 - np.log(factor.diagonal()).sum() for factor, x in borders])
        gains -= np.log(self._divisors[:, :-1]) @ prior.sizes / 2
        if prior.priors:
            gains += prior.priors.deviations.log_density(self.points[:, prior.is_variance])
        return np.asarray(self.solution.height + gains - gains[0])

    def draws(self, times: Ints, rng: np.random.Generator) -> Floats:
        """Draw the effects, with a column for each time that each point is taken."""
        # Each draw has a mirror image, so the simulation error of a mean is mostly that of points.
        noise = mirrored(rng, len(self.solution.whitened), int(times.sum())).astype(np.float64)
        local, border, end = noise[: self._local], noise[self._local :], 0
        for point in np.flatnonzero(times).tolist():
            columns, end = slice(end, end + times[point]), end + times[point]
            factor, whitened = self._border(point)
            border[:, columns] = lapack.dtrtrs(factor, border[:, columns] + whitened[:, None])[0]
        local += self.solution.whitened[: self._local, None]
        return self.solution.cholesky.given_border(local, border)
