"""From predictions for cells to joint draws for groups."""

from collections.abc import Iterable

import numpy as np

from poststrat.columns import Floats, Ints, distinct, totals
from poststrat.estimators.results import Estimates, Groups
from poststrat.multilevel.fitting import one_thread
from poststrat.multilevel.prediction import CellPredictions

Pieces = Iterable[tuple[slice, Floats]]


def poststratify(predictions: CellPredictions, groups: Groups) -> Estimates:
    """Each group's draws and their summary."""
    response = predictions.fit.response
    with one_thread():
        cells, point = predictions.cell_of_row, predictions.plug_in()
        exact = {} if point is None else {"estimate": group_means(cells, groups, point)[:, 0]}
        draws = group_means(cells, groups, predictions.draws())
    result = groups.estimates(draws, groups.count_respondents(response), **exact)
    result.table.attrs = {"family": response.family}
    return result


def group_means(cell_of_row: Ints, groups: Groups, pieces: Pieces) -> Floats:
    """Average the cells within each group, weighted by the frame's counts."""
    pair, example = distinct([cell_of_row, groups.of_row], len(cell_of_row))
    cell, group = cell_of_row[example], groups.of_row[example]
    # A group with nobody in it has no average.
    population = np.where(groups.population > 0, groups.population, np.nan)
    share = np.nan_to_num(totals(pair, groups.counts, len(example)) / population[group])
    result = np.empty((len(groups), 0))
    for cells, values in pieces:
        if not cells.start:
            result = np.zeros((len(groups), values.shape[1]))
        pairs = slice(*cell.searchsorted([cells.start, cells.stop]))
        present, row = np.unique(group[pairs], return_inverse=True)
        column = cell[pairs] - cells.start
        result[present] += _weighted_rows(row, column, share[pairs], len(present), values)
    result[np.isnan(population)] = np.nan
    return result


def _weighted_rows(row: Ints, column: Ints, share: Floats, rows: int, values: Floats) -> Floats:
    if values.shape[1] == 1:
        return np.bincount(row, share * values[column, 0], rows)[:, None].astype(np.float64)
    weights = np.zeros((rows, len(values)), values.dtype)
    weights[row, column] = share
    return weights @ values
