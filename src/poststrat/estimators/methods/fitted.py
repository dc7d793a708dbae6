"""What every method is once it is fitted: a model that predicts the cells of a frame."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, numbers
from poststrat.estimators.components.poll_error import poll_errors
from poststrat.estimators.problem.categories import ChoicePredictions
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.results.poststratification import Predictions, Rescaled
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.outcomes.fractional import as_fractions
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import (
    Choice,
    Split,
    choices,
    departures,
    splits,
    stacked,
    without_departures,
)
from poststrat.multilevel.prediction.cells import CellPredictions
from poststrat.multilevel.prediction.unseen import Unseen
from poststrat.multilevel.weighting import Weighted


class FittedModel(Protocol):
    @property
    def formula(self) -> Formula: ...

    def predict(self, frame: pd.DataFrame, people: Floats) -> Predictions:
        """`people` are the counts of the frame's rows."""

    def details(self) -> dict[str, Any]:
        """What the method has to say of its fit, for the result's record."""


@dataclass(frozen=True)
class FittedMultilevel:
    """`derived` adds any predictors that the method worked out to a frame."""

    request: Request
    fit: Fit
    unseen: Unseen
    derived: Callable[[pd.DataFrame], pd.DataFrame] | None = None
    standardised: dict[str, tuple[float, float]] = field(default_factory=dict)  # mean and SD
    notes: dict[str, Any] = field(default_factory=dict)

    @property
    def formula(self) -> Formula:
        return self.fit.formula

    def predict(self, frame: pd.DataFrame, people: Floats) -> CellPredictions:
        request, frame = self.request, self.derived(frame) if self.derived else frame
        for name, (mean, sd) in self.standardised.items():
            frame = frame.assign(**{name: (numbers(frame, name, "frame") - mean) / sd})
        return CellPredictions(
            self.fit,
            frame,
            request.sample_only,
            request.clusters,
            people=people,
            unseen=self.unseen,
        )

    def details(self) -> dict[str, Any]:
        inference = "ml" if self.fit.is_ml else "posterior"
        return self.notes | {"inference": inference, **self.fit.diagnostics()}


FitMultilevel = Callable[[Request, Weighted], FittedMultilevel]


@dataclass(frozen=True)
class FittedChoices:
    """A method's model of each choice among an answer's categories."""

    response: Response
    choices: list[Split]
    parts: list[FittedModel]

    @classmethod
    def of(
        cls, fit: Callable[[Request, Weighted], FittedModel], request: Request, whole: Weighted
    ) -> "FittedChoices":
        found, parts = splits(whole.response), []
        for choice in found:
            weights = whole.across_clusters[choice.concerns(whole.response)]
            parts.append(
                fit(request, Weighted(whole.formula, choice.response(whole.response), weights))
            )
        return cls(whole.response, found, parts)

    @property
    def formula(self) -> Formula:
        return self.parts[0].formula

    def predict(self, frame: pd.DataFrame, people: Floats) -> ChoicePredictions:
        parts = [part.predict(frame, people) for part in self.parts]
        return ChoicePredictions(self.response, self.choices, parts)

    def details(self) -> dict[str, Any]:
        pairs = zip(self.choices, self.parts, strict=True)
        return {"choices": {x.name(self.response): part.details() for x, part in pairs}}


@dataclass(frozen=True)
class FittedOrdered:
    """One model of all the choices that make up an ordered answer."""

    response: Response
    splits: list[Split]
    choices: list[Choice]
    model: FittedMultilevel

    @classmethod
    def of(cls, fit: FitMultilevel, request: Request, whole: Weighted) -> "FittedOrdered":
        halves = splits(whole.response)
        steps = choices(whole.response, halves)
        options = request.recorded, request.places, request.sample_only, len(steps)
        added = departures(request.formula, *options)
        frame = request.frame.assign(**steps[0].columns)
        response = stacked(whole.response, halves, steps)
        formula = replace(whole.formula, random=(*whole.formula.random, *added))
        weighted = Weighted(formula, response, response.weight)
        model = fit(replace(request, frame=frame, departures=added), weighted)
        return cls(whole.response, halves, steps, model)

    @property
    def formula(self) -> Formula:
        return without_departures(self.model.formula)

    def predict(self, frame: pd.DataFrame, people: Floats) -> ChoicePredictions:
        first = self.model.predict(frame.assign(**self.choices[0].columns), people)
        return ChoicePredictions(self.response, self.splits, [*map(first.of_choice, self.choices)])

    def details(self) -> dict[str, Any]:
        return self.model.details() | {"sequence": [x.name(self.response) for x in self.splits]}


@dataclass(frozen=True)
class FittedFraction:
    """A model of numbers as fractions of their range."""

    ends: Floats
    model: FittedModel

    @classmethod
    def of(cls, fit: FitMultilevel, request: Request, whole: Weighted) -> "FittedFraction":
        ends, history = whole.response.scores[[0, -1]], request.history
        if request.uses_history and history is not None:
            values = (numbers(history, "value", "history", gaps=True) - ends[0]) / np.ptp(ends)
            request = replace(request, history=history.assign(value=values.clip(0, 1)))
        response = as_fractions(whole.response, whole.formula, request.modelled_groups)
        return cls(ends, fit(request, replace(whole, response=response)))

    @property
    def formula(self) -> Formula:
        return self.model.formula

    def predict(self, frame: pd.DataFrame, people: Floats) -> Rescaled:
        return Rescaled(self.model.predict(frame, people), self.ends)

    def details(self) -> dict[str, Any]:
        return self.model.details() | {"range": self.ends.tolist()}


def unseen_in(request: Request, fit: Fit) -> Unseen:
    return Unseen((), [*poll_errors(request, fit.response.family), *request.unrecorded_areas(fit)])


def fit_multilevel(request: Request, weighted: Weighted) -> FittedMultilevel:
    fit = request.fit(weighted.formula, weighted.response, request.inference)
    return FittedMultilevel(request, fit, unseen_in(request, fit))
