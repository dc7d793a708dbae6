"""Poststratification turns predictions for cells into joint draws for groups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from poststrat.core.columns import Floats, Ints, distinct, totals
from poststrat.core.counts import count_ratios
from poststrat.core.progress import progress
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import around
from poststrat.estimators.results.record import Record
from poststrat.frames.raking import sum_rows
from poststrat.multilevel.fitting import one_thread
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.prediction.cells import CellPredictions, Pieces
from poststrat.multilevel.prediction.separable import Shares, separable_means


class Predictions(Protocol):
    """A fitted method gives its predictions for a frame's cells in this form."""

    @property
    def cell_of_row(self) -> Ints: ...

    def draws(self) -> Pieces:
        """Yield runs of cells, with a column for each joint draw, of each category in turn."""

    def plug_in(self) -> Pieces | None:
        """Return the point estimates, or None if they are the draws' means."""

    def central(self) -> Pieces:
        """Return one set of predictions from the middle of the draws, without making those."""


@dataclass(frozen=True)
class Rescaled:
    """Predictions from 0 to 1 are stretched to run between two ends."""

    fractions: Predictions
    ends: Floats

    @property
    def cell_of_row(self) -> Ints:
        return self.fractions.cell_of_row

    def values(self, fractions: Floats) -> Floats:
        # Double precision is needed, since the ends may be far from zero.
        return np.asarray(self.ends[0] + np.ptp(self.ends) * fractions.astype(np.float64))

    def draws(self) -> Pieces:
        return ((cells, self.values(x)) for cells, x in self.fractions.draws())

    def plug_in(self) -> None:
        return None

    def central(self) -> Pieces:
        return ((cells, self.values(x)) for cells, x in self.fractions.central())


def _group_draws(predictions: Predictions, shares: Sequence[Shares]) -> list[Floats]:
    if isinstance(predictions, Rescaled):
        return [*map(predictions.values, _group_draws(predictions.fractions, shares))]
    draws = separable_means(predictions, shares) if isinstance(predictions, CellPredictions) else []
    return draws or averaged(predictions.draws(), shares)


def poststratify(
    predictions: Predictions,
    response: Response,
    groupings: Sequence[Groups],
    record: Record,
    versions: int,
) -> list[Estimates]:
    """Return, for each grouping, its groups' draws and their summary.

    If the predictions have two `versions` of the draws, the second is for sampling error alone.
    """
    shares = [cell_shares(predictions.cell_of_row, groups) for groups in groupings]
    with one_thread():
        point, means = predictions.plug_in(), _group_draws(predictions, shares)
        points = [None] * len(shares) if point is None else averaged(point, shares)
        draws = [x.reshape(len(x), record.width, versions, -1) for x in means]
        if draws[0].size and (ratios := count_ratios(groupings[0].frame)).size:
            _add_doubt_about_counts(draws, predictions, groupings, ratios)

    def finished(means: Floats, groups: Groups) -> Floats:
        # A linear model can predict past the ends of a scale, where no group's mean can lie.
        means.clip(*response.family.ends(response.scores), out=means)
        means[groups.population == 0] = np.nan
        return means.reshape(len(groups) * record.width, -1)

    results = []
    for groups, values, estimate in zip(groupings, draws, points, strict=True):
        exact = {} if estimate is None else {"estimate": finished(estimate, groups)[:, 0]}
        whole, *alone = np.split(finished(values, groups), versions, axis=1)
        result = groups.estimates(record, whole, groups.count_respondents(response), **exact)
        if alone and whole.size:
            result = replace(result, sampling_draws=alone[0])
        table = around(result.table)
        if response.family.has_categories:
            # A logit never reaches zero, as a party that did not stand does. But no poll can tell
            # zero from less than one respondent's worth.
            table.loc[table["lower"] * response.respondents.sum() < 1, "lower"] = 0
        result.table[["lower", "upper"]] = table[["lower", "upper"]]
        results.append(result)
    return results


def _add_doubt_about_counts(
    draws: list[Floats], predictions: Predictions, groupings: Sequence[Groups], ratios: Floats
) -> None:
    """Move each draw as its groups would move under one of the frame's other possible counts."""
    of_row = np.concatenate([x for _, x in predictions.central()])[predictions.cell_of_row]
    for values, groups in zip(draws, groupings, strict=True):
        moves = np.zeros((*values.shape[:2], ratios.shape[1]))
        for index, people in enumerate(groups.counts * ratio for ratio in ratios.T):
            sizes = np.bincount(groups.of_row, people, len(groups))[:, None]
            sums = sum_rows(people[:, None] * of_row, groups.of_row, len(groups))
            np.divide(sums, sizes, out=moves[..., index], where=sizes > 0)
        moves -= moves.mean(axis=2, keepdims=True)
        moves = moves.take(range(values.shape[-1]), axis=2, mode="wrap")
        values += (moves - moves.mean(axis=2, keepdims=True))[:, :, None]


def cell_shares(cell_of_row: Ints, groups: Groups) -> Shares:
    pair, example = distinct([cell_of_row, groups.of_row], len(cell_of_row))
    cell, group = cell_of_row[example], groups.of_row[example]
    population = np.where(groups.population > 0, groups.population, np.inf)
    share = totals(pair, groups.counts, len(example)) / population[group]
    return Shares(cell, group, share, len(groups))


def averaged(pieces: Pieces, shares: Sequence[Shares]) -> list[Floats]:
    """Average the cells within the groups of each grouping."""
    results = [np.empty((each.groups, 0)) for each in shares]
    for cells, values in progress(pieces, "Blocks of cells"):
        if not cells.start:
            results = [np.zeros((each.groups, values.shape[1])) for each in shares]
        for result, (cell, group, share, _) in zip(results, shares, strict=True):
            pairs = slice(*cell.searchsorted([cells.start, cells.stop]))
            present, row = np.unique(group[pairs], return_inverse=True)
            column = cell[pairs] - cells.start
            result[present] += _weighted_rows(row, column, share[pairs], len(present), values)
    return results


def group_means(cell_of_row: Ints, groups: Groups, pieces: Pieces) -> Floats:
    """Average the cells within the groups of one grouping. An empty group has no average."""
    (means,) = averaged(pieces, [cell_shares(cell_of_row, groups)])
    means[groups.population == 0] = np.nan
    return means


def _weighted_rows(row: Ints, column: Ints, share: Floats, rows: int, values: Floats) -> Floats:
    if values.shape[1] < rows:
        sums = [np.bincount(row, share * each[column], rows) for each in values.T]
        return np.column_stack(sums).astype(np.float64)
    weights = np.zeros((rows, len(values)), values.dtype)
    weights[row, column] = share
    return weights @ values
