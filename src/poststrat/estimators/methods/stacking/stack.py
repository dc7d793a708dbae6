"""This module fits Ornstein's stacked regression and poststratification."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from poststrat.core.columns import Factor, Floats, Ints, weighted_mean
from poststrat.core.errors import ConfigError, listing
from poststrat.core.progress import progress
from poststrat.estimators.methods.builder import fit_multilevel
from poststrat.estimators.methods.fitted import Fitted, Target
from poststrat.estimators.methods.folds import FOLDS
from poststrat.estimators.methods.stacking.learners import (
    MULTILEVEL,
    by_name,
    make_learners,
    usual_weights,
)
from poststrat.estimators.methods.stacking.training import Learner, Predictor, Training
from poststrat.estimators.methods.stacking.weights import stack_weights
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.poststratification import Predictions, Rescaled
from poststrat.estimators.spec import one
from poststrat.multilevel.design import Cells, find_cells
from poststrat.multilevel.families import BINOMIAL, Family
from poststrat.multilevel.fitting import Fit, one_thread
from poststrat.multilevel.formula.parsing import Formula
from poststrat.multilevel.ordering import in_data_order
from poststrat.multilevel.outcomes.fractional import as_fractions
from poststrat.multilevel.prediction.cells import Pieces
from poststrat.multilevel.prediction.houses import Houses
from poststrat.multilevel.priors.distributions import Gamma
from poststrat.multilevel.weighting import Weighted

MAX_NUISANCE_LEVELS = 50
CELLS_AT_ONCE = 20_000
# The SD of what the learners leave to each term is often next to nothing, and sometimes large.
ERROR_PRIOR = Gamma(shape=0.5, rate=2.0)
FIRM_SHAPE = 25.0  # holds a standard deviation within about a fifth


class Stack(Fitted):
    """A stack holds the learners, and the weights that cross-validation gives them."""

    def __init__(self, problem: Problem, weighted: Weighted) -> None:
        self.problem, spec, response = problem, problem.spec, weighted.response
        self._fractions: Weighted | None = None
        if problem.takes_fractions and not response.family.are_shares:
            # The learners get the same answers as the other methods, with any huge ones drawn in.
            fractions = as_fractions(response, weighted.formula, problem.modelled_groups)
            self._fractions, self._ends = (
                replace(weighted, response=fractions),
                response.scores[[0, -1]],
            )
            total = self._ends[0] * response.respondents + np.ptp(self._ends) * fractions.total
            weighted = replace(weighted, response=replace(response, total=total))
        self._multilevel = fit_multilevel(problem, weighted)
        self.fit = self._multilevel.fit
        self.learners = by_name(
            spec.definition.learners if spec.learners is None else spec.learners
        )
        self.response = replace(weighted.response, weight=weighted.across_clusters)
        times = [x for x in spec.time if self.response.rows[x].dtype.kind in "iuf"]
        self.located = spec.coordinates + times
        factors = [*dict.fromkeys([*self.fit.cells.factors, *spec.cluster])]
        numeric = [*dict.fromkeys([*spec.context, *self.located])]
        cells = find_cells(self.response.rows, factors, numeric, "survey")
        self._by_cluster = in_data_order(cells, self.response)
        self.cells = self._by_cluster.without(set(spec.cluster) - {problem.recorded})
        self.firms = [name for name in problem.sample_only if name in self.cells.factors]
        if set(self.learners) - {MULTILEVEL} and self.firms:
            _refuse_many_firms(self.cells, self.firms)
        self.data = self._training(one(spec.cluster))
        with one_thread():
            self.models = make_learners(self.learners, self.data, self.fit, spec)
            self.held_out = _cross_validate(self.models, self.data)
            is_clustered = bool(spec.cluster)
            usual = None if spec.as_published else usual_weights(self.learners, is_clustered)
            self.weights = stack_weights(self.held_out, self.data.by_fold, self.data.family, usual)

    @property
    def kept(self) -> dict[str, float]:
        return {name: x for name, x in zip(self.models, self.weights, strict=True) if x}

    @property
    def formula(self) -> Formula:
        return self.fit.formula

    def details(self) -> dict[str, Any]:
        """Return each learner's weight, and its cross-validated loss per respondent."""
        data, stacked = self.data, np.tensordot(self.weights, self.held_out, 1)
        losses = [data.by_fold.loss(x, data.family) for x in (*self.held_out, stacked)]
        per_respondent = data.scale**2 / data.by_fold.size.sum()
        rows = zip([*self.models, "stack"], [*self.weights, 1], losses, strict=True)
        learners = [
            {"learner": name, "weight": float(weight), "loss": float(loss * per_respondent)}
            for name, weight, loss in rows
        ]
        return {"learners": learners}

    def predict(self, target: Target) -> "StackPredictions":
        problem, fit, data = self.problem, self.fit, self.data
        target = target._replace(omitted=[x for x in target.omitted if x in fit.cells.factors])
        multilevel = self._multilevel.predict(target, self.located)
        targets, blend = multilevel.cells, np.zeros(multilevel.cells.count)
        with one_thread():
            firms = self._firms(multilevel.houses)
            for name, weight in self.kept.items():
                if name == MULTILEVEL:
                    pieces = multilevel.at(fit.at_peak())
                    blend += weight * np.concatenate([x for _, x in pieces])[:, 0]
                else:
                    values = _predict_frame(self.models[name].train(None), targets, firms)
                    blend += weight * (data.center + data.scale * data.bounded(values))
            errors: Predictions = multilevel
            if problem.spec.draws and self._fractions:
                errors = self._errors_of_fractions(self._fractions, target, blend)
            elif problem.spec.draws:
                errors = multilevel.under(self._error_model(fit, data.family.link))
        return StackPredictions(multilevel.cell_of_row, blend, errors, data.family, target.versions)

    def _errors_of_fractions(self, numbers: Weighted, target: Target, blend: Floats) -> Predictions:
        """Model a number's errors on the logit scale of its range, as the other methods do."""
        response = self.fit.response
        ends, mean = self._ends, weighted_mean(response.answers, response.weight)

        def fractions(values: Floats) -> Floats:
            # A learner may predict past the ends of the answers, where there is no logit.
            return np.asarray((values.clip(*(0.9 * ends + 0.1 * mean)) - ends[0]) / np.ptp(ends))

        fitted = fit_multilevel(self.problem, numbers)
        model = self._error_model(fitted.fit, lambda values: BINOMIAL.link(fractions(values)))
        errors = fitted.predict(target, self.located).under(model)
        parts = errors.cell_of_row, fractions(blend), errors, BINOMIAL, target.versions
        return Rescaled(StackPredictions(*parts), ends)

    def _training(self, unit: str | None) -> Training:
        """Make folds that hold out whole levels of a column, or else respondents."""
        cells = self._by_cluster
        codes = None if unit is None else cells.factors[unit].codes[cells.of_row]
        return Training(self.response, self.cells, self.problem.spec.seed, unit, codes)

    def _firms(self, houses: list[Houses]) -> list[tuple[dict[str, str], float]]:
        """List the survey's combinations of the columns that the frame lacks, with their shares."""
        if not self.firms:
            return [({}, 1.0)]
        term = tuple(self.firms)
        found = [
            dict(zip(term, x, strict=True))
            for x in self.cells.labels(term, self.cells.levels(term)[1])
        ]
        shares = np.ones(len(found))
        for each in houses:
            share_of = dict(zip(each.labels, each.shares, strict=True))
            shares *= [share_of[tuple(levels[x] for x in each.columns)] for levels in found]
        return list(zip(found, shares / shares.sum(), strict=True))

    def _error_model(self, fit: Fit, link: Callable[[Floats], Floats]) -> Fit:
        """Return a multilevel model of the stack's errors in held-out areas."""
        area, kept = self.problem.recorded, self.kept
        if area not in self.cells.factors or len(self.cells.factors[area].labels) < 2 * FOLDS:
            return fit
        data = self._training(area)
        learners = {name: self.learners[name] for name in kept}
        models = make_learners(learners, data, self.fit, self.problem.spec)
        blend = np.tensordot(list(kept.values()), _cross_validate(models, data), 1)
        predicted = np.empty(len(data.order))
        predicted[data.order] = blend[data.fold, data.cell]
        linear = link(data.center + data.scale * predicted) / fit.likelihood.scale
        offset = np.empty(fit.cells.count)
        offset[fit.cells.of_row] = linear - linear[data.order].mean()
        return fit.variant(replace(fit.priors, deviations=self._error_prior(fit)), offset)

    def _error_prior(self, fit: Fit) -> Gamma:
        problem, usual = self.problem, Gamma()
        # No learner predicts the effects of clusters, so they keep the usual prior.
        of_sample = fit.terms_with(problem.sample_only)
        # The learners have seen a subgroup's own answers in the other areas, so its residuals hide
        # its error. It keeps the standard deviation that it has in the answers themselves.
        seen = {*fit.terms_with(problem.modelled_groups)} - {*fit.terms_with([problem.recorded])}
        priors = [usual if term in of_sample else ERROR_PRIOR for term, _ in fit.deviations]
        for place, (term, column) in enumerate(fit.deviations):
            if term in seen:
                sd = np.sqrt(fit.peak.parameters[fit.prior.of_term[term][column]])
                priors[place] = Gamma(FIRM_SHAPE, FIRM_SHAPE / sd)
        priors += [usual] * fit.likelihood.own_variances
        return Gamma(*np.array([(each.shape, each.rate) for each in priors]).T)


