"""Make rdata's parser quick for tables.

rdata builds several Python objects for every string; here each distinct string is built once, and
lists of S4 objects (the shapes of a map) are stepped over. rdata has no public hook for either, so
this extends a private class, and its version is capped. benchmarks/r_files.py measures the gain.
"""

import bz2
import gzip
import lzma
import struct
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectType, parse_data
from rdata.parser._xdr import ParserXDR

from poststrat.core.limits import MOST_CELLS
from poststrat.io.bounds import blocks, check_loaded_size

# R has three ways to compress a file, which its first two bytes tell apart.
_PACKINGS = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}
_XDR_HEADERS = (b"RDX2\nX\n", b"RDX3\nX\n", b"X\n")
# A file that unpacks to more than this is measured before it is loaded.
_SMALL_BYTES = 2**28
_INTEGER = struct.Struct(">i").unpack_from
_FLAGS_AND_LENGTH = struct.Struct(">Ii").unpack_from
# These are an object's flags, as "Serialization Formats" in the manual R Internals has them.
_TYPE, _HAS_ATTRIBUTES, _HAS_TAG = 0xFF, 0x200, 0x400
_STRING, _S4, _PAIR, _LIST, _TEXT = (
    RObjectType[name].value for name in ("CHAR", "S4", "LIST", "VEC", "STR")
)
_FLAGS_ONLY = (RObjectType.REF.value, RObjectType.NILVALUE.value)
_ITEM_BYTES = {
    RObjectType[name].value: size
    for name, size in [("CHAR", 1), ("LGL", 4), ("INT", 4), ("REAL", 8)]
}


def _bounded(expand: Callable[[RObject], Any], state: RObject) -> Any:
    """Expand a run such as 1:2e9 unless it is too long. R stores the length first."""
    if (length := int(state.value[0])) > MOST_CELLS:
        raise ValueError(f"a sequence has {length:,} values, more than the limit of {MOST_CELLS:,}")
    return expand(state)


_ALTREPS = {
    name: partial(_bounded, expand) if name.startswith(b"compact") else expand
    for name, expand in DEFAULT_ALTREP_MAP.items()
}


class _TableParser(ParserXDR):
    def __init__(self, data: bytes) -> None:
        super().__init__(memoryview(data), expand_altrep=True, altrep_constructor_dict=_ALTREPS)
        self.file.seek(data.index(b"X\n") + 2)
        # The padding lets us look eight bytes ahead at the end of the file.
        self._data = data + bytes(4)
        self._strings: dict[bytes, RObject] = {}

    def parse_int(self) -> int:
        value: int = _INTEGER(self.file.read(4))[0]
        return value

    def _parse_vector_value(self, *references: Any) -> list[RObject]:
        count = self.parse_int()
        data, strings, start, items = self._data, self._strings, self.file.tell(), []
        for _ in range(count):
            flags, length = _FLAGS_AND_LENGTH(data, start)
            if flags & _TYPE == _S4:
                start = self._skip(start, references)
                continue
            is_string = flags & (_TYPE | _HAS_ATTRIBUTES) == _STRING
            stored = data[start : start + 8 + max(length, 0)] if is_string else b""
            if (item := strings.get(stored)) is not None:
                start += len(stored)
            else:
                self.file.seek(start)
                item = self.parse_R_object(*references)
                start = self.file.tell()
                if is_string:
                    strings[stored] = item
            items.append(item)
        self.file.seek(start)
        return items

    def _skip(self, at: int, references: tuple[Any, ...]) -> int:
        """Return the position at which the object that starts here ends."""
        data, pending = self._data, 1
        while pending:
            flags, length = _FLAGS_AND_LENGTH(data, at)
            kind, parts = flags & _TYPE, bool(flags & _HAS_ATTRIBUTES)
            pending -= 1
            if kind in _FLAGS_ONLY:
                at += 4
            elif kind == _PAIR:
                at, pending = at + 4, pending + parts + bool(flags & _HAS_TAG) + 2
            elif kind in _ITEM_BYTES:
                at, pending = at + 8 + _ITEM_BYTES[kind] * max(length, 0), pending + parts
            elif kind in (_LIST, _TEXT):
                at, pending = at + 8, pending + parts + length
            elif kind == _S4:
                at, pending = at + 4, pending + parts
            else:
                # rdata parses anything else, such as a symbol, to which later objects may refer.
                self.file.seek(at)
                self.parse_R_object(*references)
                at = self.file.tell()
        return at


def _unpacked(path: Path, name: str) -> bytes:
    check_loaded_size(path.stat().st_size, name)
    with path.open("rb") as file:
        packing = _PACKINGS.get(file.read(2))
    if packing is None:
        return path.read_bytes()
    with packing.open(path) as file:
        data: bytes = file.read(_SMALL_BYTES)
        for _ in chain([data], blocks(file)):
            check_loaded_size(file.tell(), f"Unpacked, the start of {name}")
        if file.tell() > len(data):
            file.seek(0)
            data = file.read()
    return data


def parse(path: Path, name: str) -> RData:
    data = _unpacked(path, name)
    if not data.startswith(_XDR_HEADERS):
        return parse_data(data, altrep_constructor_dict=_ALTREPS, extension=path.suffix)
    parser = _TableParser(data)
    parsed = parser.parse_all()
    parser.check_complete()
    return parsed
