"""An analysis is run here: its files are read once, and its fits are shared out over the cores."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from poststrat.analysis.planning.notes import notes_on, unused_settings
from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import Table
from poststrat.analysis.planning.specs import specs_of
from poststrat.analysis.running.questions import Question, side_by_side
from poststrat.analysis.running.regressions import AreaRegressions
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.tables import inputs
from poststrat.analysis.tables.area_codes import refuse_crossed_areas
from poststrat.analysis.tables.area_results import read_for_spec, read_seats
from poststrat.analysis.tables.context import context_in, with_covariates
from poststrat.analysis.tables.extending import extended
from poststrat.analysis.tables.maps import with_map
from poststrat.analysis.tables.placing import in_areas, placed
from poststrat.analysis.tables.tiles import with_tiles
from poststrat.analysis.tables.weights import raked
from poststrat.core.errors import naming_files
from poststrat.core.geography import Geography
from poststrat.core.parallel import in_processes
from poststrat.core.progress import progress
from poststrat.estimators.spec import Spec
from poststrat.frames.us.county_groups import county_groups
from poststrat.io.reading import read_table
from poststrat.surveys.account import account_notes
from poststrat.surveys.pooling import pool
from poststrat.surveys.recode import recode_for_pool
from poststrat.surveys.recoded import Recoded

Result = TypeVar("Result")


class Analysis:
    """An analysis holds its polls, and one frame with their covariates, times and extensions."""

    frame: pd.DataFrame
    geography: Geography

    def __init__(self, plan: Plan, raw: Mapping[str, Sequence[str]], sampling: Sampling) -> None:
        self.plan, self.sampling = plan, sampling
        self.surveys: dict[str, Recoded] = {}
        self.accounts: dict[str, pd.DataFrame] = {}  # of what became of the raw rows
        self.notes: list[str] = []
        if groups := plan.settings.county_groups:
            self._step(lambda: county_groups(read_table(groups)), groups)
        for name, files in raw.items():
            if recoded := self._step(partial(self._recoded, name, files), *map(Path, files)):
                self._add_survey(name, *recoded)
        unused = self._step(partial(unused_settings, plan, sampling))
        self.notes[:0] = [*notes_on(plan), *(unused or [])]
        self._areas = Geography(pd.DataFrame({plan.area: []}))  # as far as they are known
        if frames := self._step(self._frames):
            self._step(partial(refuse_crossed_areas, plan, self.surveys))
            with naming_files(plan.origins(plan.questions[0])):
                self._describe_areas(self._step(partial(self._within_states, frames)) or frames)
                if plan.settings.extend:
                    self._extend()
                if plan.settings.rake:
                    self._rake()

    def _step(self, work: Callable[[], Result], *tables: Table | None) -> Result | None:
        """Take a step that reads some tables. `check` goes on with None where it cannot."""
        return work()

    def _recoded(self, name: str, files: Sequence[str]) -> tuple[Recoded, pd.DataFrame]:
        return recode_for_pool(self.plan.recipes[name], files, self.plan.shares_clusters(name))

    def _add_survey(self, name: str, survey: Recoded, account: pd.DataFrame) -> None:
        self.notes += account_notes(name, account)
        placing = partial(placed, self.plan, name, survey, self.notes.append)
        if done := self._step(placing, self.plan.strata, self.plan.shares(name)):
            self.surveys[name], self.accounts[name] = done, account

    def _frames(self) -> inputs.Frames:
        return inputs.read_frames(self.plan, self.surveys)

    def _within_states(self, frames: inputs.Frames) -> inputs.Frames:
        with warnings.catch_warnings(record=True, action="always") as said:
            self.surveys, frames = inputs.within_states(self.plan, self.surveys, frames)
        self.notes += [str(warning.message) for warning in said]
        return frames

    def _describe_areas(self, frames: inputs.Frames) -> None:
        plan = self.plan
        covariates = partial(with_covariates, plan, frames, self.notes.append)
        frames = self._step(covariates, *plan.context_tables) or frames
        frame = inputs.stacked(plan, frames, self.surveys)
        self._areas = bare = inputs.geography_of(plan, frame)
        self.geography = self._step(partial(with_map, plan, bare, frame), plan.map) or bare
        self.frame = with_tiles(frame, self.geography)

    def _extend(self) -> None:
        survey = self.pooled(list(self.plan.settings.extend))
        self.frame = extended(self.plan, self.frame, survey, self.notes.append)

    def _rake(self) -> None:
        for name, survey in self.surveys.items():
            self.surveys[name] = raked(
                self.plan, name, survey, self.frame, self.geography, self.notes.append
            )

    def pooled(self, questions: list[str]) -> Recoded:
        """Pool the sample for some questions' fits, on which no other question has any bearing."""
        settings = self.plan.settings
        scales = {x: settings.scales[x] for x in questions if x in settings.scales}
        read = [*questions, *(x for items in scales.values() for x in items)]
        alone = {
            name: in_areas(self.plan, name, survey.only(read), self.sampling.seed)
            for name, survey in self.surveys.items()
        }
        pooled = pool(alone, settings.shared_clusters).as_demographics(list(settings.extend))
        return pooled.with_scales(scales)

    def _spec_tables(self, question: str) -> dict[str, Any]:
        return {
            name: self._step(partial(read_for_spec, self.plan, question, name, self._areas), table)
            for name, table in self.plan.spec_tables(question).items()
        }

    def specs(self, question: str) -> dict[str, Spec]:
        tables = self._spec_tables(question)
        return {
            method: spec.changed(context=context_in(self.plan, self.frame, spec.context), **tables)
            for method, spec in specs_of(self.plan, question, self.sampling).items()
        }

    def question(self, name: str) -> Question:
        survey = self.pooled([name, *self.plan.questions_read(name)])
        specs = self.specs(name)
        settings, regressions = self.plan.settings, None
        if asked := settings.regress:
            read = partial(AreaRegressions.read, self.plan, asked, self.frame)
            regressions = self._step(read, asked.areas)
        return Question(
            survey,
            self.frame,
            self.geography,
            specs,
            settings.smallest_group,
            regressions,
            settings.control,
            settings.draws_format,
            self._step(partial(read_seats, self.plan, self._areas), settings.seats),
        )

    def fit(
        self, questions: Sequence[str], processes: int = 1, draws_in: Path | None = None
    ) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
        """Yield each question's name, estimates and sample diagnostics once they are ready."""
        methods = self.plan.settings.methods
        tasks = list(product(questions, [*methods, None]))
        work = partial(self._do, draws_in)
        done = iter(progress(in_processes(work, tasks, processes), self.plan.name, len(tasks)))
        for name in questions:
            *of_methods, (plain_means, sample) = islice(done, len(methods) + 1)
            about = self.plan.groupings, self.plan.settings.smallest_group
            yield name, side_by_side(*about, plain_means, of_methods), sample
        # This ends the pool of processes, and the progress bar.
        next(done, None)

    def _do(self, draws_in: Path | None, task: tuple[str, str | None]) -> Any:
        """Return one method's estimates or, for None, the plain means and diagnostics."""
        name, method = task
        with naming_files(self.plan.origins(name)), warnings.catch_warnings(record=True) as said:
            question = self.question(name)
            result = (
                question.estimates(method, draws_in)
                if method
                else (question.plain_means(), question.sample())
            )
        for warning in said:
            warnings.warn(f"{name}: {warning.message}", warning.category, stacklevel=1)
        return result
