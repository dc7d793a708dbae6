"""Levels are ordered by the data, so that renaming them changes no random step."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from poststrat.core.columns import Factor, Floats, Ints, totals
from poststrat.multilevel.design import Cells
from poststrat.multilevel.outcomes.response import Response

Hashes = NDArray[np.uint64]


def in_data_order(cells: Cells, response: Response, kept: Sequence[str] = ()) -> Cells:
    """Return the cells with levels ordered by who is in them, and then by what they answered.

    Levels that still tie cannot be told apart by the data. The `kept` factors stay as they are.
    """

    def summed(values: Floats) -> Floats:
        return totals(cells.of_row, values, cells.count)

    size = summed(response.respondents)
    answers = summed(response.total) / size
    ranks = [pd.factorize(column, sort=True)[0] for column in cells.numeric.values()]
    who = _hashed([size, *ranks])
    what = _hashed(
        [who, _unitless(answers), _unitless(summed(response.weight * response.respondents))]
    )
    by_who, by_what = _signatures(cells, who), _signatures(cells, what)
    factors = {}
    for name, levels in cells.factors.items():
        order = np.lexsort([by_what[name], by_who[name], np.bincount(levels.codes, size)])
        labels = [levels.labels[code] for code in order]
        factors[name] = levels if name in kept else Factor(order.argsort()[levels.codes], labels)
    return cells.recoded(factors)


def own_seed(seed: int, response: Response, cell: Ints) -> int:
    """Return a seed for these answers alone, so that the draws of separate fits are independent.

    It owes nothing to the order of rows, the names of levels or the answers' units.
    """
    ends = response.family.ends(response.scores)
    shares = (response.total - ends[0] * response.respondents) / (np.ptp(ends) or 1)
    sums = [totals(cell, x, int(cell.max()) + 1).round(6) for x in (response.respondents, shares)]
    return int(np.random.SeedSequence([seed, int(_hashed(sums).sum())]).generate_state(1)[0])


def population_ranks(cells: Cells, people: Floats) -> Callable[[str], Ints]:
    """Return a function that ranks a factor's levels by population, and then by covariates."""

    @cache
    def ranks(name: str) -> Ints:
        codes, count = cells.factors[name].codes, len(cells.factors[name].labels)
        keys = [totals(codes, values, count) for values in cells.numeric.values()]
        return np.lexsort([*keys[::-1], totals(codes[cells.of_row], people, count)]).argsort()

    return ranks


def _unitless(values: Floats) -> Floats:
    """Rescale and round values, so that last bits, which differ with the units, break no tie."""
    values = values - values.min()
    return np.asarray((values / (values.max() or 1)).round(7))


def _hashed(columns: Sequence[np.ndarray]) -> Hashes:
    result = np.zeros(len(columns[0]), np.uint64)
    for column in columns:
        result = pd.util.hash_array(result + pd.util.hash_array(column))
    return result


def _signatures(cells: Cells, of_cell: Hashes) -> dict[str, Hashes]:
    """Return a hash of each level's cells, and of the other levels that those cells have."""

    def of_levels(hashes: Hashes) -> dict[str, Hashes]:
        sums = {name: np.zeros(len(x.labels), np.uint64) for name, x in cells.factors.items()}
        for name, levels in cells.factors.items():
            np.add.at(sums[name], levels.codes, hashes)
        return sums

    first = of_levels(of_cell)
    return of_levels(_hashed([of_cell, *(first[x][f.codes] for x, f in cells.factors.items())]))
