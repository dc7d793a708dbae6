"""An analysis becomes files for a paper: titled figures, tables, and its methods in words."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain, count
from pathlib import Path

import pandas as pd

from poststrat.charts.drawing import filled, placed, save
from poststrat.charts.specs import Spec, intervals
from poststrat.core.names import words
from poststrat.core.progress import progress
from poststrat.io.storage import write_csv, write_text
from poststrat.report import prose
from poststrat.report.estimates import read_analysis
from poststrat.report.latex import as_latex
from poststrat.report.question import QuestionReport
from poststrat.report.views import EVERYONE, View

_LONGEST_PART = 90  # bytes, so that a name stays within the 255 that disks allow


def write_paper(paper: Path) -> None:
    """Write a folder for each question, from the analysis's files beside `paper`."""
    about, table = read_analysis(paper.parent)
    if citations := about.census.citations:
        write_text("\n\n".join(citations) + "\n", paper / "public_data.txt")
    folders = _Names()
    for question in progress(QuestionReport.all_of(table, about), about.name, len(about.questions)):
        folder, names = paper / folders.new(question.name), _Names()
        for method, fit in question.fits.items():
            text = [prose.methods_paragraph(question.name, fit), *prose.references(fit)]
            write_text("\n\n".join(text) + "\n", folder / f"{names.new('methods', method)}.txt")
        for view in question.views:
            _write_table(question, view, folder / names.new("table", *_key(view), view.time))
        for parts, spec in figures(question):
            save([spec], folder / names.new(*parts))


def figures(question: QuestionReport) -> Iterator[tuple[list[str], Spec]]:
    """Yield the recommended method's figures, each with the parts of its name."""
    charts = question.charts()
    trends: dict[tuple[str, ...], list[View]] = {}
    for view in (x for x in question.views if x.method == question.best.method):
        title, notes, key = question.title(view), question.notes(view), [*_key(view), view.time]
        for outlines in question.about.areas.maps * view.is_by_area:
            is_first = outlines is question.about.areas.maps[0]
            gaps = [prose.unmapped(question.about.areas)] * is_first
            spec = filled(charts[outlines.kind], view.rows, title, [*notes, *gaps])
            yield ["map" if is_first else outlines.kind, *key], placed(spec, outlines, view.ends)
        ordered = intervals(question.measure, len(view.rows))
        yield ["intervals", *key], filled(ordered, view.rows, title, notes)
        trends.setdefault(tuple(_key(view)), []).append(view)
    for name, views in trends.items():
        view = views[0]
        if len(views) < 2 or (view.is_by_area and not view.nation):
            continue
        rows = pd.concat([x.rows.assign(time=x.time) for x in views])
        if view.is_by_area:
            rows = pd.DataFrame(
                [x.nation | {"time": x.time, "name": _nation(question, x)} for x in views]
            )
        notes, chart = question.notes(view, over_time=True), charts[question.trend_chart(view)]
        yield ["trend", *name], filled(chart, rows, question.title(view), notes)


def _key(view: View) -> list[str]:
    return [view.method, view.category, view.group * (view.group != EVERYONE)]


def _nation(question: QuestionReport, view: View) -> str:
    whole = question.whole or "Nation"
    return whole if view.nation["name"] == EVERYONE else f"{whole}, {view.nation['name']}"


def _write_table(question: QuestionReport, view: View, stem: Path) -> None:
    measure, rows = question.measure, view.rows
    if view.nation:
        rows = pd.concat(
            [pd.DataFrame([view.nation | {"name": _nation(question, view), "code": ""}]), rows],
            ignore_index=True,
        )
    headings = {"estimate": "Estimate", "lower": "Lower", "upper": "Upper", "raw": "Raw mean"}
    if question.asked.is_weighted:
        headings["direct"] = "Weighted mean"
    amounts = rows[list(headings)].astype(float).rename(columns=headings)
    table = pd.concat([rows["name"].rename(view.noun[0].upper() + view.noun[1:]), amounts], axis=1)
    table.insert(4, "Respondents", rows["respondents"].astype("Int64"), allow_duplicates=True)
    numbers = table.copy()
    if view.is_by_area:
        numbers.insert(1, "Code", rows["code"], allow_duplicates=True)
    if question.about.synthetic:
        numbers["Synthetic"] = True
    write_csv(numbers, f"{stem}.csv")
    written = table.assign(**{x: amounts[x].map(measure.written) for x in headings.values()})
    written["Respondents"] = [f"{x:,}" if pd.notna(x) else "" for x in table["Respondents"]]
    fit, source = (x.replace(" \u00b7", ",") for x in question.notes(view))
    caption = (
        f"{question.title(view).rstrip('.')}. {fit}. "
        f"Lower and Upper bound a {measure.interval}. {source}"
    )
    write_text(as_latex(written, caption), f"{stem}.tex")


class _Names:
    """This names files after users' labels. They stay apart even where a disk ignores case."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def new(self, *parts: str) -> str:
        plain = _stem(part if words(part) else _spelled_out(part) for part in parts)
        spelled = _stem(map(_spelled_out, parts))
        names = chain([plain, spelled], (f"{plain}_{number}" for number in count(2)))
        name = next(x for x in names if x not in self._taken)
        self._taken.add(name)
        return name


def _stem(parts: Iterable[str]) -> str:
    joined = ("_".join(words(part)).encode()[:_LONGEST_PART] for part in parts)
    return "_".join(filter(None, (part.decode(errors="ignore") for part in joined)))


def _spelled_out(label: str) -> str:
    """Name the signs, as they alone may tell two labels apart."""
    return "".join(x if words(x) or x == " " else f" {unicodedata.name(x, '')} " for x in label)
