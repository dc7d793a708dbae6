"""An interval must allow for effects that no respondent can show, and those are drawn here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from poststrat.core.columns import Floats, Ints, distinct, totals
from poststrat.multilevel.design import Cells
from poststrat.multilevel.draws import mirrored
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.prediction.predictor import Table

# The effects of unrecorded areas are Student's t, and the logarithm of their spread is this unsure.
DEGREES, DOUBT = 5, 0.3


class Population(NamedTuple):
    """This holds a frame's cells, their people, and an order of levels that ignores their names."""

    cells: Cells
    people: Floats
    ranks: Callable[[str], Ints]
    is_whole: bool  # whether the cells are everyone in their areas

    def levels(self, columns: Sequence[str]) -> tuple[Ints, Ints]:
        """Return each cell's level and a cell of each level, numbered in the order of the ranks."""
        factors = self.cells.factors
        return distinct([self.ranks(x)[factors[x].codes] for x in columns], self.cells.count)


class UnseenEffect(Protocol):
    """An unobserved effect is a part of the predictor drawn around zero, whatever the answers."""

    @property
    def columns(self) -> Sequence[str]:
        """These are the factors of the frame that the effect reads."""

    def drawn(self, frame: Population, fit: Fit, seed: list[int]) -> tuple[Table, Floats]:
        """Return the effect's draws, and their variance over the people, by draw or overall."""


@dataclass(frozen=True)
class Unrecorded:
    """Areas that the survey does not name have effects that cancel `within` each that it does."""

    area: str
    within: str
    groups: Sequence[str]  # of these areas, each of which has an equal part of their variance
    least_sd: float
    ratio: float = 0.0  # of the rest of their standard deviation to that of the fit's own `levels`
    levels: Sequence[str] = ()
    widened: dict[str, float] | None = None  # what multiplies it, for some areas

    @property
    def columns(self) -> Sequence[str]:
        return self.area, self.within, *self.groups

    def drawn(self, frame: Population, fit: Fit, seed: list[int]) -> tuple[Table, Floats]:
        (codes, example), cells = frame.levels([self.area]), frame.cells
        rng, count = np.random.default_rng(seed), fit.draw_count
        spread = np.sqrt(self.least_sd**2 + self.ratio**2 * _variance_between(fit, self.levels))
        effects = mirrored(rng, len(example), count)
        for name in self.groups:
            group, of_groups = frame.levels([name])
            effects += mirrored(rng, len(of_groups), count)[group[example]]
        effects /= (1 + len(self.groups)) ** 0.5
        stretch = (DEGREES - 2) / rng.chisquare(DEGREES, (len(example), (count + 1) // 2))
        doubt = np.repeat(rng.lognormal(0, DOUBT, stretch.shape[1]), 2)[:count]
        effects *= np.sqrt(stretch, dtype=np.float32).repeat(2, axis=1)[:, :count]
        effects *= (spread * doubt).astype(np.float32)
        if self.widened:
            effects *= [[self.widened.get(x, 1)] for (x,) in cells.labels((self.area,), example)]
        parent = cells.factors[self.within].codes[example]
        sizes = totals(codes, frame.people, len(example))
        for members in (
            np.flatnonzero(parent == x) for x in np.unique(parent[sizes > 0]) if frame.is_whole
        ):
            effects[members] -= sizes[members] @ effects[members] / sizes[members].sum()
        return Table(codes, example, [lambda some: effects[codes[some]]]), spread**2


@dataclass(frozen=True)
class Blurred:
    """Areas whose answers are partly their neighbours' differ by more than the fit can see."""

    area: str
    hidden: dict[str, float]  # the share of each area's variance that is not seen
    seen: float  # the share that is, over all areas
    least_sd: float

    @property
    def columns(self) -> Sequence[str]:
        return (self.area,)

    def drawn(self, frame: Population, fit: Fit, seed: list[int]) -> tuple[Table, Floats]:
        codes, example = frame.levels([self.area])
        variance = self.least_sd**2 + _variance_between(fit, [self.area]) / self.seen
        areas = frame.cells.labels((self.area,), example)
        hidden = np.array([self.hidden.get(x, 1 - self.seen) for (x,) in areas])
        effects = mirrored(np.random.default_rng(seed), len(example), fit.draw_count)
        effects *= np.sqrt(hidden, dtype=np.float32)[:, None] * np.sqrt(variance, dtype=np.float32)
        overall = variance * np.average(hidden[codes], weights=frame.people)
        return Table(codes, example, [lambda some: effects[codes[some]]]), overall


@dataclass(frozen=True)
class Error:
    """Each level of some columns has a normal error; with no columns, everybody shares one.

    An error in the answers of an `area` reaches its estimate only as far as that rests on them.
    """

    columns: tuple[str, ...]
    sd: float
    area: str | None = None
    is_of_poll: bool = False  # whether a random sample of the population would be free of it
    mean: float = 0.0

    def drawn(self, frame: Population, fit: Fit, seed: list[int]) -> tuple[Table, Floats]:
        codes, example = frame.levels(self.columns)
        sd = np.full(len(example), self.sd)
        if self.area is not None:
            shares = _reliabilities(fit, self.area, self.columns)
            sd *= [shares.get(label, 0) for label in frame.cells.labels(self.columns, example)]

        def at(cells: Ints) -> np.ndarray:
            # There may be too many levels to keep the draws of all.
            levels, level = np.unique(codes[cells], return_inverse=True)
            effects = np.zeros((len(levels), fit.draw_count), np.float32)
            for row in np.flatnonzero(sd[levels]).tolist():
                rng = np.random.default_rng([*seed, levels[row]])
                effects[row] = sd[levels[row]] * mirrored(rng, 1, fit.draw_count)
            return effects[level] + np.float32(self.mean)

        variance = np.average(sd[codes] ** 2, weights=frame.people, keepdims=True)
        table = (
            Table(codes, example, of_poll=[at]) if self.is_of_poll else Table(codes, example, [at])
        )
        return table, variance


def _variance_between(fit: Fit, levels: Sequence[str]) -> Floats:
    """Return, for each draw, the variance of the terms that have just one of these columns."""
    own = [k for k in fit.terms_with(levels) if len(fit.formula.random[k].group) == 1]
    return np.asarray(fit.draws.variances(own).sum(axis=0))


def _reliabilities(fit: Fit, area: str, columns: tuple[str, ...]) -> dict[tuple[str, ...], float]:
    """Return, for each level with respondents, the weight of their own answers in its estimate."""
    terms = fit.terms_with([area])
    if not terms or not set(columns) <= set(fit.cells.factors):
        return {}
    codes, example = fit.cells.levels(columns)
    signal = np.bincount(codes, fit.information) * fit.draws.variances(terms).sum(axis=0).mean()
    return dict(zip(fit.cells.labels(columns, example), signal / (1 + signal), strict=True))


@dataclass(frozen=True)
class Unseen:
    """`biases` are columns whose effects are the poll's own error, and so in no prediction."""

    biases: Sequence[str] = ()
    effects: Sequence[UnseenEffect] = ()
