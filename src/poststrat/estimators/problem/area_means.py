"""A poll's area means are found here without a multilevel model, to check other results against."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, factor, numbers, totals
from poststrat.estimators.levels import places_among
from poststrat.multilevel.families import Family
from poststrat.multilevel.outcomes.response import Response

if TYPE_CHECKING:
    from poststrat.estimators.problem.design import Design
    from poststrat.estimators.problem.problem import Problem

SWEEPS = 4
# A level's effect is shrunk as if this many more of its respondents had shown none.
PRIOR_RESPONDENTS = 20


@dataclass(frozen=True)
class Means:
    """`Means` holds the mean answer of each group, with its precision."""

    mean: Floats
    precision: Floats  # one over the mean's variance in a random sample; 0 where nobody answered
    answer_sd: float
    family: Family

    def added_up(self, area: Ints) -> "Means":
        """Aggregate the groups' means to those of their areas."""
        precision = totals(area, self.precision, int(area.max()) + 1)
        mean = _ratio(np.bincount(area, self.precision * self.mean), precision)
        return Means(mean, precision, self.answer_sd, self.family)


def mean_answers(response: Response, group: Ints, groups: int) -> Means:
    """Return each group's weighted mean. A row whose `group` is -1 is in none."""
    answers, weight = response.total / response.respondents, response.weight * response.respondents
    overall = float(np.average(answers, 0, weight))
    variance = float(np.average((answers - overall) ** 2, 0, weight))
    if response.respondents.max() > 1 and response.family.are_shares:
        variance = overall * (1 - overall)  # a row of counts hides its own spread
    size, squares, total = (
        np.bincount(group + 1, values, groups + 1)[1:]
        for values in (weight, weight * response.weight, weight * answers)
    )
    precision = _ratio(size**2, squares * variance)
    return Means(_ratio(total, size), precision, variance**0.5, response.family)


def in_recorded_areas(design: "Design", values: Floats) -> Floats:
    """Average a value or NaN for each area over the people of those that the survey records."""
    if not design.unrecorded:
        return values
    areas, wider = (factor(design.frame, x, "frame").codes for x in (design.area, design.recorded))
    home = wider[distinct([areas], len(areas))[1]]
    people = (np.bincount(areas, numbers(design.frame, "n", "frame")) + 1e-9) * ~np.isnan(values)
    return np.asarray(pd.Series(people * values).groupby(home).sum() / np.bincount(home, people))


def poll_by_area(problem: "Problem") -> tuple[Means, Floats]:
    """Return each recorded area's mean, had its respondents had the frame's mix of traits.

    The part of that which the traits alone give comes second. Areas are in order of name.
    """
    response, frame = problem.response, problem.frame
    area, traits = problem.recorded, problem.traits
    in_frame = {name: factor(frame, name, "frame") for name in [*traits, area]}
    levels = {name: places_among(response.rows, name, f.labels) for name, f in in_frame.items()}
    effects = {name: np.zeros(len(f.labels)) for name, f in in_frame.items()}
    weight = response.weight
    residual = response.total - np.average(response.total, 0, weight)
    for name, level in [*levels.items()] * SWEEPS:
        residual += effects[name][level]
        sums, sizes = (
            np.bincount(level, x, len(effects[name])) for x in (weight * residual, weight)
        )
        effects[name] = sums / (sizes + PRIOR_RESPONDENTS)
        residual -= effects[name][level]

    home, people = in_frame[area].codes, numbers(frame, "n", "frame")
    of_cell = sum(effects[name][in_frame[name].codes] for name in traits)
    leans = _ratio(np.bincount(home, people * of_cell), np.bincount(home, people))
    of_respondent = sum(effects[name][levels[name]] for name in traits)
    adjusted = response.total - of_respondent + leans[levels[area]]
    return mean_answers(replace(response, total=adjusted), levels[area], len(leans)), leans


def _ratio(top: np.ndarray, bottom: np.ndarray) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.zeros(len(top)), where=bottom > 0))
