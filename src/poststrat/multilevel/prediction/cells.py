"""The cells of a frame are predicted here, a few at a time."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from poststrat.core.columns import Factor, Floats, Ints, distinct, require, totals
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.missing_codes import refuse_census_codes, refuse_missing_codes
from poststrat.multilevel.design import Cells, find_cells, offsets_of
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT
from poststrat.multilevel.ordering import population_ranks
from poststrat.multilevel.outcomes.sequential import OWN_TO_A_STEP, STEP, Step
from poststrat.multilevel.prediction.frame_effects import FrameEffects
from poststrat.multilevel.prediction.houses import Houses
from poststrat.multilevel.prediction.predictor import Predictor, Table, merged
from poststrat.multilevel.prediction.unseen import Population, Unseen
from poststrat.multilevel.weighting import cluster_weight_error

PIECE_VALUES = 2**18
# Past this many cells x draws, shares are worked out in single precision, as effects are stored.
MANY_VALUES = 2**23
# This keeps a product of a few tables' odds finite; a share this extreme is 0 or 1 anyway.
LARGEST_LOGIT = 80.0
# This limit is in standard deviations of the survey's values.
MAX_EXTRAPOLATION = 50

Pieces = Iterable[tuple[slice, Floats]]


def flattening(variance: Floats) -> Floats:
    """Return about how much averaging over normal effects flattens a logistic curve."""
    return np.asarray((1 + 0.346 * variance) ** -0.5)


class CellPredictions:
    """These are a model's predictions for a frame, which lacks the `nuisance` columns.

    Those are taken as firms, whose effects are house effects; or, if they are also `averaged`, as
    clusters, whose effects are integrated out. The frame's cells are also told apart by any further
    `numeric` columns. With its counts of `people`, no draw depends on a level's name.
    With two `versions`, the draws are followed by the same without the poll's own errors.
    """

    def __init__(
        self,
        fit: Fit,
        frame: pd.DataFrame,
        nuisance: Collection[str],
        averaged: Collection[str] = (),
        numeric: Sequence[str] = (),
        people: Floats | None = None,
        unseen: Unseen | None = None,
        versions: int = 1,
    ) -> None:
        self.fit, formula, self._unseen = fit, fit.formula, unseen or Unseen()
        for name in nuisance:
            if name in formula.slopes or name not in formula.predictors:
                raise ConfigError(f"The nuisance column {name!r} must be in random terms alone.")
        self.terms = sorted(
            {*range(len(formula.random))} - {*fit.terms_with([*nuisance, *self._unseen.biases])}
        )
        self._averaged = fit.terms_with(averaged)
        self._firms = set(nuisance) - set(averaged)
        parts = [*formula.fixed, formula.offsets, *(formula.random[k].columns for k in self.terms)]
        used = {name for part in parts for name in part}
        require(frame, sorted(used - {CLUSTER_WEIGHT}), "frame")
        if CLUSTER_WEIGHT in used:
            frame = frame.assign(**{CLUSTER_WEIGHT: 0.0})
        factors, slopes = (
            [x for x in y if x in used] for y in (fit.cells.factors, fit.cells.numeric)
        )
        factors = [
            *dict.fromkeys([*factors, *(x for y in self._unseen.effects for x in y.columns)])
        ]
        self._step: Step | None = None
        self._people, self._versions = people, versions
        self.cells = find_cells(frame, factors, dict.fromkeys([*slopes, *numeric]), "frame")
        self.cell_of_row = self.cells.of_row
        self._ranks = None if people is None else population_ranks(self.cells, people)

    @cached_property
    def houses(self) -> list[Houses]:
        terms = enumerate(self.fit.formula.random)
        of_firms = [k for k, term in terms if term.is_plain and set(term.group) <= self._firms]
        return [Houses.of(self.fit.posterior, term) for term in of_firms]

    def under(self, variant: Fit) -> "CellPredictions":
        """Return the same cells, as predicted by a variant of the fit."""
        other = copy(self)
        other.fit, other.houses = variant, self.houses
        vars(other).pop("posterior", None)
        return other

    def of_step(self, step: Step) -> "CellPredictions":
        """Return the same cells, at another step of an ordered answer's sequential logit."""
        other, cells, ranks = self.under(self.fit), self.cells, self._ranks
        factors = cells.factors | {STEP: Factor(np.zeros(cells.count, np.intp), [step.name])}
        numeric = cells.numeric | {x: np.full(cells.count, y) for x, y in step.numbers.items()}
        other.cells, other._step = replace(cells, factors=factors, numeric=numeric), step
        if ranks is not None:
            other._ranks = lambda name: np.array([step.index]) if name == STEP else ranks(name)
        return other

    def require_match(self, names: Collection[str], partial: bool) -> None:
        """Stop unless columns have the survey's scales and, if not `partial`, all its levels."""
        fit, in_fixed = self.fit, self.fit.formula.slopes
        for name, values in self.cells.numeric.items():
            if name in names:
                require_one_scale(name, fit.cells.numeric[name], values, partial)
        for name, levels in self.cells.factors.items():
            if name not in names:
                continue
            sampled = fit.cells.factors[name].labels
            if not partial and name not in fit.formula.times:
                require_levels(name, sampled, levels.labels)
            unknown = sorted(set(levels.labels) - set(sampled))
            if unknown and name in in_fixed and name not in fit.cells.numeric:
                raise DataError(
                    f"No respondent has {name} {listing(unknown)}, so a fixed effect cannot "
                    f"predict those cells of the frame. Write (1|{name}) instead."
                )

    def draws(self) -> Pieces:
        """Yield cells and their draws. An unsampled level's draw is the same in all its cells."""
        return self.pieces(*self.posterior) if self.fit.draw_count else iter(())

    @cached_property
    def posterior(self) -> tuple[Predictor, Floats]:
        fit = self.fit.posterior
        error = np.zeros(fit.draw_count)
        for each in self.houses:
            error += each.shared_error()
        if CLUSTER_WEIGHT in fit.cells.numeric:
            error += cluster_weight_error(fit, self._averaged)
        shared = Table(*distinct([], self.cells.count), [lambda _: error[None]]), error.var()[None]
        unseen = [shared, *self._unseen_effects(fit)]
        return self._predictor(fit, fit.draws, unseen, self._versions)

    def _unseen_effects(self, fit: Fit) -> Iterator[tuple[Table, Floats]]:
        if not self._unseen.effects:
            return
        cells, is_whole = self.cells, self._people is not None
        counts = np.ones(len(cells.of_row)) if self._people is None else self._people
        ranks = self._ranks or population_ranks(cells, counts)
        frame = Population(cells, totals(cells.of_row, counts, cells.count), ranks, is_whole)
        for index, effect in enumerate(self._unseen.effects):
            yield effect.drawn(frame, fit, [fit.seed, 6, index])
            if step := self._step:
                table, variance = effect.drawn(frame, fit, [fit.seed, 7, index, step.index])
                factor = OWN_TO_A_STEP / step.loading
                yield table.times(factor), variance * factor**2

    def plug_in(self) -> Pieces | None:
        """Return an ML fit's predictions, with unsampled levels at zero; a posterior has None."""
        return self.at(self.fit.estimate) if self.fit.is_ml else None

    def central(self) -> Pieces:
        return self.at(self.fit.posterior.at_peak())

    def at(self, values: Draws) -> Pieces:
        """Return the predictions at one value of the effects."""
        return self.pieces(*self._predictor(self.fit, values))

    def linear(self, values: Draws) -> Floats:
        """Return all the cells' linear predictors at one value of the effects."""
        predictor, _ = self._predictor(self.fit, values)
        return np.concatenate([x[:, 0] for _, x in predictor.pieces(PIECE_VALUES, np.add)])

    def _predictor(
        self,
        fit: Fit,
        values: Draws,
        unseen: Sequence[tuple[Table, Floats]] = (),
        versions: int = 1,
    ) -> tuple[Predictor, Floats]:
        """Return the predictor in the outcome's units, and its cuts. A share has one, at zero."""
        cells, loading = self.cells, self._step.loading if self._step else 1.0
        scale = np.full((versions, values.count), fit.likelihood.scale * loading)
        if fit.response.family.is_logistic:
            scale *= flattening(loading**2 * values.variances(self._averaged).sum(axis=0))
            # The fit's own effects are already averages over these, which must move no estimate.
            for version, row in enumerate(scale):
                variances = (x for table, x in unseen if not (version and table.of_poll))
                row /= flattening(loading**2 * sum(variances, np.zeros(1)))
        shared = np.full(values.count, fit.likelihood.center / fit.likelihood.scale)
        shared += sum(x.mean(fit, values) for x in self.houses)
        tables = [Table(*distinct([], cells.count), [lambda _: shared[None]])]
        tables += [table for table, _ in unseen]
        if fit.formula.offsets:
            offsets = (offsets_of(fit.formula, cells) - fit.mean_offset) / fit.likelihood.scale
            kinds = cells.combinations(fit.formula.offsets)
            tables.append(Table(*kinds, [lambda some: offsets[some, None]]))
        for columns, names in fit.fixed.by_names():
            tables.append(Table(*cells.combinations(names), fixed=columns.tolist()))
        for index in self.terms:
            term, effects = (
                fit.formula.random[index],
                FrameEffects(fit, values, index, cells, self._ranks),
            )
            kinds = (
                cells.combinations(term.slopes, effects.codes) if term.slopes else effects.levels
            )
            tables.append(Table(*kinds, [effects.at]))
        dtype = np.float32 if cells.count * values.count > MANY_VALUES else np.float64
        cuts = values.cuts if len(values.cuts) else np.zeros((1, values.count))
        fixed = partial(_fixed_part, fit, cells, values.fixed)
        predictor = Predictor(merged(tables, values.count), fixed, scale.astype(dtype))
        return predictor, cuts[:, None] * scale

    def pieces(self, predictor: Predictor, cuts: Floats) -> Pieces:
        """Yield predictions in runs of cells. With categories, the draws of each come in turn."""
        response, length = self.fit.response, max(PIECE_VALUES // predictor.scale.size, 1)
        if not response.family.is_logistic:
            yield from predictor.pieces(length, np.add)
            return
        largest = LARGEST_LOGIT / len(predictor.tables)

        def odds_against(logits: np.ndarray) -> None:
            """Turn logits into odds against, in place. Odds multiply, so no cell needs an exp."""
            np.exp(np.negative(logits.clip(-largest, largest, out=logits), out=logits), out=logits)

        at_cuts = np.exp(cuts).astype(predictor.scale.dtype).reshape(len(cuts), -1)
        for cells, odds in predictor.pieces(length, np.multiply, odds_against):
            if response.family.is_ordered:
                yield cells, response.reported(1 / (1 + odds[:, None] * at_cuts))
            else:
                yield cells, np.divide(1, np.add(odds, 1, out=odds), out=odds)


def _fixed_part(fit: Fit, cells: Cells, values: Floats, some: Ints, columns: list[int]) -> Floats:
    return fit.fixed.matrix(cells.take(some))[:, columns] @ values[columns]


def require_one_scale(name: str, in_survey: Floats, in_frame: Floats, partial: bool) -> None:
    """Stop if a sample's values lie outside its population's, or the latter absurdly far away."""
    refuse_census_codes(in_frame, name, "frame")
    mean, sd, span = in_survey.mean(), in_survey.std(), np.ptp(in_frame)
    outside = not in_frame.min() <= mean <= in_frame.max() or sd > 2 * span
    far = np.abs(in_frame - mean).max() > MAX_EXTRAPOLATION * sd
    if np.ptp(in_survey) and (far or (outside and span and not partial)):
        raise DataError(
            f"Column {name!r} runs from {in_survey.min():g} to {in_survey.max():g} in the survey, "
            f"but from {in_frame.min():g} to {in_frame.max():g} in the frame. Put both on one "
            "scale, and look for a code for missing values."
        )
    refuse_missing_codes(in_frame, name, "frame")


def require_levels(name: str, in_survey: list[str], in_frame: list[str]) -> None:
    """Stop if the survey has a level that the frame lacks: it is most often a misspelling."""
    lacking = sorted(set(in_survey) - set(in_frame))
    if lacking:
        raise DataError(
            f"The survey has {name} {listing(lacking)}, which the frame lacks. Levels are matched "
            "by name: rename them, or drop those respondents.\n"
            f"  survey: {listing(in_survey, 60)}\n  frame:  {listing(in_frame, 60)}"
        )
