"""An analysis's page holds its words as HTML, and its numbers for the script to draw."""

from collections.abc import Iterator, Sequence
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.findings import About
from poststrat.analysis.running.regressions import COLUMNS, REGRESSIONS
from poststrat.charts.measure import Measure
from poststrat.charts.specs import MOST_NAMED, MOST_SPACED, intervals
from poststrat.charts.words import capital, in_words
from poststrat.io.storage import FORMULA
from poststrat.multilevel.families import BINOMIAL
from poststrat.report import columns, latex, prose, samples
from poststrat.report.elections import SEATS, WINNER
from poststrat.report.fits import FitSummary
from poststrat.report.page import render
from poststrat.report.question import QuestionReport
from poststrat.report.views import BY, EVERYONE, View

_LONGEST_OPTION = 70
_MOST_ROWS = [MOST_SPACED, MOST_NAMED, 10**9]  # of each form of the chart of intervals


def write_estimates_page(
    questions: Sequence[QuestionReport], about: About, sampled: Sequence[pd.DataFrame], path: Path
) -> None:
    """Write an analysis's page. `sampled` holds each question's sample diagnostics."""
    areas = about.areas
    shared = {
        "questions": [[question.name, _option(question)] for question in questions],
        "names": areas.names,
        "within": areas.within,
        "maps": [vars(outlines) for outlines in areas.maps],
        "everyone": EVERYONE,
        "by": BY,
        "groups": "Effect or arm" if about.treatment else "Subgroup",
        "winner": WINNER,
        "seats": SEATS,
        "unmapped": areas.unmapped,
        "synthetic": bool(about.synthetic),
        "formula": FORMULA.pattern,
        "special": latex.SPECIAL,
    }
    parts = [
        {
            "number": number,
            "name": question.name,
            "asked": question.asked,
            "fits": list(question.fits.values()),
            "data": _data(question),
            "recorded": {method: list(_recorded(fit)) for method, fit in question.fits.items()},
            **_design(question, sample),
        }
        for number, (question, sample) in enumerate(zip_longest(questions, sampled))
    ]
    render(
        "estimates.html",
        path,
        title=f"Estimates: {in_words(about.name)}",
        about=about,
        questions=parts,
        shared=shared,
        prose=prose,
    )


def _recorded(fit: FitSummary) -> Iterator[tuple[str, pd.DataFrame, str]]:
    """Yield the tables in a fit's record, each with its title and a note on how to read it."""
    bounds = f"Lower and upper are the ends of the {100 * fit.level:g}% interval."
    if items := fit.record.get("items"):
        signs = "An item with a negative discrimination runs the other way; one near 0 adds little."
        yield "The scale's items", _written(pd.DataFrame(items)), f"{signs} {bounds}"
    if len(terms := pd.DataFrame(fit.record.get(REGRESSIONS), columns=COLUMNS)):
        # The rest of the page is in per cent, so a slope would be read as that of one point.
        unit = ", as a share from 0 to 1: divide its slope by 100 for one point" * fit.is_share
        notes = [f"In a formula, \u201cestimate\u201d is the area's true opinion{unit}."]
        if (terms["family"] == BINOMIAL.name).any():
            notes.append("A binomial regression's coefficients are in log-odds.")
        yield "Regressions on the estimates", _written(terms), " ".join([*notes, bounds])


def _written(table: pd.DataFrame) -> pd.DataFrame:
    table = table.replace("", None).dropna(axis="columns", how="all")
    texts = table.map(lambda x: f"{x:.3g}" if isinstance(x, float) else x, "ignore")
    return texts.fillna("-").rename(columns=lambda x: "SD" if x == "sd" else capital(x))


def _option(question: QuestionReport) -> str:
    text = ": ".join(dict.fromkeys([capital(in_words(question.name)), question.wording]))
    return text if len(text) <= _LONGEST_OPTION else f"{text[: _LONGEST_OPTION - 1]}\u2026"


def _data(question: QuestionReport) -> dict[str, Any]:
    """Gather a question's data for the script. A column that views share is stored once."""
    stored: dict[tuple[object, ...], int] = {}
    measures = list(dict.fromkeys(view.measure for view in question.views))

    def number(column: pd.Series) -> int:
        values = column.astype(object).where(column.notna(), None)
        return stored.setdefault(tuple(values), len(stored))

    def described(view: View) -> dict[str, Any]:
        rows = view.rows.drop(columns="name") if view.is_by_area else view.rows
        table = columns.for_reading(question, view)
        return {
            **{name: value for name, value in vars(view).items() if name != "rows"},
            "measure": measures.index(view.measure),
            "as_gaps": view.as_gaps,
            "answer": in_words(view.category),
            "when": question.when(view.time),
            "title": question.title(view),
            "notes": question.notes(view),
            "trend_chart": question.trend_chart(view),
            "trend_notes": question.notes(view, over_time=True),
            "columns": {name: number(column) for name, column in rows.items()},
            "table": table,
            "spreadsheet": columns.for_spreadsheets(question, view),
            "latex": latex.outline([heading for heading, _ in table]),
        }

    return {
        "views": [described(view) for view in question.views],
        "columns": list(stored),
        "measures": [_drawn_by(question, measure) for measure in measures],
        "methods": {method: fit.title for method, fit in question.fits.items()},
        "whole": question.whole,
        "period": question.period,
    }


def _drawn_by(question: QuestionReport, measure: Measure) -> dict[str, Any]:
    return {
        "specs": question.charts(measure),
        "ordered": [
            [most, as_gaps, intervals(measure, most, not measure.name, as_gaps)]
            for most, as_gaps in product(_MOST_ROWS, (False, True))
        ],
        "digits": measure.digits,
        "label": measure.label,
        "interval": measure.interval,
        "gap": measure.gap,
        "unit": "%" * (measure.is_share and not measure.name),
    }


def _design(question: QuestionReport, sample: pd.DataFrame | None) -> dict[str, object]:
    """Describe the clusters and strata, if the poll has them."""
    coverage, table = [question.coverage], None
    facts = {} if sample is None else samples.overview(sample)
    if "clusters" in facts:
        coverage.append(
            f"They come from {facts['clusters']} clusters, and {facts['areas with one cluster']} "
            "areas have just one."
        )
    if "mean mix distance" in facts:
        coverage.append(f"The mean mix distance is {facts['mean mix distance']}. {samples.MIX}")
    if sample is not None and len(coverage) > 1 and len(sample) <= MOST_NAMED:
        table = samples.readable(sample)
    note = "Each stratum's share of the area's sample, and of its people in the frame."
    return {
        "coverage": " ".join(coverage),
        "design": table,
        "design_note": note * ("mean mix distance" in facts),
    }
