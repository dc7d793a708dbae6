"""Auslen's validation sets state estimates of the Democratic vote against the election."""

from typing import Literal

from pydantic import Field

from poststrat.analysis.folder import (
    ELECTION_RESULTS,
    STATE_CONTEXT,
    SURVEY,
    SURVEY_IN_SCHEME,
    Folder,
)
from poststrat.analysis.jobs import Job
from poststrat.core.names import Columns, Name, Names
from poststrat.core.settings import Settings
from poststrat.studies.gallup import has_gallup, wants_gallup
from poststrat.studies.study import Poll, PollStudy

OWN_SCHEME = ""  # stands for the one that a poll's recipe names


class ElectionDesign(Settings):
    context: Columns = Field(
        description="State covariates, such as `relig`, `rep_vote` and `dem_lean`."
    )
    history: bool = Field(default=False, description="Whether `auto` gets the earlier results.")
    methods: Names | None = Field(default=None, description="In place of the study's.")
    scheme: Name | None = Field(default=None, description="In place of the recipe's.")


class Elections(PollStudy):
    run_keys = ["survey", "year", "question", "specification"]
    part_tables = ["diagnostics"]
    further_files = {"table": "estimates.csv", "diagnostics": "diagnostics.csv"}

    polls: dict[Name, Poll] = Field(
        min_length=1, description="By recipe. One whose file is absent is skipped."
    )
    questions: Names = Field(
        description="The vote questions. A poll is scored on those that it has."
    )
    share: Literal["two_party", "all"] = Field(
        description="`all` scores the share of all votes, from the questions `NAME_all`."
    )
    specifications: dict[Name, ElectionDesign] = Field(
        min_length=1, description="What the methods are given, by name."
    )

    def named_methods(self) -> list[str]:
        own = [name for each in self.specifications.values() for name in each.methods or []]
        return super().named_methods() + own

    def specifications_for(self, survey: str) -> dict[str, ElectionDesign]:
        """Return a poll's specifications. A user's own frame cannot be cut to another scheme."""
        fixed = self.polls[survey].frame.file
        return {name: x for name, x in self.specifications.items() if not (fixed and x.scheme)}

    def fits(self, folder: Folder) -> dict[str, Job]:
        return {f"polls/{name}": self._fit(folder, name) for name in folder.present(self.polls)}

    def scoring(self, folder: Folder) -> Job:
        return Job("run.evaluate", {"results": ELECTION_RESULTS}, {"share": self.share})

    def skipped(self, folder: Folder) -> list[str]:
        lines = super().skipped(folder)
        if not has_gallup(folder, self.polls):
            lines.append(wants_gallup("election validation (Figure 5)", "elections.polls"))
        return lines

    def _fit(self, folder: Folder, name: str) -> Job:
        frame = self.polls[name].frame
        samples = {OWN_SCHEME: [SURVEY.format(survey=name), folder.frame_for(name, frame)]}
        for scheme in filter(None, (x.scheme for x in self.specifications_for(name).values())):
            survey = SURVEY_IN_SCHEME.format(scheme=scheme, survey=name)
            samples[scheme] = [survey, frame.path(scheme)]
        inputs = {"samples": samples, "context_file": STATE_CONTEXT, "results": ELECTION_RESULTS}
        alone = self.narrowed(polls={name: self.polls[name]})
        return Job("run.estimate_election", inputs, {"name": name, "settings": alone})
