"""One DuckDB file holds every estimate and score, described by SQL comments."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

import pandas as pd

from poststrat.frames.sql_files import new_database, scan_parquet
from poststrat.studies.replication.outline import outline
from poststrat.studies.results import Results


def write_database(
    studies: Mapping[str, Results], tables: Mapping[str, pd.DataFrame], folder: Path
) -> None:
    """Write results.duckdb: `tables`, and the studies' `scores` and `estimates` under `folder`."""
    described = outline()
    with new_database(folder / "results.duckdb") as database:
        for name, table in tables.items():
            database.from_df(table).create(name)
        for name, study in studies.items():
            database.register(f"{name}_scores", study.scores)
            estimates = scan_parquet(database, folder / name / "estimates.parquet")
            database.register(f"{name}_estimates", estimates)
        for kind in ("scores", "estimates"):
            parts = (f"SELECT '{name}' AS study, * FROM {name}_{kind}" for name in studies)
            database.execute(f"CREATE TABLE {kind} AS {' UNION ALL BY NAME '.join(parts)}")
        for name in [*tables, "scores", "estimates"]:
            database.execute(f"COMMENT ON TABLE {name} IS {_quoted(described.tables[name])}")
            for column in database.table(name).columns:
                texts = [x for key, x in described.columns.items() if fnmatchcase(column, key)]
                if texts:
                    target = name + "." + _quoted(column, '"')
                    database.execute(f"COMMENT ON COLUMN {target} IS {_quoted(texts[0])}")


def _quoted(text: str, mark: str = "'") -> str:
    """Quote text for SQL, since COMMENT takes no parameters."""
    return mark + text.replace(mark, 2 * mark) + mark
