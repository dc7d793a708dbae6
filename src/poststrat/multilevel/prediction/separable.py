"""A large frame's group means are found without a logistic curve for every cell and draw.

A cell's logit is mostly a part for its place plus a part for its kind of person. Over the range of
the second, the curve is a polynomial to five decimals, which is fixed by its values at about ten
nodes. So a place needs the curve at just those, and matrix products, which are far quicker, say how
much of each node its people make up.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev
from scipy import sparse

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.multilevel.prediction.cells import LARGEST_LOGIT, CellPredictions
from poststrat.multilevel.prediction.predictor import TABLE_VALUES

TOLERANCE = 5e-5
MOST_KINDS = 1000
# A multiplication in a matrix product and a node's curve cost this much, if one curve costs 1.
PRODUCT_COST, NODE_COST = 0.03, 0.8
UNITS_AT_ONCE, DRAWS_AT_ONCE = 96, 500


class Shares(NamedTuple):
    """This holds each cell's share of its group, in the order of the cells."""

    cell: Ints
    group: Ints
    share: Floats
    groups: int


def separable_means(predictions: CellPredictions, shares: Sequence[Shares]) -> list[Floats] | None:
    """Return each grouping's draws, or None if the plain way would be as quick."""
    response = predictions.fit.response
    if not (predictions.fit.draw_count and response.family.is_logistic):
        return None
    predictor, cuts = predictions.posterior
    places, *others = predictor.tables
    if predictor.scale.dtype != np.float32 or not others:
        return None
    kind, example = distinct([table.codes for table in others], len(places.codes))
    if len(example) > MOST_KINDS:
        return None
    of_kinds = sum(predictor.values(table, table.codes[example]) for table in others)
    low, high = np.min(of_kinds, axis=0), np.max(of_kinds, axis=0)
    middle, reach = (low + high) / 2, np.maximum((high - low) / 2, 1e-3)
    # The curve has poles at an imaginary distance of pi, which sets how fast the error falls.
    count = int(np.ceil(-np.log(TOLERANCE) / np.arcsinh(np.pi / reach.max()))) + 1
    units = [_units(each, places.codes, kind, len(example)) for each in shares]
    cost = (
        sum(len(x.place) for x in units)
        * count
        * (len(example) * PRODUCT_COST + len(cuts) * NODE_COST)
    )
    if cost > 0.7 * len(kind) * len(cuts):
        return None

    nodes = chebyshev.chebpts1(count)
    to_nodes = np.linalg.inv(chebyshev.chebvander(nodes, count - 1)).astype(np.float32)
    # Unless the poll errs by kind, the versions differ only in scale, and so share one basis.
    versions = slice(None if any(table.of_poll for table in others) else 1)
    basis = chebyshev.chebvander(((of_kinds - middle) / reach)[:, versions], count - 1) @ to_nodes
    at_nodes = np.exp(middle + reach * nodes[:, None, None] - cuts[:, None]).astype(np.float32)
    draws = [slice(x, x + DRAWS_AT_ONCE) for x in range(0, cuts.shape[-1], DRAWS_AT_ONCE)]
    # Each run of draws has a basis of kinds x nodes x versions x draws.
    bases = [np.moveaxis(basis[:, :, run], -1, 1).copy() for run in draws]
    results: list[np.ndarray] = [np.zeros((x.groups, *cuts.shape), np.float32) for x in shares]
    length = max(TABLE_VALUES // predictor.scale.size, 1)
    for start in range(0, places.size, length):
        logits = predictor.values(places, np.arange(start, min(start + length, places.size)))
        logits.clip(-LARGEST_LOGIT / 2, LARGEST_LOGIT / 2, out=logits)
        against = np.exp(np.negative(logits, out=logits), out=logits)
        for result, (place, group, people) in zip(results, units, strict=True):
            first, last = place.searchsorted([start, start + length])
            for begin in range(first, last, UNITS_AT_ONCE):
                some = slice(begin, min(begin + UNITS_AT_ONCE, last))
                present, row = np.unique(group[some], return_inverse=True)
                summing = (row == np.arange(len(present))[:, None]).astype(np.float32)
                own, mix = against[place[some] - start], people[some].toarray()
                for run, part in zip(draws, bases, strict=True):
                    above = _above(np.tensordot(mix, part, 1), own[..., run], at_nodes[..., run])
                    result[present, ..., run] += np.tensordot(summing, above, 1)
    results = [x.reshape(len(x), len(cuts), -1) for x in results]
    return [response.reported(x) if response.family.is_ordered else x[:, 0] for x in results]


class _Units(NamedTuple):
    """Units are the parts of groups that lie in one place, in the order of the places."""

    place: Ints
    group: Ints
    people: sparse.csr_array  # units x kinds, as shares of the group


def _units(shares: Shares, place: Ints, kind: Ints, kinds: int) -> _Units:
    place, kind = place[shares.cell], kind[shares.cell]
    unit, example = distinct([place, shares.group], len(place))
    people = sparse.csr_array(
        (shares.share.astype(np.float32), (unit, kind)), (len(example), kinds)
    )
    return _Units(place[example], shares.group[example], people)


def _above(of_nodes: np.ndarray, against: np.ndarray, at_nodes: np.ndarray) -> np.ndarray:
    """Return each unit's share of its group above each cut, as units x cuts x versions x draws."""
    result = np.zeros((len(against), len(at_nodes), *against.shape[1:]), np.float32)
    against, curve = against.copy(), np.empty(against.shape, np.float32)
    for total, of_cut in zip(result.swapaxes(0, 1), at_nodes, strict=True):
        for node, odds in enumerate(of_cut):
            np.divide(of_nodes[:, node], np.add(against, odds, out=curve), out=curve)
            curve *= odds
            total += curve
    return result
