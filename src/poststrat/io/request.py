"""Every format's reader takes a `ReadRequest` and returns `Contents`."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from poststrat.core.errors import DataError, listing
from poststrat.core.limits import MOST_CELLS, refuse_over
from poststrat.io.bounds import MOST_COLUMNS, MOST_VALUES
from poststrat.io.options import Reading

# R and pandas save row names in a first column with no header. It is read only if asked for.
ROW_NAMES = ""


@dataclass(frozen=True)
class Contents:
    """These are the columns asked for, and the labels of all variables under the file's names."""

    table: pd.DataFrame
    titles: dict[str, str]
    labels: dict[str, dict[object, str]] = field(default_factory=dict)

    def labels_of(self, column: str) -> dict[object, str]:
        """Return the value labels of a column, however its name was spelled."""
        names = [column] if column in self.titles else _spellings(column, self.titles)
        return self.labels.get(names[0], {}) if names else {}


@dataclass(frozen=True)
class ReadRequest:
    """The `path` may be that of a temporary copy, so messages give the `name`."""

    path: Path
    name: str
    columns: Sequence[str] | None = None
    optional: Sequence[str] = ()
    keep_missing_codes: bool = False
    most_rows: int = MOST_CELLS
    reading: Reading = field(default_factory=Reading)

    def check_rows(self, rows: int, columns: int, whole: bool = True) -> None:
        """Stop if the table is too large. `whole` is false if counting may have stopped early."""
        subject = self.name if whole or rows <= self.most_rows else f"The start of {self.name}"
        refuse_over(rows, self.most_rows, subject, "rows")
        refuse_over(rows * columns, MOST_VALUES, subject, "values to read", "Use fewer columns.")

    @cached_property
    def _asked(self) -> set[str]:
        return set(map(plain, [*(self.columns or ()), *self.optional]))

    def names_in(self, row: Iterable[str]) -> int:
        """Count the requested columns that a row of cells names."""
        return len((self._asked - {ROW_NAMES}).intersection(map(plain, set(row))))

    def choose_table(self, headers: Mapping[str, Sequence[Sequence[str]]], kind: str) -> str:
        """Choose the table that is named, or else the only one with a requested column.

        `headers` has the rows of each that could be its header.
        """
        named = [name for name in headers if self.reading.sheet in (None, name)]
        found = [name for name in named if any(map(self.names_in, headers[name]))] or named
        if len(found) != 1:
            raise DataError(
                f"{self.name} has the {kind} {listing(found or headers)}. Name one as `sheet`, or "
                "save it as a file of its own."
            )
        return found[0]

    def choose(self, header: Iterable[object], advice: str = "") -> dict[str, str]:
        """Map each column that is to be returned to its name in the file."""
        every = list(map(str, header))
        names = [name for name in every if name.strip()]
        if ROW_NAMES in self.optional and every[:1] == [ROW_NAMES]:
            names.append(ROW_NAMES)
        refuse_over(len(names), MOST_COLUMNS, self.name, "columns", "Save fewer of them.")
        wanted = self.columns
        if wanted is None:
            wanted = [name.strip() for name in names if plain(name) not in self._asked]
        spellings: dict[str, list[str]] = {}
        for name in names:
            spellings.setdefault(plain(name), []).append(name)
        chosen = {}
        for column in [*wanted, *self.optional]:
            found = _spellings(column, spellings.get(plain(column), []))
            if len(found) > 1:
                raise DataError(f"{self.name} has more than one column named {column!r}.")
            if found:
                chosen[column] = found[0]
        if absent := [column for column in wanted if column not in chosen]:
            # Without a header, the "names" are a respondent's codes, which must not be shown.
            words = [name for name in names if any(map(str.isalpha, name))]
            nearest = difflib.get_close_matches(absent[0], words, n=12, cutoff=0)
            has = f"It has {listing(nearest)}" if words else "It has no row of column names"
            more = ", among others" if len(words) > len(nearest) else ""
            raise DataError(f"{self.name} has no column {listing(absent)}. {has}{more}.{advice}")
        return chosen


def plain(name: str) -> str:
    return "_".join(normalize("NFKC", name).casefold().replace("-", " ").split())


def _spellings(column: str, names: Iterable[str]) -> list[str]:
    alike = [name for name in names if plain(name) == plain(column)]
    return [name for name in alike if name.strip() == column] or alike


def renamed(table: pd.DataFrame, chosen: dict[str, str]) -> pd.DataFrame:
    return table[list(chosen.values())].set_axis(list(chosen), axis="columns")
