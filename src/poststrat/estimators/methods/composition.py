"""Demographics alone give each area a prediction, which an offset can shift to a forecast."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, totals
from poststrat.estimators.methods.logit_shift import logit_shifts
from poststrat.estimators.results.groups import Groups
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.families import BINOMIAL, GAUSSIAN, Family
from poststrat.multilevel.fitting import Fit, one_thread
from poststrat.multilevel.prediction.cells import CellPredictions
from poststrat.multilevel.prediction.frame_effects import FrameEffects


@dataclass(frozen=True)
class Composition:
    """A composition holds who lives in each area, as a model with no term for places sees them."""

    predictions: CellPredictions
    area: Ints
    cell: Ints
    people: Floats

    @classmethod
    def of(
        cls, fit: Fit, frame: pd.DataFrame, areas: Groups, sample_only: Collection[str]
    ) -> "Composition":
        left_out = set(sample_only) & set(fit.formula.predictors)
        predictions = CellPredictions(fit, frame, left_out, left_out)
        pair, example = distinct([areas.of_row, predictions.cell_of_row], len(frame))
        people = totals(pair, areas.counts, len(example))
        area = areas.of_row[example]
        # An area with nobody in it still needs numbers.
        people += 1e-9 * people.mean() * (areas.population[area] == 0)
        return cls(predictions, area, predictions.cell_of_row[example], people)

    @property
    def family(self) -> Family:
        """The family is binomial or Gaussian, since an ordered answer is read at its middle cut."""
        return BINOMIAL if self.predictions.fit.response.family.is_logistic else GAUSSIAN

    def linear(self, values: Draws) -> Floats:
        """Return the linear predictor for each kind of person in each area."""
        if len(values.cuts):
            middle = np.median(values.cuts) * (np.arange(len(values.fixed)) == 0)
            values = replace(values, fixed=values.fixed - middle[:, None])
        with one_thread():
            return self.predictions.linear(values)[self.cell]

    def means(self, values: Floats, area: Ints) -> Floats:
        return np.bincount(area, self.people * values) / np.bincount(area, self.people)

    def leans(self, linear: Floats) -> Floats:
        """Return each area's mean, on the link scale, less the nation's."""
        family, means = self.family, self.family.inverse(linear)
        nation = family.link(self.means(means, 0 * self.area))
        return family.link(self.means(means, self.area)) - nation

    def parts(self, values: Draws) -> dict[str, Floats]:
        """Return the mean effect in each area of each column that has a term of its own."""
        fit, cells, found = self.predictions.fit, self.predictions.cells, {}
        for index in self.predictions.terms:
            if len(group := fit.formula.random[index].group) == 1:
                effects = FrameEffects(fit, values, index, cells, None).at(np.arange(cells.count))
                found[group[0]] = self.means(effects[self.cell, 0], self.area)
        return found

    def nation(self, linear: Floats) -> float:
        return float(np.average(self.family.inverse(linear), weights=self.people))

    def response(self, linear: Floats) -> float:
        """Return how far the nation moves on the link scale, when everyone in it moves by one.

        It is well under one where most people are nearly certain, as those who voted before are.
        """
        family, nation = self.family, np.array([self.nation(linear)])
        within = np.average(family.variance(family.inverse(linear)), weights=self.people)
        return float(within / family.variance(nation)[0])

    def offsets(self, linear: Floats, wanted: Floats, group: Ints | None = None) -> Floats:
        """Return the offset for each area, or each `group` of them, that gives `wanted` means."""
        area = self.area if group is None else group[self.area]
        average = partial(self.means, area=area)
        return logit_shifts(linear, area, average, average(wanted[self.area]), self.family)
