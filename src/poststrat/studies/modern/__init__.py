"""This study scores polls against the elections of 2016-24, in states and smaller areas."""

from typing import Literal

from pydantic import Field, PositiveInt

from poststrat.analysis.folder import SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.core.names import Columns, Name
from poststrat.core.settings import Settings
from poststrat.frames.us.registry import LevelName, us_level
from poststrat.frames.us.requests import ContextRequest, FrameRequest, ResultsRequest, TableRequest
from poststrat.studies.study import PollStudy


class ModernPoll(Settings):
    question: Name = Field(description="The recipe's yes/no question on the vote.")
    result: Literal["value", "dem_share", "rep_share"] = Field(
        default="value", description="The column of the results that it measures."
    )
    election: int | None = Field(
        default=None, description="The year of that vote, if it is not the poll's."
    )
    recalled: Name | None = Field(
        default=None, description="A question on the previous vote, for a further fit of auto."
    )


class Modern(PollStudy):
    run_keys = ["survey", "year", "level", "sample", "repeat"]
    area = "area"

    polls: dict[Name, ModernPoll] = Field(min_length=1, description="By the name of the recipe.")
    levels: list[LevelName] = Field(min_length=1, description="The US levels to estimate.")
    demographics: Columns = Field(description="The frame's columns that the models use.")
    context: Columns = Field(description="Covariates, all from before the election.")
    sizes: list[PositiveInt] = Field(description="Of subsamples, besides the whole poll.")
    repeats: PositiveInt = Field(description="Subsamples of each size.")

    def fits(self, folder: Folder) -> dict[str, Job]:
        jobs = {}
        for name in folder.present(self.polls):
            for level in self._levels(folder, name):
                tables = {
                    x: folder.table(y) for x, y in self._requests(folder, name, level).items()
                }
                alone = self.narrowed(polls={name: self.polls[name]}, levels=[level])
                jobs[f"polls/{name}_{level}"] = Job(
                    "run.estimate_areas",
                    {"survey": SURVEY.format(survey=name), **tables},
                    {"name": name, "level": level, "settings": alone},
                )
        return jobs

    def requests(self, folder: Folder, survey: str) -> list[TableRequest]:
        levels = self._levels(folder, survey)
        return [x for level in levels for x in self._requests(folder, survey, level).values()]

    def _year(self, folder: Folder, poll: str) -> int:
        return self.polls[poll].election or folder.recipe(poll).year

    def _levels(self, folder: Folder, poll: str) -> list[str]:
        """A level is scored only where an earlier result gives it a history and a baseline."""
        return [x for x in self.levels if us_level(x).first_result < self._year(folder, poll)]

    def _requests(self, folder: Folder, poll: str, level: str) -> dict[str, TableRequest]:
        year = self._year(folder, poll)
        return {
            "frame": FrameRequest(year=year, level=level, population="citizens"),
            "context": ContextRequest(year=year, level=level),
            "results": ResultsRequest(year=us_level(level).usual_lines(year), level=level),
        }
