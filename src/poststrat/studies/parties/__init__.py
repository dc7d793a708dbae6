"""This study scores elections with several parties, beside the swings that the same poll gives."""

from pydantic import Field

from poststrat.analysis.folder import SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.core.names import Columns, Name, Names
from poststrat.core.settings import Settings
from poststrat.frames.us.requests import FrameRequest, ResultsRequest, TableRequest
from poststrat.studies.study import PollStudy

BRITISH_SEATS = "british_seats"


class PartyPoll(Settings):
    frame_year: int | None = Field(
        default=None, description="Of the public US frame. With none, the poll is of Britain."
    )
    demographics: Columns = Field(description="In the order that decides their interactions.")
    questions: Names = Field(
        default=["intended_party", "reported_party"],
        description="Questions on the vote, whose categories are those of the results.",
    )
    turnout: Name | None = Field(default=None, description="The question on having voted.")


class Parties(PollStudy):
    run_keys = ["survey", "year", "question", "category"]
    area = "area"

    polls: dict[Name, PartyPoll] = Field(min_length=1, description="By the name of the recipe.")

    def fits(self, folder: Folder) -> dict[str, Job]:
        return {f"polls/{name}": self._fit(folder, name) for name in folder.present(self.polls)}

    def scoring(self, folder: Folder) -> Job:
        return Job("scores.evaluate")

    def sources(self, folder: Folder) -> list[str]:
        has_britain = not all(poll.frame_year for poll in self.polls.values())
        return super().sources(folder) + [BRITISH_SEATS] * has_britain

    def requests(self, folder: Folder, survey: str) -> list[TableRequest]:
        if not (year := self.polls[survey].frame_year):
            return []
        recipe = folder.recipe(survey)
        frame = FrameRequest(
            year=year, population=recipe.population, scheme=recipe.scheme or "none"
        )
        return [frame, ResultsRequest(categories=True)]

    def _fit(self, folder: Folder, name: str) -> Job:
        survey = {"survey": SURVEY.format(survey=name)}
        arguments = {"settings": self.narrowed(polls={name: self.polls[name]})}
        if tables := [*map(folder.table, self.requests(folder, name))]:
            inputs = survey | {"frame": tables[0], "results": tables[1]}
            return Job("run.estimate_states", inputs, arguments)
        seats = {"seats_file": folder.source_files(BRITISH_SEATS)[0]}
        return Job("run.estimate_seats", survey | seats, arguments)
