"""An analysis's areas get their map here: outlines, tiles or else points."""

import json
from pathlib import Path

import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.analysis.tables.context import COORDINATES
from poststrat.analysis.tables.tiles import mapped
from poststrat.charts.features import with_points, with_shapes
from poststrat.core.errors import DataError, listing, unreadable
from poststrat.core.geography import Geography
from poststrat.core.settings import FILES_READ
from poststrat.frames.us.lines import require_recorded_lines


def with_map(plan: Plan, geography: Geography, frame: pd.DataFrame) -> Geography:
    file = file_of(plan.map) if plan.map else None
    if file and file.suffix.lower() in (".geojson", ".json"):
        return _outlined(mapped(geography), file, plan.lines, is_own=file == plan.map)
    geography = mapped(geography, file)
    if geography.tiles is None and set(COORDINATES) <= set(frame):
        return with_points(geography, frame.drop_duplicates(plan.area), "frame")
    return geography


def _outlined(geography: Geography, path: Path, lines: int | None, is_own: bool) -> Geography:
    """Add the areas' outlines. A user's map must have every area, but the public one may not."""
    FILES_READ.add(path)
    with unreadable(f"the map {path}", ValueError, RecursionError):
        collection = json.loads(path.read_bytes())
    geography = with_shapes(geography, collection, f"map {path}")
    require_recorded_lines(
        geography.area, lines, collection.get("lines"), f"the map {path}", geography.areas
    )
    if is_own and (lacking := sorted(set(geography.names) - set(geography.shapes or ()))):
        raise DataError(
            f"The map {path} has no feature for {geography.area} {listing(lacking)}. Name each "
            f"in the feature's id or in a property, as the frame does."
        )
    return geography
