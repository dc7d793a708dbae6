"""These functions load US frames, results, neighbours and maps, with no key.

The first call downloads what it needs and builds the table. Later ones read the cache.
"""

import json
import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import pandas as pd
from filelock import FileLock

from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.us.county_groups import grouping_column
from poststrat.frames.us.requests import (
    GROUPS_LEVEL,
    LAST_YEAR,
    ApiFrameRequest,
    FrameRequest,
    NeighboursRequest,
    Population,
    ResultsRequest,
    ShapesRequest,
    SharesRequest,
    StrataRequest,
    TableRequest,
    Turnout,
)
from poststrat.io.storage import checksum, digest, write_text
from poststrat.sources.cache import CACHE_VARIABLE, cache_folder, edition, kept
from poststrat.sources.census_api import URL_VARIABLE
from poststrat.sources.download import fetch_source

Content = TypeVar("Content")
Areas = str | pd.DataFrame  # a level, or a table of counties and their groups
Chosen = str | Sequence[str] | None
_FRAME_SOURCES: dict[str, type[TableRequest]] = {
    "public": FrameRequest,
    "census_api": ApiFrameRequest,
}


def load_frame(
    year: int,
    level: Areas = "state",
    population: Population = "adults",
    scheme: str = "none",
    *,
    lines: int | None = None,
    states: Chosen = None,
    income: bool = False,
    turnout: Turnout = "latest",
    source: Literal["public", "census_api"] = "public",
) -> pd.DataFrame:
    """Load each area's people (`n`) by stratum, race, sex, age and education.

    Args:
        year: 1960 to 2028 for states, from 2008 for counties and from 2012 for districts.
            From 2008, `race` has the level `hispanic`. Later years than 2024 have its counts.
        level: "state", "district" (such as "GA-01"), "county" (five digits of text),
            "state_senate", "state_house" or "metro". Or a table of two columns: counties' FIPS
            codes, and their groups, such as media markets.
        population: "adults", or from 2000 "citizens" or "voters". Voters are modelled, and add up
            to the votes cast at the latest presidential election.
        scheme: The strata. Up to 2007, sizes of place such as "three"; from 2008, kinds of
            county such as "rucc".
        lines: The year whose districts or counties to use, if not `year`.
        states: Build just these states, such as ["GA"]. Their counts are as in the nation's frame.
        income: Also split states by income, in dollars of about 2019.
        turnout: "previous" takes voters' numbers from the election before `year`, so that a
            study of that year's election does not see it.
        source: "census_api" counts adults in the five years of the ACS that end in `year`, from
            2009 on. It needs a key in CENSUS_API_KEY, and also has the levels "city" and "zcta".

    Example:
        >>> frame = poststrat.load_frame(2024, level="district", population="citizens")
        >>> frame.groupby("district")["n"].sum()
    """
    if source not in _FRAME_SOURCES:
        raise ConfigError(f"The source must be one of {listing(_FRAME_SOURCES)}, not {source!r}.")
    request = _FRAME_SOURCES[source].of(
        year=year,
        **areas_of(level, states),
        population=population,
        scheme=scheme,
        lines=lines,
        income=income,
        turnout=turnout,
    )
    return load_table(request, pd.read_parquet)


def load_results(
    level: Areas = "state",
    lines: int = LAST_YEAR,
    *,
    states: Chosen = None,
    categories: bool = False,
) -> pd.DataFrame:
    """Load presidential results by area and `year`, for every election known on some lines.

    `value` is the Democratic share of the `n` two-party votes. `dem_share`, `rep_share` and
    `other_share` are shares of the `total`, where the source has it. An area has no row for an
    election that is known only on other lines.

    Args:
        level: As for `load_frame`.
        states: Keep just these states.
        lines: The year whose districts or counties to use.
        categories: Give a row for each `category` (democrat, republican and other), whose `value`
            is its share of all `n` votes. A state that had no two-party contest is there too.

    Example:
        >>> poststrat.load_results("district", lines=2024).query("year == 2020")
    """
    request = ResultsRequest.of(**areas_of(level, states), year=lines, categories=categories)
    return load_table(request, pd.read_parquet)


