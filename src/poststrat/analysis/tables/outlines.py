"""The areas' shapes and names are read here from a GeoJSON file."""

import json
from pathlib import Path

from poststrat.charts.features import with_shapes
from poststrat.core.errors import DataError, listing
from poststrat.core.geography import Geography
from poststrat.core.settings import FILES_READ
from poststrat.frames.us.lines import require_recorded_lines


def outlined(geography: Geography, path: Path, lines: int | None, is_own: bool) -> Geography:
    """Add the areas' outlines. A user's map must have every area, but the public one may not."""
    FILES_READ.add(path)
    try:
        collection = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DataError(f"Cannot read the map {path}: {error}") from None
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
