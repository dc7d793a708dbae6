"""One DuckDB file holds all frames, their checks and the place tables behind them."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from poststrat.frames.checks import Check
from poststrat.frames.place_table import PLACE_COLUMNS
from poststrat.frames.sql_files import new_database, read_sql, scan_parquet
from poststrat.io.storage import FORMAT_VERSION

_KEYS = {"source": "str", "year": "Int64", "scheme": "str"}
# Each column has a key in a frame's attrs, and a usual value. `level` may be a user's variable.
_KINDS = {"frame_level": ("level", "state"), "frame_population": ("population", "adults")}
_CELLS = {**_KEYS, "state": "str", "region": "str", "stratum": "str"}


def write_database(
    frames: Iterable[str | Path], place_tables: Iterable[str | Path], output: str | Path
) -> None:
    """Write `frames`, `places`, `catalogue`, `checks` and `joints`, described by SQL comments."""
    cells, checks, joints = [_empty(_CELLS)], [], []
    for path in sorted(map(Path, frames), key=str):
        frame = pd.read_parquet(path)
        keys = {key: frame.attrs[key] for key in _KEYS}
        keys |= {name: frame.attrs.get(key, usual) for name, (key, usual) in _KINDS.items()}
        if keys["source"] != "own":
            # Frames that differ only in their lines, income or turnout would be added together.
            further = [x for x in path.stem.split(".")[1:] if x not in keys.values()]
            keys["scheme"] = ".".join([keys["scheme"], *further])
        cells.append(frame.assign(**keys).astype(_KEYS))
        checks += [keys | check for check in frame.attrs["checks"]]
        joints += [
            keys | {"status": status, "variables": names}
            for status in ("counted", "modelled")
            for names in frame.attrs.get(status, [])
        ]
    tables = {
        "all_frames": pd.concat([*cells, _empty(dict.fromkeys(_KINDS, "str") | {"n": "float64"})]),
        "all_checks": pd.DataFrame(checks, columns=[*_KEYS, *_KINDS, *Check.__annotations__]),
        "all_joints": pd.DataFrame(joints, columns=[*_KEYS, *_KINDS, "status", "variables"]),
    }
    with new_database(output) as database:
        for name, table in tables.items():
            database.register(name, table)
        if paths := sorted(map(str, place_tables)):
            database.register("all_places", scan_parquet(database, *paths))
        else:
            database.register("all_places", _empty({**PLACE_COLUMNS, "n": "float64"}))
        database.execute("SET VARIABLE format_version = ?", [FORMAT_VERSION])
        database.execute(read_sql("database"))


def _empty(types: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(columns=list(types)).astype(types)
