"""Read SPSS, Stata and SAS files, with their variable and value labels."""

import re
import struct
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import pandas as pd
import pyreadstat
from pandas.io.stata import StataMissingValue  # type: ignore[attr-defined]

from poststrat.core.errors import unreadable
from poststrat.io.bounds import MOST_VALUES
from poststrat.io.calendars import SAS, SPSS, SPSS_DATE, STATA, Calendar, dates_or_codes
from poststrat.io.encodings import decoded
from poststrat.io.options import Reading
from poststrat.io.request import Contents, ReadRequest

# pandas reads every column of the rows that it is asked for.
CELLS_AT_A_TIME = 10**7
# Read as this, any byte is one character, which can be decoded later.
BYTES = "ISO-8859-1"
UNICODE_STATA = re.compile(b"<stata_dta><header><release>(?!117)")
READSTAT_ERRORS = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeDecodeError)
# The IndexError is for a file that claims no rows and has some.
_ERRORS = (*READSTAT_ERRORS, IndexError, ValueError, struct.error)

Reader = Callable[..., tuple[pd.DataFrame, Any]]


def read_spss(request: ReadRequest) -> Contents:
    read = _read_portable if request.path.suffix.lower() == ".por" else pyreadstat.read_sav
    return _contents(read, request, SPSS, "an SPSS file")


def read_sas(request: ReadRequest) -> Contents:
    read = _read_transport if request.path.suffix.lower() == ".xpt" else pyreadstat.read_sas7bdat
    return _contents(read, request, SAS, "a SAS file")


def read_stata(request: ReadRequest) -> Contents:
    with request.path.open("rb") as file:
        if UNICODE_STATA.match(file.read(40)):
            request = replace(request, reading=Reading())
    # Before Stata 14, a file's text was in its computer's encoding, which it does not name.
    with unreadable(f"{request.name} as a Stata file", *_ERRORS):
        return _StataFile(pyreadstat.read_dta, request, as_bytes=True).contents(STATA)


def _contents(read: Reader, request: ReadRequest, calendar: Calendar, kind: str) -> Contents:
    with unreadable(f"{request.name} as {kind}", *_ERRORS):
        if request.reading.encoding is None:
            # One byte that the file's own encoding lacks, in any label, stops pyreadstat.
            with suppress(*READSTAT_ERRORS):
                return _LabelledFile(read, request, as_bytes=False).contents(calendar)
        return _LabelledFile(read, request, as_bytes=True).contents(calendar)


def _read_portable(path: Any, encoding: str | None, **options: Any) -> Any:
    # pyreadstat.read_por passes no user_missing to this parser, so "don't know" would turn blank.
    from pyreadstat._readstat_parser import parser_entry_point

    return parser_entry_point(path, parser_format="por", **options)


def _read_transport(path: Any, user_missing: bool = False, **options: Any) -> Any:
    return pyreadstat.read_xport(path, **options)


class _LabelledFile:
    """A file is open, and `about` has pyreadstat's metadata, whose strings `text` decodes."""

    def __init__(self, read: Reader, request: ReadRequest, as_bytes: bool) -> None:
        # pyreadstat would expand a leading ~, and fails at a date that is out of range.
        options = {"encoding": BYTES if as_bytes else None, "disable_datetime_conversion": True}
        self.request, self.read = request, partial(read, request.path.absolute(), **options)
        _, self.about = self.read(metadataonly=True, output_format="dict")
        self.text = cache(partial(_mended, request.reading.encoding)) if as_bytes else str

    def rows(self, names: list[str]) -> pd.DataFrame:
        request, stated = self.request, self.about.number_rows
        # A portable file does not state its number of rows, nor does every .sav.
        most = min(request.most_rows, MOST_VALUES // len(names))
        table, about = self.read(
            usecols=names,
            user_missing=request.keep_missing_codes,
            row_limit=0 if stated else most + 1,
        )
        request.check_rows(len(table), len(names), whole=False)
        for name, ranges in about.missing_ranges.items():
            # A date that is declared missing would pass for a day, perhaps in 1582.
            if re.match(SPSS_DATE, about.original_variable_types[name] or ""):
                for each in ranges:
                    table[name] = table[name].mask(table[name].between(each["lo"], each["hi"]))
        return table

    def contents(self, calendar: Calendar) -> Contents:
        about, text = self.about, self.text
        stored = {text(name): name for name in about.column_names}
        titles = {k: text(about.column_names_to_labels.get(v) or "") for k, v in stored.items()}
        labels = {
            text(name): {text(k) if isinstance(k, str) else k: text(v) for k, v in pairs.items()}
            for name, pairs in about.variable_value_labels.items()
        }
        columns = {}
        if chosen := {k: stored[v] for k, v in self.request.choose(stored).items()}:
            self.request.check_rows(about.number_rows or 0, len(chosen))
            table = self.rows(list(dict.fromkeys(chosen.values())))
            for name, own in chosen.items():
                column = _plain(table[own], text)
                form = about.original_variable_types[own] or ""
                as_dates = next((y for x, y in calendar.items() if re.match(x, form)), None)
                if as_dates and about.readstat_variable_types[own] != "string":
                    # Among dates, a lettered missing value such as .a is a gap like any other.
                    numbers = pd.to_numeric(column, errors="coerce")
                    column = dates_or_codes(numbers, as_dates(numbers.astype(float)))
                columns[name] = column
        return Contents(pd.DataFrame(columns), titles, labels)


def _mended(encoding: str | None, text: str) -> str:
    """Decode what was read as BYTES. pandas decodes a modern Stata file's cells itself."""
    return text if text.isascii() or max(text) > "\xff" else decoded(text.encode(BYTES), encoding)


def _plain(column: pd.Series, text: Callable[[str], str]) -> pd.Series:
    """Decode a column's text, and make empty text missing."""
    if column.dtype.kind != "O":
        return column
    codes, values = column.factorize()
    cells = [(text(cell) or None) if isinstance(cell, str) else cell for cell in values]
    return (
        pd.Series([*cells, None], dtype=object).take(codes).set_axis(column.index).infer_objects()
    )


class _StataFile(_LabelledFile):
    """pandas reads the rows, as pyreadstat 1.3.9 reads . as 0 beside a missing value like .d."""

    def rows(self, names: list[str]) -> pd.DataFrame:
        with (
            warnings.catch_warnings(action="ignore", category=UnicodeWarning),
            pd.read_stata(
                self.request.path.absolute(),
                columns=list(map(self.text, names)),
                convert_categoricals=False,
                convert_dates=False,
                convert_missing=self.request.keep_missing_codes,
                chunksize=CELLS_AT_A_TIME // len(self.about.column_names),
            ) as chunks,
        ):
            parts = [_with_letters(chunk).set_axis(names, axis="columns") for chunk in chunks]
        return pd.concat(parts) if parts else pd.DataFrame(columns=names)


def _with_letters(chunk: pd.DataFrame) -> pd.DataFrame:
    """Write .d as d and a plain . as empty, in a copy that frees the other columns."""
    chunk = chunk.copy()
    for name in chunk.columns[chunk.dtypes == "object"]:
        chunk[name] = chunk[name].map(
            lambda cell: cell.string.lstrip(".") if isinstance(cell, StataMissingValue) else cell
        )
    return chunk
