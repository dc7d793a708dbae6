"""The LASSO uses the multilevel model's predictors, and is tuned by Akaike's criterion."""

import warnings

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso as LinearLasso

from poststrat.core.columns import Floats
from poststrat.estimators.methods.stacking.training import Features, Predictor, Sums, Training
from poststrat.multilevel.design import Cells
from poststrat.multilevel.families import Family

# The penalties are shares of the smallest one that leaves every coefficient at zero.
PENALTIES = np.geomspace(0.7, 0.002, 14)
PATIENCE = 2
# scikit-learn centres a sparse column by a pass over every row. With more columns than this, the
# intercept is a column instead, so large that its coefficient is as good as unpenalised.
MOST_CENTRED_COLUMNS, INTERCEPT_COLUMN = 1000, 1e3


class Lasso:
    def __init__(self, data: Training, features: Features) -> None:
        self.data, self.features = data, features
        self.matrix = features.sparse(data.cells)

    def train(self, held_out: int | None) -> Predictor:
        sums = self.data.without(held_out)
        path = LassoPath(self.matrix, sums, self.data.family)
        best, worse = (path.criterion(), path.coefficients()), 0
        for penalty in path.largest_penalty * PENALTIES:
            path.step(penalty)
            criterion = path.criterion()
            worse = worse + 1 if criterion >= best[0] else 0
            if worse == PATIENCE:
                break
            best = best if worse else (criterion, path.coefficients())
        intercept, slopes = best[1]

        def predict(cells: Cells) -> Floats:
            matrix = self.matrix if cells is self.data.cells else self.features.sparse(cells)
            return self.data.family.inverse(intercept + matrix @ slopes)

        return predict


class LassoPath:
    """The path is a series of fits at falling penalties, each starting from the last.

    A binary outcome takes one reweighted least-squares step at each penalty, which is enough
    to keep up with the logistic LASSO's path.
    """

    def __init__(self, matrix: sparse.csr_array, sums: Sums, family: Family) -> None:
        used = sums.size > 0
        self.sums = sums.where(used)
        self.family, self.respondents = family, sums.size.sum()
        # As in glmnet, a penalty applies to columns of unit variance.
        matrix = matrix[used]
        mean = self.sums.size @ matrix / self.respondents
        variance = self.sums.size @ matrix**2 / self.respondents - mean**2
        self.scale = np.where(variance > 1e-12, 1 / np.sqrt(np.maximum(variance, 1e-12)), 0)
        self.matrix = (matrix * self.scale).tocsc()
        start = float(np.clip(sums.overall, 1e-6, 1 - 1e-6)) if family.are_shares else sums.overall
        self.intercept = float(family.link(np.array(start)))
        self.slopes = np.zeros(matrix.shape[1])
        self.largest_penalty = np.abs(
            (self.sums.total - start * self.sums.size) @ self.matrix
        ).max()
        centred = matrix.shape[1] <= MOST_CENTRED_COLUMNS
        self._solver = LinearLasso(fit_intercept=centred, warm_start=True, tol=1e-4, max_iter=200)
        self._design = self.matrix
        if not centred:
            constant = sparse.csc_array(np.full((matrix.shape[0], 1), INTERCEPT_COLUMN))
            self._design = sparse.hstack([self.matrix, constant], format="csc")

    def _linear(self) -> Floats:
        return np.asarray(self.intercept + self.matrix @ self.slopes)

    def step(self, penalty: float) -> None:
        target, weight = self.sums.mean, self.sums.size
        if self.family.are_shares:
            linear = self._linear()
            share = expit(linear).clip(1e-4, 1 - 1e-4)
            target, weight = (
                linear + (target - share) / (share * (1 - share)),
                weight * share * (1 - share),
            )
        self._solver.alpha = max(penalty, 1e-12) / weight.sum()
        with warnings.catch_warnings():
            # Nested indicators are collinear, so coefficients can drift after predictions settle.
            warnings.simplefilter("ignore", ConvergenceWarning)
            self._solver.fit(self._design, target, weight, check_input=False)
        self.slopes, constant = np.split(self._solver.coef_.copy(), [len(self.slopes)])
        self.intercept = float(self._solver.intercept_ + INTERCEPT_COLUMN * constant.sum())

    def criterion(self) -> float:
        if self.family.are_shares:
            deviance = 2 * self.sums.loss(expit(self._linear()).clip(1e-12, 1 - 1e-12), self.family)
        else:
            deviance = self.respondents * np.log(
                max(self.sums.loss(self._linear(), self.family), 1e-12)
            )
        return float(deviance + 2 * np.count_nonzero(self.slopes))

    def coefficients(self) -> tuple[float, Floats]:
        return self.intercept, self.slopes * self.scale