@dataclass(frozen=True)
class StackPredictions:
    """A stack predicts the learners' blend for each cell, with a posterior's spread around it."""

    cell_of_row: Ints
    blend: Floats
    errors: Predictions
    family: Family
    versions: int

    def plug_in(self) -> Pieces:
        return [(slice(0, len(self.blend)), self.blend[:, None])]

    central = plug_in

    def draws(self) -> Pieces:
        for cells, values in self.errors.draws():
            each = values.reshape(len(values), self.versions, -1)
            mean, blend = each.mean(axis=2, keepdims=True), self.blend[cells, None, None]
            yield cells, self.family.moved(each, mean, blend).reshape(values.shape)


def _cross_validate(models: dict[str, Learner], data: Training) -> Floats:
    """Return the out-of-fold predictions, as an array of learners x folds x cells."""
    return np.array(
        [
            [data.bounded(model.train(fold)(data.cells)) for fold in range(FOLDS)]
            for model in progress(models.values(), "Cross-validating learners")
        ]
    )


def _refuse_many_firms(cells: Cells, names: list[str]) -> None:
    if (count := len(cells.levels(tuple(names))[1])) > MAX_NUISANCE_LEVELS:
        raise ConfigError(
            f"Stacking averages over at most {MAX_NUISANCE_LEVELS} levels of {listing(names)}, "
            f"and the survey has {count:,}."
        )


def _predict_frame(
    predict: Predictor, targets: Cells, firms: list[tuple[dict[str, str], float]]
) -> Floats:
    """Predict in chunks, averaging over the levels of columns that the frame lacks."""
    result = np.zeros(targets.count)
    for start in range(0, targets.count, CELLS_AT_ONCE):
        chunk = np.arange(start, min(start + CELLS_AT_ONCE, targets.count))
        run = targets.take(chunk)
        same = np.zeros(run.count, dtype=np.intp)
        for levels, share in firms:
            fixed = {name: Factor(same, [x]) for name, x in levels.items()}
            result[chunk] += share * predict(replace(run, factors=run.factors | fixed))
    return result
