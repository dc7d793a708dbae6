"""A survey is split into folds here, for cross-validation."""

import numpy as np

from poststrat.core.columns import Ints
from poststrat.core.errors import DataError
from poststrat.multilevel.outcomes.response import Response

FOLDS = 5


def assign_folds(
    response: Response, cell: Ints, seed: int, column: str | None, codes: Ints | None, user: str
) -> tuple[Ints, Ints]:
    """Return an order of the respondents that ignores the file's, and their folds in that order.

    `codes` are their levels of a `column`, which folds keep whole. Cells run area by area, and
    neighbours in that order go to different folds. So every fold is a fair sample of the poll.
    """
    order = np.lexsort([response.weight, response.total, cell, *([] if codes is None else [codes])])
    unit = np.arange(len(order)) if codes is None else codes[order]
    count, rng = int(unit.max()) + 1, np.random.default_rng(seed)
    if count < 2 * FOLDS:
        what = f"clusters in column {column!r}" if column else "respondents"
        raise DataError(f"{user} needs {2 * FOLDS} {what}, and the survey has {count}.")
    in_order = np.lexsort([rng.random(count), np.bincount(unit, cell[order]) / np.bincount(unit)])
    hands = rng.permuted(np.tile(np.arange(FOLDS), (count // FOLDS + 1, 1)), axis=1)
    fold = np.empty(count, dtype=np.intp)
    fold[in_order] = hands.ravel()[:count]
    return order, fold[unit]
