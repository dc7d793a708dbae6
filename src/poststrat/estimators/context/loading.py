"""`load_context` adds the measures of opinion to the covariates that the frames' sources give."""

import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from poststrat.estimators.context.request import OPINION_FILE, OpinionRequest, opinion_sources
from poststrat.frames.us import loading
from poststrat.frames.us.requests import ContextRequest
from poststrat.io.storage import checksum, digest, write_parquet
from poststrat.layout import PACKAGE_DIR
from poststrat.sources.cache import cache_folder, edition, kept
from poststrat.sources.download import fetch_source
from poststrat.surveys.inheritance import SHIPPED_DIR

ContextOf = Callable[[ContextRequest], pd.DataFrame]


def load_context(
    year: int,
    level: loading.Areas = "state",
    *,
    lines: int | None = None,
    states: loading.Chosen = None,
    hindsight: bool = False,
) -> pd.DataFrame:
    """Load each area's votes and opinions before `year`, religion, rurality, place and demography.

    No value is missing. `attrs["filled"]` names the areas whose values were taken from others.
    The measures of opinion are in standard deviations among the 50 states, and are higher where
    more liberal or Democratic. `liberalism` and `liberalism_net` start in 2007.

    Args:
        year: As for `load_frame`.
        level: As for `load_frame`.
        lines: The year whose districts or counties to use, if not `year`.
        states: Keep just these states.
        hindsight: Add `evangelical` before 2024, though it was measured later.

    Example:
        >>> context = poststrat.load_context(2024, level="district")
        >>> context[["district", "dem_vote", "rural", "social_liberalism"]]
    """
    asked = loading.areas_of(level, states) | {"year": year, "lines": lines}
    context = loading.load_table(ContextRequest.of(**asked, hindsight=hindsight), pd.read_parquet)
    request = OpinionRequest.of(**asked)
    sources, tables = cache_folder() / "sources", cache_folder() / "tables" / edition()

    def write(path: Path) -> None:
        for name in request.sources():
            fetch_source(name, sources)
        write_parquet(measured(request, sources, tables / "tidy", _cached_context), path)

    path = (
        tables / f"opinion_{request.level}_{year}_{digest(repr(request), _own_edition())}.parquet"
    )
    # The lock of the other tables is taken while this one is held, so the two must differ.
    lock = partial(FileLock, cache_folder() / "opinion.lock")
    return with_measures(context, kept(path, write, pd.read_parquet, lock))


def write_table(choices: dict[str, Any], sources_folder: Path, output: Path) -> None:
    """Build the same table as a job of the workflow."""
    from poststrat.frames.us.products import TIDY, build

    request, tidy = OpinionRequest.of(**choices), TIDY / edition()

    def context_of(part: ContextRequest) -> pd.DataFrame:
        write = partial(build, part, sources_folder, tidy_folder=tidy, warn=False)
        return kept(tidy / f"context_{loading.key_of(part)}.parquet", write, pd.read_parquet)

    measures = measured(request, sources_folder, tidy, context_of)
    write_parquet(with_measures(context_of(request.plain), measures), output)


def measured(
    request: OpinionRequest, sources_folder: Path, tidy_folder: Path, context_of: ContextOf
) -> pd.DataFrame:
    """Build the measures from sources that have been fetched."""
    # The builder is imported here, as reading the cache needs none of it.
    from poststrat.estimators.context.measures import Measures
    from poststrat.frames.us.products import source_tables

    tables = source_tables(request, sources_folder, tidy_folder)
    table = Measures(request, tables, context_of, tidy_folder / _own_edition()).table()
    table.attrs["sources"] = request.sources()
    return table


def with_measures(context: pd.DataFrame, measures: pd.DataFrame) -> pd.DataFrame:
    level = str(measures.columns[0])
    table = context.join(measures.set_index(level), on=level)
    states = context.get("state", context[level])
    filled = {
        name: areas
        for name, gaps in measures.attrs["filled"].items()
        if (areas := list(context.loc[states.isin(gaps), level]))
    }
    table.attrs = context.attrs | {
        "filled": context.attrs["filled"] | filled,
        "sources": sorted({*context.attrs["sources"], *measures.attrs["sources"]}),
    }
    return table


def _cached_context(request: ContextRequest) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # It has been told.
        return loading.load_table(request, pd.read_parquet)


@cache
def _own_edition() -> str:
    """Digest what the measures depend on, beyond that which every table does."""
    files = [OPINION_FILE, *(SHIPPED_DIR / f"{name}.yaml" for name in opinion_sources().polls)]
    files += [Path(__file__).with_name(f"{name}.py") for name in ("measures", "polls", "request")]
    files += [x for name in ("surveys", "multilevel") for x in (PACKAGE_DIR / name).rglob("*.py")]
    return digest(*sorted(map(checksum, files)))
