"""The logit shift moves all of a group's cells alike, until their mean is a given one."""

from collections.abc import Callable

import numpy as np

from poststrat.core.columns import Floats, Ints
from poststrat.multilevel.families import Family

NEWTON_STEPS, LONGEST_STEP, TOLERANCE = 60, 1.0, 1e-7


def logit_shifts(
    linear: Floats, group: Ints, average: Callable[[Floats], Floats], wanted: Floats, family: Family
) -> Floats:
    """Return what to add to `linear` in each group. `average` turns cells' values into groups'."""
    target = family.link(wanted)
    shifts = np.zeros_like(target)
    for _ in range(NEWTON_STEPS):
        values = family.inverse(linear + shifts[group])
        means = average(values)
        slope = average(family.variance(values)) / family.variance(means)
        step = (target - family.link(means)) / slope
        shifts = shifts + (step.clip(-LONGEST_STEP, LONGEST_STEP) if family.are_shares else step)
        if np.abs(step).max() < TOLERANCE * (np.ptp(target) or 1):
            break
    return shifts
