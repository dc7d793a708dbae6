"""This module lists the frames that the settings ask for, and the jobs that build them."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frames import (
    BUILT_IN,
    FRAME,
    KEYED,
    PLACES,
    SYNTHETIC,
    FrameChoice,
    FrameSets,
)
from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.us.assumptions import YEARS
from poststrat.frames.us.census.choices import load_choices
from poststrat.frames.us.requests import FrameRequest


def require_source(sets: FrameSets, source: str, year: int, scheme: str = "none") -> None:
    """Refuse a frame that a source cannot give, so far as is known before any download."""
    plain = {name: x.years for name, x in sets.items() if x.areas}
    if source not in (known := [*BUILT_IN, *plain]):
        raise ConfigError(f"There is no source {source!r}, only {listing(known)}.")
    if source in plain and year not in plain[source]:
        raise ConfigError(f"The source {source!r} is of {plain[source][0]}, not {year}.")
    if source == "public":
        FrameRequest(year=year, scheme=scheme).sources()
    if source in KEYED:
        choices, strata = load_choices(), load_schemes().strata(scheme)
        census = choices.for_nhgis(year) if source == "nhgis" else choices.for_census_api(year)
        if not census.status and any((x.urban, x.urbanized) != (None, None) for x in strata):
            raise ConfigError(
                f"The source {source!r} cannot support the scheme {scheme!r} in {year}: it does "
                "not say who is urban. Choose a scheme that cuts on size alone, such as 'size'."
            )


def has_places(source: str, year: int) -> bool:
    """Say whether the workflow keeps a place table, from which every scheme's frame is cut."""
    return source != "public" or year in YEARS


def all_frames(sets: FrameSets, pattern: str = FRAME) -> list[str]:
    paths = (
        pattern.format(source=source, year=year, scheme=scheme)
        for source, wanted in sets.items()
        for year in wanted.years
        for scheme in wanted.schemes
        if pattern == FRAME or has_places(source, year)
    )
    return list(dict.fromkeys(paths))


def plain_places(sets: FrameSets, source: str, year: int) -> Job:
    """Return the job that makes a place table from plain tables."""
    tables, listed_from = [Path(SYNTHETIC, "areas.csv"), Path(SYNTHETIC, "places.csv")], None
    if (own := sets.get(source)) and own.areas and own.places:
        require_source(sets, source, year)
        tables, listed_from = [own.areas, own.places], own.listed_from
    return Job(
        "frames.plain_tables.harmonise_plain_tables",
        dict(zip(["areas_csv", "places_csv"], tables, strict=True)),
        {"source": source, "year": year, "listed_from": listed_from},
        also_follows=demographic_levels(),
    )


def own_frames(settings: object) -> dict[str, Job]:
    """Return the job that reads each user's own frame that is chosen anywhere, by its output."""
    return {
        choice.path(None, area, time): Job(
            "frames.own.write_own_frame",
            {"path": choice.file},
            {"options": choice.file_options | {"area": area, "time": time}},
            also_follows=demographic_levels(),
        )
        for choice, area, time in _choices(settings)
        if choice.file
    }


def keyed_places(settings: Any) -> list[str]:
    """List the place tables that the settings name from the services that need a key."""
    wanted = [(source, year) for source, each in settings.frames.items() for year in each.years]
    wanted += [
        (x.source, x.year) for x, area, _ in _choices(settings) if x.year and area == "state"
    ]
    return sorted({PLACES.format(source=x, year=year) for x, year in wanted if x in KEYED})


def _choices(settings: object, owner: object = None) -> Iterator[tuple[FrameChoice, str, Any]]:
    """Yield each choice of a frame, with the area and the time of the settings that hold it."""
    if isinstance(settings, FrameChoice):
        yield settings, getattr(owner, "area", "state"), getattr(owner, "time", None)
    elif isinstance(settings, BaseModel | dict | list):
        for part in settings if isinstance(settings, list) else dict(settings).values():
            yield from _choices(part, settings)
