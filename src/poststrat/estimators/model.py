"""`fit`, and the fitted model that users hold."""

import pandas as pd

from poststrat.errors import ConfigError
from poststrat.estimators.poststratification import poststratify
from poststrat.estimators.results import (
    DEFAULT_DRAWS,
    Estimates,
    Groups,
    Names,
    as_list,
    check_sampling,
)
from poststrat.multilevel.fitting import Fit, Inference
from poststrat.multilevel.formula import parse
from poststrat.multilevel.prediction import CellPredictions
from poststrat.multilevel.response import Family, read_response


class Model:
    """A fitted multilevel model."""

    def __init__(self, fitted: Fit) -> None:
        self._fit = fitted
        self.diagnostics = fitted.diagnostics()

    def __repr__(self) -> str:
        inference = "posterior" if self._fit.optimum is None else "maximum likelihood"
        return (
            f"{self.family} model of {self._fit.formula.outcome} ({inference}, "
            f"{self.respondents:,} respondents)\n\nFixed effects\n{self.fixed.to_string()}\n\n"
            f"Standard deviations\n{self.sd.to_string()}"
        )

    @property
    def family(self) -> Family:
        return self._fit.response.family

    @property
    def respondents(self) -> int:
        """How many answered the question."""
        return int(self._fit.response.respondents.sum())

    @property
    def loglik(self) -> float:
        """The maximised Laplace log-likelihood, on lme4's scale."""
        if self._fit.optimum is None:
            raise ConfigError("loglik is the maximum of the likelihood: fit with inference='ml'.")
        return float(self._fit.optimum.value)

    @property
    def fixed(self) -> "pd.Series[float]":
        """Fixed effects in the survey's own units: ML estimates or posterior means."""
        return self._fit.coefficients()

    @property
    def sd(self) -> "pd.Series[float]":
        """The standard deviation of each random term: ML estimates or posterior means."""
        return self._fit.deviations()

    def poststratify(
        self,
        frame: pd.DataFrame,
        by: Names = None,
        *,
        nuisance: Names = None,
        cluster: Names = None,
        partial: bool = False,
    ) -> pd.DataFrame:
        """Estimates for each group of the frame, whose column `n` counts the people in a cell.

        The columns are `by`, estimate, sd, lower and upper (90%), and respondents. The terms of a
        `nuisance` column are held at their mean, and those of a `cluster` column averaged over.
        With `partial`, the frame may cover only part of what the survey does.
        """
        return self.poststratify_draws(
            frame, by, nuisance=nuisance, cluster=cluster, partial=partial
        ).table

    def poststratify_draws(
        self,
        frame: pd.DataFrame,
        by: Names = None,
        *,
        nuisance: Names = None,
        cluster: Names = None,
        partial: bool = False,
    ) -> Estimates:
        """`poststratify`, with the joint draws."""
        groups = Groups(frame, by, self._fit.draw_count)
        left_out = as_list(nuisance) + as_list(cluster)
        predictions = CellPredictions(self._fit, frame, left_out, as_list(cluster))
        predictions.require_match(partial)
        return poststratify(predictions, groups)


def fit(
    formula: str,
    survey: pd.DataFrame,
    *,
    inference: Inference = "posterior",
    family: Family | None = None,
    weights: str | None = None,
    counts: str | None = None,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
) -> Model:
    """Fit an lme4-style formula with random intercepts, such as `y ~ x + (1|race) + (1|state)`.

    A 0/1 outcome is binomial and any other Gaussian, unless `family` says so. Rows with no
    outcome are left out. `weights` names survey weights. Collapsed data is `cbind(yes, no) ~ ...`,
    or has a column `counts` of the respondents that each row stands for.
    """
    check_sampling(draws, seed)
    parsed = parse(formula)
    response = read_response(parsed, survey, family, weights, counts)
    return Model(Fit(parsed, response, inference, draws, seed))
