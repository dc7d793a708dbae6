"""Subgroups that a frame cannot support are refused.

A frame that was multiplied out from separate margins gives Black and white adults of a state the
same mix of parties. Estimates for whole areas survive that, but estimates by race do not. Such a
frame is known by its counts, which are exactly independent, as no counted population's are.
"""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, amounts, distinct, factor, numbers
from poststrat.core.errors import DataError
from poststrat.frames.double_counting import holds_years
from poststrat.frames.survey_levels import UNMATCHED, holds_levels, survey_codes

# A subgroup is refused if it would move by this many standard deviations of the outcome (one point
# of an evenly split question), and by this many standard errors.
_MATERIAL_SHIFT, _CERTAIN_SHIFT = 0.02, 4
# Two columns are independent if this share of people, at most, would have to change cells to make
# them exactly so. Counts that were rounded to whole people are allowed more, up to the second.
_EXACT, _MOST_ROUNDING = 1e-4, 0.02


def refuse_unsupported_groups(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    area: str | None,
    model_columns: Sequence[str],
    by: Sequence[str],
    *,
    outcome: str,
    weights: str | None = None,
    samples: Sequence[str] = (),
) -> None:
    """Stop if the frame makes a column of `by` independent of one in the model, while the survey
    shows them to be associated closely enough to move a subgroup's estimate.

    Each sample may have any make-up. Samples are told apart by the columns `samples`, such as the
    time and the firm, and by any column over which the frame repeats its population. Respondents
    with a missing or unknown value are passed over. `area` is None for a model that names none.
    """
    if set(by) <= {area, *samples}:
        return
    areas = [] if area is None else [area]
    names = [x for x in dict.fromkeys([*model_columns, *by]) if x in frame and x in survey]
    names = [x for x in names if x not in areas and holds_levels(frame[x])]
    cells = _Cells(frame, [*areas, *names])
    waves = [
        x for x in names if x in samples or holds_years(frame[x]) or cells.repeats_over(x, areas)
    ]
    traits = [x for x in names if cells.varies_within(x, [*areas, *waves])]
    for subgroup, trait in product(by, traits):
        if subgroup in traits and trait not in by and cells.are_independent(subgroup, trait, areas):
            poll = _answers(survey, outcome, weights, [*samples, *waves])
            _refuse_shift(survey, poll, cells, [subgroup, trait, *areas])


def _answers(survey: pd.DataFrame, outcome: str, weights: str | None, samples: list[str]) -> Floats:
    """Return three rows, with each respondent's answer, weight and number of sample."""
    weight = numbers(survey, weights, "survey", gaps=True) if weights else np.ones(len(survey))
    labels = [survey[name].factorize()[0] + 1 for name in samples if name in survey]
    sample, _ = distinct(labels, len(survey))
    return np.array([numbers(survey, outcome, "survey", gaps=True), weight, sample])


class _Cells:
    """These are a frame's counts, with some of its columns as numbered levels."""

    def __init__(self, frame: pd.DataFrame, names: list[str]) -> None:
        self.columns = {name: factor(frame, name, "frame") for name in names}
        self.people = amounts(frame, "n", "frame")

    def groups(self, names: list[str]) -> Ints:
        return distinct([self.columns[name].codes for name in names], len(self.people))[0]

    def totals(self, names: list[str]) -> Floats:
        """Count, for each cell, the people who share its levels of these columns."""
        group = self.groups(names)
        return np.asarray(np.bincount(group, self.people)[group])

    def varies_within(self, name: str, others: list[str]) -> bool:
        return bool(self.groups([*others, name]).max() > self.groups(others).max())

    def repeats_over(self, name: str, areas: list[str]) -> bool:
        """Say whether each area has as many people at every level, as in a copied frame."""
        copies = len(self.columns[name].labels)
        return np.allclose(self.totals([*areas, name]) * copies, self.totals(areas), atol=0)

    def are_independent(self, first: str, second: str, areas: list[str]) -> bool:
        """Test for exact independence within areas, or else within the other columns' cells."""
        others = [name for name in self.columns if name not in (first, second)]
        return any(self._independent_within(first, second, x) for x in (areas, others))

    def _independent_within(self, first: str, second: str, strata: list[str]) -> bool:
        whole, one, other, both = (
            self.totals([*strata, *names]) for names in ([], [first], [second], [first, second])
        )
        # A stratum in which either column has just one level says nothing of their association.
        telling = (both > 0) & (one < whole) & (other < whole)
        expected = one[telling] * other[telling] / whole[telling]
        misplaced = self.people[telling] @ (1 - expected / both[telling]).clip(0)
        # Rounding moves a quarter of a person in each row, on average.
        rounding = (self.people % 1 == 0).all() * len(self.people) / 4 / max(self.people.sum(), 1)
        allowed = np.clip(rounding, _EXACT, _MOST_ROUNDING)
        return bool(misplaced < allowed * self.people[telling].sum())


