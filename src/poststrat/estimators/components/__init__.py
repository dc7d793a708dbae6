"""A `Component` is one idea in a model. Every module here is loaded, and needs no listing."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import pandas as pd

from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.spec import Spec
from poststrat.multilevel.formula.terms import Term

if TYPE_CHECKING:
    from poststrat.estimators.methods.builder import ModelBuilder
    from poststrat.estimators.problem.design import Design
    from poststrat.estimators.problem.problem import Problem


class Tables(NamedTuple):
    """The spec, survey and frame are held together while their missing parts are filled in."""

    spec: Spec
    survey: pd.DataFrame
    frame: pd.DataFrame


class Component:
    """A component adds to a model in optional steps, which are listed in the order they run."""

    inputs: ClassVar[tuple[str, ...]] = ()  # the options of the spec that call for it
    place: ClassVar[int] = 100  # among the components
    written_terms: ClassVar[tuple[str, ...]] = ()  # by role, as a method's are

    def applies(self, spec: Spec, unrecorded: Sequence[str]) -> bool:
        return any(map(spec.uses, self.inputs))

    def prepared(self, tables: Tables, area: str) -> Tables:
        """Add what the component needs to the tables. `area` is the level that was asked for."""
        return tables

    def terms(self, design: "Design", earlier: Sequence[Term]) -> list[Term]:
        """Return the random terms to add to the method's and the earlier components'."""
        return [term for written in self.written_terms for term in terms_of(design.spec, written)]

    def described(self, design: "Design", survey: pd.DataFrame) -> pd.DataFrame:
        """Give respondents any columns that follow from the model's terms."""
        return survey

    def check(self, problem: "Problem") -> None:
        """Refuse inputs that the answers show to be wrong."""

    def build(self, model: "ModelBuilder") -> None:
        """Set priors, and add slopes, offsets and effects that no respondent shows."""

    def sentence(self, problem: "Problem") -> str:
        """Return a sentence for a paper's methods paragraph, on what the terms do not show."""
        return ""


@cache
def _load() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


def components_of(spec: Spec, unrecorded: Sequence[str]) -> list[Component]:
    """Return the components that apply. A formula has none, since it states its whole model."""
    _load()
    kinds = sorted(Component.__subclasses__(), key=lambda kind: (kind.place, kind.__name__))
    components = [] if spec.formula else [kind() for kind in kinds]
    return [each for each in components if each.applies(spec, unrecorded)]
