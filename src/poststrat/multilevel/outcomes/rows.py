"""A likelihood has a row for each cell or, for an ordered outcome, for each cell and cut."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logit

from poststrat.core.columns import Floats, Ints, distinct, totals
from poststrat.core.errors import DataError
from poststrat.multilevel.algebra.layout import TermColumn
from poststrat.multilevel.outcomes.likelihood import (
    BinomialLikelihood,
    CumulativeLikelihood,
    GaussianLikelihood,
    Likelihood,
)
from poststrat.multilevel.outcomes.response import Response

# This is a share of the gap between two cuts that their category's frequency implies.
LEAST_GAP_SHARE = 0.05


@dataclass(frozen=True)
class Rows:
    """An ordered outcome has no intercept, and its `cuts` follow the other coefficients.

    Their values here are those of the sample as a whole.
    """

    likelihood: Likelihood
    cell: Ints | None = None  # of each row that is no gap
    cut: Ints | None = None
    cuts: Floats | None = None
    loading: Floats | None = None  # of each cell, where its linear predictor is multiplied

    @classmethod
    def of(
        cls,
        response: Response,
        cell: Ints,
        offsets: Floats,
        centered: bool,
        least_noise: float = 0.0,
    ) -> "Rows":
        """Reduce the answers to cells, each with an offset. Only an intercept allows `centered`."""
        cells = len(offsets)
        if not response.family.is_logistic:
            # A number is standardised net of its offset, as that is what the effects must explain.
            net = replace(response, total=response.total - offsets[cell] * response.respondents)
            return cls._of_numbers(net, cell, cells, centered, least_noise)
        build = cls._of_cuts if response.family.is_ordered else cls._of_shares
        rows = build(response, cell, cells)
        of_rows = rows.component(TermColumn(np.arange(cells), cells, offsets)).values
        assert of_rows is not None
        return replace(rows, likelihood=rows.likelihood.shifted(of_rows))

    @classmethod
    def _of_shares(cls, response: Response, cell: Ints, cells: int) -> "Rows":
        likelihood = BinomialLikelihood(*_sums(response, cell, cells), response.log_constant)
        if response.loading is None:
            return cls(likelihood)
        return cls(likelihood, loading=response.loading[distinct([cell], len(cell))[1]])

    @classmethod
    def _of_numbers(
        cls, response: Response, cell: Ints, cells: int, centered: bool, least_noise: float
    ) -> "Rows":
        """Build Gaussian rows, adding the share `least_noise` of the variance within the cells."""
        size, total = _sums(response, cell, cells)
        row_size = response.weight * response.respondents
        overall = total.sum() / size.sum()
        mean = np.divide(total, size, out=np.full(cells, overall), where=size > 0)
        deviation = response.total / response.respondents - mean[cell]
        within = totals(cell, row_size * deviation**2, cells).sum()
        within += least_noise * (within + size @ (mean - overall) ** 2)
        if within < 1e-20 * (total @ mean) and response.respondents.max() > 1:
            raise DataError(
                "With counts=, all respondents in a row gave that row's answer. These rows look "
                "like cell means, which hide the spread of answers: give the respondents' own."
            )
        scale = float(np.sqrt((within + size @ (mean - overall) ** 2) / (size.sum() - 1)))
        scale = scale or 1.0  # the answers outside a held-out fold may all agree
        center = float(overall) if centered else 0.0
        mean, squares = (mean - center) / scale, float(within) / scale**2
        return cls(GaussianLikelihood(size, mean, squares, center, scale))

    @classmethod
    def _of_cuts(cls, response: Response, cell: Ints, cells: int) -> "Rows":
        count = len(response.scores)
        people = response.weight * response.respondents
        sizes = totals(cell * count + response.category, people, cells * count).reshape(
            cells, count
        )
        either = sizes[:, :-1] + sizes[:, 1:]
        row_cell, cut = np.nonzero(either)
        overall = sizes.sum(axis=0)
        cuts = logit(overall.cumsum()[:-1] / overall.sum())
        at_cuts = BinomialLikelihood(either[row_cell, cut], sizes[row_cell, cut + 1], 0.0)
        ordered = CumulativeLikelihood(at_cuts, overall[1:-1], LEAST_GAP_SHARE * np.diff(cuts))
        return cls(ordered, row_cell, cut, cuts)

    def component(self, of_cells: TermColumn) -> TermColumn:
        if self.loading is not None:
            values = 1 if of_cells.values is None else of_cells.values
            return of_cells._replace(values=self.loading * values)
        if self.cell is None or self.cuts is None:
            return of_cells
        # A gap's row borrows the first cell's levels, and multiplies them by zero.
        cell = np.append(self.cell, np.zeros(len(self.cuts) - 1, np.intp))
        values = (np.arange(len(cell)) < len(self.cell)).astype(float)
        values *= 1 if of_cells.values is None else of_cells.values[cell]
        return of_cells._replace(codes=of_cells.codes[cell], values=values)

    def matrix(self, of_cells: Floats) -> Floats:
        if self.cuts is None:
            return of_cells if self.loading is None else self.loading[:, None] * of_cells
        one, slopes = np.eye(len(self.cuts)), of_cells[self.cell, 1:]
        gaps = np.diff(one, axis=0)
        return np.block([[slopes, -one[self.cut]], [np.zeros((len(gaps), slopes.shape[1])), gaps]])

    def coefficients(
        self, of_columns: Floats | float, count: int, of_cuts: Floats | float | None
    ) -> Floats:
        """Return a value for each column of `matrix`, from those of the cells' `count` columns."""
        values = np.broadcast_to(of_columns, count)
        if self.cuts is None or of_cuts is None:
            return np.array(values)
        return np.append(values[1:], np.broadcast_to(of_cuts, len(self.cuts)))


def _sums(response: Response, cell: Ints, cells: int) -> tuple[Floats, Floats]:
    """Return each cell's weighted number of respondents, and the sum of their answers."""
    size = totals(cell, response.weight * response.respondents, cells)
    return size, totals(cell, response.weight * response.total, cells)
