"""One question of an analysis: every method, for the areas and for each subgroup asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.diagnostics import sample_diagnostics
from poststrat.analysis.running.disclosure import shareable, shareable_diagnostics
from poststrat.analysis.running.runs import (
    answered,
    keyed,
    question_request,
    recoded_family,
    tidy,
)
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import Options, QuestionFits
from poststrat.analysis.tables.area_results import read_history, read_known, read_neighbours
from poststrat.core.columns import levels_present
from poststrat.core.geography import Geography
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.states import ALL_STATES, FrameStates
from poststrat.estimators.results.estimates import Estimates
from poststrat.surveys.recoded import Recoded

_ALONGSIDE = {"estimate": "direct", "lower": "direct_lower", "upper": "direct_upper"}


@dataclass(frozen=True)
class Question:
    """`frame` holds the areas' covariates. The three kinds of result can be made apart."""

    survey: Recoded
    frame: pd.DataFrame
    geography: Geography
    fits: QuestionFits
    sampling: Sampling

    def request(self, method: str) -> Request:
        """What a method is asked. Nothing is fitted yet."""
        return self._request(method, self.geography.levels, self.fits.groupings, self._options)

    def plain_request(self) -> Request | None:
        """`direct`, with any weights and not calibrated, for the groupings that the poll has."""
        levels = [name for name in self.geography.levels if name not in self._unrecorded]
        groupings = [by for by in self.fits.groupings if self._unrecorded.isdisjoint(by)]
        options = {"time": self.fits.time, "level": self.fits.level}
        return self._request(DIRECT, levels, groupings, options) if levels and groupings else None

    def _request(
        self, method: str, levels: list[str], groupings: list[list[str]], options: dict[str, Any]
    ) -> Request:
        survey, (area, *enclosing) = self.survey, levels
        if "region" in self.frame and "region" not in self.survey.levels:
            # The frame or the context table may group the states in its own way.
            survey = survey.with_rows(survey.rows.drop(columns="region", errors="ignore"))
        options = options | {"states": self._states}
        options = options | ({"region": enclosing} if enclosing else {})
        request = question_request(
            survey, self.frame, self.fits.question, method, self.sampling, area, **options
        )
        return replace(request, groupings=[[*by, *request.roles["time"]] for by in groupings])

    def estimates(self, method: str, draws_in: Path | None = None) -> list[pd.DataFrame]:
        """A table for each grouping. The folder `draws_in` gets a file of draws for each."""
        request = self.request(method)
        results = self._answered(method, request)
        for by, result in zip(self.fits.groupings, results, strict=True):
            if draws_in:
                result.save_draws(draws_file(draws_in, self.fits.question, method, by))
        return [tidy(method, request, result) for result in results]

    def plain_means(self) -> list[pd.DataFrame | None]:
        """For each grouping, unless the poll lacks its areas."""
        request = self.plain_request()
        tables = iter(
            [tidy(DIRECT, request, x) for x in self._answered(DIRECT, request)] if request else []
        )
        return [
            next(tables) if self._unrecorded.isdisjoint(x) else None for x in self.fits.groupings
        ]

    def _answered(self, method: str, request: Request) -> list[Estimates]:
        return [shareable(x, self.fits.smallest_group) for x in answered(method, request)]

    def sample(self) -> pd.DataFrame:
        """Who answered. Strata count only if the frame has the poll's, as plain MRP needs none."""
        people = self.survey.rows.dropna(subset=self.survey.columns(self.fits.question))
        ours, theirs = (
            levels_present(x, "stratum") if "stratum" in x else set() for x in (people, self.frame)
        )
        table = sample_diagnostics(
            people,
            self.frame,
            next(
                (x for x in self.geography.levels if x not in self._unrecorded), self.geography.area
            ),
            cluster="psu" if "psu" in people else None,
            stratum="stratum" if ours and ours <= theirs else None,
        )
        return shareable_diagnostics(table, self.fits.smallest_group)

    @cached_property
    def _states(self) -> list[str] | str | None:
        """The frame is already within the poll's states, but a question may be for fewer."""
        if self.fits.states:
            return ALL_STATES
        if self.frame.attrs.get("source") == "own":
            return None
        whole = FrameStates(self.frame, self.geography.area)
        answered = self.survey.rows.dropna(subset=self.survey.columns(self.fits.question))
        return whole.polled(answered, ["psu"], ["weight"]) or ALL_STATES

    @property
    def _unrecorded(self) -> set[str]:
        """The levels that are finer than any that the poll has."""
        rows = self.survey.rows
        return set(takewhile(lambda x: x not in rows or not rows[x].count(), self.geography.levels))

    @cached_property
    def _options(self) -> dict[str, Any]:
        fits, rows, year = self.fits, self.survey.rows, self.survey.year or 0
        options = {name: getattr(fits, name) for name in Options.model_fields}
        if fits.neighbours:
            options["neighbours"] = read_neighbours(fits.neighbours, self.geography, fits.lines)
        if fits.history:
            family = recoded_family(rows[fits.question])
            history = read_history(fits.history, year, self.geography, family, fits.lines)
            options |= {"history": history, "recalled": fits.recalled}
        if fits.known:
            family = recoded_family(rows[fits.known.question])
            known = read_known(fits.known.results, year, self.geography, family, fits.lines)
            options["known"] = known.rename(columns={"value": fits.known.question})
        return options


def draws_file(folder: Path, question: str, method: str, by: Sequence[str]) -> Path:
    return folder / question / f"{method}.{'.'.join(by) or 'nation'}.parquet"


def side_by_side(
    fits: QuestionFits,
    plain_means: Sequence[pd.DataFrame | None],
    of_methods: Sequence[Sequence[pd.DataFrame]],
) -> pd.DataFrame:
    """A row for each grouping, method, category and group, with the direct estimate beside it."""
    tables = []
    for by, direct, *estimates in zip(fits.groupings, plain_means, *of_methods, strict=True):
        table = pd.concat(estimates, ignore_index=True)
        if "category" not in table:
            table.insert(2, "category", "")
        if direct is None:
            table = table.assign(**dict.fromkeys(_ALONGSIDE.values(), float("nan")))
        else:
            direct = direct if "category" in direct else direct.assign(category="")
            keys = list(table.columns[2 : list(table.columns).index("estimate")])
            direct = direct[[*keys, *_ALONGSIDE]].rename(columns=_ALONGSIDE)
            table = table.merge(direct, how="left", on=keys, validate="many_to_one")
            # A model may have left out some of those on whom the direct estimate rests.
            table.loc[table["respondents"] < fits.smallest_group, list(_ALONGSIDE.values())] = None
        tables.append(keyed(table, by=" x ".join(by) or "nation"))
    return pd.concat(tables, ignore_index=True)
