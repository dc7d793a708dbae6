"""This exact sampler is for data too sparse for the normal approximation to the effects.

The chain's state is the cube roots of the standard deviations, and the effects whitened by the
Laplace approximation at those roots. The two are then nearly independent and the second is
nearly standard normal, so long steps are accepted in each.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from poststrat.core.columns import Floats
from poststrat.multilevel.inference.laplace import Mode
from poststrat.multilevel.inference.proposal import TAIL_DEGREES, Proposal
from poststrat.multilevel.structures.tails import Tails

WARMUP_WINDOWS, SHORT_WINDOW = (50, 100, 150, 200), 20
MAX_LEAPFROG_STEPS = 32


@dataclass(frozen=True)
class State:
    point: Floats
    mode: Mode
    whitened: Floats
    effects: Floats
    log_density: float
    gradient: Floats  # in the effects

    def force(self) -> Floats:
        """Return the gradient in the whitened effects, less that of a standard normal."""
        return self.mode.cholesky.forward(self.gradient) + self.whitened


class Chain:
    """The chain alternates Metropolis moves of the variances and Hamiltonian moves of effects."""

    def __init__(
        self, peak: Mode, proposal: Proposal, tails: Tails | None, rng: np.random.Generator
    ) -> None:
        self.peak, self.proposal, self.tails, self.rng = peak, proposal, tails, rng
        self.reach, self.leapfrog_steps = 0.8, 2
        self.place(peak.parameters, rng.standard_normal(len(peak.effects)))

    def place(self, parameters: Floats, whitened: Floats) -> None:
        point = np.where(self.proposal.is_variance, np.abs(parameters) ** (1 / 6), parameters)
        self.state = self._state(point, self.peak.nearby(parameters), whitened)

    def warm_up(self) -> None:
        for length in WARMUP_WINDOWS:
            self._adapt(length)

    def advance(self) -> tuple[bool, bool]:
        """Run one iteration, and say which of its two moves were accepted."""
        return self._move_variances(), self._move_effects()

    def effects_given(self, parameters: Floats) -> Iterator[Floats]:
        """Yield a draw of the effects for each row of parameters, which are taken as given."""
        for _ in WARMUP_WINDOWS:
            self._adapt_steps(np.mean([self._move_effects() for _ in range(SHORT_WINDOW)]))
        for row in parameters:
            if not np.array_equal(row, self.state.mode.parameters):
                self.place(row, self.state.whitened)
                self._move_effects()
            self._move_effects()
            yield self.state.effects

    def _state(self, point: Floats, mode: Mode, whitened: Floats) -> State:
        problem, parameters = mode.problem, mode.parameters
        effects = mode.mean + mode.cholesky.backward(whitened)
        at, joint, pull = problem.log_joint(effects, parameters, mode.precision)
        gradient = problem.system.design_transposed @ at.score - pull
        density = joint - mode.cholesky.half_logdet + problem.prior.log_prior(parameters)
        excess, slope = self.tails.excess(parameters, effects) if self.tails else (0.0, 0.0)
        return State(point, mode, whitened, effects, density + excess, gradient + slope)

    def _adapt(self, length: int) -> None:
        roots, accepted = [], []
        for _ in range(length):
            accepted.append(self.advance())
            roots.append(self.state.point)
        of_variances, of_effects = np.mean(accepted, axis=0)
        worth = length * of_variances * self.reach**2 / 2
        self.proposal = self.proposal.refitted(np.array(roots), np.full(length, 1 / length), worth)
        self.reach = float(np.clip(self.reach * (of_variances + 0.2) / 0.55, 0.1, 1))
        self._adapt_steps(of_effects)

    def _adapt_steps(self, accepted: float | np.floating) -> None:
        if accepted < 0.75:
            self.leapfrog_steps = min(2 * self.leapfrog_steps, MAX_LEAPFROG_STEPS)

    def _accept(self, candidate: State, log_ratio: float) -> bool:
        accepted = bool(-self.rng.exponential() < log_ratio)
        if accepted:
            self.state = candidate
        return accepted

    def _move_variances(self) -> bool:
        """Take a Crank-Nicolson step, which is reversible with respect to the t proposal."""
        center, covariance = self.proposal.center, self.proposal.covariance
        offset = self.state.point - center
        distance = offset @ np.linalg.solve(covariance, offset)
        spread = (TAIL_DEGREES + distance) / self.rng.chisquare(TAIL_DEGREES + len(center))
        noise = np.linalg.cholesky(covariance) @ self.rng.standard_normal(len(center))
        roots = center + np.sqrt(1 - self.reach**2) * offset + self.reach * np.sqrt(spread) * noise
        if not self.proposal.in_range(roots):
            return False
        mode = self.peak.nearby(self.proposal.parameters(roots))
        candidate = self._state(roots, mode, self.state.whitened)
        before, after = self.proposal.log_density(np.array([self.state.point, roots]))
        gain = candidate.log_density - self.state.log_density
        return self._accept(candidate, gain + before - after)

    def _move_effects(self) -> bool:
        """Take split Hamiltonian steps. The normal part turns exactly, about a quarter circle."""
        angle = self.rng.uniform(0.7, 1.2) * np.pi / 2 / self.leapfrog_steps
        cos, sin = np.cos(angle), np.sin(angle)
        momentum = self.rng.standard_normal(len(self.state.whitened))
        energy = float(momentum @ momentum) / 2 - self.state.log_density
        candidate, force = self.state, self.state.force()
        for _ in range(self.leapfrog_steps):
            momentum = momentum + angle / 2 * force
            position = candidate.whitened
            candidate = self._state(
                candidate.point, candidate.mode, cos * position + sin * momentum
            )
            force = candidate.force()
            momentum = cos * momentum - sin * position + angle / 2 * force
        return self._accept(
            candidate, energy - float(momentum @ momentum) / 2 + candidate.log_density
        )


def effective_size(series: Floats) -> float:
    """Return the smallest effective sample size among the rows, by batch means."""
    batches = 50
    means = series[:, : series.shape[1] // batches * batches].reshape(len(series), batches, -1)
    between = np.maximum(means.mean(axis=2).var(axis=1, ddof=1), 1e-300)
    return float(np.min(batches * series.var(axis=1) / between))
