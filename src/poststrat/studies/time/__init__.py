"""This study sets one model of all the years against a fit for each, and against ignoring time."""

from pydantic import Field, PositiveInt

from poststrat.analysis.folder import STATE_CONTEXT, SURVEY, Folder
from poststrat.analysis.jobs import Job
from poststrat.core.names import Columns, Name, Names
from poststrat.studies.study import Study


class Years(Study):
    run_keys = ["question", "repeat", "year"]

    survey: Name = Field(description="A recipe with several years, large enough to be the truth.")
    questions: Names = Field(description="Its yes/no questions to estimate.")
    years: list[int] | None = Field(default=None, description="By default, all of them.")
    demographics: Columns = Field(description="The survey's columns that the models use.")
    context: Columns = Field(description="The states' covariates, which follow the year.")
    size: PositiveInt = Field(description="Respondents a year.")
    repeats: PositiveInt = Field(description="Samples of each question.")

    def named_methods(self) -> list[str]:
        return list(self.methods)

    def recipes(self) -> list[str]:
        return [self.survey]

    def fits(self, folder: Folder) -> dict[str, Job]:
        inputs = {"survey": SURVEY.format(survey=self.survey), "context": STATE_CONTEXT}
        return {
            f"items/{question}": Job(
                "run.estimate_years", inputs, {"settings": self.narrowed(questions=[question])}
            )
            for question in self.questions
            if folder.present([self.survey])
        }

    def scoring(self, folder: Folder) -> Job:
        return Job("run.evaluate")
