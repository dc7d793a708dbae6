"""Each term's effects are found for the cells of a frame, even at levels that the survey lacks."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256

import numpy as np

from poststrat.core.columns import Ints
from poststrat.multilevel.design import Cells
from poststrat.multilevel.draws import Draws, mirrored
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.structures.groupings import Label, Walk
from poststrat.multilevel.structures.walks import filled_in


class FrameEffects:
    """A level with no respondents is zero in a single value, and has draws of its own otherwise.

    Those are seeded by its `ranks` in the frame, or else by its name, which holds in any frame.
    """

    def __init__(
        self, fit: Fit, values: Draws, term: int, cells: Cells, ranks: Callable[[str], Ints] | None
    ) -> None:
        self._fit, self._term, self._cells, self._ranks = fit, term, cells, ranks
        self._grouping = fit.groupings[term]
        self._effects, self._factors = values.terms[term], values.factors[term]
        codes, self._example = cells.levels(self._grouping.term.group)
        self.codes: Ints = codes.astype(np.min_scalar_type(-len(self._example) - 1))
        self.levels = self.codes, self._example
        self._labels = cells.labels(self._grouping.term.group, self._example)
        self._places = self._grouping.places(self._labels)

    def at(self, cells: Ints) -> np.ndarray:
        """Return the term's effects, with a row for each given cell and a column for each draw."""
        levels, level = np.unique(self.codes[cells], return_inverse=True)
        effects = self._effects[:, self._places[levels]]
        for row in np.flatnonzero(self._places[levels] < 0).tolist():
            effects[:, row] = self._unseen(int(levels[row])) if len(self._factors) > 1 else 0
        if not self._grouping.term.slopes:
            return np.asarray(effects[0, level])
        multipliers = self._grouping.multipliers(self._cells.take(cells)).astype(effects.dtype)
        return np.asarray(np.einsum("kcd,ck->cd", effects[:, level], multipliers))

    def _generator(self, level: int, columns: int) -> np.random.Generator:
        """Return a random generator for a level, seeded by the first `columns` of its group."""
        names, cell = self._grouping.term.group[:columns], self._example[level]
        if self._ranks is None:
            key = [
                int.from_bytes(sha256(repr(self._labels[level][:columns]).encode()).digest()[:16])
            ]
        else:
            key = [int(self._ranks(x)[self._cells.factors[x].codes[cell]]) for x in names]
        return np.random.default_rng([self._fit.seed, 3, self._term, *key])

    @cached_property
    def _deviations(self) -> np.ndarray:
        return np.ascontiguousarray(self._factors.transpose(1, 2, 0), np.float32)

    def _unseen(self, level: int) -> np.ndarray:
        if isinstance(self._grouping, Walk):
            return self._unseen_times[level]
        rng = self._generator(level, len(self._labels[level]))
        noise = mirrored(rng, self._grouping.width, len(self._factors))
        if stretch := self._fit.priors.tails.get(self._term):
            noise *= np.sqrt(stretch.drawn(rng, noise.shape[1]))
        return np.asarray((self._deviations * noise).sum(axis=1))

    @cached_property
    def _unseen_times(self) -> dict[int, np.ndarray]:
        """These are the draws at unsampled times. A series is filled in whole, to make one path."""
        walk = self._grouping
        assert isinstance(walk, Walk)
        seen: dict[Label, list[int]] = {}
        for place, label in enumerate(walk.labels):
            seen.setdefault(label[:-1], []).append(place)
        wanted: dict[Label, dict[float, list[int]]] = {}
        for level, (series, time) in enumerate(walk.keys(self._labels)):
            if self._places[level] < 0:
                wanted.setdefault(series, {}).setdefault(time, []).append(level)
        found: dict[int, np.ndarray] = {}
        for series, levels in wanted.items():
            times, places = sorted(levels), seen.get(series, [])
            rng = self._generator(levels[times[0]][0], len(series))
            noise = mirrored(rng, len(times), len(self._factors)) * self._deviations[0]
            path = filled_in(walk.times[places], self._effects[0, places], np.array(times), noise)
            found |= {x: row for time, row in zip(times, path, strict=True) for x in levels[time]}
        return found
