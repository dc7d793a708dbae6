"""The k-nearest-neighbours learner counts k in respondents, and tunes it by leaving one out."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from sklearn.cluster import KMeans
from sklearn.neighbors import NearestNeighbors

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.core.limits import refuse_over
from poststrat.estimators.methods.stacking.training import Features, Predictor, Sums, Training
from poststrat.multilevel.design import Cells
from poststrat.multilevel.families import GAUSSIAN

CANDIDATES = (3, 7, 15, 30, 50, 80, 130, 200)
# The search compares every pair. Past the first figure of places x kinds of people, nearby places
# are merged to leave about the second; but never to fewer places than there are states.
MOST_EXACT_POINTS, MERGED_POINTS, FEWEST_PLACES = 50_000, 20_000, 64
MOST_POINTS = 200_000
MOST_NEIGHBOURS = 2000  # which only very unequal weights reach


class NearestNeighbours:
    """One search serves every fold and every k: a held-out respondent just has no weight."""

    def __init__(self, data: Training, features: Features) -> None:
        self.data, self.features = data, features
        points = features.dense(data.cells)
        self.places = _merged_places(points, features.numeric_columns, data.seed)
        self.point_of_cell = np.arange(len(points))
        if self.places is not None:
            points = self._points(data.cells)
            self.point_of_cell, example = _distinct_rows(points)
            points = points[example]
        advice = "Leave 'knn' out of the learners."
        refuse_over(len(points), MOST_POINTS, "The survey", "kinds of respondent", advice)
        # The search takes enough cells to hold the largest k where cells are smaller than usual.
        enough = int(1.5 * CANDIDATES[-1] * len(points) / data.weight.sum()) + 30
        count = min(enough, len(points), MOST_NEIGHBOURS)
        self.search = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(points)
        self.points = points

    @cached_property
    def nearest(self) -> Ints:
        return np.asarray(self.search.kneighbors(self.points, return_distance=False))

    def _points(self, cells: Cells) -> np.ndarray:
        points = self.features.dense(cells)
        if self.places is not None:
            located = points[:, : self.features.numeric_columns]
            place, example = _distinct_rows(located)
            located[:] = self.places.data[self.places.query(located[example])[1]][place]
        return points

    def train(self, held_out: int | None) -> Predictor:
        by_cell = self.data.without(held_out)
        sums = Sums(*(np.bincount(self.point_of_cell, x).astype(np.float64) for x in by_cell))
        around = Neighbourhoods(self.nearest, sums)
        k = min(CANDIDATES, key=around.leave_one_out_error)
        own = around.mean(k)
        # Merged places recur throughout a frame, so each point is looked for once.
        found: dict[bytes, float] = {}

        def mean_around(points: np.ndarray) -> Floats:
            nearest = self.search.kneighbors(points, return_distance=False)
            return Neighbourhoods(nearest, sums).mean(k)

        def predict(cells: Cells) -> Floats:
            if cells is self.data.cells:
                return own[self.point_of_cell]
            points = self._points(cells)
            if self.places is None:
                return mean_around(points)
            keys = [point.tobytes() for point in points]
            if new := {key: row for row, key in enumerate(keys) if key not in found}:
                found.update(zip(new, mean_around(points[list(new.values())]), strict=True))
            return np.array([found[key] for key in keys])

        return predict


def _distinct_rows(points: np.ndarray) -> tuple[Ints, Ints]:
    return distinct([pd.factorize(column)[0] for column in points.T], len(points))


def _merged_places(points: np.ndarray, numeric: int, seed: int) -> KDTree | None:
    """Cluster the places, which are the first `numeric` columns, if there are too many."""
    places = points[_distinct_rows(points[:, :numeric])[1], :numeric]
    kinds = len(_distinct_rows(points[:, numeric:])[1])
    count = max(MERGED_POINTS // kinds, FEWEST_PLACES)
    if len(places) * kinds <= MOST_EXACT_POINTS or len(places) <= count:
        return None
    some = places[:: max(len(places) // MOST_EXACT_POINTS, 1)]
    means = KMeans(count, init="random", n_init=1, max_iter=10, random_state=seed).fit(some)
    return KDTree(means.cluster_centers_)


class Neighbourhoods:
    """Neighbourhoods hold running sums over each point's cells, nearest first."""

    def __init__(self, nearest: Ints, sums: Sums) -> None:
        self.nearest, self.sums = nearest, sums
        self.size = sums.size[nearest].cumsum(axis=1)
        self.total = sums.total[nearest].cumsum(axis=1)

    def mean(self, k: float | Floats) -> Floats:
        """Average the `k` nearest respondents. The last cell counts in part, as they are tied."""
        rows = np.arange(len(self.size))
        reach = np.minimum(k, self.size[:, -1])
        last = (self.size >= reach[:, None]).argmax(axis=1)
        excess = self.size[rows, last] - reach
        total = self.total[rows, last] - excess * self.sums.mean[self.nearest[rows, last]]
        means = np.full(len(rows), self.sums.overall)
        np.divide(total, reach, out=means, where=reach > 0)
        return means

    def leave_one_out_error(self, k: int) -> float:
        """Return the leave-one-out squared error, by scaling each error by m / (m - 1)."""
        with_self = np.maximum(k + 1, self.sums.size)
        errors = GAUSSIAN.loss(*self.sums, self.mean(with_self))
        return float(errors @ (with_self / (with_self - 1)) ** 2)
