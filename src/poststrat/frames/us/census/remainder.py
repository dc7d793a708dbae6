"""Some of a state's people live in no place."""

import numpy as np

from poststrat.core.columns import Floats
from poststrat.frames.raking import Margin, rake

CITY_SIZE = 50_000
# The mix of a status's small places leans on the remainder's, which counts as this many adults.
PRIOR_ADULTS = 1000.0


def outside_places(adults: Floats, people: Floats, shares: Floats) -> Floats:
    """Subtract its places from the state, giving status x cell x educ.

    Each argument has the state in its first row and the places in the others. `shares` divides an
    area among the statuses, of which the last is "unknown".
    """
    rest = np.zeros((shares.shape[1], *adults.shape[1:]))
    state, difference = adults[0], adults[0] - adults[1:].sum(0)
    if difference.sum() < 0.5:
        return rest
    # Fitted cells of places can overshoot the state's. The other cells then give way: first other
    # levels of education, and only then other races, sexes and ages.
    cells = np.maximum(difference.sum(1, keepdims=True), 0)
    schooling = np.maximum(difference, 0) + 1e-12 * (state + 1)
    left = schooling / schooling.sum(1, keepdims=True) * cells * difference.sum() / cells.sum()
    if shares[:, -1].any():
        rest[-1] = left
        return rest

    by_status = people[:, None] * shares
    outside = np.maximum(by_status[0] - by_status[1:].sum(0), 0)
    outside = outside if outside.sum() > 0 else by_status[0]
    # Each status takes after the state's small places of that status.
    small = shares[1:] * (people[1:, None] < CITY_SIZE)
    seed = np.einsum("ps,pce->sce", small, adults[1:]) + PRIOR_ADULTS * left / left.sum()
    margins = {
        "status": Margin((outside / outside.sum() * left.sum())[:, None, None]),
        "cells": Margin(left[None]),
    }
    return rake(seed, margins)
