"""What one call asks for, and the model that follows from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats
from poststrat.estimators.methods.catalogue import DIRECT, FURTHER_ROLES, Method
from poststrat.estimators.methods.terms import Roles
from poststrat.estimators.options import as_list
from poststrat.estimators.problem.matching import gathers
from poststrat.estimators.results.intervals import DEFAULT_LEVEL
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.families import Family
from poststrat.multilevel.fitting import Fit, Inference
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.formula.terms import Term, complete_terms
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.prediction.unseen import Unrecorded
from poststrat.multilevel.priors.stated import with_stated_priors
from poststrat.multilevel.structures.neighbours import Neighbours

UNRECORDED_RATIO, LEAST_UNRECORDED_SD = 1.3, 0.15


@dataclass(frozen=True)
class Request:
    """The arguments of `estimate`. One fit serves all its `groupings`, so that they add up."""

    survey: pd.DataFrame
    frame: pd.DataFrame
    roles: Roles
    name: str
    method: Method
    groupings: list[list[str]]
    history: pd.DataFrame | None
    year: int | None
    known: pd.DataFrame | None
    family: Family | None
    may_be_scale: bool  # whether a few whole numbers may be fitted as ordered answers
    inference: Inference
    learners: Sequence[Any] | Mapping[str, Any] | None
    as_published: bool
    draws: int
    seed: int
    level: float = DEFAULT_LEVEL
    labels: list[object] | None = None  # of the answers 1, 2, ..., if those stand for words
    neighbours: Neighbours | None = None
    priors: Mapping[str, str] | None = None
    poll_error: float | None = None
    unrecorded: Sequence[str] = ()  # levels finer than any that the survey has, finest first
    departures: Sequence[Term] = ()  # from proportional odds, once an ordered answer is split

    @property
    def levels(self) -> list[str]:
        """Of areas, finest first."""
        return as_list([*self.unrecorded, *self.roles["area"], *self.roles["region"]])

    @property
    def area(self) -> str:
        """The level that was asked for."""
        return self.levels[0]

    @property
    def recorded(self) -> str:
        """The finest level that the survey has, which is the model's own area."""
        return self.roles["area"][0]

    @property
    def uses_recall(self) -> bool:
        return self.uses_history and bool(self.roles["recalled"])

    @cached_property
    def area_groups(self) -> list[str]:
        """The groupings' columns that gather areas, and that have no other role."""
        taken = {*self.levels, *(x for names in self.roles.columns.values() for x in names)}
        names = [x for x in self.by if x not in taken and x in self.frame]
        return [x for x in names if gathers(self.frame, x, self.area)]

    @cached_property
    def places(self) -> list[str]:
        """The levels and groups of areas that the survey places its respondents in."""
        groups = [x for x in self.area_groups if gathers(self.frame, x, self.recorded)]
        return as_list([self.recorded, *groups, *self.roles["region"]])

    def unrecorded_areas(self, fit: Fit) -> list[Unrecorded]:
        """Counties differ within a state somewhat more than states do, given the same model."""
        if not self.unrecorded:
            return []
        own = [k for k in fit.terms_with(self.levels) if len(fit.formula.random[k].group) == 1]
        least = LEAST_UNRECORDED_SD * fit.response.family.logit_unit

        def spread(values: Draws) -> Floats:
            variance = UNRECORDED_RATIO**2 * values.variances(own).sum(axis=0)
            return np.asarray(np.sqrt(least**2 + variance))

        return [Unrecorded(self.area, self.recorded, spread, self.unrecorded_groups)]

    @property
    def unrecorded_groups(self) -> list[str]:
        """Those of the groupings' columns that gather areas in ways that the survey cannot."""
        levels = [x for x in self.unrecorded[1:] if x in self.by]
        return [x for x in [*levels, *self.area_groups] if x not in self.places]

    @property
    def by(self) -> list[str]:
        """Every column that some grouping names."""
        return as_list([name for grouping in self.groupings for name in grouping])

    @property
    def keeps_published_model(self) -> bool:
        """`auto` is in no paper, and `direct` has no model to add to."""
        return self.name == DIRECT or (self.as_published and self.method.kind != "auto")

    @property
    def is_textbook_model(self) -> bool:
        """Whether the likelihood must be lme4's, `clmm`'s or a paper's."""
        is_ml = self.inference == "ml" and self.method.kind == "multilevel"
        return is_ml or self.keeps_published_model

    @property
    def takes_fractions(self) -> bool:
        """Stated priors are in the units of the textbook model of a number."""
        return not (self.is_textbook_model or self.priors)

    @property
    def modelled_groups(self) -> list[str]:
        """The groupings' columns that the model has a term for."""
        return [x for x in self.by if any(x in term.group for term in self.formula.random)]

    @cached_property
    def formula(self) -> Formula:
        """The method's terms, and those that the clusters and the groupings call for."""
        roles = self.roles
        formula = roles.formula(self.name, self.method)
        if self.name == DIRECT:
            return replace(formula, fixed=(), random=())
        terms = [*formula.random, *roles.over_time(formula.random)]
        if self.neighbours is not None and not self.unrecorded:
            terms.append(Term((self.area,), structure="car"))
        if not self.keeps_published_model:
            in_terms = {name for term in terms for name in term.group}
            if not in_terms & set(roles["cluster"]):
                terms += roles.terms("area:cluster")
            modelled = in_terms - {*roles.sample_only([*in_terms])}
            for grouping in self.groupings:
                terms += roles.interactions(grouping, modelled, self.places)
        return replace(formula, random=complete_terms([*terms, *self.departures]))

    def fit(self, formula: Formula, response: Response, inference: Inference = "posterior") -> Fit:
        """A model of this request's own, with any priors that it states."""
        fit = Fit(formula, response, inference, self.draws, self.seed, self.neighbours)
        return with_stated_priors(fit, self.priors)

    @property
    def columns(self) -> list[str]:
        """What the method reads of each respondent, besides the answer and the weight."""
        roles = self.roles
        if self.name == DIRECT:
            return as_list(roles["area"] + roles["cluster"] + roles["time"])
        further = [
            x for role in FURTHER_ROLES[self.method.kind] for x in roles.columns.get(role, [])
        ]
        return as_list(roles["area"] + self.formula.predictors + further)

    @property
    def uses_history(self) -> bool:
        return self.history is not None and "history" in FURTHER_ROLES[self.method.kind]

    @property
    def roles_used(self) -> dict[str, list[str]]:
        history = {"history": [self.area, "year", "value"]} if self.uses_history else {}
        on_map = {"neighbours": [self.area]} if self.neighbours and self.name != DIRECT else {}
        return self.roles.used_by(self.columns + self.roles["weights"]) | history | on_map

    @property
    def interactions(self) -> list[Sequence[str]]:
        """The columns that the model lets act together. A tree can interact any of its own."""
        in_trees = [self.roles["demographics"] + self.roles["stratum"]]
        in_terms = [term.columns for term in self.formula.random]
        return [*in_terms, *(in_trees if self.method.kind == "stack" else [])]

    @property
    def sample_only(self) -> list[str]:
        return self.roles.sample_only(self.columns)

    @property
    def clusters(self) -> list[str]:
        """The column of clusters, if the model has a term for it that no frame can hold."""
        return [
            x for x in self.roles.sample_only(self.formula.predictors) if x in self.roles["cluster"]
        ]
