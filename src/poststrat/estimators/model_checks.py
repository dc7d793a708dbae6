"""How well a posterior accounts for the answers that it was fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import gammaln, logsumexp, xlogy

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.core.errors import ConfigError
from poststrat.estimators.models.pareto import smoothed
from poststrat.estimators.results.estimates import CATEGORY
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import summarise
from poststrat.estimators.specification import Specification
from poststrat.multilevel.families import SCALE
from poststrat.multilevel.fitting import one_thread

MOST_REPLICATIONS = 1000
ROWS_AT_ONCE = 256
UNRELIABLE_SHAPE = 0.7


@dataclass(frozen=True)
class Loo:
    """How well a model predicts each answer from all the others. Higher is better.

    Attributes:
        elpd: The sum of the log chances that it gives to the answers.
        se: The standard error of that sum.
        p_loo: The effective number of parameters.
        pointwise: Each row's part of `elpd`, under the survey's index.
        pareto_k: For each row. Above 0.7, its part is too hopeful.
    """

    elpd: float
    se: float
    p_loo: float
    pointwise: "pd.Series[float]" = field(repr=False)
    pareto_k: "pd.Series[float]" = field(repr=False)

    @property
    def unreliable(self) -> int:
        """How many rows have a `pareto_k` above 0.7."""
        return int((self.pareto_k > UNRELIABLE_SHAPE).sum())


def _expected(model: Specification, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Some of `rows`, as places in it, with their predictions: rows x categories x draws."""
    if not model.draws:
        raise ConfigError("This check needs draws, and the model was fitted with draws=0.")
    model = model.with_each_category() if model.response.family is SCALE else model
    predictions = model.predictions(model.response.rows[model.formula.predictors].iloc[rows])
    order = predictions.cell_of_row.argsort(kind="stable")
    cell = predictions.cell_of_row[order]
    with one_thread():
        for cells, values in predictions.draws():
            first, last = cell.searchsorted([cells.start, cells.stop])
            for start in range(first, last, ROWS_AT_ONCE):
                some = slice(start, min(start + ROWS_AT_ONCE, last))
                chosen = values[cell[some] - cells.start].astype(np.float64)
                yield order[some], chosen.reshape(len(chosen), -1, model.draws)


def log_likelihoods(model: Specification, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Of one respondent in each row, or for cbind() counts of the whole row."""
    response, category = model.response, model.response.category
    for places, values in _expected(model, rows):
        some = rows[places]
        if values.shape[1] > 1:
            yield places, np.log(values[np.arange(len(some)), category[some]].clip(1e-300))
        elif response.family.are_shares:
            size = response.respondents[some, None] ** _is_counted(model)
            yes, chance = size * response.answers[some, None], values[:, 0].clip(1e-12, 1 - 1e-7)
            ways = gammaln(size + 1) - gammaln(yes + 1) - gammaln(size - yes + 1)
            yield places, ways + xlogy(yes, chance) + xlogy(size - yes, 1 - chance)
        else:
            sd = _residual_sd(model)
            distance = (response.answers[some, None] - values[:, 0]) / sd
            yield places, -(distance**2) / 2 - np.log(sd * np.sqrt(2 * np.pi))


def _is_counted(model: Specification) -> bool:
    return bool(model.formula.failures or model.formula.trials)


def _residual_sd(model: Specification) -> Floats:
    fit = model.fits[0].posterior
    return np.asarray(fit.draws.residual[0] * fit.likelihood.scale)


def leave_one_out(model: Specification) -> Loo:
    """By importance sampling with Pareto's smoothing (Vehtari, Gelman and Gabry 2017)."""
    response, fits = model.response, model.fits
    # A row was in the fit at its net weight, and stands for people at its whole one.
    fitted = fits[0].response.weight
    alike = [pd.factorize(x)[0] for x in (response.answers, response.respondents, fitted)]
    kind, example = distinct([fits[0].cells.of_row, *alike], len(fitted))
    found = np.empty((len(example), 3))
    for places, loglik in log_likelihoods(model, example):
        weights, shape = smoothed(-fitted[example[places], None] * loglik)
        within = logsumexp(loglik, axis=1) - np.log(model.draws)
        found[places] = np.column_stack([logsumexp(loglik + weights, axis=1), within, shape])
    left_out, within, shape = found[kind].T
    copies = np.ones(len(kind)) if _is_counted(model) else response.respondents
    weight = response.weight / np.average(response.weight, weights=copies)
    each, mean = weight * left_out, np.average(left_out, weights=weight * copies)
    return Loo(
        float(copies @ each),
        float(np.sqrt(copies @ (weight * (left_out - mean)) ** 2)),
        float(copies @ (weight * (within - left_out))),
        pd.Series(copies * each, response.rows.index, name="elpd"),
        pd.Series(shape, response.rows.index, name="pareto_k"),
    )


def predictive_check(model: Specification, by: list[str], level: float) -> pd.DataFrame:
    """Each group's mean answer, beside those of polls of the same people that the model invents."""
    response, rng = model.response, np.random.default_rng([model.seed, 5])
    family, people = response.family, response.weight * response.respondents
    groups = Groups(response.rows[by].assign(n=people), by, 0)
    kept = np.linspace(0, model.draws - 1, min(model.draws, MOST_REPLICATIONS)).astype(int)
    # In an order that the file's own does not affect.
    rows = np.lexsort([response.weight, response.respondents, groups.of_row])
    width = len(response.scores) if family.has_categories or family.is_ordered else 1
    sums = np.zeros((len(groups), width, len(kept)))
    for places, values in _expected(model, rows):
        some, values = rows[places], values[..., kept]
        size = response.respondents[some, None, None]
        totals: np.ndarray
        if width > 1:
            chances = values.mT / values.sum(axis=1)[..., None]
            totals = rng.multinomial(size[..., 0].astype(int), chances).mT
        elif family.are_shares:
            totals = rng.binomial(size.astype(int), values)
        else:
            totals = rng.normal(size * values, np.sqrt(size) * _residual_sd(model)[kept])
        np.add.at(sums, groups.of_row[some], response.weight[some, None, None] * totals)
    observed = np.zeros((len(groups), width))
    given = response.answers if width == 1 else 1
    np.add.at(observed, (groups.of_row, response.category * (width > 1)), people * given)
    if family is SCALE:
        sums, observed = (response.scores @ sums)[:, None], (observed @ response.scores)[:, None]
    row = np.arange(len(groups)).repeat(observed.shape[1])
    invented = sums.reshape(len(row), -1) / groups.population[row, None]
    actual = observed.reshape(-1, 1) / groups.population[row, None]
    expected, _, lower, upper = summarise(invented, level).T
    ties = np.isclose(invented, actual)
    table = groups.keys.iloc[row].reset_index(drop=True)
    if family.has_categories:
        table[CATEGORY] = response.categories * len(groups)
    return table.assign(
        respondents=groups.count_respondents(response)[row],
        observed=actual[:, 0],
        expected=expected,
        lower=lower,
        upper=upper,
        p_value=np.where(ties, 0.5, invented > actual).mean(axis=1),
    )
