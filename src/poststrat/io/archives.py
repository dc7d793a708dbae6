"""Unpack a file that is inside a zip, or compressed by itself."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from poststrat.core.errors import DataError, listing, unreadable
from poststrat.core.limits import refuse_over
from poststrat.io.bounds import MOST_BYTES, blocks

COMPRESSIONS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
# Tables shrink tenfold or so. A large file that shrinks far more would only fill the disk.
MOST_SHRINKAGE = 200
BYTES_ALWAYS_UNPACKED = 10**9
# zipfile raises RuntimeError for a password or a compression method that it lacks.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError)


@contextmanager
def unpacked(
    path: Path, member: str | None, endings: Collection[str]
) -> Iterator[tuple[Path, str]]:
    """Yield the file uncompressed, and its name for messages.

    From a zip, it is `member` or the only file with `endings`.
    """
    with unreadable(path, OSError, ValueError):
        size = path.stat().st_size
    _check_size(size, size, path)
    ending = path.suffix.lower()
    if member and ending != ".zip":
        raise DataError(f"{path} is not a zip, so it has no member {member!r}.")
    if ending not in (".zip", *COMPRESSIONS):
        yield path, str(path)
        return
    with TemporaryDirectory() as folder:
        with unreadable(f"{path} as a {ending} file", *ZIP_ERRORS), ExitStack() as stack:
            if ending == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(path))
                entry = _entry(archive, member, endings, path)
                shown, name = path / entry.filename, entry.filename
                _check_size(entry.file_size, entry.compress_size, shown)
                packed = stack.enter_context(archive.open(entry))
            else:
                shown, name = path, path.stem
                packed = stack.enter_context(COMPRESSIONS[ending].open(path))
            copy = Path(folder, "member" + PurePosixPath(name).suffix)
            file = stack.enter_context(copy.open("wb"))
            for block in blocks(packed):
                file.write(block)
                _check_size(file.tell(), size, shown)
        yield copy, str(shown)


def _check_size(size: int, packed_size: int, path: Path) -> None:
    refuse_over(size, MOST_BYTES, str(path), "bytes", "Save fewer columns.")
    most = max(BYTES_ALWAYS_UNPACKED, MOST_SHRINKAGE * packed_size)
    refuse_over(size, most, f"Unpacked, {path}", "bytes", "If it is a table, unpack it yourself.")


def _entry(
    archive: zipfile.ZipFile, member: str | None, endings: Collection[str], path: Path
) -> zipfile.ZipInfo:
    # macOS adds a hidden companion, with the same ending, for each file.
    entries = {PurePosixPath(each.filename): each for each in archive.infolist()}
    files = [f for f, each in entries.items() if not (each.is_dir() or f.name.startswith("."))]
    if member:
        found = [f for f in files if str(f) == member] or [f for f in files if f.name == member]
    else:
        found = [file for file in files if file.suffix.lower() in endings]
        # Beside other data, a .txt is the codebook.
        found = [file for file in found if file.suffix.lower() != ".txt"] or found
    if len(found) != 1:
        raise DataError(
            f"{path} holds {listing(found or files) or 'nothing'}. Name the data file as the "
            "recipe's member, or unpack it."
        )
    return entries[found[0]]
