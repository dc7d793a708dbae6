"""Making sure that a job reads the very files that earlier jobs wrote."""

from collections.abc import Iterable
from pathlib import Path

from poststrat.errors import SourceError
from poststrat.sources.registry import load_registry
from poststrat.storage import checksum, write_text

SOURCES = "resources/sources"
RECORDS = Path(".snakemake/poststrat")


def _record(path: Path) -> Path:
    return RECORDS / "checksums" / path


def _own_files(files: Iterable[str]) -> list[Path]:
    paths = map(Path, files)
    return [path for path in paths if path.parts[0] in ("resources", "results") and path.is_file()]


def record_checksums(outputs: Iterable[str]) -> None:
    for path in _own_files(outputs):
        write_text(checksum(path), _record(path))


def refuse_damaged(inputs: Iterable[str]) -> None:
    """Set aside each input that has changed since it was made, so that a rerun makes it again."""
    paths = _own_files(dict.fromkeys(inputs))
    expected = {path: _record(path).read_text() for path in paths if _record(path).is_file()}
    if any(path.is_relative_to(SOURCES) for path in paths):
        # Downloads may have been carried here from another machine, without their records.
        pinned = load_registry().checksums()
        expected |= {Path(SOURCES, path): digest for path, digest in pinned.items()}
    damaged = [path for path in paths if path in expected and checksum(path) != expected[path]]
    for path in damaged:
        path.replace(f"{path}.damaged")
        _record(path).unlink(missing_ok=True)
    if damaged:
        raise SourceError(
            f"{', '.join(map(str, damaged))} changed after it was written, so it cannot be "
            "trusted. It now ends in .damaged. Run again to make a sound one."
        )
