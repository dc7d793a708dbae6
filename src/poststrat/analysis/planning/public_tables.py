"""This module says where a study folder keeps the public tables, and which jobs build them."""

import re
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frames import FRAME
from poststrat.core.errors import ConfigError
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import demographic_levels
from poststrat.estimators.context.request import OpinionRequest
from poststrat.frames.us.census.choices import OWN_CHOICES
from poststrat.frames.us.requests import ApiFrameRequest, FrameRequest, ShapesRequest, TableRequest
from poststrat.layout import SOURCES
from poststrat.surveys.catalogue import meaning
from poststrat.surveys.inheritance import SHIPPED_DIR

AREA_TABLE = "resources/areas/{name}"
# The pinned file has these years, as a test confirms.
ELECTION_YEARS = range(1856, 2025, 4)

Table = TableRequest | Path  # a public table, or a user's file


def refusal(check: Callable[..., object], *arguments: object) -> str:
    """Return the reason for which a check refuses its settings, or "" if it passes them."""
    try:
        check(*arguments)
    except ConfigError as error:
        return str(error)
    return ""


def file_of(table: Table) -> Path:
    return table if isinstance(table, Path) else Path(path_of(table))


def path_of(request: TableRequest) -> str:
    """Return a path whose name says how the table differs from the usual one of its year."""
    chosen = request.model_dump(exclude={"year", "level", "scheme"}, exclude_defaults=True)
    words = {key: {True: key, False: f"no_{key}"}.get(x, x) for key, x in chosen.items()}
    if request.lines:
        words["lines"] = f"lines{request.lines}"
    if request.states:
        words["states"] = "_".join(request.states)
    if request.groups:
        words["named"] = re.sub(r"\W", "_", request.area)
        words["groups"] = sha256(bytes(request.groups)).hexdigest()[:8]
    scheme = getattr(request, "scheme", None)
    if isinstance(request, FrameRequest | ApiFrameRequest):
        kind = ".".join([request.scheme, *{request.level} - {"state"}, *words.values()])
        source = "public" if isinstance(request, FrameRequest) else "census_api"
        return FRAME.format(source=source, year=request.year, scheme=kind)
    table = type(request).__name__.removesuffix("Request").lower()
    ending = "geojson" if isinstance(request, ShapesRequest) else "parquet"
    parts = [f"{table}_{request.level}_{request.year}", scheme, *words.values(), ending]
    return AREA_TABLE.format(name=".".join(filter(None, parts)))


def building(request: TableRequest, source_files: Callable[[str], list[str]]) -> Job:
    is_keyed = isinstance(request, ApiFrameRequest)
    schemes, scheme = load_schemes(), getattr(request, "scheme", "")
    function, kind, recipes = "frames.us.products.write_table", {"kind": type(request).__name__}, []
    if isinstance(request, OpinionRequest):
        function, kind = "estimators.context.loading.write_table", {}
        recipes = [meaning(SHIPPED_DIR / f"{name}.yaml") for name in request.polls]
    return Job(
        function,
        arguments={
            **kind,
            "choices": request.model_dump(mode="json"),
            "sources_folder": SOURCES,
        },
        also_reads=[
            [*map(source_files, request.sources())],
            request.groups,
            is_keyed and OWN_CHOICES.is_file() and OWN_CHOICES,
        ],
        also_follows=[
            schemes.schemes.get(scheme),
            schemes.county_schemes.get(scheme),
            demographic_levels(),
            *recipes,
        ],
    )
