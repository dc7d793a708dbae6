"""Read tables that are saved as text, with a separator between cells."""

import codecs
import shutil
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from poststrat.core.errors import DataError
from poststrat.io.bounds import BLOCK_BYTES, blocks, count_lines
from poststrat.io.cells import typed
from poststrat.io.encodings import detected, is_plain
from poststrat.io.headers import ADVICE
from poststrat.io.request import Contents, ReadRequest, renamed
from poststrat.io.text_layout import TextLayout, check_quotes, text_layout


def read_text(request: ReadRequest) -> Contents:
    path = request.path
    with path.open("rb") as file:
        # The first letter that tells encodings apart may come late.
        sample = next((block for block in blocks(file) if not is_plain(block)), b"")
    encoding = codecs.lookup(request.reading.encoding or detected(sample)).name
    try:
        if encoding in ("utf-8", "utf-8-sig"):
            return _read_utf8(request)
        with TemporaryDirectory() as folder:
            copy = Path(folder, "text")
            with (
                path.open(encoding=encoding, newline="") as text,
                copy.open("w", encoding="utf-8", newline="") as recoded,
            ):
                shutil.copyfileobj(text, recoded, BLOCK_BYTES)
            return _read_utf8(replace(request, path=copy))
    except UnicodeError:
        raise DataError(
            f"{request.name} is not {encoding} text throughout. Set `encoding`, or save it as "
            "'CSV UTF-8'."
        ) from None


def _read_utf8(request: ReadRequest) -> Contents:
    layout = text_layout(request)
    chosen = request.choose(layout.header.names, ADVICE)
    if not chosen:
        return Contents(pd.DataFrame(), layout.header.titles)
    lines = count_lines(request.path, request.most_rows + layout.header_line) - layout.header_line
    request.check_rows(lines, len(chosen), whole=False)
    cells = _cells(request, layout, list(dict.fromkeys(chosen.values())))
    if len(cells) < lines:
        check_quotes(request, layout)
    texts = renamed(cells, chosen)
    table = pd.DataFrame({name: typed(texts[name], layout.separator, request) for name in chosen})
    return Contents(table, layout.header.titles)


def _cells(request: ReadRequest, layout: TextLayout, columns: list[str]) -> pd.DataFrame:
    ragged = []

    def skip_if_empty(row: pyarrow.csv.InvalidRow) -> str:
        # DOS ends a file with Ctrl-Z.
        if not row.text.replace(layout.separator, "").replace("\x1a", "").strip():
            return "skip"
        ragged.append(row)
        return "error"

    try:
        # Given a name, Arrow would expand a leading ~.
        with pa.OSFile(str(request.path.absolute())) as file:
            cells = pyarrow.csv.read_csv(
                file.get_stream(0, layout.end),
                pyarrow.csv.ReadOptions(
                    column_names=layout.header.names,
                    skip_rows=layout.header_line,
                    block_size=2 * BLOCK_BYTES,
                    use_threads=False,  # rows are numbered only on one thread
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.separator,
                    newlines_in_values=True,
                    invalid_row_handler=skip_if_empty,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=columns, column_types=dict.fromkeys(columns, pa.string())
                ),
            )
    except pa.ArrowInvalid:
        check_quotes(request, layout)
        if not ragged:
            raise
        # Arrow's own message quotes the row, which may identify a respondent.
        raise DataError(
            f"{request.name}: row {ragged[0].number} has {ragged[0].actual_columns} cells, but the "
            f"header on line {layout.header_line} has {len(layout.header.names)}. Mend or remove "
            "that row, or set `skip` if the header is on another line."
        ) from None
    table: pd.DataFrame = cells.to_pandas()
    return table
