"""Stratum schemes are defined here. The Snakefile imports this, so it loads nothing heavy."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field, PositiveInt

from poststrat.core.errors import ConfigError, listing
from poststrat.core.settings import Settings, SettingsFile, load_layers
from poststrat.layout import WORKFLOW_DIR

# Naming the file by path keeps it out of fingerprints: a frame depends on its own scheme alone.
SCHEMES_FILE = WORKFLOW_DIR / "config/strata.yaml"


class Stratum(Settings):
    name: str = Field(description="What the stratum is called.")
    min_population: PositiveInt | None = Field(
        default=None, description="It takes only places with this many people, of all ages."
    )
    urban: bool | None = Field(
        default=None, description="It takes only places with this urban status."
    )
    urbanized: bool | None = Field(
        default=None, description="It takes only places inside, or outside, an urbanized area."
    )

    def includes(self, other: "Stratum") -> bool:
        """Say whether every place that meets the other's conditions meets these."""
        return (
            (self.min_population or 0) <= (other.min_population or 0)
            and self.urban in (None, other.urban)
            and self.urbanized in (None, other.urbanized)
        )


def _check_order(strata: list[Stratum]) -> list[Stratum]:
    if strata[-1] != Stratum(name=strata[-1].name):
        raise ValueError("the last stratum takes everyone left, so it can have no condition")
    for position, stratum in enumerate(strata):
        for earlier in strata[:position]:
            if earlier.name == stratum.name:
                raise ValueError(f"two strata are called {stratum.name!r}")
            if earlier.includes(stratum):
                raise ValueError(
                    f"{stratum.name!r} would be empty, as {earlier.name!r} comes first and takes "
                    "all its places"
                )
    return strata


def _check_codes(strata: dict[str, list[int]]) -> dict[str, list[int]]:
    if sorted(code for codes in strata.values() for code in codes) != list(range(1, 10)):
        raise ValueError("each rural-urban code from 1 to 9 must be in just one stratum")
    return strata


class Schemes(SettingsFile):
    schemes: dict[
        str, Annotated[list[Stratum], Field(min_length=1), AfterValidator(_check_order)]
    ] = Field(description="Lists of strata. A place joins the first whose conditions it meets.")
    county_schemes: dict[str, Annotated[dict[str, list[int]], AfterValidator(_check_codes)]] = (
        Field(default={}, description="Strata of counties, each with its rural-urban codes.")
    )

    def of_counties(self, scheme: str) -> bool:
        """Say whether a scheme cuts counties. A study's own scheme of places keeps its name."""
        return scheme in self.county_schemes and scheme not in self.schemes

    def names(self, scheme: str) -> list[str]:
        """Name the strata of a scheme of either kind."""
        if self.of_counties(scheme):
            return list(self.county_schemes[scheme])
        return [stratum.name for stratum in self.strata(scheme)]

    def strata(self, scheme: str) -> list[Stratum]:
        if self.of_counties(scheme):
            raise ConfigError(f"The stratum scheme {scheme!r} is for counties, not sizes of place.")
        if scheme not in self.schemes:
            raise ConfigError(
                f"There is no stratum scheme {scheme!r}. The schemes are {listing(self.schemes)}."
            )
        return self.schemes[scheme]


def load_schemes(folder: Path = Path()) -> Schemes:
    """Load the shipped schemes, and those of the study folder's own config/strata.yaml."""
    return load_layers(Schemes, SCHEMES_FILE, folder)
