"""The error in a question with known results is carried over to another question."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, factor, numbers
from poststrat.estimators.calibration.known_results import paired_answers
from poststrat.estimators.calibration.shifting import with_values
from poststrat.estimators.results.estimates import Estimates
from poststrat.multilevel.design import check_design
from poststrat.multilevel.families import Family

# This is the prior SD of the gap between two questions' slopes across places and across people.
CARRY_PRIOR_SD = 0.3


@dataclass(frozen=True)
class Carry:
    """The `slope` turns a known question's error into another question's, on the link scale."""

    slope: float
    slope_sd: float


def carry_over(
    estimates: Estimates,
    other: Estimates,
    truth: Floats,
    carry: Carry,
    left: Floats,
    seed: int,
) -> Estimates:
    """Move each area by its share of the error in `other`, the estimates of a known question.

    Both have a row for each area. `left` is the part of that share that nothing else has corrected.
    """
    family, other_family = estimates.record.family, other.record.family
    point = other_family.link(other.draws.mean(axis=1))
    if other_family.are_shares:
        # An uncontested race, or `direct` in a unanimous area, has no logit to be wrong by.
        truth = np.where(
            np.isin(truth, [0, 1]) | other.table["estimate"].isin([0, 1]), np.nan, truth
        )
    error = (other_family.link(truth) - point) * left
    moved = ~np.isnan(error)
    error = np.nan_to_num(error)
    doubt = np.nan_to_num(other_family.link(other.draws).var(axis=1))

    draws = family.link(estimates.draws)
    center, variance = draws.mean(axis=1, keepdims=True), draws.var(axis=1)
    explained = np.divide(
        (carry.slope * left) ** 2 * doubt * moved,
        variance,
        where=variance > 0,
        out=np.zeros(len(error)),
    )
    remaining = np.sqrt(1 - np.minimum(explained, 0.75))[:, None]
    slopes = np.random.default_rng([seed, 1]).normal(carry.slope, carry.slope_sd, draws.shape[1])
    draws = family.inverse(center + remaining * (draws - center) + np.outer(error, slopes))
    estimate = family.inverse(family.link(estimates.draws.mean(axis=1)) + carry.slope * error)
    return with_values(estimates, np.column_stack([estimate, draws]), moved)


def estimate_carry(
    survey: pd.DataFrame,
    questions: dict[str, Family],
    categorical: list[str],
    numeric: list[str],
    places: list[str],
) -> Carry:
    """Estimate the slope of one question's place effects on the other's.

    Products of different respondents' residuals in one place measure it without their own noise.
    That is imprecise in one poll, so it is shrunk to the slope between one person's two answers.
    """
    outcome, known = questions
    both = paired_answers(survey, [outcome, known, *categorical, *numeric, *places])
    codes = [factor(both, name, "survey").codes for name in categorical]
    place = distinct([factor(both, name, "survey").codes for name in places], len(both))[0]
    columns = np.column_stack([numbers(both, x, "survey") for x in (outcome, known, *numeric)])
    order = np.lexsort([*columns.T, *codes, place])
    columns, place = columns[order] - columns[order].mean(axis=0), place[order]
    sd = np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), 1)
    standard = columns / sd
    check_design(len(both), sum(int(x.max()) + 1 for x in codes), "levels to calibrate within")
    indicators = [np.equal.outer(each[order], np.arange(each.max() + 1)) for each in codes]
    design = np.column_stack([np.ones(len(both)), standard[:, 2:], *indicators])
    residuals = standard[:, :2] - design @ np.linalg.lstsq(design, standard[:, :2])[0]
    slope, slope_sd = _place_slope(residuals, place)
    # The slope goes from standard deviations to the link scale, where a share's unit is 1 / sd.
    units = [1 / sd[i] if x.are_shares else sd[i] for i, x in enumerate(questions.values())]
    return Carry(slope * units[0] / units[1], slope_sd * units[0] / units[1])


def _place_slope(residuals: Floats, place: Ints) -> tuple[float, float]:
    personal = residuals.T @ residuals / len(residuals)
    prior = float(personal[0, 1] / max(personal[1, 1], 1e-12))
    size = np.bincount(place)
    sums = np.column_stack([np.bincount(place, column) for column in residuals.T])
    # Dividing by size keeps the largest places from deciding alone.
    weight = 1 / np.maximum(size, np.median(size))
    pairs = weight @ (size * (size - 1))
    if not pairs:
        return prior, CARRY_PRIOR_SD
    own = np.array([np.bincount(place, residuals[:, 1] * column) for column in residuals.T]).T
    products = weight[:, None] * (sums * sums[:, 1:] - own)
    covariance, variance = products.sum(axis=0) / pairs
    if variance <= 0:
        return prior, CARRY_PRIOR_SD
    noise = ((products[:, 0] - prior * products[:, 1]) ** 2).sum() / (pairs * variance) ** 2
    believed = CARRY_PRIOR_SD**2 / (CARRY_PRIOR_SD**2 + noise)
    slope = prior + believed * (covariance / variance - prior)
    return float(slope), float(CARRY_PRIOR_SD * np.sqrt(1 - believed))
