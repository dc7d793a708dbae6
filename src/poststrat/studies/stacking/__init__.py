"""Ornstein's Monte Carlo has a synthetic population whose interactions vary with geography."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from poststrat.analysis.folder import Folder
from poststrat.analysis.jobs import Job
from poststrat.studies.study import Study


class StackingSimulation(Study):
    run_keys = ["rho", "theta", "run"]

    units: PositiveInt = Field(description="How many areas there are.")
    unit_size: PositiveInt = Field(description="People in each.")
    sample_size: PositiveInt = Field(description="Respondents in a sample.")
    thetas: list[float] = Field(min_length=1, description="Strengths of the interactions.")
    rhos: list[Annotated[float, Field(ge=0, lt=1)]] = Field(
        min_length=1, description="Correlations between people's traits."
    )
    runs: PositiveInt = Field(description="Runs of each setting.")
    noise_sd: PositiveFloat = Field(description="The standard deviation of the outcome's noise.")
    cuts: list[float] = Field(min_length=1, description="Where the traits are cut into categories.")
    geography: Literal["package", "paper"] = Field(
        description="Whether the second interaction follows the author's R package or his text."
    )

    def fits(self, folder: Folder) -> dict[str, Job]:
        """Make two jobs for each rho: the odd runs, and the even ones."""
        settings, runs = self.narrowed(), list(range(1, self.runs + 1))
        return {
            f"runs/{rho}_{first}": Job(
                "run.simulate", {}, {"settings": settings, "rho": rho, "runs": runs[first - 1 :: 2]}
            )
            for rho in self.rhos
            for first in runs[:2]
        }

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.sample_size > self.units * self.unit_size:
            raise ValueError("the sample is larger than the population")
        if self.cuts != sorted(set(self.cuts)):
            raise ValueError("cuts must rise")
        return self
