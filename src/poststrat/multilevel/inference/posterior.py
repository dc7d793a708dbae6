"""The effects and the parameters are drawn jointly, and the draws' quality is checked."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import FitError
from poststrat.core.progress import progress
from poststrat.multilevel.inference import metropolis
from poststrat.multilevel.inference.importance import (
    COSTLY_ENTRIES,
    WeightedSample,
    sample_parameters,
)
from poststrat.multilevel.inference.laplace import LatentModel, Mode
from poststrat.multilevel.inference.optimise import maximise
from poststrat.multilevel.inference.proposal import Proposal, settle
from poststrat.multilevel.inference.quadratic import QuadraticModel

# Past this, simulated polls gave standard deviations more than 10% from the exact sampler's.
MAX_MISFIT = 0.008
# The other ways are slow on a costly model. At 0.015, the worst area's interval was 20% too wide.
MAX_COSTLY_MISFIT = 0.02
WATCHED_EFFECTS = 20
MAX_LOGIT_VARIANCE = 4.0  # of any cell; no quadratic approximation holds over a wider range
CHECKED_DRAWS, CHECKED_VALUES, FEWEST_CHECKED_DRAWS = 200, 1_000_000, 16
# The limit is in conditional standard deviations: twelve times the noise in so many draws' mean.
MAX_MEAN_SCORE, SCORED_DRAWS = 1.5, 64
# The importance sample must be worth one independent set of parameters for every so many draws.
DRAWS_PER_POINT, FEWEST_POINTS = 16, 150
THINNINGS = (1, 3, 9)
MIN_CHAIN_EFFICIENCY = 0.025


@dataclass(frozen=True)
class Sample:
    """Effects are single precision, with a column a draw: they are most of a model's memory."""

    effects: NDArray[np.float32]
    parameters: Floats  # a row a draw
    sampler: str
    effective_size: float


def find_peak(problem: LatentModel, tolerance: float) -> Mode:
    return maximise(problem, problem.system.fixed[:, :0], np.empty(0), tolerance=tolerance).mode


def sample_posterior(peak: Mode, count: int, rng: np.random.Generator) -> Sample:
    """Draw the effects by the quadratic approximation if it passes, or else by MCMC.

    A chain over the variances of a costly model would take hours, so those still come from the
    approximation, and only the effects from the chain.
    """
    model, proposal = settle(peak)
    slots = peak.problem.prior.in_order
    is_costly = peak.problem.system.entries > COSTLY_ENTRIES
    fits = misfit(model, proposal, rng) <= (MAX_COSTLY_MISFIT if is_costly else MAX_MISFIT)
    if fits or is_costly:
        target = max(count / DRAWS_PER_POINT, FEWEST_POINTS)
        sample = sample_parameters(model, proposal, target, rng)
        is_usable = fits and (sample.is_enough or is_costly)
        if is_usable and (found := _resampled(sample, count, slots, rng)):
            return found
        proposal = sample.proposal
    if model.tails:
        problem = LatentModel(model.prior, peak.problem.likelihood)
        peak = problem.mode(proposal.parameters(proposal.center), peak.effects)
    chain = metropolis.Chain(peak, proposal, model.tails, rng)
    if is_costly:
        return _effects_by_chain(chain, sample, count, slots)
    return _all_by_chain(chain, count, slots)


