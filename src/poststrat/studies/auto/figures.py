"""These figures show mean scores on the real items, and on the synthetic polls."""

from collections.abc import Iterator

from poststrat.report.figures import CORRELATION, MAE, Axis, Plot, dot_panels
from poststrat.studies.results import Results


def plots(study: Results) -> Iterator[Plot]:
    axes = [MAE, CORRELATION, Axis("coverage", "90% coverage (%)", reference=90)]
    synthetic = study.scores["data"] == "synthetic"
    real = study.scores[~synthetic]
    real = real.assign(covariates=real["covariates"].map("{} covariates".format))
    yield Plot(
        "auto_items",
        "Means over subsamples of real items. auto_calibrated also knows each state's vote.",
        *dot_panels(real, ["data", "covariates"], ["method"], axes),
    )
    yield Plot(
        "auto_synthetic_issues",
        "Means over issue polls, by the correlation of vote and issue effects and by the spread "
        "of cluster effects.",
        *dot_panels(study.scores[synthetic], ["rho", "cluster_sd"], ["method"], axes),
    )
