"""Each kind of outcome is a class. Every module here is loaded, so a new one needs no listing."""

from importlib import import_module
from pkgutil import iter_modules

from poststrat.core.errors import ConfigError, listing
from poststrat.multilevel.families.family import FAMILIES
from poststrat.multilevel.families.family import Family as Family

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

BINOMIAL, GAUSSIAN, SCALE = FAMILIES["binomial"], FAMILIES["gaussian"], FAMILIES["scale"]
ORDINAL, CATEGORICAL, LATENT = FAMILIES["ordinal"], FAMILIES["categorical"], FAMILIES["latent"]


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise ConfigError(f"family must be one of {listing(FAMILIES)}, not {name!r}.")
    return FAMILIES[name]
