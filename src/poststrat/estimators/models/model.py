"""`Model` is the fitted model that users hold."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import require
from poststrat.core.errors import ConfigError
from poststrat.core.levels import spelled_like
from poststrat.estimators import model_checks
from poststrat.estimators.components.time import frame_by_period
from poststrat.estimators.methods.scale import FittedScale
from poststrat.estimators.models import parameters
from poststrat.estimators.models.saving import write_model
from poststrat.estimators.models.solution import Solution
from poststrat.estimators.problem.checks import check_frame_of_model
from poststrat.estimators.problem.matching import counted_for
from poststrat.estimators.problem.states import FrameStates
from poststrat.estimators.results.estimates import CATEGORY, Estimates, with_all_intervals
from poststrat.estimators.results.export import as_inference_data, write_draws
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import SUMMARIES, around, summarise
from poststrat.estimators.results.record import Record
from poststrat.estimators.spec import Names, as_list
from poststrat.frames.us.registry import us_levels
from poststrat.io.dates import with_days
from poststrat.multilevel.fitting import one_thread


class Model:
    """A fitted multilevel model comes from `poststrat.fit`, `poststrat.load` or `Estimates.model`.

    After `inference="ml"`, estimates are the maximum's, and `sd` and intervals the posterior's.

    Example:
        >>> model = poststrat.fit("support ~ income + (1 | race) + (1 | state)", survey)
        >>> model.fixed["income"], model.sd["state"]
    """

    def __init__(self, solution: Solution) -> None:
        self._model, self._is_ml = solution, solution.spec.is_ml

    def _heading(self) -> str:
        inference = "maximum likelihood" if self._is_ml else "posterior"
        name = self._model.formula.outcome
        return f"{self.family} model of {name} ({inference}, {self.respondents:,} respondents)"

    def _overview(self) -> pd.DataFrame:
        if not self._is_ml:
            return self.summary()
        points = parameters.points(self._model, parameters.PARAMETERS)
        return points.rename_axis("term").reset_index(name="estimate")

    def __repr__(self) -> str:
        if not self._model.fitted.fits:
            return f"{self._model.spec.method} of {self._model.formula.outcome}"
        table = self._overview().to_string(index=False, float_format="{:.3g}".format)
        return f"{self._heading()}\n\n{table}"

    def _repr_html_(self) -> str | None:
        if not self._model.fitted.fits:
            return None
        table = self._overview().rename_axis(columns=self._heading())
        return table.set_index("term").to_html(float_format="{:.3g}".format)

    @property
    def family(self) -> str:
        """The family is the kind of outcome, such as "binomial"."""
        return self._model.response.family.name

    @property
    def respondents(self) -> int:
        """This is the number of respondents who answered the question."""
        return int(self._model.response.respondents.sum())

    @property
    def diagnostics(self) -> dict[str, float | str]:
        """Diagnostics give the `sampler` and `effective_size` of the worst posterior fit."""
        each = (fit.diagnostics() for fit in self._model.fits.values())
        return min(each, key=lambda found: float(found.get("effective_size", 0)))

    @property
    def loglik(self) -> float:
        """This is the maximised Laplace log-likelihood, on the scale of lme4 and `clmm`."""
        if not self._is_ml:
            raise ConfigError("loglik is the maximum of the likelihood: fit with inference='ml'.")
        return float(sum(fit.optimum.value for fit in self._model.fits.values()))

    @property
    def fixed(self) -> "pd.Series[float]":
        """The fixed effects are ML estimates or posterior means, in the survey's own units."""
        return parameters.points(self._model, parameters.FIXED)

    @property
    def sd(self) -> "pd.Series[float]":
        """Each random term's standard deviation is its ML estimate or posterior mean."""
        return parameters.points(self._model, parameters.DEVIATIONS)

    def summary(self, level: float | None = None) -> pd.DataFrame:
        """Summarise the fixed effects, standard deviations and correlations.

        Args:
            level: Of the intervals; by default, the one that it was fitted with.

        Returns:
            The columns `term`, `estimate`, `sd`, `lower` and `upper`, with slopes for each column's
            own units. If a number was fitted on the logit of its range, `units` says so.

        Example:
            >>> model.summary(level=0.95)
        """
        return parameters.summarised(self._model, parameters.PARAMETERS, self._level(level))

    def effects(self, level: float | None = None) -> pd.DataFrame:
        """Return each group's effect, as lme4's `ranef` gives it, with its interval.

        Args:
            level: Of the intervals; by default, the one that it was fitted with.

        Returns:
            The columns `term`, `group`, `estimate`, `sd`, `lower` and `upper`.

        Example:
            >>> model.effects().query("term == 'race'")
        """
        return parameters.summarised(self._model, parameters.EFFECTS, self._level(level))

    def items(self, level: float | None = None) -> pd.DataFrame:
        """Return the discrimination of each item of a scale, and the difficulty of each cut.

        Args:
            level: Of the intervals; by default, the one that it was fitted with.

        Returns:
            The columns `item`, `term`, `cut`, `estimate`, `sd`, `lower` and `upper`.

        Example:
            >>> items = ["guns", "abortion", "taxes"]
            >>> scale = poststrat.estimate_draws(survey, frame, items, "state", "mrp")
            >>> scale.model.items()
        """
        if not isinstance(fitted := self._model.fitted, FittedScale):
            raise ConfigError("This model has no items. For a scale, give a list of outcomes.")
        return fitted.items(self._level(level))

    def predict(
        self,
        rows: pd.DataFrame,
        level: float | None = None,
        *,
        nuisance: Names = None,
        cluster: Names = None,
    ) -> pd.DataFrame:
        """Predict the share, or mean answer, of people like those in each row.

        Args:
            rows: The model's predictors. A level that the survey lacks gets the doubt of a new one.
            level: Of the intervals; by default, the one that it was fitted with.
            nuisance: Columns, such as the firm, that `rows` lack.
            cluster: Columns of clusters to average over.

        Returns:
            `estimate`, `sd`, `lower` and `upper`, under the index of `rows`. With categories, each
            row is repeated for each `category`.

        Example:
            >>> model.predict(pd.DataFrame({"state": ["A1"], "income": [0.5], "race": ["black"]}))
        """
        rows = with_days(rows, self._model.formula.times, "frame", self._model.spec.every)
        rows = self._model.additions.to_rows(rows)
        record = Record.of(self._model.response, self._level(level))
        fitted, target = self._model.aimed_at(rows, as_list(nuisance), as_list(cluster))
        predictions = fitted.predict(target)
        cell, width = predictions.cell_of_row, record.width
        found = np.full((cell.max() + 1, width, 4), np.nan)
        with one_thread():
            for cells, draws in predictions.draws():
                each = summarise(draws.reshape(-1, self._model.spec.draws), record.level)
                found[cells] = each.reshape(-1, width, 4)
            for cells, values in predictions.plug_in() or ():
                found[cells, :, 0] = values
        table = around(
            pd.DataFrame(found[cell].reshape(-1, 4), rows.index.repeat(width), SUMMARIES)
        )
        if record.categories:
            table.insert(0, CATEGORY, record.categories * len(rows))
        return table

    def poststratify(
        self,
        frame: pd.DataFrame,
        by: Names = None,
        *,
        nuisance: Names = None,
        cluster: Names = None,
        partial: bool = False,
        states: Names = None,
        level: float | None = None,
    ) -> pd.DataFrame:
        """Return estimates for each group of a frame.

        Args:
            frame: A row for each cell of the population, with its number of people in `n`.
            by: The columns whose groups to estimate, at each `time`; by default, the whole frame.
            nuisance: Columns, such as the firm, whose effects are house effects.
            cluster: Columns of sampling clusters, whose effects are averaged over.
            partial: Whether the frame may cover only part of what the survey does.
            states: The US states to estimate, as for `estimate`.
            level: Of the intervals; by default, the one that it was fitted with.

        Returns:
            The columns `by`, `estimate`, `sd`, `lower`, `upper` and `respondents`.

        Example:
            >>> model.poststratify(frame, by="state")
        """
        options: dict[str, Any] = {"nuisance": nuisance, "cluster": cluster, "partial": partial}
        return self.poststratify_draws(frame, by, **options, states=states, level=level).table

    def poststratify_draws(
        self,
        frame: pd.DataFrame,
        by: Names = None,
        *,
        nuisance: Names = None,
        cluster: Names = None,
        partial: bool = False,
        states: Names = None,
        level: float | None = None,
    ) -> Estimates:
        """Do as `poststratify` does, with the same arguments, but return the joint draws too.

        Example:
            >>> model.poststratify_draws(frame, by="state").probability(above=0.5)
        """
        model, firms, clusters = self._model, as_list(nuisance), as_list(cluster)
        spec, by = model.spec, as_list([*as_list(by), *model.spec.copies])
        require(frame, [], "frame")
        if spec.count in frame:
            frame = counted_for(frame, spec.changed(by=[*(spec.by or []), *by]))
        frame = with_days(model.additions.to_frame(frame), model.formula.times, "frame")
        frame = frame_by_period(frame, spec)
        states = spec.states if states is None else states
        shared = [name for name in model.formula.predictors if name in frame]
        whole = FrameStates(frame, next((x for x in reversed(us_levels()) if x in shared), "state"))
        if chosen := whole.chosen(states, model.response.rows[model.formula.predictors], clusters):
            frame, partial = whole.frame_in(chosen), True
        groups = Groups(frame, by, model.spec.draws)
        # The fit knows levels by the survey's spelling, and the results show the frame's.
        response = replace(model.response, rows=spelled_like(model.response.rows, frame, "survey"))
        omitted = [*model.omitted, *firms, *clusters]
        unsampled = check_frame_of_model(model.formula, response, frame, groups.by, omitted)
        inputs = replace(model.inputs, unsampled=unsampled)
        copies = {"time": [x for x in model.formula.times if x in by], "treatment": spec.treatment}
        record = replace(
            Record.of(response, self._level(level)),
            inputs=inputs,
            every=spec.every,
            roles={role: names for role, names in copies.items() if names},
            details={"poll_error": model.poll_error} if model.poll_error else {},
        )
        # A formula's draws go by the levels' names, so that they are the same in any frame.
        people = None if model.spec.formula else groups.counts
        fitted, target = model.aimed_at(frame, firms, clusters, people, partial)
        (result,) = fitted.estimates(target, response, [groups], record)
        return with_all_intervals(replace(groups.with_answers(result, response), model=self))

    def check(self, by: Names = None, level: float | None = None) -> pd.DataFrame:
        """Check each group's answers against the model's posterior predictive distribution.

        Args:
            by: Any columns of the survey, in the model or not.
            level: Of the intervals; by default, the one that it was fitted with.

        Returns:
            Each group's `observed` mean, beside the `expected` one and the interval of polls that
            the model invents. `p_value` is the share of those above it: near 0 or 1 is a misfit.

        Example:
            >>> model.check(["region", "race"]).query("not 0.01 < p_value < 0.99")
        """
        require(self._model.response.rows, as_list(by), "survey")
        return model_checks.predictive_check(self._model, as_list(by), self._level(level))

    def loo(self) -> model_checks.Loo:
        """Cross-validate by leaving one out, to compare models of the same answers.

        Example:
            >>> smaller = poststrat.fit("support ~ (1 | state)", survey)
            >>> gain = model.loo().pointwise - smaller.loo().pointwise
            >>> gain.sum(), gain.std() * len(gain) ** 0.5  # and its standard error
        """
        return model_checks.leave_one_out(self._model)

    def to_arviz(self, log_likelihood: bool = False) -> Any:
        """Return the draws as ArviZ's `DataTree`, or `InferenceData` before ArviZ 1.

        Args:
            log_likelihood: Whether to add that of each row and draw, which `arviz.loo` needs.

        Example:
            >>> model.to_arviz().posterior["sd(state)"]
        """
        keys, draws = parameters.labelled(self._model, parameters.PARAMETERS)
        scalars = dict(zip(keys["term"], draws, strict=True))
        keys, draws = parameters.labelled(self._model, parameters.EFFECTS)
        vectors = {
            f"effects({term})": (list(keys["group"].iloc[rows]), draws[rows])
            for term, rows in keys.groupby("term", sort=False).indices.items()
        }
        groups = {}
        if log_likelihood:
            values = np.empty((len(self._model.response.total), self._model.spec.draws))
            for rows, each in model_checks.log_likelihoods(self._model, np.arange(len(values))):
                values[rows] = each
            groups["log_likelihood"] = {self._model.formula.outcome: values}
        return as_inference_data(scalars, vectors, **groups)

    def save_draws(self, path: str | Path) -> None:
        """Write the draws, with a row for each `term`, `group` and `draw`, and its `value`.

        Args:
            path: A .parquet, .csv or .dta file.

        Example:
            >>> model.save_draws("model_draws.parquet")
        """
        parts = parameters.PARAMETERS, parameters.EFFECTS
        keys, draws = zip(*(parameters.labelled(self._model, x) for x in parts), strict=True)
        about = {"formula": str(self._model.formula)}
        write_draws(pd.concat(keys, ignore_index=True), np.vstack(draws), path, about)

    def save(self, path: str | Path) -> None:
        """Write a file for `poststrat.load`. It holds each respondent's answer and predictors.

        Args:
            path: The file. Share it only as your poll's licence allows.

        Example:
            >>> model.save("support.model")
        """
        write_model(self._model, path)

    def _level(self, level: float | None) -> float:
        return self._model.spec.level if level is None else level
