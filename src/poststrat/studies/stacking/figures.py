"""These figures follow Ornstein's Figures 1 and 2."""

from collections.abc import Iterator

from poststrat.report.figures import CORRELATION, Axis, Plot, against_truth, line_panels
from poststrat.studies.results import Results, select

PAPER_RHO = 0.4


def plots(study: Results) -> Iterator[Plot]:
    scores = study.scores
    run = {
        "rho": min(scores["rho"], key=lambda rho: abs(rho - PAPER_RHO)),
        "theta": scores["theta"].max(),
        "run": scores["run"].min(),
    }
    rows = select(study.estimates, run)
    yield Plot(
        "ornstein_figure_1",
        f"After Ornstein's Figure 1: the first run at theta {run['theta']:g}, rho {run['rho']:g}.",
        rows[[*run, "method", "state", "estimate", "lower", "upper", "truth"]],
        [against_truth(rows, "True mean", scale=1)],
    )
    yield Plot(
        "ornstein_figure_2",
        "After Ornstein's Figure 2: means over the runs, as the interactions grow.",
        *line_panels(scores, "theta", "theta", [CORRELATION, Axis("mae", "MAE", 1)], ["rho"]),
    )
