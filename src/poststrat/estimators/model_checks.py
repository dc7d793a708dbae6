"""These checks show how well a posterior accounts for the answers that it was fitted to."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from poststrat.core.columns import Floats, Ints, distinct
from poststrat.core.errors import ConfigError
from poststrat.estimators.levels import for_each_category
from poststrat.estimators.methods.fitted import Target
from poststrat.estimators.models.pareto import smoothed
from poststrat.estimators.models.solution import Solution
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import summarise
from poststrat.estimators.spec import as_list
from poststrat.multilevel.design import survey_cells
from poststrat.multilevel.families import ORDINAL, Family
from poststrat.multilevel.fitting import one_thread
from poststrat.multilevel.outcomes.response import Response

MOST_REPLICATIONS = 1000
ROWS_AT_ONCE = 256
UNRELIABLE_SHAPE = 0.7


@dataclass(frozen=True)
class Loo:
    """These scores say how well a model predicts each answer from the others. Higher is better.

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
        """This is the number of rows that have a `pareto_k` above 0.7."""
        return int((self.pareto_k > UNRELIABLE_SHAPE).sum())


def _expected(model: Solution, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Yield batches of positions in `rows`, with their predictions as rows x categories x draws."""
    if not model.spec.draws:
        raise ConfigError("This check needs draws, and the model was fitted with draws=0.")
    columns = [x for x in as_list([model.spec.area, *model.formula.predictors]) if x]
    respondents = model.response.rows[columns].iloc[rows]
    predictions = model.fitted.predict(Target(respondents, are_respondents=True))
    order = predictions.cell_of_row.argsort(kind="stable")
    cell = predictions.cell_of_row[order]
    with one_thread():
        for cells, values in predictions.draws():
            first, last = cell.searchsorted([cells.start, cells.stop])
            for start in range(first, last, ROWS_AT_ONCE):
                some = slice(start, min(start + ROWS_AT_ONCE, last))
                chosen = values[cell[some] - cells.start].astype(np.float64)
                yield order[some], chosen.reshape(len(chosen), -1, model.spec.draws)


def log_likelihoods(model: Solution, rows: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Yield the log-likelihood of one respondent in each row, or of a whole cbind() row."""
    response, family = model.response, _family(model)
    observed = observed_answers(response, family)
    for places, values in _expected(model, rows):
        some = rows[places]
        size = response.respondents[some, None, None] ** _is_counted(model)
        sd = model.fitted.residual_sd(some, values)
        yield places, family.log_density(observed[some, :, None], size, values, sd)


def _family(model: Solution) -> Family:
    """Return the family of the likelihood, which is ordinal for a cumulative logit of a scale."""
    fit = next(iter(model.fits.values()))
    return ORDINAL if fit.response.family.is_ordered else model.response.family


def observed_answers(response: Response, family: Family) -> Floats:
    """Return each row's answer in one column, or a column of 0 and 1 for each category."""
    answers = response.answers[:, None]
    return (answers == response.scores).astype(float) if family.has_categories else answers


def _is_counted(model: Solution) -> bool:
    return bool(model.formula.failures or model.formula.trials)


def leave_one_out(model: Solution) -> Loo:
    """Cross-validate by Pareto-smoothed importance sampling (Vehtari, Gelman and Gabry 2017)."""
    # A row was in the fit at its net weight, and stands for people at its whole one.
    response, fitted = model.response, model.weights
    alike = [pd.factorize(x)[0] for x in (response.answers, response.respondents, fitted)]
    kind, example = distinct(
        [survey_cells(model.formula, response.rows).of_row, *alike], len(fitted)
    )
    found = np.empty((len(example), 3))
    for places, loglik in log_likelihoods(model, example):
        weights, shape = smoothed(-fitted[example[places], None] * loglik)
        within = logsumexp(loglik, axis=1) - np.log(model.spec.draws)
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


def predictive_check(model: Solution, by: list[str], level: float) -> pd.DataFrame:
    """Compare each group's mean answer with those of replicated polls of the same people."""
    response, rng = model.response, np.random.default_rng([model.spec.seed, 5])
    family, people = response.family, response.weight * response.respondents
    groups = Groups(response.rows[by].assign(n=people), by, 0)
    draws = model.spec.draws
    kept = np.linspace(0, draws - 1, min(draws, MOST_REPLICATIONS)).astype(int)
    # The rows are put in an order that the file's own does not affect.
    rows = np.lexsort([response.weight, response.respondents, groups.of_row])
    answers = observed_answers(response, density := _family(model))
    sums = np.zeros((len(groups), answers.shape[1], len(kept)))
    for places, values in _expected(model, rows):
        some = rows[places]
        sd = np.broadcast_to(model.fitted.residual_sd(some, values), values.shape)
        size = response.respondents[some, None, None]
        totals = density.simulate(rng, size, values[..., kept], sd[..., kept])
        np.add.at(sums, groups.of_row[some], response.weight[some, None, None] * totals)

    observed = np.zeros(sums.shape[:2])
    np.add.at(observed, groups.of_row, people[:, None] * answers)
    if density.has_categories and not family.has_categories:
        sums, observed = (response.scores @ sums)[:, None], (observed @ response.scores)[:, None]
    row = np.arange(len(groups)).repeat(observed.shape[1])
    invented = sums.reshape(len(row), -1) / groups.population[row, None]
    actual = observed.reshape(-1, 1) / groups.population[row, None]
    expected, _, lower, upper = summarise(invented, level).T
    ties = np.isclose(invented, actual)
    categories = response.categories if family.has_categories else None
    return for_each_category(groups.keys, categories).assign(
        respondents=groups.count_respondents(response)[row],
        observed=actual[:, 0],
        expected=expected,
        lower=lower,
        upper=upper,
        p_value=np.where(ties, 0.5, invented > actual).mean(axis=1),
    )
