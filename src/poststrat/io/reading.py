"""Choose a reader by a file's ending. A new format is one function and one case here."""

import re
from collections.abc import Sequence
from dataclasses import replace
from json import JSONDecodeError
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd
import pyarrow as pa

from poststrat.core.errors import DataError, listing, unreadable
from poststrat.core.limits import MOST_CELLS
from poststrat.io.archives import unpacked
from poststrat.io.options import Reading
from poststrat.io.request import Contents, ReadRequest

R_READER = "poststrat.io.rfiles:read_r"
# Readers are listed by name, so that a format's libraries load only when such a file is read.
READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt"], "poststrat.io.text:read_text"),
    ".parquet": "poststrat.io.parquet:read_parquet",
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], "poststrat.io.excel:read_excel"),
    **dict.fromkeys([".rda", ".rdata", ".rds"], R_READER),
    **dict.fromkeys([".sav", ".zsav", ".por"], "poststrat.io.labelled:read_spss"),
    ".dta": "poststrat.io.labelled:read_stata",
    **dict.fromkeys([".sas7bdat", ".xpt"], "poststrat.io.labelled:read_sas"),
}
TOTAL = re.compile(r"(?<![a-z])(grand[\W_]*|sub[\W_]*)?totals?(?![a-z])", re.IGNORECASE)


def read_table(path: str | Path, columns: Sequence[str] | None = None, **how: Any) -> pd.DataFrame:
    """Read as `read_labelled` does, with the same arguments, but leave out the labels."""
    return read_labelled(Path(path), columns, **how).table


def read_labelled(
    path: Path,
    columns: Sequence[str] | None = None,
    *,
    optional: Sequence[str] = (),
    keep_missing_codes: bool = False,
    most_rows: int = MOST_CELLS,
    reading: Reading | None = None,
    member: str | None = None,
) -> Contents:
    """Read a table in the format that its file ending names, leaving out empty rows.

    `columns` must be present, and `optional` ones come too if they are. Both are found in any
    letter case and returned as spelled here. Asking for none gives the labels alone, and value
    labels never replace codes. What an SPSS, Stata or SAS file itself declares missing becomes
    NaN, unless `keep_missing_codes` is set.
    """
    reading = reading or Reading()
    if member and READERS.get(path.suffix.lower()) == R_READER:
        reading, member = reading.model_copy(update={"sheet": member}), None
    with unpacked(path, member, READERS) as (file, name):
        if file.suffix.lower() not in READERS:
            raise DataError(
                f"Cannot read {name}: its name must end in {listing([*READERS, '.zip'], most=30)}. "
                "A fixed-width poll needs cards in its recipe, or --cards to inspect it."
            )
        request = ReadRequest(file, name, columns, optional, keep_missing_codes, most_rows, reading)
        try:
            with unreadable(name, OSError, JSONDecodeError, pa.ArrowException):
                contents: Contents = resolve_name(READERS[file.suffix.lower()])(request)
        except MemoryError:
            raise DataError(f"There is not enough memory to read {name}.") from None
    request.check_rows(*contents.table.shape)
    if columns is None or columns or optional:
        return replace(contents, table=_tidied(contents.table, name))
    return contents


def _tidied(table: pd.DataFrame, name: str) -> pd.DataFrame:
    table = table.dropna(how="all").reset_index(drop=True)
    if table.empty:
        raise DataError(f"{name} has no rows of data.")
    if _ends_in_totals(table):
        raise DataError(f"{name} ends in a row of totals, which would be counted. Remove it.")
    # Formats differ in whether the code 7 is stored as 7.0; as a level it must read the same.
    floats = table.select_dtypes(["float32", "float64"])
    whole = ((floats == floats.round()) & (floats.abs() < 2**53)).all()
    return table.astype(dict.fromkeys(whole.index[whole], "int64"))


def _ends_in_totals(table: pd.DataFrame) -> bool:
    """Say whether the last row has the word "total" in a column where no other row has it."""
    return any(
        TOTAL.fullmatch(str(cell).strip()) and (table[name] == cell).sum() == 1
        for name, cell in table.iloc[-1].items()
    )
