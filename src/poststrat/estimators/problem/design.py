"""A model's design follows from its spec and its frame, before any answer is read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from poststrat.core.columns import factor
from poststrat.estimators.components import Component, components_of
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.problem.matching import gathers
from poststrat.estimators.spec import Spec, as_list
from poststrat.multilevel.formula.parsing import Formula, parse
from poststrat.multilevel.formula.terms import complete_terms


@dataclass(frozen=True)
class Design:
    """A design's `spec` has its roles filled in, and its area is the survey's finest level."""

    spec: Spec
    frame: pd.DataFrame  # empty for a formula, which is poststratified later
    unrecorded: Sequence[str]  # any finer levels, finest first

    @property
    def levels(self) -> list[str]:
        """The levels of area are listed finest first, whether recorded or not."""
        return as_list([*self.unrecorded, self.spec.area, *self.spec.region])

    @property
    def area(self) -> str:
        """The area is the level that was asked for."""
        return self.levels[0]

    @property
    def recorded(self) -> str:
        """The recorded level is the finest that the survey has, and is the model's own area."""
        return self.spec.area

    @cached_property
    def area_names(self) -> list[str]:
        """Values by area are kept in this order."""
        return factor(self.frame, self.area, "frame").labels

    @cached_property
    def recorded_names(self) -> list[str]:
        return factor(self.frame, self.recorded, "frame").labels

    @property
    def by(self) -> list[str]:
        """These are the columns that any grouping names."""
        return as_list([name for grouping in self.spec.groupings for name in grouping])

    @cached_property
    def area_groups(self) -> list[str]:
        """Area groups are the groupings' columns that gather areas, and have no other role."""
        taken = {*self.levels, *(x for names in self.spec.roles.values() for x in names)}
        names = [x for x in self.by if x not in taken and x in self.frame]
        return [x for x in names if gathers(self.frame, x, self.area)]

    @cached_property
    def places(self) -> list[str]:
        """Places are the levels and groups of areas in which the survey locates its respondents."""
        groups = [x for x in self.area_groups if gathers(self.frame, x, self.recorded)]
        return as_list([self.recorded, *groups, *self.spec.region])

    @property
    def unrecorded_groups(self) -> list[str]:
        """These columns of the groupings gather areas in ways that the survey cannot."""
        levels = [x for x in self.unrecorded[1:] if x in self.by]
        return [x for x in [*levels, *self.area_groups] if x not in self.places]

    @cached_property
    def components(self) -> list[Component]:
        return components_of(self.spec, self.unrecorded)

    @cached_property
    def formula(self) -> Formula:
        """The formula has the method's terms, and then those of each component."""
        spec, method = self.spec, self.spec.definition
        if spec.formula:
            return parse(spec.formula)
        plain = Formula(spec.outcome, None, None, True, (), (), frozenset())
        if spec.method == DIRECT:
            return plain
        terms = complete_terms(
            x for y in [*method.terms, *method.scales] for x in terms_of(spec, y)
        )
        for component in self.components:
            terms = complete_terms([*terms, *component.terms(self, terms)])
        # A trait is a factor even where its levels are numbers.
        factors = {x for term in terms for x in term.slopes} & {*spec.demographics, *spec.stratum}
        fixed = tuple((column,) for column in spec.context)
        return replace(plain, fixed=fixed, random=terms, factors=frozenset(factors))

    @cached_property
    def columns(self) -> list[str]:
        """The method reads these columns of each respondent, besides the answer and the weight."""
        spec = self.spec
        if spec.method == DIRECT:
            return as_list([spec.area, *spec.cluster, *spec.copies])
        of_learners = [*spec.coordinates, *spec.cluster] if spec.kind == "stack" else []
        return as_list(
            [*([] if spec.formula else [spec.area]), *self.formula.predictors, *of_learners]
        )

    @property
    def sample_only(self) -> list[str]:
        """These columns, of clusters and firms, describe the sample and are not in the frame."""
        return [
            x
            for x in self.columns
            if x in self.spec.nuisance + self.spec.cluster and x != self.recorded
        ]

    @property
    def clusters(self) -> list[str]:
        """This list holds the column of clusters, if the model has a term for it."""
        return [
            x for x in self.sample_only if x in self.spec.cluster and x in self.formula.predictors
        ]

    @property
    def modelled_groups(self) -> list[str]:
        """The model has a term for each of these columns of the groupings."""
        return [x for x in self.by if any(x in term.group for term in self.formula.random)]

    @property
    def traits(self) -> list[str]:
        spec = self.spec
        return [x for x in spec.demographics + spec.stratum if x in self.columns]

    @property
    def is_textbook_model(self) -> bool:
        """A textbook model has the likelihood of lme4, `clmm` or a paper."""
        return bool(self.spec.formula) or self.spec.is_ml or self.spec.keeps_published_model

    @property
    def takes_fractions(self) -> bool:
        """A number is fitted as a fraction, except in a textbook model or with stated priors."""
        return not (self.is_textbook_model or self.spec.priors)
