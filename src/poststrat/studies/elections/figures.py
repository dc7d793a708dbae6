"""These figures follow Auslen's Figure 5, and add every method's scores and one fit's maps."""

from collections.abc import Iterator

import pandas as pd

from poststrat.report import samples
from poststrat.report.figures import CHANGES, CORRELATION, MAE, Plot, dot_panels, state_maps
from poststrat.report.page import Section
from poststrat.studies.gallup import ANALOGUE
from poststrat.studies.results import Results, compared, models, select


def plots(study: Results) -> Iterator[Plot]:
    clustered = ["cmrp", "deep_cmrp"]
    rows = compared(select(study.scores, {"specification": "paper", "method": clustered}))
    yield Plot(
        "auslen_figure_5",
        "After Auslen's Figure 5: each CMRP against its MRP twin. Points are means over a "
        f"poll's vote questions. {ANALOGUE}",
        *dot_panels(rows, ["survey"], ["method"], CHANGES),
    )
    fitted = models(study.scores).assign(score="mean")
    baselines = fitted["coverage"].isna()
    fitted = fitted.assign(specification=fitted["specification"].mask(baselines, "no poll"))
    yield Plot(
        "methods",
        "Every model and baseline, averaged over all polls and questions. Polls on which auto was "
        "developed are among them.",
        *dot_panels(fitted, ["specification", "method"], ["score"], [MAE, CORRELATION]),
    )
    fits = study.estimates.dropna(subset=["estimate", "lower"])
    keys = [*study.keys, "method"]
    papers = select(fits, {"specification": "paper", "method": "cmrp"})
    fits = papers if len(papers) else fits
    last = fits.sort_values("year", kind="stable")[keys].iloc[-1]
    rows = select(fits, dict(zip(keys, last, strict=True)))
    titles = {"estimate": "Estimate", "truth": "Result"}
    titles |= {"lower": "90% interval, lower end", "upper": "90% interval, upper end"}
    yield Plot(
        "state_maps",
        "The Democratic share by state, from {method} ({specification}) on {question} in "
        "{survey}.".format_map(last),
        rows[["state", *keys, *titles]],
        state_maps({title: rows.assign(estimate=rows[x]) for x, title in titles.items()}),
    )


def add_to_section(section: Section, study: Results) -> None:
    if "diagnostics" not in study.tables:
        return
    polls = {x: y.drop(columns="survey") for x, y in study.tables["diagnostics"].groupby("survey")}
    lines = [{"poll": poll} | samples.overview(rows) for poll, rows in polls.items()]
    section.tables[f"Who is in each poll. {samples.MIX}"] = pd.DataFrame(lines).fillna("-")
    for poll, rows in polls.items():
        section.details[f"Sample by state: {poll!s}"] = samples.readable(rows)