def misfit(model: QuadraticModel, proposal: Proposal, rng: np.random.Generator) -> float:
    """Return the variance over draws of the quadratic approximation's error, per free effect."""
    likelihood, system = model.problem.likelihood, model.problem.system
    if likelihood.is_quadratic:
        return 0.0
    solution = model.at(proposal.parameters(proposal.center))
    if system.leverage(solution.moments.inverse.stored).max() > MAX_LOGIT_VARIANCE:
        return np.inf
    count = int(np.clip(CHECKED_VALUES // len(model.weight), FEWEST_CHECKED_DRAWS, CHECKED_DRAWS))
    deviations = solution.cholesky.backward(rng.standard_normal((system.size, count)))
    center, gaps = system.design @ solution.mean, []
    for deviation in np.ascontiguousarray((system.design @ deviations).T):
        deviation[len(likelihood.size) :] = 0
        linear = center + deviation
        quadratic = linear @ (model.pull - model.weight * linear / 2)
        gaps.append(likelihood.expand(linear, np.empty(0)).loglik - quadratic)
    return float(np.var(gaps) / solution.moments.determined.sum())


def largest_mean_score(model: QuadraticModel, parameters: Floats, effects: Floats) -> float:
    """Return the largest mean score of any effect, which is zero over exact draws.

    This finds a single area that the approximation has put in the wrong place, which `misfit` can
    miss. Both arguments have a row for each draw.
    """
    problem, system = replace(model.problem, prior=model.prior), model.problem.system
    total = np.zeros(system.size)
    for point, values in zip(parameters, effects, strict=True):
        precision = problem.prior.precision(point)
        at, _, pull = problem.log_joint(values, point, precision)
        score = system.design_transposed @ at.score - pull
        score += model.tails.excess(point, values)[1] if model.tails else 0
        total += score / np.sqrt(model.curvature[system.diagonal] + precision.diagonal)
    return float(np.abs(total).max() / len(effects))


def _resampled(
    sample: WeightedSample, count: int, slots: Ints, rng: np.random.Generator
) -> Sample | None:
    """Draw from the importance sample, or return None if the draws fail their check."""
    effects, runs, end = np.empty((len(slots), count), dtype=np.float32), [], 0
    scored, whole = np.linspace(0, count - 1, SCORED_DRAWS).astype(int), []
    for points, values in sample.draws(count, rng):
        whole += list(values.T[scored[(scored >= end) & (scored < end + len(points))] - end])
        effects[:, end : end + len(points)], end = values[slots], end + len(points)
        runs.append(points)
    parameters, is_exact = np.concatenate(runs), sample.model.problem.likelihood.is_quadratic
    if not is_exact and (
        largest_mean_score(sample.model, parameters[scored], np.array(whole)) > MAX_MEAN_SCORE
    ):
        return None
    return Sample(effects, parameters, "laplace", sample.effective_size)


def _effects_by_chain(
    chain: metropolis.Chain, sample: WeightedSample, count: int, slots: Ints
) -> Sample:
    """Draw the effects by MCMC, at few settings of the parameters, since each is costly."""
    taken = sample.taken(min(2 * int(sample.effective_size), count), chain.rng)
    settings = np.concatenate(sample.parameters).repeat(taken, axis=0)
    parameters = settings[np.arange(count) * len(settings) // count]
    effects = np.empty((len(slots), count), dtype=np.float32)
    for draw, values in enumerate(progress(chain.effects_given(parameters), "Sampling", count)):
        effects[:, draw] = values[slots]
    watched = effects[np.linspace(0, len(effects) - 1, WATCHED_EFFECTS).astype(int)]
    size = min(sample.effective_size, metropolis.effective_size(watched.astype(float)))
    return Sample(effects, parameters, "laplace+mcmc", size)


def _all_by_chain(chain: metropolis.Chain, count: int, slots: Ints) -> Sample:
    chain.warm_up()
    proposal, fixed = chain.proposal, chain.peak.problem.system.fixed_slots
    effects, watched = np.empty((len(slots), count), dtype=np.float32), []
    for thinning in THINNINGS:
        for draw in progress(range(count), "Sampling"):
            for _ in range(thinning):
                chain.advance()
            effects[:, draw] = chain.state.effects[slots]
            watched.append(np.append(chain.state.point, chain.state.effects[fixed]))
        series = np.array(watched[-count:])
        size = metropolis.effective_size(series.T)
        if size >= MIN_CHAIN_EFFICIENCY * count:
            parameters = proposal.parameters(series[:, : len(proposal.center)])
            return Sample(effects, parameters, "mcmc", size)
    raise FitError(
        f"The posterior could not be sampled reliably (effective size {size:.0f} of {count:,} "
        "draws). The data say too little about some term: simplify the model."
    )
