"""Turn raw columns into values, and gather every code that has no meaning."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import combinations

import numpy as np
import pandas as pd

from poststrat.core.columns import level_name
from poststrat.core.errors import DataError, abridged, listing
from poststrat.surveys.codes import BLANK, Code, CodeSet, as_code, code_order, label_words, show
from poststrat.surveys.raw import Raw

MOST_CODES_SHOWN = 20
MISSING = object()
R_MISSING = as_code("NA")
_NO_CODES = CodeSet()

# A meaning gives a code's value, or None for a code that it does not know.
Meaning = Callable[[Code], object | None]
# A tally counts rows by code and value label.
Tally = Counter[tuple[Code, str]]


def among(sets: Iterable[tuple[object, CodeSet]]) -> Meaning:
    """Return the meaning that gives each code the value paired with its set."""
    pairs = list(sets)
    return lambda code: next((value for value, codes in pairs if code in codes), None)


class Decoder:
    """A decoder holds the raw rows that are still in the survey, and the problems met so far."""

    def __init__(self, raw: Raw, confidential: str | None) -> None:
        self.rows = raw.rows
        self.origin = raw.name
        self._raw = raw
        self._confidential = confidential
        self._problems: list[str] = []
        self.advice: list[str] = []  # to follow the problems, if there are any

    def decode(
        self,
        purpose: str,
        variable: str,
        meaning: Meaning,
        missing: CodeSet = _NO_CODES,
        fault: str = "neither mapped nor declared missing",
        measured: bool = False,
    ) -> "pd.Series":
        """Return each row's value, or None if its code is missing or noted as a problem.

        A code is known by itself or by its value label, and the two must agree. Of a `measured`
        variable, whose codes are its values, a label can only say that a code is missing.
        """
        positions, distinct = pd.factorize(self.rows[variable], use_na_sentinel=False)
        files = len(self._raw.labels)
        positions, pairs = pd.factorize(positions * files + self._raw.origins[self.rows.index])
        codes = [BLANK if pd.isna(stored) else as_code(stored) for stored in distinct]
        values = np.full(len(pairs), None)
        unknown: Tally = Counter()
        twice: Tally = Counter()
        by_label: dict[str, dict[int, set[object]]] = defaultdict(lambda: defaultdict(set))
        for position, (pair, rows) in enumerate(zip(pairs, np.bincount(positions), strict=True)):
            code, file = codes[pair // files], pair % files
            label = self._raw.labels[file][variable].get(code, "")
            words = label_words(code, label)
            # R writes NA for an empty cell, but the recipe may know it as a word.
            is_gap = code == R_MISSING and (measured or meaning(code) is None)
            if is_gap and BLANK in missing:
                code = BLANK
            if measured:
                declared = any(name in missing for name in (code, *words))
                found = {MISSING if declared else meaning(code)}
            else:
                found = {MISSING if name in missing else meaning(name) for name in (code, *words)}
            found.discard(None)
            if len(found) != 1:
                (twice if found else unknown)[code, label] += int(rows)
                continue
            values[position] = None if MISSING in found else next(iter(found))
            if words and not measured:
                by_label[words[-1]][file] |= found
        where = f"  column {variable!r} ({purpose})"
        for tally, problem in ((unknown, fault), (twice, "one thing by code, another by label")):
            if tally:
                self._problems.append(f"{where}, {problem}: {self._show(variable, tally)}")
        if moved := [
            label
            for label, in_files in by_label.items()
            if any(one.isdisjoint(two) for one, two in combinations(in_files.values(), 2))
        ]:
            self._problems.append(
                f"{where}, coded differently in different files, so match by label: "
                f"{listing(sorted(moved))}"
            )
        return pd.Series(values[positions], index=self.rows.index, dtype=object)

    def as_written(self, variable: str) -> "pd.Series[str]":
        """Return each row's value label, or else its value."""
        stored = self.rows[variable].dropna()
        pairs = pd.MultiIndex.from_arrays([self._raw.origins[stored.index], stored])
        positions, distinct = pairs.factorize()
        texts = [
            self._raw.labels[file][variable].get(as_code(value)) or level_name(value).strip()
            for file, value in distinct
        ]
        return pd.Series(np.array(texts)[positions], stored.index, "str").reindex(self.rows.index)

    def _show(self, variable: str, tally: Tally) -> str:
        secret = variable.casefold() == (self._confidential or "").casefold()
        if secret and {code for code, _ in tally} != {BLANK}:
            return f"{len(tally):,} cluster codes, not shown ({_rows(tally.total())})"
        entries = sorted(tally, key=lambda entry: (code_order(entry[0]), entry[1]))
        shown = [
            f"{show(code)}{f' {label!r}' if label else ''} ({_rows(tally[code, label])})"
            for code, label in entries
        ]
        return abridged(shown, MOST_CODES_SHOWN)

    def raise_problems(self) -> None:
        """Stop if any column held a code without a meaning."""
        if self._problems:
            heading = f"{self._raw.name} holds codes that its recipe does not account for:"
            advice = "Give each one meaning. A range is written 1..4, and an empty cell blank."
            raise DataError("\n".join([heading, *self._problems, advice, *self.advice]))


def _rows(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"
