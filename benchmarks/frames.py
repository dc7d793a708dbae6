"""Time and memory of the frames step. Each job runs in a process of its own, on one thread.

python benchmarks/frames.py --sources resources/sources
"""

import argparse
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from poststrat.frames.build import write_frame
from poststrat.frames.database import write_database
from poststrat.frames.place_table import PLACE_COLUMNS
from poststrat.frames.us.assumptions import SOURCES, YEARS
from poststrat.frames.us.decennial.places import harmonise_public
from poststrat.frames.us.products import build
from poststrat.frames.us.requests import ContextRequest, FrameRequest
from poststrat.frames.us.tables import parse_source
from poststrat.sources.download import fetch_source
from poststrat.sources.registry import load_registry

SCHEMES = ("five", "three", "urban_rural")
LEVELS = {"race": 4, "sex": 2, "age": 5, "educ": 5}
PLACES_AT_ONCE = 2_500
REQUESTS = {
    "States, 1995": FrameRequest(year=1995, scheme="five"),
    "States, 2008": FrameRequest(year=2008),
    "States, 2024": FrameRequest(year=2024),
    "Districts, 2024": FrameRequest(year=2024, level="district"),
    "Counties' voters, 2024": FrameRequest(year=2024, level="county", population="voters"),
    "States by county stratum and income": FrameRequest(year=2024, scheme="rucc", income=True),
    "Counties' context, 2024": ContextRequest(year=2024, level="county"),
}


def write_synthetic_places(count: int, path: Path) -> None:
    """A synthetic place table with 200 cells to a place, written a part at a time."""
    rng = np.random.default_rng(0)
    levels = [[f"{name}{number}" for number in range(size)] for name, size in LEVELS.items()]
    cells = pd.MultiIndex.from_product(levels, names=list(LEVELS)).to_frame(index=False)

    def part(start: int) -> pa.Table:
        number = np.arange(start, min(start + PLACES_AT_ONCE, count))
        population = rng.lognormal(8, 1.8, len(number)).astype("int64") + 100
        places = pd.DataFrame({"place": number, "name": number, "population": population}).assign(
            source="synthetic",
            year=2000,
            state=number % 51,
            region=number % 51 % 4,
            unlisted_below=None,
            urban=population >= 2_500,
            urbanized=None,
            method="counted",
        )
        table = places[list(PLACE_COLUMNS)].astype(PLACE_COLUMNS).merge(cells, how="cross")
        people = rng.random(len(table)) * np.repeat(population, len(cells)) / len(cells)
        return pa.Table.from_pandas(table.assign(n=people), preserve_index=False)

    parts = map(part, range(0, count, PLACES_AT_ONCE))
    first = next(parts)
    with pyarrow.parquet.ParquetWriter(path, first.schema) as writer:
        writer.write_table(first)
        for table in parts:
            writer.write_table(table)


def timed(calls: list[tuple[Any, ...]]) -> tuple[float, float, float]:
    start, cpu = time.perf_counter(), time.process_time()
    for function, *arguments in calls:
        function(*arguments)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return time.perf_counter() - start, time.process_time() - cpu, megabytes


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure(case: str, step: str, calls: list[tuple[Any, ...]]) -> None:
    seconds, cpu, megabytes = in_new_process(timed, calls)
    print(f"| {case} | {step} | {seconds:.1f} | {cpu:.1f} | {megabytes:,.0f} |", flush=True)


def frames_and_database(case: str, tables: list[Path], schemes: tuple[str, ...]) -> None:
    calls = [
        (write_frame, t, name, t.with_stem(f"{t.stem}_{name}")) for t in tables for name in schemes
    ]
    measure(case, f"Frames: {len(calls)}", calls)
    database = tables[0].with_suffix(".duckdb")
    measure(case, "Database", [(write_database, [call[-1] for call in calls], tables, database)])


def keyless(sources: Path, folder: Path) -> None:
    # Only parse_source is given the raw files, so each is parsed as often as it is listed.
    for name in SOURCES:
        fetch_source(name, sources)
    files = Counter(path for name in SOURCES for path in load_registry().local_paths(name))
    calls = [(parse_source, name, sources, folder / f"{name}.parquet") for name in SOURCES]
    measure("Keyless", f"{files.total()} parses of {len(files)} files", calls)
    tables = {year: folder / f"{year}.parquet" for year in YEARS}
    calls = [(harmonise_public, folder, year, path) for year, path in tables.items()]
    measure("Keyless", f"Place tables: {len(calls)}", calls)
    frames_and_database("Keyless", list(tables.values()), SCHEMES)


def on_demand(sources: Path, folder: Path) -> None:
    """Each is built from the downloads, and again once they have been parsed."""
    for name, request in REQUESTS.items():
        for source in request.sources():
            fetch_source(source, sources)
        call = (build, request, sources, folder / "table", folder / name)
        for step in ("From the downloads", "From parsed sources"):
            measure(name, step, [call])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="a folder for the keyless cases' downloads")
    parser.add_argument("--places", type=int, nargs="*", default=[30_000, 300_000])
    options = parser.parse_args()
    print("| Case | Step | Seconds | CPU seconds | Peak memory (MB) |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        if options.sources:
            on_demand(options.sources, Path(folder))
            keyless(options.sources, Path(folder))
        for count in options.places:
            table = Path(folder) / f"synthetic_{count}.parquet"
            in_new_process(write_synthetic_places, count, table)
            frames_and_database(f"Synthetic, {count:,} places x 200 cells", [table], SCHEMES[:1])


if __name__ == "__main__":
    main()
