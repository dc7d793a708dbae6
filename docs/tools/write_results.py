"""Write the figures of the manual and the README from the results of `replicate`."""

from pathlib import Path

import click
import duckdb
import pandas as pd
from marked import TOP, filled, places, table
from score_tables import Layout

from poststrat.core.settings import read_yaml
from poststrat.studies.registry import STUDIES_DIR
from poststrat.studies.replication.claims import tally

LAYOUT = Layout.model_validate(read_yaml(Path(__file__).with_name("results.yaml")))
PAGES = ("README.md", "docs/results.md", "docs/reference/comparisons.md")
DATA = {"development": "Development", "held_out": "Held out", "synthetic": "Synthetic"}


def read_scores(results: Path) -> dict[str, pd.DataFrame]:
    files = results.glob("*/scores.csv")
    scores = {file.parent.name: pd.read_csv(file, dtype={"sample": "str"}) for file in files}
    return {name: x.assign(mse=x["rmse"] ** 2) for name, x in scores.items()}


def read_report(results: Path) -> dict[str, pd.DataFrame]:
    """Read the replication's own tables, of which a run of single studies has none."""
    if not (file := results / "results.duckdb").is_file():
        return {}
    with duckdb.connect(file, read_only=True) as database:
        return {x: database.table(x).df() for x in ("about", "claims", "auto_targets", "studies")}


def is_full(results: Path, report: dict[str, pd.DataFrame]) -> bool:
    """Say whether all that records a preset, the report and each figure, has the full one."""
    records = [pd.read_csv(x, nrows=1) for x in results.glob("*/figures/*.csv")]
    records += [report["about"]] if report else []
    return {preset for x in records for preset in x.get("preset", [])} == {"full"}


def claims_table(claims: pd.DataFrame) -> str:
    kinds = claims["analogue"].map({True: " (analogue)", False: ""})
    kinds += claims["synthetic"].map({True: " (synthetic)", False: ""})
    found = (claims["measure"] + ": " + claims["ours"] + kinds).fillna("")
    columns = [claims["paper"], claims["claim"], claims["stated"].fillna(""), found]
    notes = claims["note"].where(claims["ours"].notna())  # The page says why some have no figure.
    judged = ("**" + claims["verdict"] + ".** " + notes.fillna("")).str.strip()
    rows = zip(*columns, claims["test"], judged, strict=True)
    return table(["Paper", "Claim", "Stated", "Found here", "Test", "Verdict"], rows)


def comparisons_table(measured: pd.DataFrame) -> str:
    """Give each comparison of errors a row for each study, and a column for each kind of data."""
    measured = measured[~measured["measure"].str.startswith("coverage")].dropna(subset="ours")
    study = measured["source"].str.replace(r" \(.*", "", regex=True)
    measure = measured["measure"].str.removeprefix("change in ")
    rows = measured.groupby(["claim", study, measure], sort=False)
    lines = (
        [*keys, *("; ".join(group.loc[group["data"] == x, "ours"]) for x in DATA)]
        for keys, group in rows
    )
    return table(["Comparison", "Study", "Measure", *DATA.values()], lines)


def report_parts(report: dict[str, pd.DataFrame]) -> dict[str, str]:
    about, claims = report["about"], report["claims"]
    return {
        "versions": f"The run used {about['versions'].item()}.",
        "tally": tally(claims, "the papers' "),
        "claims": claims_table(claims),
        "comparisons": comparisons_table(report["auto_targets"]),
    }


def parts(results: Path, layout: Layout, trial: bool = False) -> dict[str, str]:
    """Write each part of a page for which the folder has all the studies."""
    scores, report = read_scores(results), read_report(results)
    if not (trial or is_full(results, report)):
        raise SystemExit(f"{results} is no full run. The small preset's figures mean nothing.")
    written = {
        name: layout.written(name, scores)
        for name, each in layout.tables.items()
        if all(part.study in scores for part in each.parts)
    }
    with_claims = {file.parent.name for file in STUDIES_DIR.glob("*/claims.yaml")}
    if report and (trial or with_claims <= set(report["studies"]["study"])):
        written |= report_parts(report)
    return written


@click.command()
@click.argument("results", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--trial", is_flag=True, help="Take a small run, and only print.")
def main(results: Path, trial: bool) -> None:
    """Write the manual's figures from RESULTS. Those of studies that it lacks stay as they are."""
    written = parts(results, LAYOUT, trial)
    for page in (TOP / x for x in PAGES):
        names = places(page)
        text = filled(page, {x: written[x] for x in names if x in written})
        if trial:
            click.echo(text)
        else:
            page.write_text(text, encoding="utf-8")
        if left := [x for x in names if x not in written]:
            click.echo(f"{page.name}: left {', '.join(left)}, for want of a study.", err=True)


if __name__ == "__main__":
    main()
