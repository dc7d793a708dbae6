"""The Laplace approximation is maximised over the variances and, for ML, the fixed effects."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import fmin_l_bfgs_b, nnls

from poststrat.core.columns import Floats
from poststrat.core.errors import FitError
from poststrat.multilevel.inference.laplace import LatentModel, Mode

# These are variances of the standardised outcome, or on the logit scale.
SMALLEST_VARIANCE = 1e-10
LARGEST_VARIANCE = 1e4
START_VARIANCE = 0.25
# The coordinates have unit curvature, so the log-likelihood is within about the square of this.
GRADIENT_TOLERANCE = 2e-3
BINOMIAL_TOLERANCE = 1e-4  # a mode's value and gradients allow for its last step
MAX_RESTARTS = 20
# One run may multiply a variance by at most this, which keeps it out of ill-conditioned corners.
REACH = 1000.0
MAX_SCORING_STEPS, STEPS_MIXED = 15, 3
MOST_SHRINKAGE = 0.85  # in one of them, of a variance plus its noise


@dataclass(frozen=True)
class Point:
    """A point holds the objective and its gradient at some variances and coefficients."""

    mode: Mode
    coefficients: Floats
    value: float
    gradient: Floats
    coefficient_gradient: Floats


_Evaluate = Callable[[Floats, Floats, Mode], Point]


def maximise(
    problem: LatentModel,
    fixed: Floats,
    coefficients: Floats,
    variance: float = START_VARIANCE,
    tolerance: float = GRADIENT_TOLERANCE,
) -> Point:
    """Climb to a maximum. The `fixed` columns are maximised over, where the system's are not."""

    def evaluate(parameters: Floats, coefficients: Floats, near: Mode | None) -> Point:
        start = np.zeros(problem.system.size) if near is None else near.effects
        mode = problem.mode(parameters, start, fixed @ coefficients, BINOMIAL_TOLERANCE)
        slopes = mode.offset_gradient() @ fixed if len(coefficients) else coefficients
        return Point(mode, coefficients, mode.height, mode.gradient(), slopes)

    point = evaluate(problem.prior.start(variance), coefficients, None)
    if not len(point.mode.parameters) + len(coefficients):
        return point
    point, is_settled = _approach(point, fixed, evaluate, tolerance)
    if is_settled and len(coefficients):
        return point
    # Each run is scaled for where it starts, so convergence is judged in the last point's scale.
    for _ in range(MAX_RESTARTS):
        point, previous = _climb(point, _Coordinates(point, fixed), evaluate, tolerance), point
        if point.value - previous.value < tolerance**2:
            return point
    raise FitError("The variances did not converge. Check the outcome, and simplify the model.")


