"""Training the learners, weighing them, and poststratifying their blend."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from poststrat.columns import Factor, Floats
from poststrat.errors import ConfigError, listing
from poststrat.estimators.links import linked, unlinked
from poststrat.estimators.poststratification import group_means
from poststrat.estimators.results import Estimates, Groups
from poststrat.estimators.roles import Roles
from poststrat.estimators.stacking.learners import MULTILEVEL, Learners, by_name, make_learners
from poststrat.estimators.stacking.training import FOLDS, Learner, Predictor, Training
from poststrat.estimators.stacking.weights import stack_weights
from poststrat.multilevel.design import Cells, find_cells
from poststrat.multilevel.fitting import Fit, one_thread
from poststrat.multilevel.prediction import CellPredictions
from poststrat.multilevel.priors import Gamma, Priors

MAX_NUISANCE_LEVELS = 50
CELLS_AT_ONCE = 20_000
# For the SD of what the learners leave to each term: often next to nothing, sometimes much.
ERROR_PRIOR = Gamma(shape=0.5, rate=2.0)


def stacked_estimates(
    fit: Fit,
    roles: Roles,
    learners: Learners,
    frame: pd.DataFrame,
    groups: Groups,
    sample_only: list[str],
) -> tuple[Estimates, list[dict[str, Any]]]:
    """The estimates, and each learner's weight and cross-validated loss for each respondent."""
    learners = by_name(learners)
    numeric = list(dict.fromkeys([*fit.cells.numeric, *roles["coordinates"]]))
    cells = find_cells(fit.response.rows, fit.cells.factors, numeric, "survey")
    targets = find_cells(frame, set(cells.factors) - set(sample_only), numeric, "frame")
    nuisance = set(sample_only) & set(cells.factors)
    firms = _sample_only_levels(cells, sorted(nuisance)) if set(learners) - {MULTILEVEL} else []
    data = Training(fit.response, cells, roles.one("cluster"), fit.seed)
    with one_thread():
        models = make_learners(learners, data, fit, roles)
        held_out = _cross_validate(models, data)
        weights = stack_weights(held_out, data.by_fold, data.binary)
        kept = {name: weight for name, weight in zip(models, weights, strict=True) if weight}
        blend = np.zeros(targets.count)
        for name, weight in kept.items():
            if name == MULTILEVEL:
                multilevel = CellPredictions(fit, frame, nuisance)
                values = np.concatenate([x for _, x in multilevel.at(fit.posterior_mode())])[:, 0]
                blend[targets.of_row] += weight * values[multilevel.cell_of_row]
            else:
                values = data.bounded(_predict_frame(models[name].train(None), targets, firms))
                blend += weight * (data.center + data.scale * values)
        estimate = group_means(targets.of_row, groups, [(slice(0, len(blend)), blend[:, None])])
        draws = np.empty((len(groups), 0))
        if fit.draw_count:
            errors = _error_model(fit, cells, roles, learners, kept)
            predictions = CellPredictions(errors, frame, nuisance)
            draws = group_means(predictions.cell_of_row, groups, predictions.draws())
            draws = _recentred(draws, estimate, data.binary)

    losses = [
        data.by_fold.loss(x, data.binary) for x in (*held_out, np.tensordot(weights, held_out, 1))
    ]
    per_respondent = data.scale**2 / data.weight.sum()
    record = [
        {"learner": name, "weight": float(weight), "loss": float(loss * per_respondent)}
        for name, weight, loss in zip([*models, "stack"], [*weights, 1], losses, strict=True)
    ]
    respondents = groups.count_respondents(fit.response)
    return groups.estimates(draws, respondents, estimate=estimate[:, 0]), record


def _cross_validate(models: dict[str, Learner], data: Training) -> Floats:
    """Learners x folds x cells: what each predicts when trained without that fold."""
    return np.array(
        [
            [data.bounded(model.train(fold)(data.cells)) for fold in range(FOLDS)]
            for model in models.values()
        ]
    )


def _error_model(
    fit: Fit, cells: Cells, roles: Roles, learners: dict[str, Any], weights: dict[str, float]
) -> Fit:
    """The multilevel model of what the stack gets wrong in areas that it was not shown."""
    area = roles["area"][0]
    if area not in cells.factors or len(cells.factors[area].labels) < 2 * FOLDS:
        return fit
    data = Training(fit.response, cells, area, fit.seed)
    models = make_learners({name: learners[name] for name in weights}, data, fit, roles)
    blend = np.tensordot(list(weights.values()), _cross_validate(models, data), 1)
    predicted = np.empty(len(data.order))
    predicted[data.order] = blend[data.fold, data.cell]
    linear = logit(predicted) if data.binary else predicted * data.scale / fit.likelihood.scale
    offset = np.empty(fit.cells.count)
    offset[fit.cells.of_row] = linear - linear[data.order].mean()
    is_term = np.arange(len(fit.formula.random) + fit.likelihood.own_variances) < len(
        fit.formula.random
    )
    prior = Gamma(np.where(is_term, ERROR_PRIOR.shape, 1), np.where(is_term, ERROR_PRIOR.rate, 1))
    return fit.variant(Priors(prior), offset)


def _sample_only_levels(cells: Cells, names: list[str]) -> list[dict[str, str]]:
    """The survey's combinations of the columns that the frame lacks, such as the firm."""
    if not names:
        return [{}]
    example = cells.levels(tuple(names))[1]
    if len(example) > MAX_NUISANCE_LEVELS:
        raise ConfigError(
            f"Stacking averages over at most {MAX_NUISANCE_LEVELS} levels of {listing(names)}, "
            f"and the survey has {len(example):,}."
        )
    return [dict(zip(names, x, strict=True)) for x in cells.labels(tuple(names), example)]


def _predict_frame(predict: Predictor, targets: Cells, levels: list[dict[str, str]]) -> Floats:
    """Predict in chunks, averaging over the `levels` of columns that the frame lacks."""
    result = np.zeros(targets.count)
    for start in range(0, targets.count, CELLS_AT_ONCE):
        chunk = slice(start, start + CELLS_AT_ONCE)
        run = targets.take(chunk)
        same = np.zeros(run.count, dtype=np.intp)
        for level in levels:
            fixed = {name: Factor(same, [x]) for name, x in level.items()}
            result[chunk] += predict(replace(run, factors=run.factors | fixed)) / len(levels)
    return result


def _recentred(draws: Floats, estimate: Floats, binary: bool) -> Floats:
    """A posterior's uncertainty, around the stack's estimate."""
    shift = linked(estimate, binary) - linked(draws.mean(axis=1, keepdims=True), binary)
    return unlinked(linked(draws, binary) + shift, binary)
