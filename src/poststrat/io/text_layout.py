"""Find how a text file is laid out, from its first lines."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from poststrat.core.errors import DataError
from poststrat.core.limits import refuse_over
from poststrat.io.bounds import BLOCK_BYTES
from poststrat.io.headers import OPENING_ROWS, Header, count_notes, find_header
from poststrat.io.request import ReadRequest

SEPARATORS = ",\t;|"
MOST_LINE_LENGTH = 2_000_000
CLOSING_BYTES = 2**16
# R's write.table quotes the names, and by default puts spaces between them.
_SPACED_NAMES = re.compile(r'"[^"]*" "')
_ROW_NUMBER = re.compile(r'"\d+"')


@dataclass(frozen=True)
class TextLayout:
    separator: str
    header: Header
    # These are the line on which the header ends, and the byte at which the rows do.
    header_line: int
    end: int


def text_layout(request: ReadRequest) -> TextLayout:
    skip = request.reading.skip or 0
    lines = _opening(request, skip + OPENING_ROWS)
    # What is skipped is not parsed, so a stray quotation mark there does no harm.
    lines[:skip] = ["\n"] * len(lines[:skip])
    separators = SEPARATORS + " " * any(map(_SPACED_NAMES.match, lines[skip : skip + 1]))

    def merit(separator: str) -> tuple[int, int, int]:
        rows = [row for row, _ in _rows(lines, separator)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        regular = max(((count, width) for width, count in widths.items()), default=(0, 0))
        return max(map(request.names_in, rows), default=0), *regular

    separator = max(separators, key=merit)
    rows = _rows(lines, separator)
    header = find_header([row for row, _ in rows], request)
    header_line = rows[header.end - 1][1]
    # The last of the opening rows may be cut short, or be notes.
    below = [row for row, _ in rows[header.end : skip + OPENING_ROWS - 1]]
    del below[len(below) - count_notes(below, len(header.titles)) :]
    names = _fitted(header.names, [x for x in below if "".join(x).strip()], lines[header_line:])
    end = _end_of_rows(request.path, separator, len(header.titles))
    return TextLayout(separator, replace(header, names=names), header_line, end)


def _opening(request: ReadRequest, count: int) -> list[str]:
    with request.path.open(encoding="utf-8-sig", newline="") as file:
        start = file.read(BLOCK_BYTES)
    lines = list(islice(io.StringIO(start, newline=""), count))
    longest = max(map(len, lines), default=0)
    refuse_over(longest, MOST_LINE_LENGTH, f"The start of one line of {request.name}", "characters")
    return lines[:-1] if sum(map(len, lines)) == BLOCK_BYTES else lines


def _end_of_rows(path: Path, separator: str, width: int) -> int:
    size = path.stat().st_size
    with path.open("rb") as file:
        file.seek(max(size - CLOSING_BYTES, 0))
        lines = file.read().splitlines(keepends=True)[1:][-OPENING_ROWS:]
    rows = [_rows([line.decode(errors="replace")], separator)[0][0] for line in lines]
    notes = b"".join(lines[len(lines) - count_notes(rows, width) :])
    # With an odd number of quotes, these lines are no notes but end a quoted cell of the last row.
    return size - len(notes) if notes.count(b'"') % 2 == 0 else size


def _rows(lines: list[str], separator: str) -> list[tuple[list[str], int]]:
    """Pair each row with the line on which it ends, up to a cell that is too long for `csv`."""
    reader, rows = csv.reader(lines, delimiter=separator), []
    try:
        for row in reader:
            rows.append((row, reader.line_num))
    except csv.Error:
        rows.append(([], reader.line_num))
    return rows


def _fitted(header: list[str], rows: list[list[str]], lines: list[str]) -> list[str]:
    """Fit the header to the width of the rows, if they differ in a way that moves no column."""
    widths = set(map(len, rows))
    if len(widths) != 1:
        return header
    (width,) = widths
    spare = (cell for row in (header, *rows) for cell in row[min(width, len(header)) :])
    ends_blank = not any(map(str.strip, spare))
    # write.table gives no name to its column of row numbers.
    numbered = width == len(header) + 1 and bool(_ROW_NUMBER.match(lines[0]))
    if numbered == ends_blank:
        return header
    return ["", *header] if numbered else [*header, *[""] * width][:width]


def check_quotes(request: ReadRequest, layout: TextLayout) -> None:
    """Refuse an unclosed quotation mark, which Arrow would let swallow the rows after it."""
    with request.path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        lines = islice(file, layout.header_line, None)
        reader = csv.reader(lines, delimiter=layout.separator, strict=True)
        while True:
            first = reader.line_num + 1
            try:
                next(reader)
            except StopIteration:
                return
            except csv.Error:
                if reader.line_num > first:
                    raise DataError(
                        f"{request.name}: a quotation mark in the row on line "
                        f"{layout.header_line + first} is not closed, so the rows after it would "
                        "be lost. Close it or remove it."
                    ) from None
