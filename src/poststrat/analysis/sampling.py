"""Every fit shares these settings."""

from collections.abc import Iterable
from typing import Any

from pydantic import Field, field_validator

from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import Name
from poststrat.core.settings import Settings
from poststrat.estimators.methods.catalogue import DIRECT, Method, resolve
from poststrat.estimators.spec import Spec

UNWEIGHTED, BY_ML = "_unweighted", "_ml"


def base_method(name: str) -> str:
    """Return a method's name without the workflow's suffixes `_ml` and `_unweighted`."""
    return name.removesuffix(UNWEIGHTED).removesuffix(BY_ML)


def is_by_ml(name: str) -> bool:
    return name.removesuffix(UNWEIGHTED).endswith(BY_ML)


class Sampling(Settings):
    seed: int = Field(ge=0, description="The seed of every random step.")
    draws: int = Field(ge=100, description="The joint draws of each fit.")
    variants: dict[Name, Method] = Field(default={}, description="Your own methods, by name.")

    def definition(self, method: str) -> Method:
        """Return a method's definition, or raise an error if there is no such method."""
        name = base_method(method)
        is_direct = name == DIRECT and name not in self.variants
        model = Method() if is_direct else resolve(name, self.variants)
        if is_by_ml(method) and (is_direct or model.kind != "multilevel"):
            raise ConfigError(
                f"There is no method {method!r}: {name!r} cannot be fitted by maximum likelihood. "
                f"Leave out {BY_ML}."
            )
        return model

    def spec(self, method: str, **options: Any) -> Spec:
        """Return what a method of the config is asked, given `estimate`'s other options."""
        self.definition(method)
        own = {"method": base_method(method), **({"inference": "ml"} if is_by_ml(method) else {})}
        shared = {"variants": self.variants, "draws": self.draws, "seed": self.seed}
        return Spec.of(**shared | options | own)

    @field_validator("variants")
    @classmethod
    def _names_have_no_suffix(cls, variants: dict[str, Method]) -> dict[str, Method]:
        if taken := [name for name in variants if base_method(name) != name]:
            raise ValueError(f"rename {listing(taken)}, whose ending asks for another method's fit")
        return variants

    def variants_behind(self, methods: Iterable[str]) -> dict[str, Method]:
        """Return the variants that these methods are, or extend."""
        found: dict[str, Method] = {}
        for name in map(base_method, methods):
            if name in self.variants:
                found |= self.variants_behind(self.variants[name].extends)
                found[name] = self.variants[name]
        return found
