"""Auslen's issue validations set state opinion from one poll against an outside benchmark."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from poststrat.analysis.folder import STATE_CONTEXT, SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import Columns, Name, Names
from poststrat.core.settings import Settings
from poststrat.studies.gallup import has_gallup, wants_gallup
from poststrat.studies.study import Poll, PollStudy
from poststrat.surveys.catalogue import OWN_RECIPES

TABLES = Path("resources/tables")
_LIBERALISM = "state_liberalism"


class Benchmark(Settings):
    """A benchmark is a table of state scores, or a large survey whose state means serve as such."""

    questions: Names = Field(description="The questions that it judges.")
    years: list[int] | None = Field(
        default=None, description="Of the polls that it judges. By default, all."
    )
    file: Path | None = Field(
        default=None,
        description="A table of three states or more: `state` (postal code or name), `value`, and "
        "perhaps `year` and `question`, which must then match the poll's.",
    )
    survey: Name | None = Field(
        default=None,
        description="In place of `file`, a large survey whose weighted state means serve.",
    )
    same_scale: bool = Field(
        default=False,
        description="Whether the table holds shares of yes, so that errors can be scored.",
    )
    obtain: str = Field(default="", description="What to say while the file is absent.")

    def judges(self, year: int) -> bool:
        return self.years is None or year in self.years

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.file is None) == (self.survey is None):
            raise ValueError("give either 'file' or 'survey' (null removes a default)")
        return self


class IssueCase(Settings):
    """This names the question of Auslen's Figure 1, and the state of his Table 1."""

    question: Name = Field(description="The question.")
    year: int = Field(description="The year of its polls.")
    state: str = Field(description="The state whose clusters are listed.")


class IssueStudy(PollStudy):
    run_keys = ["survey", "year", "question", "benchmark"]
    part_tables = ["clusters"]
    further_files = {"clusters": "who_represents.csv"}

    polls: dict[Name, Poll] = Field(min_length=1, description="By recipe.")
    benchmarks: dict[Name, Benchmark] = Field(
        min_length=1, description="What the estimates are set against, by name."
    )
    context: Columns = Field(description="The state covariates.")
    case: IssueCase = Field(description="The case that is shown in full.")

    def prepared(self, folder: Folder) -> dict[str, Job]:
        correlates = folder.source_files("state_correlates")[0]
        published = {"published": folder.source_files(_LIBERALISM)[0]}
        return {"state_mood": Job("benchmarks.state_mood", {"correlates": correlates})} | {
            measure: Job("benchmarks.state_liberalism", published, {"measure": measure})
            for measure in ("social_liberalism", "economic_liberalism")
        }

    def sources(self, folder: Folder) -> list[str]:
        return [*super().sources(folder), _LIBERALISM]

    def fits(self, folder: Folder) -> dict[str, Job]:
        """Fit the polls that are in place and have a benchmark that is too."""
        self._refuse_unmatched(folder)
        present, jobs = [self.benchmarks[name] for name in self._benchmark_files(folder)], {}
        for name in folder.present(self.polls):
            recipe, poll = folder.recipe(name), self.polls[name]
            judged = {
                question for x in present if x.judges(recipe.year) for question in x.questions
            }
            if questions := [question for question in recipe.outcomes if question in judged]:
                inputs = {
                    "survey": SURVEY.format(survey=name),
                    "frame": folder.frame_for(name, poll.frame),
                    "context_file": STATE_CONTEXT,
                }
                shared = self.model_dump(include={"methods", "context", "case"})
                fits = IssueFits(questions=questions, demographics=poll.demographics, **shared)
                arguments = {"name": name, "fits": fits}
                jobs[f"polls/{name}"] = Job("run.estimate_issues", inputs, arguments)
        return jobs

    def scoring(self, folder: Folder) -> Job:
        return Job("run.evaluate", {"files": self._benchmark_files(folder)}, {"settings": self})

    def skipped(self, folder: Folder) -> list[str]:
        lines = super().skipped(folder)
        lines += filter(None, (self._absence(folder, name) for name in self.benchmarks))
        of_case = [name for name in self.polls if folder.recipe(name).year == self.case.year]
        if not has_gallup(folder, of_case):
            lines.append(wants_gallup("abortion case (Figure 1 and Table 1)", "issues.polls"))
        return lines

    def _absence(self, folder: Folder, name: str) -> str | None:
        """Say what the user has yet to supply for a benchmark, and where to get it."""
        benchmark = self.benchmarks[name]
        if benchmark.survey in folder.recipes:
            return folder.absence(str(benchmark.survey))
        wanted = benchmark.file or OWN_RECIPES / f"{benchmark.survey}.yaml"
        is_public = wanted in [TABLES / f"{table}.parquet" for table in self.prepared(folder)]
        if is_public or folder.is_at_hand(wanted):
            return None
        return f"The issue benchmark {name!r} needs {wanted.as_posix()}. {benchmark.obtain}".strip()

    def _benchmark_files(self, folder: Folder) -> dict[str, str]:
        """Find the table or recoded survey of each benchmark that is in place."""
        return {
            name: str(benchmark.file or SURVEY.format(survey=benchmark.survey))
            for name, benchmark in self.benchmarks.items()
            if not self._absence(folder, name)
        }

    def _refuse_unmatched(self, folder: Folder) -> None:
        """Refuse a misspelt question, which would silently leave out a poll or a comparison."""
        recipes, unjudged = {poll: folder.recipe(poll) for poll in self.polls}, set(self.polls)
        for name, benchmark in self.benchmarks.items():
            asked = {
                poll: set(x.outcomes) for poll, x in recipes.items() if benchmark.judges(x.year)
            }
            if asked and (unasked := set(benchmark.questions).difference(*asked.values())):
                raise ConfigError(
                    f"issues.benchmarks.{name} names {listing(sorted(unasked))}, which is no "
                    f"question of {listing(asked)}."
                )
            unjudged -= {poll for poll in asked if asked[poll] & set(benchmark.questions)}
        if unjudged:
            raise ConfigError(
                f"No benchmark under issues.benchmarks has the year and a question of "
                f"{listing(sorted(unjudged))}."
            )

    @model_validator(mode="after")
    def _no_poll_judges_itself(self) -> Self:
        for name, benchmark in self.benchmarks.items():
            if benchmark.survey in self.polls:
                raise ValueError(f"the survey of benchmark {name!r} is also under 'polls'")
        return self


class IssueFits(Settings):
    """This is what one job fits. No benchmark is part of it."""

    questions: Names
    methods: Names
    demographics: Columns
    context: Columns
    case: IssueCase
