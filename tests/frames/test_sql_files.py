import resource
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from poststrat.frames.sql_files import connect, new_database, scan_parquet

THREADS = Path("/proc/self/task")


@pytest.mark.parametrize("name", ["a[1]", "a?", "a*", "~", "folder=x", 'l\'été "2"'])
def test_a_path_means_that_one_file(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in (name, "a1"):
        Path(folder).mkdir()
        pd.DataFrame({"folder": [folder]}).to_parquet(tmp_path / folder / "in.parquet")
    with new_database(Path(name, "out.duckdb")) as database:
        scan_parquet(database, Path(name, "in.parquet")).create("copied")
    assert sorted(path.name for path in Path(name).iterdir()) == ["in.parquet", "out.duckdb"]
    with duckdb.connect(Path(name, "out.duckdb").rename("moved.duckdb")) as database:
        assert database.execute("FROM copied").fetchall() == [(name,)]


@pytest.mark.skipif(not THREADS.is_dir(), reason="counts threads as Linux does")
def test_no_thread_is_started():
    before = set(THREADS.iterdir())
    with connect() as database:
        database.execute("SELECT count(DISTINCT range) FROM range(100000)").fetchall()
        assert set(THREADS.iterdir()) <= before


@pytest.mark.parametrize(("room", "rows"), [(0, 1), (100_000, 1), (600_000, 400_000)])
def test_a_full_disk_is_one_line_and_leaves_the_old_file(room, rows, tmp_path):
    def write():
        with new_database(tmp_path / "out.duckdb") as database:
            database.execute(f"CREATE TABLE t AS SELECT hash(range) FROM range({rows})")

    write()
    before, limits = (
        (tmp_path / "out.duckdb").read_bytes(),
        resource.getrlimit(resource.RLIMIT_FSIZE),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(OSError, match=r"^DuckDB stopped: .*File too large.*$"):
            write()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]
