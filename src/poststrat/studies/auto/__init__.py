"""This study sets `auto` and calibration against MRP, on real items and synthetic issue polls."""

from itertools import product
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveInt

from poststrat.analysis.folder import Folder
from poststrat.analysis.jobs import Job
from poststrat.core.names import Name, Names
from poststrat.core.settings import Settings
from poststrat.studies.study import ItemStudy, LargeSurvey


class AutoSurvey(LargeSurvey):
    """The first two columns of `context` are the usual ones."""

    held_out: list[Name] = Field(
        default=[], description="Questions that played no part in developing the method."
    )
    known: Name | None = Field(
        default=None, description="The question whose true results are given to calibrate to."
    )


class IssueSimulation(Settings):
    correlations: list[Annotated[float, Field(ge=-1, le=1)]] = Field(
        min_length=1, description="Between the issue's and the vote's state and cluster effects."
    )
    cluster_sds: list[NonNegativeFloat] = Field(
        min_length=1, description="Standard deviations of the cluster effects, in logits."
    )
    runs: PositiveInt = Field(description="Runs of each setting.")
    methods: Names = Field(description="The methods to fit.")


class AutoStudy(ItemStudy):
    run_keys = ["data", "survey", "question", "covariates", "rho", "cluster_sd", "repeat"]

    surveys: dict[Name, AutoSurvey] = Field(description="The large surveys, by recipe.")
    size: PositiveInt = Field(description="Respondents in a subsample.")
    repeats: PositiveInt = Field(description="Subsamples of each question.")
    simulation: IssueSimulation = Field(description="The synthetic issue polls.")

    def named_methods(self) -> list[str]:
        return super().named_methods() + self.simulation.methods

    def fits(self, folder: Folder) -> dict[str, Job]:
        jobs = self.item_fits(folder, "run.item_estimates", {"methods", "size", "repeats"})
        simulation = self.simulation
        for rho, sd in product(simulation.correlations, simulation.cluster_sds):
            arguments = {"rho": rho, "cluster_sd": sd, "simulation": simulation}
            jobs[f"synthetic/{rho}_{sd}"] = Job("run.simulated_estimates", arguments=arguments)
        return jobs
