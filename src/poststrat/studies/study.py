"""A study is a section of the config that can list its own jobs. This module loads no pandas."""

from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from pydantic import Field

from poststrat.analysis.folder import STATE_CONTEXT, SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frames import FrameChoice
from poststrat.core.names import Columns, Name, Names
from poststrat.core.settings import Settings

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
        return []

    def skipped(self, folder: Folder) -> list[str]:
        """Say what is left out for want of a file, and where to get it."""
        return []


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


def item_fits(
    folder: Folder, surveys: Mapping[str, LargeSurvey], function: str, **arguments: object
) -> dict[str, Job]:
    """Make a job for each question of each large survey that is in place."""
    jobs = {}
    for name in folder.present(surveys):
        large = surveys[name]
        context_file = large.context_file or (STATE_CONTEXT if large.context else None)
        inputs = {"survey": SURVEY.format(survey=name), "context_file": context_file}
        shared = {"name": name, "large": large.model_copy(update={"questions": None}), **arguments}
        for question in large.questions or folder.recipe(name).outcomes:
            jobs[f"items/{name}/{question}"] = Job(
                function, inputs, shared | {"question": question}
            )
    return jobs
