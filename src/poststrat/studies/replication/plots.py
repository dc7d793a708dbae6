"""Each study's figures are marked with what a reader must know if one travels alone."""

from collections.abc import Iterator
from pathlib import Path

from poststrat.charts.drawing import save
from poststrat.io.storage import write_csv
from poststrat.report.figures import CORRELATION, MAE, Plot, dot_panels
from poststrat.studies.results import Results, read_results

SMALL = "Small preset: a check of the workflow, and no evidence."


def write_figures(preset: str, figures: Path) -> None:
    figures.mkdir(parents=True, exist_ok=True)
    for plot in study_plots(read_results(figures.parent), preset):
        write_csv(plot.numbers, figures / f"{plot.name}.csv")
        save(plot.charts, figures / plot.name, ["pdf", "png"])


def study_plots(study: Results, preset: str) -> Iterator[Plot]:
    for plot in (x for x in study.own("plots", _mean_scores)(study) if x.charts):
        synthetic = study.about.synthetic or "synthetic" in plot.name
        mark = "Synthetic data. " * synthetic
        if warning := mark + SMALL * (preset == "small"):
            for chart in plot.charts:
                chart["title"] = chart.get("title", {"text": " "}) | {"subtitle": warning}
        numbers = plot.numbers.assign(synthetic=synthetic, preset=preset)
        yield Plot(plot.name, mark + plot.caption, numbers, plot.charts)


def _mean_scores(study: Results) -> Iterator[Plot]:
    drawn = dot_panels(study.scores.assign(score="mean"), ["method"], ["score"], [MAE, CORRELATION])
    yield Plot("methods", "Each method's scores, averaged over all its fits.", *drawn)
