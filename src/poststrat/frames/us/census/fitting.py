"""Race, sex, age and education are fitted to published tables, for the areas of one state.

Tables from one census disagree: some are samples, and some have suppressed cells. So each is met
in turn as shares of the people already there, and the last in the list is met exactly.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints
from poststrat.core.errors import DataError
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.raking import Margin, rake_towards, sum_rows
from poststrat.frames.us.census.choices import OWN_CHOICES
from poststrat.frames.us.census.labels import OLDEST, Cell
from poststrat.frames.us.census.published import Tabulation

LEVELS = demographic_levels()
AGE_CUTS = [int(level.rstrip("+").partition("-")[0]) for level in LEVELS["age"]]
# A sample's shares lean on the fit so far, which counts as this many people.
PRIOR_PEOPLE = 1.0
# No cell is left at exactly zero, since a later table could never put anyone there.
TRACE = 1e-9
MOST_ROUNDS = 50
SETTLED_PEOPLE = 1e-3
# Sampling cannot put a table of this many people this far from the full count.
MANY_PEOPLE, MOST_GAP = 100_000, 0.1


def finest_cells(races: Sequence[str], tables: list[Tabulation]) -> list[Cell]:
    """Cross race and sex with the fewest age bands that fit every published band."""
    bands = {(cell.youngest, cell.until) for table in tables for cell in table.cells}
    cuts = {0, *AGE_CUTS, OLDEST}
    while new := {end for band in bands for end in band if _straddles(band, cuts)} - cuts:
        cuts |= new
    ages = pairwise(sorted(cuts))
    return [Cell(race, sex, None, *age) for race, sex, age in product(races, LEVELS["sex"], ages)]


def _straddles(band: tuple[int, int], cuts: set[int]) -> bool:
    return any(band[0] < cut < band[1] for cut in cuts)


def with_education(cells: list[Cell]) -> list[Cell]:
    return [replace(cell, educ=educ) for cell in cells for educ in LEVELS["educ"]]


@dataclass(frozen=True)
class TableMargin:
    """A tabulation serves as a margin of the finest cells.

    The cells fall in `groups`, and the groups in `blocks` whose totals the step leaves alone.
    `counts` has a row for each group, which is NaN where nothing is published.
    """

    name: str
    groups: Ints
    blocks: Ints
    counts: pd.DataFrame
    sample: bool

    def targets(self, table: Floats, counts: Floats) -> Floats:
        now = sum_rows(table, self.groups, len(self.blocks))
        total = self.in_block(now)
        unknown = np.isnan(counts)
        counts = np.nan_to_num(counts)
        # Whoever the published cells leave over belongs to the unpublished ones.
        left = np.maximum(total - self.in_block(counts), 0)
        counts += left * self._shares(now * unknown)
        counts += (PRIOR_PEOPLE if self.sample else TRACE) * now / total
        return np.maximum(total * self._shares(counts), TRACE)

    def check_universe(self, table: Floats, area: pd.Index) -> None:
        """Refuse a table that counts other people than it is taken to, such as those over 24."""
        counts = self.counts.reindex(columns=area).to_numpy()
        known = ~np.isnan(counts)
        expected = sum_rows(table, self.groups, len(self.blocks))[known].sum()
        found = counts[known].sum()
        if expected > MANY_PEOPLE and abs(found / expected - 1) > MOST_GAP:
            raise DataError(
                f"{self.name} counts {found:,.0f} people in the state with code {area[0][0]}, "
                f"where the other tables have {expected:,.0f}. Correct its `universe` or `races` "
                f"in {OWN_CHOICES}."
            )

    def in_block(self, values: Floats) -> Floats:
        return sum_rows(values, self.blocks, self.blocks.max() + 1)[self.blocks]

    def _shares(self, values: Floats) -> Floats:
        total = self.in_block(values)
        shares: Floats = np.divide(values, total, out=np.zeros_like(values), where=total > 0)
        return shares


def as_margin(table: Tabulation, finest: list[Cell]) -> TableMargin:
    inside = np.array([[_overlap(cell, fine) for fine in finest] for cell in table.cells])
    group_of_column = _numbered([row.tobytes() for row in inside])
    members = inside[np.unique(group_of_column, return_index=True)[1]]
    if (members.sum(0) > 1).any() or not members.any(1).all():
        raise DataError(f"The cells of {table.name} overlap, or are not the ones expected of it.")

    if finest[0].educ:
        wider = [replace(cell, educ=None) for cell in table.cells]
    elif members.any(0).all():
        wider = [Cell()]
    else:
        wider = [replace(cell, race=None) for cell in table.cells]
    wider = list(dict.fromkeys(wider))
    block = [next((i for i, c in enumerate(wider) if _overlap(c, fine)), -1) for fine in finest]
    published = np.where(members.any(0), members.argmax(0), -1)
    if finest[0].educ and ((published < 0) & (np.array(block) >= 0)).any():
        raise DataError(f"{table.name} does not give every level of schooling.")
    groups = _numbered(list(zip(block, published, strict=True)))
    first = np.unique(groups, return_index=True)[1]
    sums = sum_rows(table.counts.to_numpy(float).T, group_of_column, len(members))
    counts = pd.DataFrame(sums, columns=table.counts.index).reindex(published[first])
    return TableMargin(
        table.name, groups, _numbered([block[i] for i in first]), counts, table.sample
    )


def _overlap(cell: Cell, fine: Cell) -> bool:
    return (
        cell.race in (None, fine.race)
        and cell.sex in (None, fine.sex)
        and cell.educ in (None, fine.educ)
        and cell.youngest < fine.until
        and fine.youngest < cell.until
    )


def _numbered(keys: list[object]) -> Ints:
    return np.asarray(pd.Series(keys, dtype=object).factorize()[0], np.intp)


def fit_people(seed: Floats, steps: list[TableMargin], population: pd.Series) -> Floats:
    """Fit people of all ages, with a row for each cell and a column for each area."""
    table = np.outer(seed / seed.sum(), population)
    counted = _for_areas([step for step in steps if not step.sample], population.index)
    samples = _for_areas([step for step in steps if step.sample], population.index)
    # Samples only shape what the full counts leave open.
    return _settle(_sweep(_sweep(table, counted[::-1]), samples), counted)


def fit_education(
    seed: Floats, steps: list[TableMargin], people: Floats, areas: pd.Index
) -> Floats:
    """Share the people of each cell among the levels of education, starting from the seed's."""
    cell = np.arange(len(seed)) // len(LEVELS["educ"])
    shares = seed / np.bincount(cell, seed)[cell]
    start = shares[:, None] * people[cell]
    # The prior is the seed throughout, so a thin sample does not wear it away round by round.
    smoothed = []
    for step, counts in _for_areas(steps, areas):
        sampled = step.in_block(np.nan_to_num(counts)) > 0
        targets = replace(step, sample=True).targets(start, counts)
        smoothed.append((replace(step, sample=False), np.where(sampled, targets, np.nan)))
    fitted = _settle(start, smoothed, Margin(people, cell)).reshape(len(people), -1, len(areas))
    # Ages that no table covers, often 18-24, take after the next age of their race and sex.
    covered = [step.counts.notna().any(axis=1).to_numpy()[step.groups] for step in steps]
    is_covered = np.bincount(cell, np.any(covered, axis=0)) > 0
    for young in np.flatnonzero(~is_covered[:-1])[::-1]:
        fitted[young] = people[young] * fitted[young + 1] / fitted[young + 1].sum(0)
    return fitted.reshape(start.shape)


def _for_areas(steps: list[TableMargin], areas: pd.Index) -> list[tuple[TableMargin, Floats]]:
    return [(step, step.counts.reindex(columns=areas).to_numpy()) for step in steps]


def _sweep(table: Floats, steps: list[tuple[TableMargin, Floats]]) -> Floats:
    for step, counts in steps:
        table = rake_towards(table, [Margin(step.targets(table, counts), step.groups)], rounds=1)
    return table


def _settle(
    table: Floats, steps: list[tuple[TableMargin, Floats]], last: Margin | None = None
) -> Floats:
    for _ in range(MOST_ROUNDS):
        before, table = table, _sweep(table, steps)
        table = rake_towards(table, [last], rounds=1) if last else table
        if abs(table - before).max() < SETTLED_PEOPLE:
            break
    return table
