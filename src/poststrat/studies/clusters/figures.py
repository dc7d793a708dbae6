"""These figures follow Auslen's Figures 2 and 4."""

from collections.abc import Iterator

from poststrat.report.figures import CHANGE_SHARE, CORRELATION, IMPROVED, MAE, Plot, dot_panels
from poststrat.studies.results import Results, compared, select

PLAIN, CLUSTERED = ["mrp", "deep_mrp"], ["cmrp", "deep_cmrp"]
BARS = "Points are means, and bars cover 95% of the runs."


def plots(study: Results) -> Iterator[Plot]:
    conditions = ["varied", "sigma"]
    rows = select(study.scores, {"design": ["random", "cluster"], "method": PLAIN})
    yield Plot(
        "auslen_figure_2",
        f"After Auslen's Figure 2: MRP on simple random and on cluster samples. {BARS}",
        *dot_panels(rows, conditions, ["design", "method"], [MAE, CORRELATION], bars=True),
    )
    designs = ["cluster", "more_clusters", "larger_clusters"]
    rows = select(study.scores, {"design": designs, "method": "mrp"})
    yield Plot(
        "auslen_pooling_simulation",
        f"MRP with twice the clusters, and with clusters twice as large. {BARS}",
        *dot_panels(rows, conditions, ["design"], [MAE, CORRELATION], bars=True),
    )
    rows = select(study.scores, {"design": "cluster", "method": PLAIN + CLUSTERED})
    if len(compared(rows)):
        is_clustered, changes = rows["method"].isin(CLUSTERED), [CHANGE_SHARE, IMPROVED]
        rows = rows.assign(**{x.column: rows[x.column].where(is_clustered) for x in changes})
        yield Plot(
            "auslen_figure_4",
            f"After Auslen's Figure 4: each CMRP against its MRP twin, on cluster samples. {BARS}",
            *dot_panels(rows, conditions, ["method"], [MAE, *changes], bars=True),
        )
