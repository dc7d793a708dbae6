"""This study runs a user's default analysis on part of a large poll, and scores it on the rest."""

from collections.abc import Callable
from pathlib import Path

from pydantic import Field, PositiveInt

from poststrat.analysis.folder import SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.plan import Plan, plan_analysis
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import Estimation
from poststrat.core.names import Columns, Name, Names
from poststrat.frames.us.registry import LevelName
from poststrat.frames.us.requests import TableRequest
from poststrat.studies.study import PollStudy
from poststrat.surveys.catalogue import meaning

WITH_PARTY = "auto_party"


class Defaults(PollStudy):
    run_keys = ["survey", "level", "question", "sample", "repeat"]
    area = "area"

    polls: dict[Name, dict[LevelName, Names]] = Field(
        min_length=1, description="By recipe, the yes/no questions to estimate at each level."
    )
    textbook_context: Columns = Field(description="The covariates of every method but `auto`.")
    sizes: dict[PositiveInt, PositiveInt] = Field(
        description="How many subsamples to take of each size, besides half of the poll."
    )
    fewest_held_out: int = Field(
        ge=2, description="An area is scored if it has this many respondents outside the sample."
    )

    def plans(
        self, poll: str, level: str, recipe_path: Callable[[str], Path], sampling: Sampling
    ) -> dict[str, Plan]:
        """Plan an analysis for each method, and one of `auto` with the recipe's party question."""
        changes: dict[str, dict[str, object]] = {
            method: {"methods": method, "party": []}
            | ({} if method == "auto" else {"context": self.textbook_context})
            for method in self.methods
        }
        asked = {
            "survey": poll,
            "area": level,
            "states": "all",
            "questions": self.polls[poll][level],
        }
        changes[WITH_PARTY] = {}
        return {
            name: plan_analysis(name, Estimation.model_validate(asked | own), recipe_path, sampling)
            for name, own in changes.items()
        }

    def fits(self, folder: Folder) -> dict[str, Job]:
        jobs = {}
        for name in folder.present(self.polls):
            for level, questions in self.polls[name].items():
                alone = self.narrowed(polls={name: {level: questions}})
                jobs[f"polls/{name}_{level}"] = Job(
                    "run.estimate_items",
                    {"survey": SURVEY.format(survey=name)},
                    {"name": name, "level": level, "settings": alone},
                    also_reads=[*map(folder.table, self._requests(folder, name, level))],
                    also_follows=meaning(folder.recipe_path(name)),
                )
        return jobs

    def scoring(self, folder: Folder) -> Job:
        return Job("run.evaluate")

    def requests(self, folder: Folder, survey: str) -> list[TableRequest]:
        return [x for level in self.polls[survey] for x in self._requests(folder, survey, level)]

    def _requests(self, folder: Folder, poll: str, level: str) -> list[TableRequest]:
        plans = self.plans(poll, level, folder.recipe_path, folder.config).values()
        return list(dict.fromkeys(request for plan in plans for request in plan.requests))