class _Coordinates:
    """In these coordinates around a point, the objective has about unit curvature.

    A variance v moves as log(v + noise): its curvature is then nearly constant, and v can
    reach zero. Other parameters move as they are, by at most 1 in a run.
    """

    def __init__(self, origin: Point, fixed: Floats) -> None:
        mode, self.origin = origin.mode, origin
        self.is_variance = mode.problem.prior.is_variance
        self.noise, curvature = mode.moments.scales()
        curvature[mode.problem.prior.residual] = mode.problem.likelihood.size.sum() / 2
        self.span = np.where(self.is_variance, mode.parameters + self.noise, 1)
        self.stretch = np.sqrt(curvature)

        weighted = mode.at.weight[:, None] * fixed
        explained = np.zeros((0, 0))
        if fixed.shape[1]:
            whitened = mode.cholesky.forward(mode.problem.system.design_transposed @ weighted)
            explained = whitened.T @ whitened
        sizes, directions = np.linalg.eigh(fixed.T @ weighted - explained)
        self.basis = directions / np.sqrt(np.maximum(sizes, 1e-4))

    def bounds(self) -> list[tuple[float | None, float | None]]:
        low, high = (
            self.stretch * np.log((limit + self.noise) / self.span)
            for limit in (SMALLEST_VARIANCE, LARGEST_VARIANCE)
        )
        reach = self.stretch * np.log(REACH)
        low = np.where(self.is_variance, np.maximum(low, -reach), -self.stretch)
        high = np.where(self.is_variance, np.minimum(high, reach), self.stretch)
        return [*zip(low, high, strict=True), *[(None, None)] * len(self.basis)]

    def parameters(self, position: Floats) -> tuple[Floats, Floats]:
        count, origin = len(self.span), self.origin
        steps = position[:count] / self.stretch
        variances = np.maximum(self.span * np.exp(steps) - self.noise, SMALLEST_VARIANCE)
        parameters = np.where(self.is_variance, variances, origin.mode.parameters + steps)
        return parameters, origin.coefficients + self.basis @ position[count:]

    def positions(self, rows: Floats) -> Floats:
        """Undo `parameters`, for each row of parameters followed by coefficients."""
        parameters, coefficients = np.split(rows, [len(self.span)], axis=-1)
        logs = np.log(np.where(self.is_variance, (parameters + self.noise) / self.span, 1))
        steps = np.where(self.is_variance, logs, parameters - self.origin.mode.parameters)
        slopes = (coefficients - self.origin.coefficients) @ self.basis / (self.basis**2).sum(0)
        return np.concatenate([steps * self.stretch, slopes], axis=-1)

    def scoring_step(self) -> Floats:
        """Return a Fisher scoring step in the variances themselves, within their bounds."""
        mode, count = self.origin.mode, len(self.span)
        position = self.gradient(self.origin)
        if not count:
            return position
        ratio = np.where(self.is_variance, self.span / mode.parameters.clip(SMALLEST_VARIANCE), 1)
        information = mode.moments.shared_information() * np.outer(ratio, ratio)
        information.flat[:: count + 1] += self.stretch**2 - 0.09
        low = np.where(self.is_variance, np.maximum(-1 / ratio, -MOST_SHRINKAGE), -0.5)
        sizes, directions = np.linalg.eigh(information)
        root = np.sqrt(sizes.clip(0.01))
        slope = (position[:count] * self.stretch) @ directions / root
        factor = root[:, None] * directions.T
        steps = low + nnls(factor, slope - factor @ low)[0]
        steps = np.where(self.is_variance, np.log1p(steps.clip(max=REACH)), steps.clip(max=0.5))
        return np.append(steps * self.stretch, position[count:])

    def gradient(self, point: Point) -> Floats:
        rates = np.where(self.is_variance, point.mode.parameters + self.noise, 1) / self.stretch
        return np.concatenate([point.gradient * rates, point.coefficient_gradient @ self.basis])


def _approach(
    point: Point, fixed: Floats, evaluate: _Evaluate, tolerance: float
) -> tuple[Point, bool]:
    """Take Fisher scoring steps while they gain, and say whether they converged."""
    last: Floats | float = 0.0
    recent: list[Floats] = []
    for _ in range(MAX_SCORING_STEPS):
        coordinates = _Coordinates(point, fixed)
        step = coordinates.scoring_step()
        if (size := np.abs(step).max()) < tolerance:
            return point, True
        if len(point.coefficients):
            # Scoring leaves out how variances and coefficients go together, and so it circles.
            start = np.append(point.mode.parameters, point.coefficients)
            recent = recent[1 - STEPS_MIXED :] if size < 1 else []
            recent.append(np.array([start, np.concatenate(coordinates.parameters(step))]))
            step = _mixed(*coordinates.positions(np.stack(recent, axis=1)))
        else:
            # A step back says that the last went too far, and that this one would by as much.
            last = step = np.divide(step * last, last - step, out=step, where=step * last < 0)
        found = evaluate(*coordinates.parameters(step), point.mode)
        if not found.value > point.value:
            break
        point = found
    return point, False


def _mixed(starts: Floats, ends: Floats) -> Floats:
    """Mix the ends of some steps so that the steps most nearly cancel (Anderson's acceleration)."""
    moves = ends - starts
    mix = np.linalg.lstsq((moves[:-1] - moves[-1]).T, -moves[-1], 1e-3)[0]
    return np.asarray(ends[-1] + mix @ (ends[:-1] - ends[-1]))


def _climb(start: Point, coordinates: _Coordinates, evaluate: _Evaluate, tolerance: float) -> Point:
    best = start

    def objective(position: Floats) -> tuple[float, Floats]:
        nonlocal best
        point = start
        if position.any():
            point = evaluate(*coordinates.parameters(position), best.mode)
        if point.value > best.value:
            best = point
        return start.value - point.value, -coordinates.gradient(point)

    bounds = coordinates.bounds()
    fmin_l_bfgs_b(objective, np.zeros(len(bounds)), bounds=bounds, m=20, pgtol=tolerance, maxfun=60)
    return best
