"""Longitude and latitude are projected to a plane, with far-off land inset below the mainland."""

import numpy as np
import shapely
from pyproj import Proj

_INSETS_ABREAST = 5


def projected(shapes: np.ndarray) -> tuple[np.ndarray, list[shapely.Polygon]]:
    """Return the shapes on the plane, and a frame for each inset."""
    parts, owner = shapely.get_parts(shapes, return_index=True)
    mainland, *insets = _land_masses(parts, owner)
    parts[mainland] = shapely.transform(parts[mainland], _equal_areas)
    left, bottom, right, _ = shapely.total_bounds(parts[mainland])
    side, frames = (right - left) / _INSETS_ABREAST, []
    for number, inset in enumerate(insets):
        row, column = divmod(number, _INSETS_ABREAST)
        centre = np.array([left + (column + 0.5) * side, bottom - (row + 0.6) * side])
        parts[inset] = _fitted(shapely.transform(parts[inset], _equal_areas), centre, 0.8 * side)
        frames.append(shapely.box(*(centre - 0.45 * side), *(centre + 0.45 * side)))
    return np.asarray(shapely.multipolygons(parts, indices=owner)), frames


def _fitted(parts: np.ndarray, centre: np.ndarray, side: float) -> np.ndarray:
    low, high = shapely.total_bounds(parts).reshape(2, 2)
    scale = side / (high - low).max()
    return shapely.transform(parts, lambda xy: centre + (xy - (low + high) / 2) * scale)


def _land_masses(parts: np.ndarray, owner: np.ndarray) -> list[np.ndarray]:
    """Group the polygons, as masks with the mainland first.

    The mainland starts as the middle half of the areas, and takes in whatever lies within half its
    own length. Distances are chords of the globe, which the date line does not break.
    """
    degrees, part = shapely.get_coordinates(parts, return_index=True)
    east, north = np.radians(degrees).T
    points = np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )
    starts = np.searchsorted(part, np.arange(len(parts)))
    low, high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)

    def grown(mass: np.ndarray, free: np.ndarray, least_reach: float) -> tuple[np.ndarray, float]:
        its_low, its_high = low[mass].min(axis=0), high[mass].max(axis=0)
        reach = max(float(np.linalg.norm(its_high - its_low)) / 2, least_reach)
        gaps = np.linalg.norm(np.maximum(low - its_high, its_low - high).clip(0), axis=1)
        near = free & (gaps <= reach)
        return (mass, reach) if (near == mass).all() else grown(near, free, least_reach)

    by_size = np.lexsort([-shapely.area(parts), owner])
    largest = by_size[np.unique(owner[by_size], return_index=True)[1]]  # of each area
    centres = (low + high)[largest] / 2
    inwards = np.linalg.norm(centres - np.median(centres, axis=0), axis=1).argsort()
    numbers, free = np.arange(len(parts)), np.ones(len(parts), bool)
    mainland, reach = grown(np.isin(numbers, largest[inwards[: len(largest) // 2 + 1]]), free, 0)
    masses = [mainland]
    while (free := free & ~masses[-1]).any():
        masses.append(grown(numbers == free.argmax(), free, reach)[0])
    return masses


def _equal_areas(degrees: np.ndarray) -> np.ndarray:
    """Apply Lambert's projection about the points' middle, which may lie near the date line."""
    east, north = degrees.T
    middle = np.angle(np.exp(1j * np.radians(east)).mean(), deg=True)
    plane = Proj(proj="laea", lon_0=middle, lat_0=(north.min() + north.max()) / 2)
    return np.column_stack(plane(east, north))
