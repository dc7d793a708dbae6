"""The demo fits subsamples of a real survey, and analyses a synthetic poll."""

from pydantic import Field

from poststrat.analysis.settings import Estimation
from poststrat.core.settings import Settings
from poststrat.studies.subsampling import Subsampling

DEMO_ANALYSIS = "demo_synthetic"


class Demo(Settings):
    real: Subsampling = Field(description="Subsamples of a real survey.")
    synthetic: Estimation = Field(description="An analysis of the synthetic poll.")

    def named_methods(self) -> list[str]:
        return self.real.named_methods() + self.synthetic.methods
