"""A study is a section of the config that can list its own jobs. This module loads no pandas."""

from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import Field

from poststrat.analysis.folder import STATE_CONTEXT, SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frames import FrameChoice
from poststrat.core.names import Columns, Name, Names
from poststrat.core.settings import Settings
from poststrat.frames.us.requests import TableRequest

# These files go in results/NAME/, keyed by the names under which a study's scoring returns them.
STUDY_FILES = {
    "scores": "scores.csv",
    "estimates": "estimates.parquet",
    "summary": "summary.txt",
    "config": "config.yaml",
}


class Study(Settings):
    """A job names its function from the study's folder, as in "run.simulate", or in full."""

    run_keys: ClassVar[list[str]]  # the columns that name one fit of a method
    area: ClassVar[str] = "state"
    part_tables: ClassVar[list[str]] = []  # what a fit returns besides `estimates`
    further_files: ClassVar[dict[str, str]] = {}  # what scoring returns besides STUDY_FILES

    methods: Names = Field(description="The methods to fit.")
    draws: int | None = Field(
        default=None, ge=100, description="In place of the config's own `draws`."
    )
    compare: dict[Name, Name] = Field(
        default={}, description="The method that each is set against, where that is not `mrp`."
    )

    def named_methods(self) -> list[str]:
        return [*self.methods, *self.compare, *self.compare.values()]

    def recipes(self) -> list[str]:
        """List the surveys that it reads. Those whose files are absent are reported as skipped."""
        return []

    def requests(self, folder: Folder, survey: str) -> list[TableRequest]:
        """List the public tables that a survey's fits ask for."""
        return []

    def narrowed(self, **changes: object) -> Self:
        """Return the settings for one job of fits, which `compare` has no bearing on."""
        return self.model_copy(update={"compare": {}} | changes)

    def prepared(self, folder: Folder) -> dict[str, Job]:
        """List jobs that each return a table for resources/tables/KEY.parquet."""
        return {}

    def fits(self, folder: Folder) -> dict[str, Job]:
        """Make a job for each part that has its inputs, to write results/NAME/KEY.parquet.

        A key has a folder, as in "polls/anes_1980". Each function also gets `sampling`. Give it no
        setting that it does not use, or a change to that one would rerun it.
        """
        raise NotImplementedError

    def scoring(self, folder: Folder) -> Job:
        """Make the scoring job. It also gets the parts' `estimates`, and `scoring`.

        Estimates that have their `truth` need no other. Any other returns `outputs.finished`.
        """
        return Job("studies.outputs.evaluate")

    def sources(self, folder: Folder) -> list[str]:
        """List what `fetch` must download for it, besides the sources that it always does."""
        tables = [x for name in self.recipes() for x in self.requests(folder, name)]
        polls = [source for name in self.recipes() for source in folder.recipe(name).sources]
        return [*polls, *(source for table in tables for source in table.sources())]

    def skipped(self, folder: Folder) -> list[str]:
        """Say what is left out for want of a file, and where to get it."""
        return folder.absences(self.recipes())


class PollStudy(Study):
    """This study has settings for each of its `polls`, by recipe."""

    polls: dict[Name, Any]

    def recipes(self) -> list[str]:
        return list(self.polls)


class Poll(Settings):
    frame: FrameChoice = Field(description="The frame. Its scheme is the recipe's.")
    demographics: Columns = Field(description="In the order that decides their interactions.")


class LargeSurvey(Settings):
    """This survey is large enough for its state means to serve as the truth."""

    questions: Names | None = Field(default=None, description="By default, all of the recipe's.")
    demographics: Columns = Field(
        default=[], description="In the order that decides their interactions."
    )
    context: Columns = Field(default=[], description="The state covariates.")
    context_file: Path | None = Field(
        default=None,
        description="A table of those, and perhaps `lat` and `lon`. By default, the public one.",
    )


class ItemStudy(Study):
    """This study takes subsamples of each question of its large `surveys`, by recipe."""

    surveys: dict[Name, Any]

    def recipes(self) -> list[str]:
        return list(self.surveys)

    def item_fits(self, folder: Folder, function: str, used: set[str]) -> dict[str, Job]:
        """Make a job for each question of each survey that is in place, with the `used` keys."""
        jobs = {}
        for name in folder.present(self.surveys):
            large = self.surveys[name]
            context_file = large.context_file or (STATE_CONTEXT if large.context else None)
            inputs = {"survey": SURVEY.format(survey=name), "context_file": context_file}
            shared = {"name": name, "large": large.model_copy(update={"questions": None})}
            for question in large.questions or folder.recipe(name).outcomes:
                arguments = shared | self.model_dump(include=used) | {"question": question}
                jobs[f"items/{name}/{question}"] = Job(function, inputs, arguments)
        return jobs
