"""Find the table in a text file or a sheet, under any title and above any notes."""

import re
from dataclasses import dataclass
from itertools import zip_longest

from poststrat.core.columns import NO_NUMBER
from poststrat.core.errors import DataError, warn
from poststrat.io.request import ReadRequest, plain

# This many rows are looked at for the header, and for notes at the end.
OPENING_ROWS = 100
ADVICE = " If that is not the header, set `skip` to the number of rows above it."

# Each pair is a column's name, and what an export writes under it in the header's second row.
_LABELLED_NAMES = {
    ("startdate", "start_date"),  # Qualtrics, whose workbooks have no third row
    ("responseid", "response_id"),
    ("v1", "responseid"),
    ("geo_id", "geography"),  # data.census.gov
    ("geo_id", "id"),
    ("name", "geographic_area_name"),
    ("gisjoin", "gis_join_match_code"),  # NHGIS
}
_RESPONSES = ("Response", "Open-Ended Response")
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
_NOTE = re.compile(r"\W*(data )?(source|note|footnote)s?( ?\(?\w\)?)?\s*:", re.IGNORECASE)
# Prose has more words than "District of Columbia" has, or the mark of a footnote.
_PROSE = re.compile(r"\s*([*\u2020\u00a9].*\w|(\S+\s+){3}\S)")
_NUMBER = re.compile(r"\s*[-+]?[\d.,]+\s*")

Row = list[str]


@dataclass(frozen=True)
class Header:
    """A header has the columns' names, any question under each, and the row where data start."""

    names: Row
    labels: Row
    end: int

    @property
    def titles(self) -> dict[str, str]:
        pairs = zip_longest(self.names, self.labels, fillvalue="")
        return {name: label for name, label in pairs if name.strip()}


def find_header(rows: list[Row], request: ReadRequest) -> Header:
    """Find the header among a file's first rows, which reach OPENING_ROWS past any skipped."""
    how = request.reading
    top = _top(rows, request) if how.skip is None else how.skip
    # Blank lines under the title are easily left out of the count.
    top = next((at for at in range(top, len(rows)) if _filled(rows[at])), len(rows))
    depth = how.header_rows or _depth(rows[top : top + 3])
    if top + depth >= len(rows):
        raise DataError(f"{request.name} has no rows of data.")
    names, labels = rows[top], rows[top + 1] if depth > 1 else []
    if depth == 1 and not how.header_rows and _has_words_over_numbers(rows[top + 1 :]):
        warn(
            f"Row {top + 2} of {request.name} has words above numbers. If it belongs to the "
            "header, set `header_rows` to 2."
        )
    # SurveyMonkey names a grid of questions once, and each of its items in the row below.
    names, grid = [*names], ""
    for at, (name, item) in enumerate(zip(names, labels, strict=False)):
        grid = name or grid
        names[at] = f"{grid} - {item}" if item and grid and not name else name
    return Header(names, labels, top + depth)


def _top(rows: list[Row], request: ReadRequest) -> int:
    """Find the header's row, the first to fill most of its cells, since a title fills few.

    Notes above a narrow table can fill as many, so a row with two of the names asked for wins.
    """
    filled = list(map(_filled, rows))
    most = max(filled, default=0)
    full = [
        at
        for at, cells in enumerate(filled[:-1])
        if cells > most / 2 or (cells > 1 and _depth(rows[at : at + 3]) > 1)
    ]
    return next(
        (at for at in full if request.names_in(rows[at]) > 1), full[0] if full else len(rows)
    )


def _depth(rows: list[Row]) -> int:
    """Count how many of three rows are the header, if the first is."""
    for at in range(1, len(rows)):
        if any(map(_IMPORT_ID.match, rows[at])):
            return at + 1
    if len(rows) < 3:
        return 1
    names, second, third = rows
    pairs = {(plain(name), plain(cell)) for name, cell in zip(names, second, strict=False)}
    return 2 if pairs & _LABELLED_NAMES or _is_surveymonkeys(names, second, third) else 1


def _is_surveymonkeys(names: Row, second: Row, third: Row) -> bool:
    """Say whether the second row is SurveyMonkey's, with "Response" or grid items and no id."""
    responses = [sum(cell in _RESPONSES for cell in row) for row in (second, third)]
    lacks_id = bool(names and second and third) and not second[0] and bool(third[0])
    has_grid = lacks_id and plain(names[0]).startswith("respondent") and "" in names
    return has_grid or (responses[0] + lacks_id > 1 and not responses[1])


def _has_words_over_numbers(rows: list[Row]) -> bool:
    """Say whether a first row has no number, and different words above two columns of numbers."""
    if len(rows) < 3 or any(map(_NUMBER.fullmatch, rows[0])):
        return False
    columns = zip(*(row for row in rows[:10] if len(row) == len(rows[0])), strict=True)
    words = {first for first, *rest in columns if rest and all(map(_NUMBER.fullmatch, rest))}
    return sum(word.strip().lower() not in ["", *NO_NUMBER] for word in words) > 1


def count_notes(rows: list[Row], width: int) -> int:
    """Count how many of a table's last rows are notes.

    They start at "Source:" or "Note:", or at a sentence under a blank row or on a line with no
    separator. No row after that is as full as a row of data.
    """
    count = 0
    for at in reversed(range(len(rows))):
        row = rows[at]
        is_named = bool(_NOTE.match("".join(row)))
        is_sparse = _filled(row) <= 1 < width or len(row) < width
        # An unquoted note falls apart at its commas, each of which has a space after it.
        is_one_text = all(not cell or cell.startswith(" ") for cell in row[1:])
        if _filled(row) and not (is_sparse or (is_named and (is_one_text or len(row) > width))):
            break
        stands_apart = len(row) == 1 or (at > 0 and not _filled(rows[at - 1]))
        if is_named or (stands_apart and _PROSE.match("".join(row))):
            count = len(rows) - at
    return count


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)
