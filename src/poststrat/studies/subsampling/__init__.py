"""Buttice and Highton's design scores small samples of a large survey against all of it."""

from pydantic import Field, PositiveInt

from poststrat.analysis.folder import STATE_CONTEXT, Folder
from poststrat.analysis.jobs import Job
from poststrat.core.names import Name
from poststrat.studies.study import ItemStudy, LargeSurvey


class Subsampling(ItemStudy):
    run_keys = ["survey", "question", "size", "repeat"]

    surveys: dict[Name, LargeSurvey] = Field(
        min_length=1, description="The large surveys, by recipe."
    )
    sizes: list[PositiveInt] = Field(min_length=1, description="Respondents in a subsample.")
    repeats: PositiveInt = Field(description="Subsamples of each question and size.")

    def prepared(self, folder: Folder) -> dict[str, Job]:
        return {
            f"{source}_context": Job(
                "context.survey_context",
                {"path": folder.source_files(source)[0], "states": STATE_CONTEXT},
            )
            for source in ("bh_troops", "bh_marriage", "cces_2006_states")
        }

    def fits(self, folder: Folder) -> dict[str, Job]:
        return self.item_fits(folder, "run.subsample_estimates", {"methods", "sizes", "repeats"})
