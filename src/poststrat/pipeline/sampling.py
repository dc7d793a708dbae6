"""The settings that every fit shares."""

from collections.abc import Iterable

from pydantic import Field

from poststrat.estimators.methods import DIRECT, Method, resolve
from poststrat.pipeline.names import Name
from poststrat.settings import Settings

UNWEIGHTED, BY_ML = "_unweighted", "_ml"


def base_method(name: str) -> str:
    """In the workflow, NAME_ml fits by maximum likelihood and NAME_unweighted without weights."""
    return name.removesuffix(UNWEIGHTED).removesuffix(BY_ML)


class Sampling(Settings):
    seed: int = Field(ge=0)
    draws: int = Field(ge=100)
    variants: dict[Name, Method] = {}

    def required_roles(self, method: str) -> list[str]:
        """What a method cannot do without. An unknown method is an error."""
        name = base_method(method)
        if name == DIRECT and name not in self.variants:
            return []
        return list(resolve(name, self.variants).requires)

    def variants_behind(self, methods: Iterable[str]) -> dict[str, Method]:
        """The variants that these methods are, or extend."""
        found: dict[str, Method] = {}
        for name in map(base_method, methods):
            if name in self.variants:
                found |= self.variants_behind(self.variants[name].extends)
                found[name] = self.variants[name]
        return found
