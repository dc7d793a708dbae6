"""The table that a request names is built from sources that have been fetched."""

import json
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from poststrat.frames.build import build_frame
from poststrat.frames.us import requests
from poststrat.frames.us.acs.places import write_recent
from poststrat.frames.us.census.census_api import harmonise_acs_areas
from poststrat.frames.us.codes import county_pieces
from poststrat.frames.us.context import context
from poststrat.frames.us.county_groups import county_groups
from poststrat.frames.us.decennial.between import write_between
from poststrat.frames.us.decennial.places import write_census
from poststrat.frames.us.levels.base import level_tables
from poststrat.frames.us.levels.county import county_strata
from poststrat.frames.us.levels.metro import MetroTables
from poststrat.frames.us.requests import FIRST_FOUR_RACE_YEAR, FrameRequest, TableRequest
from poststrat.frames.us.shapes import shapes
from poststrat.frames.us.tables import SourceTables
from poststrat.io.reading import read_table
from poststrat.io.storage import write_parquet, write_text
from poststrat.sources.cache import edition

# The jobs of a study folder share the sources that they have parsed in this folder.
TIDY = Path(".snakemake/poststrat/tidy")


def build(
    request: TableRequest,
    sources_folder: str | Path,
    output: str | Path,
    tidy_folder: str | Path | None = None,
    *,
    warn: bool = True,
    study_folder: Path | None = None,
) -> None:
    """Write a request's table as Parquet, or its shapes as GeoJSON, and warn of its caveats.

    `sources_folder` is where `fetch_source` has put `request.sources()`. A `tidy_folder` keeps
    them parsed for later builds, so whoever names one must empty it when the code changes.
    The Census API's replies are kept in resources/ of the `study_folder`, or else of the first.
    """
    names = request.sources()
    for caveat in request.caveats() if warn else []:
        warnings.warn(caveat, stacklevel=2)
    with TemporaryDirectory(prefix="poststrat-") as scratch:
        tables = source_tables(request, Path(sources_folder), Path(tidy_folder or scratch))
        if isinstance(request, requests.ShapesRequest):
            collection = shapes(level_tables(tables, request.level, request.lines_year), request)
            write_text(json.dumps(collection, separators=(",", ":")), output)
            return
        places, study = Path(scratch, "places.parquet"), study_folder or Path(sources_folder)
        table = _as_asked(tables, request, _table(tables, request, places, study))
    table.attrs |= {
        "level": request.area,
        "lines": request.recorded_lines,
        "sources": names,
        "caveats": request.caveats(),
    }
    write_parquet(table, output)


def write_table(kind: str, choices: dict[str, Any], sources_folder: Path, output: Path) -> None:
    """Build a table as a job of the workflow. `kind` names the class of a request."""
    request = getattr(requests, kind).of(**choices)
    build(request, sources_folder, output, TIDY / edition(), study_folder=Path())


def source_tables(request: TableRequest, sources_folder: Path, tidy_folder: Path) -> SourceTables:
    """Open a request's sources, with any groups of its own in place of the metropolitan areas."""
    tables = SourceTables(request.sources(), sources_folder, tidy_folder)
    if request.groups:
        known = {*tables["county_races_2023"]["county"], *county_pieces()["old"]}
        tables["metro_counties"] = county_groups(read_table(request.groups), known)
    return tables


def _as_asked(tables: SourceTables, request: TableRequest, table: pd.DataFrame) -> pd.DataFrame:
    """Keep the states that were asked for, and give the areas their name."""
    is_by_part = request.kind in ("frames", "shares")
    if request.entry.groups_counties and not is_by_part:
        # A state beside such an area would lose its other parts in a merge with the frame.
        table = table.drop(columns=["state", "region"], errors="ignore")
    if request.states and "state" in table and "neighbour" not in table:
        table = table[table["state"].isin(request.states)].reset_index(drop=True)
    elif request.states:
        kept = level_tables(tables, request.level, request.lines_year).codes_in(request.states)
        is_kept = table.filter([request.level, "neighbour"]).isin(kept).all(axis="columns")
        table = table[is_kept].reset_index(drop=True)
    return table.rename(columns={request.level: request.area})


def _table(tables: SourceTables, request: TableRequest, places: Path, study: Path) -> pd.DataFrame:
    of_level = level_tables(tables, request.level, request.lines_year)
    match request:
        case FrameRequest():
            return _frame(tables, request, places)
        case requests.ApiFrameRequest():
            harmonise_acs_areas(of_level, request.year, request.states, places, study)
            adults = build_frame(places, request.scheme, area=request.level)
            adults.attrs["population"] = request.population
            return adults
        case requests.ContextRequest():
            frame = _frame(tables, request.frame, places) if request.shares else None
            return context(tables, request, frame)
        case requests.ResultsRequest():
            return of_level.results_by_category() if request.categories else of_level.results()
        case requests.NeighboursRequest():
            return of_level.neighbours()
        case requests.SharesRequest(unit="county"):
            return MetroTables(tables, request.entry, of_level.lines).shares_of_counties()
        case requests.SharesRequest():
            table = of_level.zip_shares()
            return table.assign(zip=table["zip"].astype(int).astype("str").str.zfill(5))
        case requests.StrataRequest():
            return county_strata(tables, request.year, of_level.lines, request.scheme)
    raise TypeError(f"Nothing builds a {type(request).__name__}")


def _frame(tables: SourceTables, request: FrameRequest, places: Path) -> pd.DataFrame:
    if request.is_census:
        write_census(tables, request.year, places)
    elif request.year < FIRST_FOUR_RACE_YEAR:
        write_between(tables, request, places)
    else:
        write_recent(tables, request, places)
    strata = None
    if request.by_county_strata:
        strata = county_strata(tables, request.year, request.lines_year, request.scheme)
    frame = build_frame(places, request.scheme, area=request.area, county_strata=strata)
    frame.attrs["population"] = request.population
    if request.population == "voters":
        frame.attrs["election"] = request.election
    return frame
