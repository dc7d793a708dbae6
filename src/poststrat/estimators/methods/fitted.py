"""Once it is fitted, every method predicts the cells of a frame."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.core.errors import ConfigError
from poststrat.estimators.methods.areas import DerivedColumns, Lookup
from poststrat.estimators.methods.covariates import covariate_effects
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.poststratification import (
    Predictions,
    Rescaled,
    poststratify,
)
from poststrat.estimators.results.record import Record
from poststrat.multilevel.families import ORDINAL
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import Split, Step, without_departures
from poststrat.multilevel.prediction.cells import CellPredictions, Pieces
from poststrat.multilevel.prediction.unseen import Unseen


class Target(NamedTuple):
    """A target holds the rows to predict, which lack the `omitted` columns, such as clusters."""

    rows: pd.DataFrame
    omitted: Sequence[str] = ()
    clusters: Sequence[str] = ()
    people: Floats | None = None  # with a whole frame's counts, no draw depends on a level's name
    checked: Sequence[str] = ()  # the columns whose scale and levels must be the survey's
    is_partial: bool = True  # whether they may lack some of those levels
    are_respondents: bool = False  # whether they share in the poll's own errors
    versions: int = 1  # with two, the draws are followed by the same without those errors


class Fitted:
    """Every fitted method extends this class. `direct`, which fits no model, uses it as it is."""

    @property
    def fits(self) -> dict[str, Fit]:
        """The method's multilevel fits are keyed by the prefix of their terms' names."""
        return {}

    @property
    def formula(self) -> Formula:
        return next(iter(self.fits.values())).formula

    def predict(self, target: Target) -> Predictions:
        raise ConfigError("direct fits no model, so it can predict nothing. Use another method.")

    def estimates(
        self, target: Target, response: Response, groups: Sequence[Groups], record: Record
    ) -> list[Estimates]:
        """Poststratify, both with and without the poll's own error if the record has any."""
        versions = 2 if record.details.get("poll_error") else 1
        predictions = self.predict(target._replace(versions=versions))
        return poststratify(predictions, response, groups, record, versions)

    def details(self) -> dict[str, Any]:
        """Return what the method has to say of its fit, for the result's record."""
        return {}

    def residual_sd(self, rows: Ints, predicted: Floats) -> Floats:
        """Return the residual SD of some respondents, to broadcast to their predictions."""
        return np.ones(1)


@dataclass(frozen=True)
class FittedMultilevel(Fitted):
    fit: Fit
    unseen: Unseen
    derived: DerivedColumns
    notes: dict[str, Any]

    @property
    def fits(self) -> dict[str, Fit]:
        return {"": self.fit}

    def predict(self, target: Target, numeric: Sequence[str] = ()) -> CellPredictions:
        """Predict the target. For respondents, a cumulative logit predicts each scale point."""
        fit, unseen = self.fit, Unseen() if target.are_respondents else self.unseen
        if target.are_respondents and fit.response.family.is_ordered:
            fit = copy(fit)
            fit.response = replace(fit.response, family=ORDINAL)
            vars(fit).pop("posterior", None)
        rows = self.derived.added_to(target.rows, target.are_respondents)
        options = target.omitted, target.clusters, numeric, target.people, unseen
        predictions = CellPredictions(fit, rows, *options, target.versions)
        predictions.require_match(target.checked, target.is_partial)
        return predictions

    def details(self) -> dict[str, Any]:
        inference = "ml" if self.fit.is_ml else "posterior"
        effects = covariate_effects(self.fit, self.derived.standardised or self.fit.cells.numeric)
        found = {"covariates": effects} if effects else {}
        return self.notes | found | {"inference": inference, **self.fit.diagnostics()}

    def residual_sd(self, rows: Ints, predicted: Floats) -> Floats:
        fit = self.fit.posterior
        residual = fit.draws.residual * fit.likelihood.scale
        return residual if len(residual) else super().residual_sd(rows, predicted)


