"""The learners see a survey as cells, split into folds, and as features of those cells."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse
from scipy.special import softmax

from poststrat.core.columns import Floats, Ints, totals
from poststrat.estimators.methods.folds import FOLDS, assign_folds
from poststrat.multilevel.design import Cells, check_design
from poststrat.multilevel.families import Family
from poststrat.multilevel.formula.terms import Interaction
from poststrat.multilevel.outcomes.response import Response

# No learner may be certain of an answer, or one respondent could make its loss infinite.
LEAST_SHARE = 1e-3

Predictor = Callable[[Cells], Floats]


class Learner(Protocol):
    def train(self, held_out: int | None) -> Predictor:
        """Tune and fit on every fold but one, whose outcomes must play no part."""


class Sums(NamedTuple):
    """Weighted sums over respondents are kept for each cell, or for each fold and cell."""

    size: Floats
    total: Floats
    squares: Floats

    @property
    def mean(self) -> Floats:
        return np.divide(self.total, self.size, out=np.zeros_like(self.size), where=self.size > 0)

    @property
    def overall(self) -> float:
        return float(self.total.sum() / self.size.sum())

    def where(self, kept: np.ndarray) -> "Sums":
        return Sums(*(values[kept] for values in self))

    def loss(self, predicted: Floats, family: Family) -> float:
        """Return the log loss or squared error, summed over respondents."""
        return float(family.loss(*self, predicted).sum())


class Training:
    """Training data have a fixed order, whatever the file's, and any continuous outcome in SDs."""

    def __init__(
        self,
        response: Response,
        cells: Cells,
        seed: int,
        cluster: str | None = None,
        codes: Ints | None = None,
    ) -> None:
        """Assign folds, which keep whole the respondents' `codes` in the column `cluster`."""
        self.cells, self.seed, self.family = cells, seed, response.family
        order, self.fold = assign_folds(response, cells.of_row, seed, cluster, codes, "Stacking")
        self.cell, self.weight = cells.of_row[order], response.weight[order]
        outcome = response.total[order]
        self.center = 0.0 if self.family.are_shares else float(outcome.mean())
        self.scale = 1.0 if self.family.are_shares else float(outcome.std())
        # Without rounding, the last bits would break ties in the trees, and units would matter.
        self.outcome = ((outcome - self.center) / self.scale).round(7)
        self.order = order
        unit, shape = self.fold * cells.count + self.cell, (FOLDS, cells.count)
        self.by_fold = Sums(
            *(
                totals(unit, self.weight * self.outcome**power, FOLDS * cells.count).reshape(shape)
                for power in range(3)
            )
        )

    def only(self, folds: list[int]) -> Sums:
        return Sums(*(values[folds].sum(axis=0) for values in self.by_fold))

    def without(self, *held_out: int | None) -> Sums:
        return self.only(other_folds(*held_out))

    def bounded(self, predicted: Floats) -> Floats:
        return predicted.clip(LEAST_SHARE, 1 - LEAST_SHARE) if self.family.are_shares else predicted


def near_best(errors: Floats, respondents: float) -> Floats:
    """Weight the settings by the root of their likelihood, as the best changes with the seed."""
    return np.asarray(softmax(-respondents / 4 * errors / max(errors.min(), 1e-300)))


def other_folds(*held_out: int | None) -> list[int]:
    return [fold for fold in range(FOLDS) if fold not in held_out]


class Features:
    """Features are indicators for the survey's levels of some terms, and standardised numbers."""

    def __init__(self, cells: Cells, terms: list[Interaction], numeric: list[str]) -> None:
        self._columns: dict[Interaction, dict[tuple[str, ...], int]] = {}
        self.width = self.numeric_columns = len(numeric)  # they come first
        for term in terms:
            labels = cells.labels(term, cells.levels(term)[1])
            self._columns[term] = {label: self.width + i for i, label in enumerate(labels)}
            self.width += len(labels)
        self._numeric = {
            name: (cells.numeric[name].mean(), cells.numeric[name].std() or 1.0) for name in numeric
        }

    def sparse(self, cells: Cells) -> sparse.csr_array:
        columns = [np.full(cells.count, index) for index in range(len(self._numeric))]
        values = [(cells.numeric[name] - mean) / sd for name, (mean, sd) in self._numeric.items()]
        for term, column_of in self._columns.items():
            codes, example = cells.levels(term)
            column = np.array([column_of.get(x, -1) for x in cells.labels(term, example)])[codes]
            columns.append(np.maximum(column, 0))
            values.append((column >= 0).astype(np.float64))
        rows = np.tile(np.arange(cells.count, dtype=np.int32), len(columns))
        where = rows, np.concatenate([[], *columns]).astype(np.int32)
        shape = cells.count, max(self.width, 1)
        return sparse.csr_array((np.concatenate([[], *values]), where), shape=shape)

    def dense(self, cells: Cells) -> np.ndarray:
        """Return the features as a dense matrix in single precision, which the trees work in."""
        check_design(cells.count, self.width, "columns for the learners")
        return np.asarray(self.sparse(cells).astype(np.float32).toarray())
