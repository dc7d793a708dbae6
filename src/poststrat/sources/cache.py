"""Keep downloads, and the tables that are built from them, in the user's cache folder."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

from poststrat.io.storage import checksum, digest, write_text
from poststrat.layout import CONFIG_DIR, PACKAGE_DIR

CACHE_VARIABLE = "POSTSTRAT_CACHE"

_PACKAGES = ("core", "io", "sources", "frames")
_LIBRARIES = ("duckdb", "numpy", "pandas", "pyproj", "rdata", "shapely")

Content = TypeVar("Content")


def cache_folder() -> Path:
    chosen = os.environ.get(CACHE_VARIABLE, "").strip()
    return Path(chosen).expanduser() if chosen else user_cache_path("poststrat", appauthor=False)


@cache
def edition() -> str:
    """Digest all that a built table can depend on: code, pins, assumptions and libraries."""
    files = [
        path
        for package in _PACKAGES
        for ending in ("py", "sql")
        for path in (PACKAGE_DIR / package).rglob(f"*.{ending}")
    ]
    files += [*CONFIG_DIR.glob("*.yaml"), *CONFIG_DIR.glob("*.csv")]
    return digest(*sorted(map(checksum, files)), *map(version, _LIBRARIES))


def kept(
    path: Path,
    write: Callable[[Path], None],
    read: Callable[[Path], Content],
    lock: Callable[[], AbstractContextManager[Any]] = nullcontext,
) -> Content:
    """Read a file. If it is missing or fails its checksum, first write it under the lock."""
    record = path.with_name(f"{path.name}.sha256")

    def is_sound() -> bool:
        with suppress(OSError):
            return record.read_bytes() == checksum(path).encode()
        return False

    if not is_sound():
        with lock():
            # Another process may have written it meanwhile.
            if not is_sound():
                write(path)
                write_text(checksum(path), record)
    return read(path)
