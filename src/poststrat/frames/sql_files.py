"""DuckDB runs the SQL files in sql/, within a job's memory and threads."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import pandas as pd

from poststrat.io.storage import atomic

SQL_DIR = Path(__file__).parent / "sql"

# DuckDB's defaults follow the whole machine, of which a scheduler may grant a job very little.
_LIMITS = {"threads": 1, "async_threads": 0, "memory_limit": "1GB"}
_DISK_FAULTS = (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


@contextmanager
def connect(path: str | Path = ":memory:") -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database on one thread. A fault of the disk is an OSError."""
    try:
        # By default all the jobs in one folder would spill to the same files in ./.tmp.
        with TemporaryDirectory(prefix="poststrat-") as spill:
            config: dict[str, Any] = {**_LIMITS, "temp_directory": spill}
            with duckdb.connect(path, config=config) as database:
                yield database.execute("SET enable_progress_bar = false")
    except _DISK_FAULTS as error:
        raise OSError(f"DuckDB stopped: {str(error).splitlines()[0]}") from None


@contextmanager
def new_database(path: str | Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Open a database that becomes the file `path`, only if all its tables reach the disk."""
    # DuckDB keeps a log beside the file, and cannot where the path holds a "?".
    with TemporaryDirectory(prefix="poststrat-") as folder:
        built = Path(folder, "new.duckdb")
        with connect(built) as database:
            yield database
            database.execute("CHECKPOINT")  # Closing would do this too, but hide a failure.
        with atomic(path) as scratch:
            shutil.copyfile(built, scratch)


def scan_parquet(
    database: duckdb.DuckDBPyConnection, *paths: str | Path
) -> duckdb.DuckDBPyRelation:
    """Scan exactly these files. DuckDB takes a path for a pattern, and ~ for a home."""
    patterns = [glob.escape(str(Path(path).absolute())) for path in paths]
    return database.read_parquet(patterns, union_by_name=True, hive_partitioning=False)


def read_sql(name: str) -> str:
    return (SQL_DIR / f"{name}.sql").read_text(encoding="utf-8")


def query(name: str, **tables: pd.DataFrame) -> pd.DataFrame:
    """Run one SQL file over the given tables."""
    with connect() as database:
        for label, table in tables.items():
            database.register(label, table)
        return database.execute(read_sql(name)).df()
