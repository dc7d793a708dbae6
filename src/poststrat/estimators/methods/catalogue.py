"""The MRP family is data: each method is a list of terms over the roles that columns play."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveFloat, StringConstraints

from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import ROLES
from poststrat.core.settings import Settings, SettingsFile, load
from poststrat.layout import CONFIG_DIR

METHODS_FILE = CONFIG_DIR / "methods.yaml"
DIRECT = "direct"

Kind = Literal["multilevel", "stack", "auto"]


def _is_a_role(name: str) -> str:
    if name not in ROLES:
        raise ValueError(f"the roles are {listing(ROLES)}")
    return name


_Role = Annotated[str, AfterValidator(_is_a_role)]
_Term = Annotated[str, StringConstraints(pattern=r"^[^:]+(:[^:]+)*$")]


class Method(Settings):
    extends: list[str] = Field(default=[], description="Methods whose terms this one starts from.")
    requires: list[_Role] = Field(
        default=[], description="Roles that it cannot do without, such as `stratum`."
    )
    terms: list[_Term] = Field(
        default=[], description="Random terms, such as `age:stratum` or `(0 + context | region)`."
    )
    scales: dict[_Term, PositiveFloat] = Field(
        default={},
        description="Further terms, each with the prior median of its standard deviation. They "
        "make the method a kind of `auto`.",
    )
    learners: list[str] = Field(
        default=[], description="Learners to stack. `terms` then serve the multilevel one."
    )

    @property
    def names(self) -> set[str]:
        """These are the roles and columns that the method's terms name."""
        return set(re.findall(r"[^\s:|()+`]+", " ".join([*self.terms, *self.scales])))

    @property
    def kind(self) -> Kind:
        return "stack" if self.learners else "auto" if self.scales else "multilevel"


class _MethodsFile(SettingsFile):
    methods: dict[str, Method]


@cache
def shipped_methods() -> dict[str, Method]:
    return load(_MethodsFile, METHODS_FILE).methods


def resolve(name: str, variants: Mapping[str, Method], within: tuple[str, ...] = ()) -> Method:
    """Return a method with everything that it extends written out."""
    if taken := [name for name in variants if name == DIRECT or name in shipped_methods()]:
        raise ConfigError(f"The method {listing(taken)} is built in. Give yours another name.")
    known = {**shipped_methods(), **variants}
    if name not in known:
        choices = list(known) if within else [DIRECT, *known]
        raise ConfigError(f"Unknown method {name!r}. Choose from {listing(choices)}.")
    if name in within:
        raise ConfigError(f"The method {name!r} extends itself.")
    parts = [resolve(parent, variants, (*within, name)) for parent in known[name].extends]
    parts.append(known[name])
    return Method(
        requires=[role for part in parts for role in part.requires],
        terms=[term for part in parts for term in part.terms],
        scales={term: scale for part in parts for term, scale in part.scales.items()},
        learners=next((part.learners for part in reversed(parts) if part.learners), []),
    )
