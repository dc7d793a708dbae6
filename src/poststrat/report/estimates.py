"""An analysis's tables, its summary and its page are written here."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
from pydantic import TypeAdapter

from poststrat.analysis.running.findings import About
from poststrat.analysis.running.regressions import COLUMNS, REGRESSIONS
from poststrat.analysis.running.runs import keyed
from poststrat.charts.measure import EFFECT, GAP_IN_GROUP
from poststrat.io.storage import TABLE_WRITERS, write_csv, write_text
from poststrat.report.elections import seats
from poststrat.report.estimates_page import write_estimates_page
from poststrat.report.question import QuestionReport
from poststrat.report.views import KEYS, OPTIONAL, RECORD, VALUES, group_columns

_ABOUT = TypeAdapter(About)


def write_analysis(
    about: About, table: pd.DataFrame, folder: Path, sampled: Sequence[pd.DataFrame] = ()
) -> None:
    """Write the tables in each format, and fits.csv, about.json, the page and summary.

    `sampled` holds each question's sample diagnostics, in the order of the table.
    """
    area, times = about.areas.level, [about.time] if about.time else []
    table = table.assign(survey="+".join(about.surveys), synthetic=bool(about.synthetic))
    table = table.astype({"weighted": "boolean", "left_out": "Int64"})
    first = ["survey", *KEYS]
    last = [*VALUES, *table.columns.intersection(OPTIONAL), *RECORD, "synthetic"]
    is_cut, grouped = table["cut"], [*first, "by", *group_columns(table)]
    by_area = table[(table["by"] == area) & ~is_cut]
    of_cuts = [x for x in last if x not in RECORD]
    of_areas = [x for x in last if x not in [*GAP_IN_GROUP, *EFFECT]]
    questions = list(QuestionReport.all_of(table, about))
    winners = by_area.reindex(columns=[*first, area, *times, "winning", "synthetic"])
    totals = [
        keyed(seats(fit), survey=table["survey"].iloc[0], question=x.name, method=method)
        for x in questions
        for method, fit in x.fits.items()
    ]
    outputs = {
        "estimates": by_area[[*first, area, *times, *of_areas]],
        "subgroups": table.loc[(table["by"] != area) & ~is_cut, [*grouped, *last]],
        # These stand apart, so that the categories of the other two sum to one.
        "cuts": table.loc[is_cut, [*grouped, *of_cuts]],
        "winners": winners.dropna(subset="winning").rename(columns={"winning": "probability"}),
        "seats": pd.concat(totals, ignore_index=True).assign(synthetic=bool(about.synthetic)),
    }
    for name, output in outputs.items():
        for ending, write in TABLE_WRITERS.items():
            write(output, folder / f"{name}{ending}")
    diagnostics = _diagnostics(by_area, questions)
    write_csv(diagnostics, folder / "fits.csv")
    write_csv(_regressions(about), folder / "regressions.csv")
    write_text(_ABOUT.dump_json(about).decode(), folder / "about.json")
    write_estimates_page(questions, about, sampled, folder / "report.html")

    overview = diagnostics[[*KEYS, "respondents", "left_out", "areas_sampled", "weighted"]]
    overview = overview.dropna(axis="columns")  # a projection has no areas with respondents
    cautions = [
        f"{question.name}: {caution}"
        for question in questions
        for caution in dict.fromkeys(question.best.cautions())
    ]
    lines = [about.warning, overview.to_string(index=False), *about.notes, *cautions]
    lines.append(f"Table: {folder / 'estimates.csv'}\nReport: {folder / 'report.html'}\n")
    write_text("\n\n".join(filter(None, lines)), folder / "summary.txt")


def read_analysis(folder: Path) -> tuple[About, pd.DataFrame]:
    """Read back what `write_analysis` was given."""
    about = _ABOUT.validate_json((folder / "about.json").read_bytes())
    areas = pd.read_parquet(folder / "estimates.parquet").assign(by=about.areas.level)
    if (file := folder / "winners.parquet").exists() and len(winners := pd.read_parquet(file)):
        areas = areas.merge(winners.rename(columns={"probability": "winning"}), how="left")
    tables = [x.assign(cut=False) for x in (areas, pd.read_parquet(folder / "subgroups.parquet"))]
    if (cuts := folder / "cuts.parquet").exists():  # Release 0.2.0 wrote none.
        tables.append(pd.read_parquet(cuts).assign(cut=True))
    return about, pd.concat(tables, ignore_index=True)


def _regressions(about: About) -> pd.DataFrame:
    rows = [
        {"question": question, "method": method, **row}
        for question, asked in about.questions.items()
        for method, record in asked.records.items()
        for row in record.get(REGRESSIONS, [])
    ]
    return pd.DataFrame(rows, columns=["question", "method", *COLUMNS])


def _diagnostics(by_area: pd.DataFrame, questions: Sequence[QuestionReport]) -> pd.DataFrame:
    """Make a row for each fit, with all that its method recorded. Nested records stay JSON."""
    fits = {(x.name, method): fit for x in questions for method, fit in x.fits.items()}
    rows = []
    for row in by_area.drop_duplicates(KEYS)[[*KEYS, *RECORD]].to_dict("records"):
        fit = fits[row["question"], row["method"]]
        record = {key: value for key, value in fit.record.items() if key != "seats"}
        row |= {"respondents": fit.used, "areas_sampled": fit.sampled}
        record.pop(REGRESSIONS, None)
        record["lacking"] = record.pop("left_out", {})
        for key, value in record.items():
            row.setdefault(key, json.dumps(value) if isinstance(value, dict | list) else value)
        rows.append(row)
    return pd.DataFrame(rows).astype({"areas_sampled": "Int64"})
