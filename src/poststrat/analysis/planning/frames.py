"""This module defines the config's settings of frames."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    PositiveInt,
    SerializerFunctionWrapHandler,
    StringConstraints,
    model_serializer,
    model_validator,
)

from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import Columns, Names, OneOrMore
from poststrat.core.settings import Settings
from poststrat.frames.us.requests import Turnout
from poststrat.io.options import Reading

if TYPE_CHECKING:
    from poststrat.io.request import Contents

FRAME = "results/frames/{source}/{year}_{scheme}.parquet"
OWN_FRAME = "results/frames/own/{name}.parquet"
PLACES = "resources/places/{source}/{year}.parquet"
SYNTHETIC = "resources/demo/synthetic_country"  # the plain tables of the source of that name
KEYED = ("nhgis", "census_api")
BUILT_IN = ("public", "synthetic", *KEYED)

Source = Annotated[str, StringConstraints(pattern=r"^\w+$")]


class FrameSet(Settings):
    """A set holds one source's frames. With `areas` and `places`, the source is a user's tables."""

    years: list[int] = Field(description="The years to build.")
    schemes: Names = Field(description="The stratum schemes to build each year in.")
    areas: Path | None = Field(None, description="Your own table of each area's cells.")
    places: Path | None = Field(None, description="Your own table of each listed place's cells.")
    listed_from: PositiveInt | None = Field(
        None, description="The population from which your table lists every place."
    )

    @model_validator(mode="after")
    def _tables_are_whole(self) -> Self:
        given = self.areas or self.places or self.listed_from
        if given and not (self.areas and self.places and len(self.years) == 1):
            raise ValueError("plain tables need 'areas', 'places' and exactly one year")
        return self


class FrameChoice(Reading):
    """A frame is a source and year, cut by the scheme of the survey's recipe, or a user's file.

    `columns` gives the file's name for each of ours; `levels` gives ours for each of the file's.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: Source = Field(
        "public", description="public, census_api, nhgis, or plain tables that `frames` names."
    )
    year: int | None = Field(None, description="In an analysis, the poll's by default.")
    turnout: Turnout | None = Field(
        None,
        description="For voters: `previous` takes their numbers from the election before the "
        "frame's year, and `latest`, the default, from the last up to it.",
    )
    file: Path | None = Field(None, description="Your own frame: the area, variables and `n`.")
    margins: Annotated[list[Path], OneOrMore] = Field(
        [], description="In an analysis, files of each area's margins to build the frame from."
    )
    national: Path | None = Field(
        None, description="With `margins`, a table of all their variables; by default the poll's."
    )
    columns: dict[str, str] = Field({}, description="The file's name for each of our columns.")
    levels: dict[str, dict[str, str] | Literal["fips"]] = Field(
        {}, description="By column, our level for each of the file's; or `fips` for states."
    )
    add_up: bool | Columns = Field(
        False, description="Add up rows that are alike in these variables, or in all of them."
    )

    @property
    def files(self) -> list[Path]:
        """A user's own frame is read or built from these."""
        return [*filter(None, [self.file, *self.margins, self.national])]

    @property
    def file_options(self) -> dict[str, Any]:
        """These options are the arguments of `read_own_frame`, after the file."""
        return self.model_dump(exclude={"source", "year", "turnout", "file", "margins", "national"})

    def read_levels(self, path: Path) -> "Contents":
        # The reader is imported here, as planning a run with recipes needs no pandas.
        from poststrat.frames.own import read_levels

        return read_levels(path, self, self.columns, self.levels)

    @model_serializer(mode="wrap")
    def _without_unused(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """Drop unused settings, so that they leave a frame's name, which is a digest, as it is."""
        optional = [*Reading.model_fields, "add_up", "turnout", "margins", "national"]
        items = dump(self).items()
        return {k: v for k, v in items if k not in optional or not (v in (None, []) or v is False)}

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        is_built_in = self.year or self.turnout or self.source != "public"
        if sum(map(bool, (self.file, self.margins, is_built_in))) > 1:
            raise ValueError(
                "give either 'file', or 'margins', or 'year' and perhaps 'source' (null removes a "
                "default)"
            )
        if not (self.file or self.margins):
            if given := [k for k, v in self.file_options.items() if v != {}]:
                raise ValueError(f"{listing(given)} can apply only to a 'file'")
        elif self.margins and (self.levels or self.add_up):
            raise ValueError("'levels' and 'add_up' can apply only to a 'file'")
        if self.national and not self.margins:
            raise ValueError("'national' needs 'margins'")
        return self

    def path(self, scheme: str | None, area: str = "state", time: str | None = None) -> str:
        if self.file:
            # The digest keeps apart two files of one name, and two readings of one file.
            reading = self.model_dump_json() + area * (area != "state") + (time or "")
            digest = sha256(reading.encode()).hexdigest()[:8]
            stem = re.sub(r"\W", "_", self.file.stem)
            return OWN_FRAME.format(name=f"{stem}.{digest}")
        if self.year is None:
            raise ConfigError("A study's frame needs a 'year' or a 'file'.")
        return FRAME.format(source=self.source, year=self.year, scheme=scheme or "none")


def _sources_exist(sets: dict[str, FrameSet]) -> dict[str, FrameSet]:
    for source, wanted in sets.items():
        if source in BUILT_IN and wanted.areas:
            raise ValueError(f"{source!r} is built in; give your plain tables another name")
        if source not in BUILT_IN and not wanted.areas:
            raise ValueError(f"{source!r} needs 'areas' and 'places', or be {listing(BUILT_IN)}")
    return sets


FrameSets = Annotated[dict[Source, FrameSet], AfterValidator(_sources_exist)]
