"""Write the tables of docs/results.md and the README from the results of `replicate`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click
import duckdb
import pandas as pd
from marked import TOP, filled, table

from poststrat.core.settings import read_yaml
from poststrat.studies.registry import STUDIES
from poststrat.studies.replication.claims import tally
from poststrat.studies.replication.provenance import without_folders
from poststrat.studies.results import read_results, select

HEADLINE = Path(__file__).with_name("headline.yaml")
PARTS = {"development": "Development", "held_out": "Held out", "synthetic": "Synthetic"}


def headline(scores: Mapping[str, pd.DataFrame], layout: dict[str, Any], trial: bool) -> str:
    rows = []
    for label, row in layout["rows"].items():
        cells = []
        for column in layout["columns"]:
            wanted = row.get("where", {}) | row["cells"].get(column, {})
            fits = select(scores.get(row["study"], pd.DataFrame()), wanted)
            if column in row["cells"] and fits.empty and not trial:
                raise SystemExit(f"{row['study']} has no scores with {wanted}: see {HEADLINE}.")
            is_filled = column in row["cells"] and not fits.empty
            cells.append(f"{100 * fits['mae'].mean():.1f}" if is_filled else "")
        rows.append([label, *cells])
    return table(["", *layout["columns"].values()], rows)


def claims_table(claims: pd.DataFrame) -> str:
    kinds = claims["analogue"].map({True: " (analogue)", False: ""})
    kinds += claims["synthetic"].map({True: " (synthetic)", False: ""})
    found = (claims["measure"] + ": " + claims["ours"] + kinds).fillna("")
    columns = [claims["paper"], claims["claim"], claims["stated"].fillna(""), found]
    judged = ("**" + claims["verdict"] + ".** " + claims["note"].fillna("")).str.strip()
    rows = zip(*columns, claims["test"], judged, strict=True)
    return table(["Paper", "Claim", "Stated", "Found here", "Test", "Verdict"], rows)


def summary_block(summary: str) -> str:
    """The tables as the study prints them, and then what it skipped, as prose."""
    tables, *skipped = without_folders(summary).rstrip().split("\n\nSkipped: ")
    return "\n\n".join([f"```text\n{tables}\n```", *(f"Skipped: {x}" for x in skipped)])


def comparisons_table(measured: pd.DataFrame) -> str:
    measured = measured.dropna(subset="ours")
    data = measured["data"].map(PARTS).fillna("").str.cat(measured["source"], ": ").str.lstrip(": ")
    found = measured["measure"] + ": " + measured["ours"]
    return table(["Comparison", "Data", "Found"], zip(measured["claim"], data, found, strict=True))


def pages(results: Path, top: Path, layout: dict[str, Any], trial: bool) -> dict[Path, str]:
    """The new text of each page."""
    with duckdb.connect(results / "results.duckdb", read_only=True) as database:
        about, claims, measured, listed = (
            database.table(name).df() for name in ("about", "claims", "auto_targets", "studies")
        )
    if about["preset"].item() != "full" and not trial:
        raise SystemExit(f"{results} holds the small preset, whose figures mean nothing.")
    if absent := [x for x in STUDIES if x not in set(listed["study"]) and not trial]:
        raise SystemExit(f"{results} lacks {', '.join(absent)}. Run replicate first.")
    parts, scores = {}, {}
    for name in listed["study"]:
        study = read_results(results / name)
        scores[name] = study.scores
        parts[name] = summary_block(study.summary)
    parts["versions"] = f"This run used {about['versions'].item()}."
    verdicts = tally(claims, "the papers' ")
    parts["claims"] = f"{verdicts}\n\n{claims_table(claims)}"
    parts["comparisons"] = comparisons_table(measured)
    manual, readme = top / "docs/results.md", top / "README.md"
    in_brief = {"headline": headline(scores, layout, trial), "claims": verdicts}
    return {manual: filled(manual, parts), readme: filled(readme, in_brief)}


@click.command()
@click.argument("results", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--trial", is_flag=True, help="Take a small or partial run, and only print.")
def main(results: Path, trial: bool) -> None:
    """Write the manual's figures from the RESULTS folder of a full replicate."""
    for path, text in pages(results, TOP, read_yaml(HEADLINE), trial).items():
        if trial:
            click.echo(text)
        else:
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
