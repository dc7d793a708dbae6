"""All that `fit` was given, and the fits that follow from it."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from poststrat.core.levels import spelled_like
from poststrat.estimators.problem.categories import ChoicePredictions
from poststrat.estimators.results.poststratification import Predictions
from poststrat.estimators.results.record import Inputs
from poststrat.multilevel.families import CATEGORICAL, ORDINAL
from poststrat.multilevel.fitting import Fit, Inference
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import Split, splits
from poststrat.multilevel.prediction.cells import CellPredictions
from poststrat.multilevel.priors.stated import with_stated_priors
from poststrat.multilevel.structures.neighbours import Neighbours
from poststrat.multilevel.weighting import net_of_predictors


@dataclass(frozen=True)
class Specification:
    formula: Formula
    response: Response
    inputs: Inputs
    neighbours: Neighbours | None
    priors: Mapping[str, str] | None
    inference: Inference
    nets_weights: bool
    draws: int
    seed: int
    level: float

    @cached_property
    def choices(self) -> list[Split]:
        return splits(self.response) if self.response.family is CATEGORICAL else []

    @cached_property
    def fits(self) -> list[Fit]:
        """One; or for unordered answers, one for each choice."""
        return self._fits([], [])

    @property
    def prefixes(self) -> list[str]:
        """What goes before the names of each fit's terms."""
        return [f"{choice.name(self.response)}: " for choice in self.choices] or [""]

    def _fits(self, clusters: list[str], firms: list[str]) -> list[Fit]:
        formula, response = self.formula, self.response
        if self.nets_weights:
            weighted = net_of_predictors(formula, response, clusters, firms)
            formula, response = weighted.formula, weighted.response
        parts = [choice.response(response) for choice in self.choices] or [response]
        options = self.inference, self.draws, self.seed, self.neighbours
        fits = (Fit(formula, part, *options) for part in parts)
        return [with_stated_priors(fit, self.priors) for fit in fits]

    def predictions(
        self,
        table: pd.DataFrame,
        firms: Sequence[str] = (),
        clusters: Sequence[str] = (),
        partial: bool = True,
    ) -> Predictions:
        """For the rows of a frame or other table, which lacks the `firms` and `clusters`."""
        known = self.response.rows[self.formula.predictors]
        table = spelled_like(table, known, "frame")
        if self.neighbours is not None:
            maps = [term.group[0] for term in self.formula.random if term.structure == "car"]
            table = spelled_like(
                table, pd.DataFrame(dict.fromkeys(maps, self.neighbours.areas)), "frame"
            )
        parts = [CellPredictions(fit, table, [*firms, *clusters], clusters) for fit in self.fits]
        parts[0].require_match(partial)
        if (clusters or firms) and self.nets_weights:
            # Which columns are clusters and firms bears on the weights, and is known only now.
            refitted = self._fits([*clusters], [*firms])
            parts = [CellPredictions(fit, table, [*firms, *clusters], clusters) for fit in refitted]
        for part in parts[1:]:
            part.require_match(partial=True)
        return ChoicePredictions(self.response, self.choices, parts) if self.choices else parts[0]

    def with_each_category(self) -> "Specification":
        """The same fit of a scale, predicting each point's share in place of the mean."""
        fit = copy(self.fits[0])
        fit.response = replace(fit.response, family=ORDINAL)
        other = replace(self, response=replace(self.response, family=ORDINAL))
        vars(other)["fits"] = [fit]
        return other
