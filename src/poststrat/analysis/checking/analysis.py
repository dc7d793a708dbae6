"""An analysis is checked by running it as far as its fits."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.checking.frames import plain_frame, public_stand_in
from poststrat.analysis.folder import Folder
from poststrat.analysis.planning.public_tables import Table, file_of
from poststrat.analysis.running.run import Analysis, Result
from poststrat.analysis.tables import inputs
from poststrat.core.columns import levels_present, require
from poststrat.core.errors import ConfigError, PoststratError, naming_files
from poststrat.core.levels import respelled
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.dispatch import lay_out
from poststrat.estimators.problem.unsampled import unsampled_note
from poststrat.estimators.spec import TABLES, Spec
from poststrat.frames.us.registry import us_level
from poststrat.layout import SOURCES
from poststrat.multilevel.prediction.cells import require_levels
from poststrat.surveys.clean import names_a_file
from poststrat.surveys.recoded import Recoded

Recodings = dict[str, tuple[Recoded, pd.DataFrame]]  # surveys and their accounts, by name


@dataclass
class Faults:
    problems: dict[str, str] = field(default_factory=dict)  # where each was first met
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self, where: str = "") -> Iterator[None]:
        """Record a problem or a warning of the block, and go on."""
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: self.notes.append(f"{where}{text}")
            try:
                yield
            except (PoststratError, OSError) as error:
                self.problems.setdefault(str(error), where)


class Rehearsal(Analysis):
    """A rehearsal goes on without what is faulty or not built, so that one fault hides no other."""

    def __init__(self, folder: Folder, name: str, found: Faults, ready: Recodings) -> None:
        """Check an analysis. `ready` has some surveys already, as their own recipes read them."""
        self._folder, self._found, self._ready = folder, found, ready
        self._where, self._is_real = f"estimates.{name}: ", True
        plan, self._mistakes = folder.plan(name), folder.mistakes(name)
        absences = {x: folder.absence(x) for x in plan.paths}
        raw = {x: folder.raw_files(x) for x, absence in absences.items() if not absence}
        for problem in filter(None, [*self._mistakes, *absences.values()]):
            found.problems.setdefault(problem, self._where)
        try:
            super().__init__(plan, raw, folder.config)
            for question in plan.questions:
                self._check(question)
        except ConfigError:
            # Mistaken settings may not even say which tables are meant.
            if not self._mistakes:
                raise
        finally:
            found.notes += [f"{self._where}{x}" for x in self.notes if x not in found.notes]
        if plan.is_projected:
            found.notes.append(
                f"{self._where}Respondents' {plan.area} is not known, so the estimates will be "
                "projected."
            )

    @property
    def _can_pose(self) -> bool:
        is_whole = len(self.surveys) == len(self.plan.recipes) and hasattr(self, "frame")
        return is_whole and not self._mistakes

    def _step(self, work: Callable[[], Result], *tables: Table | None) -> Result | None:
        absent = [x for x in map(file_of, filter(None, tables)) if not x.is_file()]
        for path in absent:
            if not self._folder.is_made(path):
                self._found.problems.setdefault(f"There is no file {path}.", self._where)
            elif path == absent[0]:
                made = "downloaded" if path.is_relative_to(SOURCES) else "built"
                self.notes.append(f"{path} is not {made} yet, so it is unchecked.")
        if not absent:
            with self._found.noting(self._where):
                return work()
        return None

    def _recoded(self, name: str, files: Sequence[str]) -> tuple[Recoded, pd.DataFrame]:
        is_ready = name in self._ready and self._folder.recipe(name) == self.plan.recipes[name]
        if is_ready and not self.plan.shares_clusters(name):
            return self._ready[name]
        return super()._recoded(name, files)

    def _frames(self) -> inputs.Frames:
        """Return the frames from the user's files or an earlier run, or else any stand-ins."""
        plan, choice = self.plan, self.plan.settings.frame
        if (plain := plain_frame(plan, self._folder.config.frames)) is not None:
            return dict.fromkeys(plan.years, plain)
        if choice.files or all(Path(x).is_file() for x in plan.frames.values()):
            return super()._frames()
        self._is_real, is_public = False, choice.source == "public"
        part = "counts" if is_public else "levels"
        self.notes.append(f"{plan.frame} is not built yet, so its {part} are unchecked.")
        if not is_public:
            return {}
        return dict.fromkeys(plan.years, public_stand_in(plan, self.surveys.values()))

    def _describe_areas(self, frames: inputs.Frames) -> None:
        if len(self.surveys) < len(self.plan.recipes) or self._mistakes:
            self._match_declared_levels(frames[self.plan.years[0]])
        if self._is_real or us_level(self.plan.level).is_listed:
            super()._describe_areas(frames)
        else:
            self.frame = inputs.stacked(self.plan, frames, self.surveys)
            self.geography = inputs.geography_of(self.plan, self.frame)

    def _extend(self) -> None:
        """Extend the frame or, where that cannot be done yet, cross every cell with every level."""
        if self._can_pose:
            self._step(super()._extend if self._is_real else lambda: None, *self.plan.totals)
            names = [x for x in self.plan.settings.extend if x not in self.frame]
            for _, column in self.pooled(names).rows[names].items():
                self.frame = self.frame.merge(column.dropna().drop_duplicates(), how="cross")

    def _rake(self) -> None:
        if self._can_pose and self._is_real:
            self._step(super()._rake)

    def specs(self, question: str) -> dict[str, Spec]:
        """Leave out of the specs whatever rests on a table that could not be read."""
        changes: dict[str, Any] = {} if self._areas.names else dict.fromkeys(TABLES)
        if not set(self.plan.context) <= set(self.frame):
            # Terms and priors may name the covariates.
            changes |= {"context": [], "terms": [], "priors": {}}
        specs = {method: x.changed(**changes) for method, x in super().specs(question).items()}
        return {x: y.changed(recalled=[]) if y.history is None else y for x, y in specs.items()}

    def _check(self, name: str) -> None:
        if not self._can_pose:
            self._spec_tables(name)
            return
        with self._found.noting(self._where), naming_files(self.plan.origins(name)):
            question = self.question(name)
            for posed in filter(
                None, [*map(question.posed, question.specs), question.plain_posed()]
            ):
                lay_out(posed.problem)
                if question.regressions and self._is_real and posed.problem.spec.method != DIRECT:
                    question.regressions.check(posed)
                unsampled, areas = posed.problem.inputs.unsampled, self.geography.levels[:-1]
                if told := {
                    x: y for x, y in unsampled.items() if x not in (self.plan.area, *areas)
                }:
                    self.notes.append(f"{name}: {unsampled_note(told)}")
            question.sample()

    def _match_declared_levels(self, frame: pd.DataFrame) -> None:
        """Check the recipes' declared levels against the frame, where the data cannot be used."""
        for name, recipe in self.plan.recipes.items():
            if names_a_file(name):
                continue  # A clean poll may use any of the levels, and so declares none.
            blocks = recipe.demographics.items()
            declared = {x: block.levels for x, block in blocks if x in self.plan.demographics}
            if recipe.stratum and "stratum" in frame:
                declared["stratum"] = [level for level, _ in recipe.stratum.strata(recipe.scheme)]
            for column, levels in declared.items():
                with self._found.noting(f"estimates.{self.plan.name}, survey {name}: "):
                    require(frame, [column], "frame")
                    present = sorted(levels_present(frame, column))
                    spelled = respelled(pd.Series(levels, name=column), present, "recipe")
                    require_levels(column, sorted(set(spelled)), present)