def _means(values: Floats, weights: Floats, groups: Ints, size: int = 0) -> Floats:
    """Return each group's weighted mean, or the overall mean for a group that has no weight."""
    sums, whole = np.bincount(groups, weights * values, size), np.bincount(groups, weights, size)
    overall = np.full(len(sums), sums.sum() / whole.sum())
    return np.asarray(np.divide(sums, whole, out=overall, where=whole > 0))


def _refuse_shift(survey: pd.DataFrame, poll: Floats, cells: _Cells, names: list[str]) -> None:
    """Work out how far each subgroup's estimate moves when it gets the frame's mix of a trait.

    The `names` are those of the subgroup, the trait and any area.
    """
    (subgroup, trait, *_), columns = names, [cells.columns[name] for name in names]
    codes = np.array([survey_codes(survey, x, cells.columns[x].labels)[0] for x in names])
    kept = (codes != UNMATCHED).all(axis=0) & ~np.isnan(poll[0]) & (poll[1] > 0)
    if not kept.any():
        return
    (answer, weight, sample), codes = poll[:, kept], codes[:, kept]
    weight, sample, (group, level) = weight / weight.sum(), sample.astype(np.intp), codes[:2]

    def centred(values: Floats, *within: Ints) -> Floats:
        stratum, _ = distinct(within, len(values))
        return values - _means(values, weight, stratum)[stratum]

    effect = _means(centred(answer, sample, group), weight, level, len(columns[1].labels))
    both = [np.append(x.codes, polled) for x, polled in zip(columns, codes, strict=True)]
    place, example = distinct([both[0], *both[2:]], len(both[0]))
    of_cell, of_respondent = np.split(place, [len(cells.people)])
    expected = _means(effect[columns[1].codes], cells.people, of_cell, len(example))
    # A residual is what a respondent's level adds to the outcome, beyond what the frame expects.
    # Centring takes out each sample's own make-up, which the frame is there to correct.
    residual = centred(effect[level] - expected[of_respondent], sample)

    shift = abs(_means(residual, weight, group))
    share = np.bincount(group, weight).clip(np.finfo(float).tiny)
    error = np.sqrt(weight @ residual**2 * np.bincount(group, weight**2)) / share
    material = _MATERIAL_SHIFT * np.sqrt(weight @ centred(answer, sample) ** 2)
    if (at_fault := (shift > material) & (shift > _CERTAIN_SHIFT * error)).any():
        worst = int((shift * at_fault).argmax())
        raise DataError(
            f"The frame cannot support estimates by {subgroup!r}. It makes {subgroup!r} "
            f"independent of {trait!r}, but the survey shows that they are associated: the "
            f"estimate for {columns[0].labels[worst]!r} would be off by about "
            f"{shift[worst]:.2g}. If a variable was added from its margins, learn the association "
            "with extend_frame(frame, margin, variable, survey=survey). Otherwise use a frame "
            "that counts the two together, or estimate by area alone."
        )