def load_neighbours(
    level: Areas = "state", year: int = LAST_YEAR, *, states: Chosen = None
) -> pd.DataFrame:
    """Load each area beside each `neighbour`. A pair is there both ways, and an island is not.

    Args:
        level: As for `load_frame`.
        states: Keep just these states.
        year: The year whose districts or counties to use.

    Example:
        >>> poststrat.load_neighbours("county", 2024).query("county == '13121'")
    """
    return load_table(NeighboursRequest.of(**areas_of(level, states), year=year), pd.read_parquet)


def load_shapes(
    level: Areas = "state", year: int = LAST_YEAR, *, states: Chosen = None
) -> dict[str, Any]:
    """Load simplified outlines, as a GeoJSON collection whose features' `id` is the area.

    They are already projected, in kilometres with y to the north, and Alaska and Hawaii are inset.

    Args:
        level: As for `load_frame`.
        states: Keep just these states.
        year: The year whose districts or counties to use.

    Example:
        >>> [feature["id"] for feature in poststrat.load_shapes("district", 2024)["features"]]
    """
    request = ShapesRequest.of(**areas_of(level, states), year=year)
    collection: dict[str, Any] = load_table(
        request, lambda path: json.loads(path.read_bytes()), "json"
    )
    return collection


def load_strata(
    year: int, scheme: str = "rucc", *, lines: int | None = None, states: Chosen = None
) -> pd.DataFrame:
    """Load each county's `stratum`, as the frames of that year and scheme have it.

    Args:
        year: From 2008.
        scheme: "rucc" for five kinds of county, or "metro" for two.
        lines: The year whose counties to use, if not `year`.
        states: Keep just these states.

    Example:
        >>> poll = pd.DataFrame({"county": ["13121", "50009"], "support": [1, 0]})
        >>> poll.merge(poststrat.load_strata(2024)[["county", "stratum"]])
    """
    request = StrataRequest.of(year=year, scheme=scheme, lines=lines, states=states)
    return load_table(request, pd.read_parquet)


def load_shares(
    level: Areas = "state",
    year: int = LAST_YEAR,
    *,
    unit: Literal["zip", "county"] = "zip",
    states: Chosen = None,
) -> pd.DataFrame:
    """Load the `share` of each ZIP code's people who live in each area and `state`.

    Args:
        level: As for `load_frame`.
        year: The year whose districts or counties to use.
        unit: "county" gives the shares of counties instead, for "metro" or your own groups.
        states: Keep just these states.

    Example:
        >>> poststrat.load_shares("county", 2024).query("zip == '30339'")
    """
    return load_table(
        SharesRequest.of(**areas_of(level, states), year=year, unit=unit), pd.read_parquet
    )


def areas_of(level: Areas, states: Chosen) -> dict[str, Any]:
    """Return a request's areas. A table of groups is kept in the cache, under its own digest."""
    if not isinstance(level, pd.DataFrame):
        return {"level": level, "states": states}
    named = grouping_column(level)
    text = level.to_csv(index=False)
    write_text(text, path := cache_folder() / "groups" / f"{digest(text)}.csv")
    return {"level": GROUPS_LEVEL, "states": states, "groups": path, "named": named}


def load_table(
    request: TableRequest, read: Callable[[Path], Content], ending: str = "parquet"
) -> Content:
    """Read a request's table from the cache, once it has been built there."""
    names, folder = request.sources(), cache_folder()
    for caveat in request.caveats():
        warnings.warn(caveat, stacklevel=3)
    tables = folder / "tables" / edition()

    def write(path: Path) -> None:
        # The builder is imported here, as reading the cache needs none of it.
        from poststrat.frames.us.products import build

        for name in names:
            fetch_source(name, folder / "sources")
        build(request, folder / "sources", path, tables / "tidy", warn=False)

    def lock() -> FileLock:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise OSError(
                f"Cannot use {folder} as the cache: {error.strerror}. Set {CACHE_VARIABLE} to a "
                "folder that you can write to."
            ) from None
        return FileLock(folder / "lock")

    name = f"{request.level}_{request.year}_{key_of(request)}.{ending}"
    return kept(tables / name, write, read, lock)


def key_of(request: TableRequest) -> str:
    """Digest what a request's table depends on, besides the code and the pinned sources."""
    # A study's own config/ can give names other meanings, and another server other answers.
    surroundings = [load_schemes(), demographic_levels(), os.environ.get(URL_VARIABLE)]
    return digest(repr(request), repr([*surroundings, request.groups and checksum(request.groups)]))
