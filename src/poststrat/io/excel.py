"""Read workbooks, by the same rules as the cells of a text file."""

import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from poststrat.core.errors import DataError, unreadable
from poststrat.io.archives import ZIP_ERRORS
from poststrat.io.bounds import check_loaded_size
from poststrat.io.cells import typed
from poststrat.io.headers import ADVICE, OPENING_ROWS, Row, count_notes, find_header
from poststrat.io.request import Contents, ReadRequest

_ERRORS = (CalamineError, ValueError, *ZIP_ERRORS)


def read_excel(request: ReadRequest) -> Contents:
    sheets = _sheets(request)
    openings = {name: _opening(sheet, request) for name, sheet in sheets.items()}
    name = request.choose_table(openings, "sheets")
    header = find_header(openings[name], request)
    chosen = request.choose(header.names, ADVICE)
    if not chosen:
        return Contents(pd.DataFrame(), header.titles)
    positions = [header.names.index(own) for own in chosen.values()]
    decimal, texts = request.reading.decimal, []
    closing: deque[Sequence[object]] = deque(maxlen=OPENING_ROWS)
    for row in islice(_rows(sheets[name]), header.end, None):
        texts.append([_text(row[position], decimal) for position in positions])
        closing.append(row)
    notes = count_notes([list(map(str, row)) for row in closing], len(header.titles))
    cells = pd.DataFrame(texts[: len(texts) - notes], columns=list(chosen), dtype="str")
    # As between tabs, a point is decimal and a comma could be either mark.
    table = pd.DataFrame({name: typed(cells[name], "\t", request) for name in chosen})
    return Contents(table, header.titles)


def _sheets(request: ReadRequest) -> dict[str, CalamineSheet]:
    """Return the sheet that is named, or else all that are in use."""
    # calamine refuses a sheet that spans 100 million cells, but of an .ods does not say so.
    advice = ". If it is one, clear any stray cell far from the table, or save the table as CSV."
    with unreadable(f"{request.name} as a workbook", *_ERRORS, advice=advice):
        _check_size(request.path, request.name)
        # Given a path, calamine goes by its ending, and many an .xls is an .xlsx.
        with request.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            named = [name for name in book.sheet_names if name == request.reading.sheet]
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False)
                for name in named or book.sheet_names
            }
    if not any(sheet.height for sheet in sheets.values()):
        raise DataError(f"{request.name} has no rows of data.")
    return {name: sheet for name, sheet in sheets.items() if sheet.height}


def _check_size(path: Path, name: str) -> None:
    check_loaded_size(path.stat().st_size, name)
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as book:
            check_loaded_size(sum(part.file_size for part in book.infolist()), f"Unpacked, {name}")


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """Start at the first row, even if empty. Without `preserve_errors`, #DIV/0! is a blank."""
    return sheet.iter_rows(preserve_errors=True)


def _opening(sheet: CalamineSheet, request: ReadRequest) -> list[Row]:
    above = max(request.reading.skip or 0, sheet.start[0] if sheet.start else 0)
    rows = islice(_rows(sheet), above + OPENING_ROWS)
    return [[_text(cell, None) for cell in row] for row in rows]


def _text(cell: object, decimal: str | None) -> str:
    if isinstance(cell, float):
        return str(cell).removesuffix(".0").replace(".", decimal or ".")
    return cell.value if isinstance(cell, CellError) else str(cell)
