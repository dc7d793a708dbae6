"""This study repeats Auslen's simulations of cluster samples."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from poststrat.analysis.folder import Folder
from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frames import FRAME
from poststrat.core.errors import listing
from poststrat.core.names import Name, Names
from poststrat.studies.study import Study

Effect = Literal["race", "state", "region", "stratum", "stratum_state", "stratum_region"]
OtherDesign = Literal["random", "more_clusters", "larger_clusters"]

CLUSTER = "cluster"
NOTHING_VARIED = "none"
BY_POSTERIOR = "_posterior"


class Case(NamedTuple):
    """A case is one synthetic population."""

    varied: str
    sigma: float
    run: int


class ClusterSimulation(Study):
    run_keys = ["design", *Case._fields]

    voters: PositiveInt = Field(description="The size of the population.")
    strata: PositiveInt = Field(description="How many strata it has.")
    stratum_concentration: PositiveFloat = Field(
        description="The Dirichlet parameter. A larger one makes states' strata more alike."
    )
    clusters: PositiveInt = Field(description="Clusters in each region and stratum.")
    cluster_size: PositiveInt = Field(description="Voters in each cluster.")
    varied: list[Effect] = Field(
        min_length=1, description="The effects whose standard deviations are varied, one at a time."
    )
    sigmas: list[NonNegativeFloat] = Field(
        min_length=1, description="The standard deviations that they take."
    )
    base_sigma: NonNegativeFloat = Field(description="That of the other effects.")
    vote_slope_sd: NonNegativeFloat = Field(
        description="The standard deviation of the slope on a state's vote."
    )
    runs: PositiveInt = Field(description="Runs of each setting.")
    posterior_runs: NonNegativeInt = Field(
        description="Runs for the methods that are not in `terms`."
    )
    jobs: PositiveInt = Field(description="How many jobs share the runs. It changes no result.")
    terms: dict[Name, Annotated[list[str], Field(min_length=1)]] = Field(
        description="The random intercepts of each maximum-likelihood model. As a method, "
        "`NAME_posterior` is the same model's posterior."
    )
    other_designs: dict[OtherDesign, Names] = Field(
        description="Which methods are also fitted to each other design."
    )

    def named_methods(self) -> list[str]:
        """List the methods that `terms` does not define."""
        others = [name for names in self.other_designs.values() for name in names]
        named = [*super().named_methods(), *others]
        return [name for name in named if name.removesuffix(BY_POSTERIOR) not in self.terms]

    def cases(self) -> list[Case]:
        """List the cases. The setting with every sigma at its base is listed once for each run."""
        settings = dict.fromkeys(
            (NOTHING_VARIED if sigma == self.base_sigma else varied, sigma)
            for varied in self.varied
            for sigma in self.sigmas
        )
        return [Case(*each, run) for run in range(1, self.runs + 1) for each in settings]

    def fits(self, folder: Folder) -> dict[str, Job]:
        inputs = {"frame": FRAME.format(source="public", year=1980, scheme="three")}
        settings = self.narrowed()
        return {
            f"runs/{batch}": Job(
                "run.simulate_batch", inputs, {"settings": settings, "batch": batch}
            )
            for batch in range(min(self.jobs, len(self.cases())))
        }

    def scoring(self, folder: Folder) -> Job:
        return Job("scores.evaluate", arguments={"settings": self})

    def fits_in(self, run: int) -> list[tuple[str, str]]:
        """List the design and method of each fit in a run."""
        return [
            (design, method)
            for design, methods in [(CLUSTER, self.methods), *self.other_designs.items()]
            for method in self.methods
            if method in methods and (method in self.terms or run <= self.posterior_runs)
        ]

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        for name, values in (("varied", self.varied), ("sigmas", self.sigmas)):
            if len(set(values)) < len(values):
                raise ValueError(f"{name} has a value twice")
        columns = ["race", "state", "region", "stratum"]
        for name, terms in self.terms.items():
            if unknown := [term for term in terms if not set(term.split(":")) <= set(columns)]:
                raise ValueError(
                    f"the terms of {name} include {listing(unknown)}, but the simulation has "
                    f"only {listing(columns)}"
                )
        if not self.fits_in(self.runs):
            raise ValueError("with no method from `terms`, runs cannot exceed posterior_runs")
        return self
