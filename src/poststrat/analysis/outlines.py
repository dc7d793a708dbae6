"""The areas' shapes and names, from a GeoJSON file."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from poststrat.core.errors import DataError, listing
from poststrat.core.geography import Geography
from poststrat.core.levels import respelled
from poststrat.core.settings import FILES_READ
from poststrat.frames.areas.lines import require_recorded_lines


def outlined(geography: Geography, path: Path, lines: int | None, is_own: bool) -> Geography:
    """Features go by their `id`, or by whichever property names the most areas.

    A user's map must have every area. The public one says itself which it lacks.
    """
    features, its_lines = _read(path)
    require_recorded_lines(geography.area, lines, its_lines, f"the map {path}", geography.areas)
    wanted = set(geography.names)
    properties = pd.DataFrame([x.get("properties") or {} for x in features], dtype=object)
    candidates = [pd.Series([x.get("id") for x in features], dtype=object)]
    # A column that is named for the level wins a tie.
    candidates += [properties[x] for x in sorted(properties, key=lambda x: x != geography.area)]
    names = max((_spelled(x, wanted) for x in candidates), key=lambda x: len(wanted & set(x)))
    if is_own and (lacking := sorted(wanted - set(names))):
        raise DataError(
            f"The map {path} has no feature for {geography.area} {listing(lacking)}. Name each "
            f"in the feature's id or in a property, as the frame does."
        )
    names = names[names.isin(wanted)]
    if names.duplicated().any():
        twice = listing(names[names.duplicated()].unique())
        raise DataError(f"The map {path} has several features for {twice}. Merge them.")
    shapes = {names[row]: features[row].get("geometry") for row in names.index}
    west, south, east, north = shapely.total_bounds([_polygon(*x, path) for x in shapes.items()])
    titles = properties.rename(columns=str.lower).T.groupby(level=0).first().T.get("name")
    titles = pd.Series(None, properties.index) if titles is None else titles
    labels = titles[names.index].set_axis(list(names)).dropna().astype(str)
    in_degrees = is_own and max(-west, east) <= 360 and max(-south, north) <= 90
    return replace(geography, shapes=shapes, labels=dict(labels), in_degrees=bool(in_degrees))


def _read(path: Path) -> tuple[list[dict[str, Any]], object]:
    FILES_READ.add(path)
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DataError(f"Cannot read the map {path}: {error}") from None
    features = content.get("features") if isinstance(content, dict) else None
    if not (features and isinstance(features, list) and all(map(_is_feature, features))):
        raise DataError(f"The map {path} must be a GeoJSON FeatureCollection.")
    return features, content.get("lines")


def _is_feature(given: object) -> bool:
    return isinstance(given, dict) and isinstance(given.get("properties") or {}, dict)


def _spelled(values: pd.Series, wanted: set[str]) -> pd.Series:
    texts = values.map(lambda x: str(x) if isinstance(x, str | int | float) else None)
    try:
        return respelled(texts.astype("str"), wanted, "map")
    except DataError:
        return texts


def _polygon(name: str, geometry: Any, path: Path) -> shapely.Geometry:
    try:
        polygon = shape(geometry)
    except (ShapelyError, ValueError, TypeError, LookupError, AttributeError):
        polygon = shapely.Point()
    if polygon.is_empty or not polygon.geom_type.endswith("Polygon"):
        raise DataError(f"In the map {path}, {name!r} is not a Polygon or MultiPolygon.")
    return polygon
