"""Refusing subgroups that a frame cannot support.

A frame that was multiplied out from separate margins gives Black and white adults of a state the
same mix of parties. Estimates for whole areas survive that, but estimates by race do not. Such a
frame is known by its counts, which are exactly independent, as no counted population's are.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import lsqr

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
    for subgroup in (x for x in by if x in traits):
        others = [x for x in traits if x not in by]
        if untied := [x for x in others if cells.are_independent(subgroup, x, areas)]:
            read = [*areas, *traits]
            poll = _respondents(survey, cells, read, outcome, weights, [*samples, *waves])
            _refuse_shift(poll, cells, areas, traits, subgroup, untied)


class _Cells:
    """A frame's counts, with some of its columns as numbered levels."""

    def __init__(self, frame: pd.DataFrame, names: list[str]) -> None:
        self.columns = {name: factor(frame, name, "frame") for name in names}
        self.people = amounts(frame, "n", "frame")

    def groups(self, names: list[str]) -> Ints:
        return distinct([self.columns[name].codes for name in names], len(self.people))[0]

    def totals(self, names: list[str]) -> Floats:
        """For each cell, the people who share its levels of these columns."""
        group = self.groups(names)
        return np.asarray(np.bincount(group, self.people)[group])

    def varies_within(self, name: str, others: list[str]) -> bool:
        return bool(self.groups([*others, name]).max() > self.groups(others).max())

    def repeats_over(self, name: str, areas: list[str]) -> bool:
        """Whether each area has the same people at every level, as it does in a copied frame."""
        copies = len(self.columns[name].labels)
        return np.allclose(self.totals([*areas, name]) * copies, self.totals(areas), atol=0)

    def are_independent(self, first: str, second: str, areas: list[str]) -> bool:
        """Whether they are so within areas, or within cells, as from a margin by area and sex."""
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


@dataclass(frozen=True)
class _Respondents:
    """Those who have every value, with their levels numbered as the frame's are."""

    codes: dict[str, Ints]
    answer: Floats
    weight: Floats
    sample: Ints

    def centred(self, values: Floats) -> Floats:
        """Subtract each sample's own mean."""
        return values - _means(values, self.weight, self.sample)[self.sample]

    def deviation(self, values: Floats) -> float:
        return float(np.sqrt(self.weight @ self.centred(values) ** 2))

    def effects(self, sizes: dict[str, int]) -> dict[str, Floats]:
        """Each level's effect on the outcome, from a linear model with a light ridge penalty."""
        rows, root = np.arange(len(self.answer)), np.sqrt(self.weight * len(self.answer))
        blocks = [
            csr_array((root, (rows, self.codes[name])), shape=(len(rows), size))
            for name, size in sizes.items()
        ]
        fitted = lsqr(hstack(blocks, format="csr"), root * self.centred(self.answer), damp=2)[0]
        return dict(zip(sizes, np.split(fitted, np.cumsum([*sizes.values()])[:-1]), strict=True))


def _respondents(
    survey: pd.DataFrame,
    cells: _Cells,
    names: list[str],
    outcome: str,
    weights: str | None,
    samples: list[str],
) -> _Respondents:
    codes = {name: survey_codes(survey, name, cells.columns[name].labels)[0] for name in names}
    answer = numbers(survey, outcome, "survey", gaps=True)
    weight = numbers(survey, weights, "survey", gaps=True) if weights else np.ones(len(survey))
    labels = [survey[name].factorize()[0] + 1 for name in samples if name in survey]
    kept = np.all([found != UNMATCHED for found in codes.values()], axis=0)
    kept &= ~np.isnan(answer) & (weight > 0)
    return _Respondents(
        {name: found[kept] for name, found in codes.items()},
        answer[kept],
        weight[kept] / weight[kept].sum(),
        distinct(labels, len(survey))[0][kept],
    )


def _means(values: Floats, weights: Floats, groups: Ints, size: int = 0) -> Floats:
    """Each group's weighted mean, or the overall mean for a group that has no weight."""
    sums, whole = np.bincount(groups, weights * values, size), np.bincount(groups, weights, size)
    overall = np.full(len(sums), sums.sum() / whole.sum())
    return np.asarray(np.divide(sums, whole, out=overall, where=whole > 0))


def _refuse_shift(
    poll: _Respondents,
    cells: _Cells,
    areas: list[str],
    traits: list[str],
    subgroup: str,
    untied: list[str],
) -> None:
    """Work out how far each subgroup's estimate moves when it gets the frame's mix of people."""
    if not len(poll.answer):
        return
    effects = poll.effects({name: len(cells.columns[name].labels) for name in traits})
    both = [np.append(cells.columns[x].codes, poll.codes[x]) for x in [*areas, subgroup]]
    group, example = distinct(both, len(both[0]))
    of_cell, of_respondent = np.split(group, [len(cells.people)])
    # A residual is what a respondent's level adds to the outcome, beyond what the frame expects.
    # Centring takes out each sample's own make-up, which the frame is there to correct.
    residuals = {}
    for name in untied:
        in_frame = effects[name][cells.columns[name].codes]
        expected = _means(in_frame, cells.people, of_cell, len(example))[of_respondent]
        residuals[name] = poll.centred(effects[name][poll.codes[name]] - expected)
    residual = np.sum([*residuals.values()], axis=0)

    level = poll.codes[subgroup]
    share = np.bincount(level, poll.weight).clip(np.finfo(float).tiny)
    shift = abs(_means(residual, poll.weight, level))
    error = poll.deviation(residual) * np.sqrt(np.bincount(level, poll.weight**2)) / share
    material = _MATERIAL_SHIFT * poll.deviation(poll.answer)
    at_fault = (shift > material) & (shift > _CERTAIN_SHIFT * error)
    if at_fault.any():
        worst = int((shift * at_fault).argmax())
        members = poll.weight * (level == worst)
        cause = max(residuals, key=lambda name: abs(members @ residuals[name]))
        raise DataError(
            f"The frame cannot support estimates by {subgroup!r}. It makes {subgroup!r} "
            f"independent of {cause!r}, but the survey shows that they are associated: the "
            f"estimate for {cells.columns[subgroup].labels[worst]!r} would be off by about "
            f"{shift[worst]:.2g}. If a variable was added from its margins, learn the association "
            "with extend_frame(frame, margin, variable, survey=survey). Otherwise use a frame "
            "that counts the two together, or estimate by area alone."
        )
