"""Auslen's Figure 3 shows what a poll gains from more clusters, and from larger ones."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from poststrat.analysis.folder import (
    ELECTION_RESULTS,
    STATE_CONTEXT,
    SURVEY,
    SURVEY_IN_SCHEME,
    Folder,
)
from poststrat.analysis.jobs import Job
from poststrat.core.errors import ConfigError, listing
from poststrat.core.names import Columns, Name, Names
from poststrat.studies.gallup import wants_gallup
from poststrat.studies.study import Poll, Study
from poststrat.surveys.coarsening import common_scheme


class GallupPoll(Poll):
    pooled_with: Name = Field(description="A survey of the same year and question.")


class PoolingStudy(Study):
    run_keys = ["survey", "year", "question", "design", "repeat"]

    polls: dict[Name, Poll] = Field(
        default={}, description="The polls to split, by recipe. Each must have clusters."
    )
    gallup: dict[Name, GallupPoll] = Field(default={}, description="Your polls to pool, by recipe.")
    questions: Names = Field(description="The vote questions.")
    share: Literal["two_party", "all"] = Field(description="As for `elections`.")
    context: Columns = Field(description="The state covariates.")
    repeats: PositiveInt = Field(description="Splits of each poll.")
    first_repeat_methods: Columns = Field(
        default=[], description="Slower methods, which are fitted to the first split alone."
    )

    def named_methods(self) -> list[str]:
        return super().named_methods() + self.first_repeat_methods

    def methods_for(self, repeat: int) -> list[str]:
        extra = self.first_repeat_methods if repeat == 1 else []
        return list(dict.fromkeys(self.methods + extra))

    def recipes(self) -> list[str]:
        return [*self.polls, *self.gallup, *(poll.pooled_with for poll in self.gallup.values())]

    def poll(self, survey: str) -> Poll:
        return self.gallup.get(survey) or self.polls[survey]

    def fits(self, folder: Folder) -> dict[str, Job]:
        pairs = [[name, poll.pooled_with] for name, poll in self.gallup.items()]
        ready = folder.present(self.polls) + [x[0] for x in pairs if folder.present(x) == x]
        return {f"polls/{name}": self._fit(folder, name) for name in ready}

    def scoring(self, folder: Folder) -> Job:
        return Job("run.evaluate", {"results": ELECTION_RESULTS}, {"share": self.share})

    def skipped(self, folder: Folder) -> list[str]:
        lines = super().skipped(folder)
        if not self.gallup:
            lines.append(wants_gallup("pooling of Gallup with ANES (Figure 3)", "pooling.gallup"))
        return lines

    def _fit(self, folder: Folder, name: str) -> Job:
        """Make one poll's job. A Gallup poll and its partner come in a scheme that suits both."""
        names, scheme, pattern = [name], folder.recipe(name).scheme, SURVEY
        if name in self.gallup:
            names.append(self.gallup[name].pooled_with)
            if len({folder.recipe(x).year for x in names}) > 1:
                raise ConfigError(
                    f"pooling.gallup pools {listing(names)}, which are of different years."
                )
            scheme = common_scheme({x: folder.recipe_path(x) for x in names})
            pattern = SURVEY_IN_SCHEME if scheme else SURVEY
        inputs = {
            "surveys": [pattern.format(survey=x, scheme=scheme) for x in names],
            "frame": self.poll(name).frame.path(scheme),
            "context_file": STATE_CONTEXT,
        }
        kept = {"gallup" if name in self.gallup else "polls": {name: self.poll(name)}}
        alone = self.narrowed(**{"polls": {}, "gallup": {}} | kept)
        return Job("run.pooling_estimates", inputs, {"name": name, "settings": alone})

    @model_validator(mode="after")
    def _designs_are_clear(self) -> Self:
        if self.compare:
            raise ValueError("'compare' does not apply: each design is set against its base")
        if both := sorted(set(self.polls) & set(self.gallup)):
            raise ValueError(f"{listing(both)} is under both 'polls' and 'gallup'")
        if alone := [name for name, poll in self.gallup.items() if poll.pooled_with == name]:
            raise ValueError(f"{listing(alone)} is pooled with itself")
        return self