@dataclass(frozen=True)
class SequentialPredictions:
    """A category's share is the product of its sequential logit's steps, so shares sum to one."""

    response: Response
    splits: list[Split]
    parts: Sequence[Predictions]
    settled: Floats | None = None  # cells x steps: 0 or 1 where a side does not stand, or else NaN

    @property
    def cell_of_row(self) -> Ints:
        return self.parts[0].cell_of_row

    def draws(self) -> Pieces:
        return self._multiplied([part.draws() for part in self.parts])

    def plug_in(self) -> Pieces | None:
        points = [x for part in self.parts if (x := part.plug_in()) is not None]
        return self._multiplied(points) if points else None

    def central(self) -> Pieces:
        return self._multiplied([part.central() for part in self.parts])

    def _multiplied(self, of_parts: list[Pieces]) -> Pieces:
        scores = self.response.scores
        for pieces in zip(*of_parts, strict=True):
            cells, first = pieces[0]
            shares = np.empty((len(first), len(scores), first.shape[1]), first.dtype)
            shares[:, 0] = 1
            for step, (split, (_, chance)) in enumerate(zip(self.splits, pieces, strict=True)):
                if self.settled is not None:
                    fixed = self.settled[cells, step, None]
                    np.copyto(chance, fixed, "same_kind", ~np.isnan(fixed))
                # A side's share is kept under its first category, until a later step divides it.
                yes, no = min(split.yes), min(split.no)
                both = shares[:, min(yes, no)]
                shares[:, yes], shares[:, no] = both * chance, both * (1 - chance)
            has_categories = self.response.family.has_categories
            yield cells, shares.reshape(len(first), -1) if has_categories else scores @ shares


@dataclass(frozen=True)
class FittedSteps(Fitted):
    """Each step of a sequential logit over an answer's categories has a model of its own."""

    response: Response
    splits: list[Split]
    parts: list[Fitted]
    derived: DerivedColumns = field(default_factory=DerivedColumns)
    settled: Lookup | None = None  # each step's result in the areas where a side does not stand

    def _named(self) -> Iterator[tuple[str, Fitted]]:
        return (
            (x.name(self.response), part) for x, part in zip(self.splits, self.parts, strict=True)
        )

    @property
    def fits(self) -> dict[str, Fit]:
        return {f"{name}: ": fit for name, part in self._named() for fit in part.fits.values()}

    @property
    def formula(self) -> Formula:
        return self.parts[0].formula

    def predict(self, target: Target) -> SequentialPredictions:
        target = target._replace(rows=self.derived.added_to(target.rows, target.are_respondents))
        # Only the first step concerns everyone, and so has every level of the survey.
        targets = [target, *[target._replace(is_partial=True)] * (len(self.parts) - 1)]
        parts = [part.predict(each) for part, each in zip(self.parts, targets, strict=True)]
        settled = None
        if self.settled and self.settled.keys.columns[0] in target.rows:
            examples = target.rows.iloc[distinct([parts[0].cell_of_row], len(target.rows))[1]]
            settled = self.settled.added_to(examples)[list(self.settled.values)].to_numpy(float)
        return SequentialPredictions(self.response, self.splits, parts, settled)

    def details(self) -> dict[str, Any]:
        return {"choices": {name: part.details() for name, part in self._named()}}


@dataclass(frozen=True)
class FittedSequence(Fitted):
    """One model holds all the steps of an ordered answer's sequential logit."""

    response: Response
    splits: list[Split]
    steps: list[Step]
    model: FittedMultilevel

    @property
    def fits(self) -> dict[str, Fit]:
        return self.model.fits

    @property
    def formula(self) -> Formula:
        return without_departures(self.model.formula)

    def predict(self, target: Target) -> SequentialPredictions:
        first = self.model.predict(target)
        return SequentialPredictions(self.response, self.splits, [*map(first.of_step, self.steps)])

    def details(self) -> dict[str, Any]:
        return self.model.details() | {"sequence": [x.name(self.response) for x in self.splits]}


@dataclass(frozen=True)
class FittedFraction(Fitted):
    """Numbers are modelled as fractions of their range, each with its own `dispersion`."""

    ends: Floats
    dispersion: Floats
    model: FittedMultilevel

    @property
    def fits(self) -> dict[str, Fit]:
        return self.model.fits

    def predict(self, target: Target) -> Rescaled:
        return Rescaled(self.model.predict(target), self.ends)

    def details(self) -> dict[str, Any]:
        return self.model.details() | {"range": self.ends.tolist()}

    def residual_sd(self, rows: Ints, predicted: Floats) -> Floats:
        room = (predicted - self.ends[0]) * (self.ends[1] - predicted)
        return np.asarray(np.sqrt(self.dispersion[rows, None, None] * room))
