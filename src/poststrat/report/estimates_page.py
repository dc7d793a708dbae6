"""An analysis's page holds its words as HTML, and its numbers for the script to draw."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.analysis.running.findings import About
from poststrat.charts.specs import MOST_NAMED, MOST_SPACED, intervals
from poststrat.report import prose, samples
from poststrat.report.page import render
from poststrat.report.question import QuestionReport
from poststrat.report.views import EVERYONE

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
        "time": about.time or "",
        "everyone": EVERYONE,
    }
    parts = [
        {
            "number": number,
            "name": question.name,
            "asked": question.asked,
            "fits": list(question.fits.values()),
            "data": _data(question),
            **_design(question, sample),
        }
        for number, (question, sample) in enumerate(zip_longest(questions, sampled))
    ]
    render(
        "estimates.html",
        path,
        title=f"Estimates: {about.name}",
        about=about,
        questions=parts,
        shared=shared,
        unmapped=prose.unmapped(areas),
        prose=prose,
    )


def _option(question: QuestionReport) -> str:
    text = ": ".join(dict.fromkeys(filter(None, [question.name, question.asked.wording])))
    return text if len(text) <= _LONGEST_OPTION else f"{text[: _LONGEST_OPTION - 1]}\u2026"


def _data(question: QuestionReport) -> dict[str, Any]:
    """Gather a question's data for the script. A column that views share is stored once."""
    columns: dict[tuple[object, ...], int] = {}

    def stored(column: pd.Series) -> int:
        values = column.astype(object).where(column.notna(), None)
        return columns.setdefault(tuple(values), len(columns))

    views = [
        {
            **{name: value for name, value in vars(view).items() if name != "rows"},
            "title": question.title(view),
            "notes": question.notes(view),
            "trend_chart": question.trend_chart(view),
            "trend_notes": question.notes(view, over_time=True),
            "columns": {x: stored(view.rows[x]) for x in view.rows.columns.drop("name")},
        }
        for view in question.views
    ]
    measure = question.measure
    return {
        "views": views,
        "columns": list(columns),
        "specs": question.charts(),
        "ordered": [[most, intervals(measure, most)] for most in _MOST_ROWS],
        "whole": question.whole,
        "digits": measure.digits,
        "interval": measure.interval,
        "unit": "%" * measure.is_share,
        "is_weighted": question.asked.is_weighted,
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
