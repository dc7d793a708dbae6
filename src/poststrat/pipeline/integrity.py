"""Checksums make sure that the workflow's files are the very ones that its jobs wrote."""

import shutil
import time
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from poststrat.core.errors import ConfigError
from poststrat.core.settings import FILES_READ
from poststrat.io.storage import checksum, write_text
from poststrat.layout import OWN_FOLDERS

RECORDS = Path(".snakemake/poststrat")
CHECKSUMS = RECORDS / "checksums"
FITTED = RECORDS / "fitted"  # what each question of an analysis was last fitted from
# Snakemake trusts a result when it has no record of the job behind it, as once .snakemake/ is
# deleted, so a changed setting would go unnoticed. Every rule reads this file, whose date is the
# run's start and whose content never changes: a job reruns unless it has a record of that content.
STAMP = RECORDS / "stamp"


def _files(paths: Iterable[str | Path]) -> Iterator[Path]:
    for path in map(Path, paths):
        yield from filter(Path.is_file, [path, *path.rglob("*")])


def _is_own(path: Path) -> bool:
    return path.parts[0] in OWN_FOLDERS


def forget_checksums(outputs: Iterable[str | Path]) -> None:
    for record in list(_files(CHECKSUMS / path for path in map(Path, outputs) if _is_own(path))):
        record.unlink()


def record_checksums(outputs: Iterable[str | Path]) -> None:
    for path in filter(_is_own, _files(outputs)):
        write_text(checksum(path), CHECKSUMS / path)


def changed_files(pinned: dict[str, str]) -> list[Path]:
    """List the files that were damaged, edited or replaced after a job wrote them.

    Downloads go by their pins, as they may have been carried here without their records.
    """
    records = filter(Path.is_file, CHECKSUMS.rglob("[!.]*"))
    expected = {record.relative_to(CHECKSUMS): record.read_text("latin-1") for record in records}
    expected |= {Path(path): digest for path, digest in pinned.items()}
    return sorted(x for x, digest in expected.items() if x.is_file() and checksum(x) != digest)


def set_aside(paths: list[Path]) -> Path:
    """Move files out of the workflow's way, in case they hold somebody's edits."""
    folder = Path("set_aside", time.strftime("%Y-%m-%d_%H%M%S"))
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, folder / path)
    return folder


def refuse_edited() -> None:
    """Stop if a user's file was saved after the run began, and so is not what its records say."""
    began = STAMP.stat().st_mtime_ns
    for path in filterfalse(_is_own, sorted(FILES_READ)):
        status = path.stat()
        # A file's date alone may lie in the future, and its status changes when it is backed up.
        if min(status.st_mtime_ns, status.st_ctime_ns) > began:
            raise ConfigError(f"{path} was changed during this run. Run again to use it.")
