"""This figure follows Auslen's Figure 3."""

from collections.abc import Iterator

from poststrat.report.figures import CHANGES, Plot, dot_panels
from poststrat.studies.results import Results, compared, select


def plots(study: Results) -> Iterator[Plot]:
    designs = ["more_clusters", "larger_clusters", "gallup_plus_anes"]
    rows = compared(select(study.scores, {"design": designs, "method": ["mrp", "deep_mrp"]}))
    yield Plot(
        "auslen_figure_3",
        "After Auslen's Figure 3: each enlarged sample against its base. Points are means over "
        "a year's questions and repeats. All but gallup_plus_anes are analogues.",
        *dot_panels(rows, ["year"], ["design", "method"], CHANGES),
    )
