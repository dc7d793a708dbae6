"""Decide whether the cells of a text file or a sheet are numbers or words."""

import pandas as pd

from poststrat.core.columns import NO_NUMBER
from poststrat.core.errors import DataError
from poststrat.io.doubtful_numbers import are_lists_of_codes, has_dotted_thousands
from poststrat.io.request import ReadRequest

TRUTHS = {"TRUE": True, "True": True, "FALSE": False, "False": False}
DECIMAL_POINT = r"[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"
DECIMAL_COMMA = r"[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?"
SPACED_THOUSANDS = r"[-+]?[1-9]\d{0,2}( \d{3})+([.,]\d+)?"
# A leading zero, or more digits than a float holds, marks a code rather than a quantity.
IDENTIFIER = r"0\d+|\d{16,}"


def typed(cells: "pd.Series[str]", separator: str, request: ReadRequest) -> "pd.Series":
    """Convert a column to numbers, or to true and false, if all its cells are such."""
    # Reading each distinct cell once spares a Python string for every row.
    positions, distinct = cells.factorize(use_na_sentinel=False)
    values = _typed(pd.Series(distinct, name=cells.name), separator, request)
    return values.take(positions).set_axis(cells.index)


def _typed(cells: "pd.Series[str]", separator: str, request: ReadRequest) -> "pd.Series":
    # Fixed-width exports pad text with zeros.
    cells = cells.str.strip().str.rstrip("\0")
    cells = cells.mask(cells == "")
    written = pd.Index(cells.dropna().unique(), dtype="str")
    written = written[~written.str.lower().isin(NO_NUMBER)]
    if len(written) and written.isin(TRUTHS).all():
        return cells.map(TRUTHS)
    texts = written.to_series().str.normalize("NFKC").str.replace("\u2212", "-")
    texts = texts.mask(texts.str.fullmatch(SPACED_THOUSANDS), texts.str.replace(" ", ""))
    decimal = request.reading.decimal
    point = decimal != "," and texts.str.fullmatch(DECIMAL_POINT).all()
    comma = decimal != "." and texts.str.fullmatch(DECIMAL_COMMA).all()
    if texts.empty or not (point or comma):
        return cells
    if not decimal and are_lists_of_codes(texts, separator != ","):
        return cells
    if texts.str.fullmatch(IDENTIFIER).any():
        return cells.where(cells.isin(written))
    doubtful = {",": "", ";": ",."}.get(separator, ",")
    has_doubtful_mark = any(texts.str.contains(mark, regex=False).any() for mark in doubtful)
    if point and comma and (has_doubtful_mark or has_dotted_thousands(texts)):
        example = texts[texts.str.contains("[.,]")].iloc[0]
        raise DataError(
            f"{request.name}, column {cells.name!r}: whole numbers in thousands cannot be told "
            f"from decimals, as in {example!r}. Set `decimal` to the file's decimal mark, '.' or "
            "',', or save it with no thousands marks."
        )
    digits = texts.str.replace("," if point else ".", "").str.replace(",", ".")
    return cells.map(digits.astype(float))
