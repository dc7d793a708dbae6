"""Read R's data files, with the labels that the packages haven and foreign attach."""

import gc
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from rdata.conversion import convert
from rdata.parser import CharFlags, RObject, RObjectType

from poststrat.core.errors import DataError, unreadable
from poststrat.io.calendars import DAY, dates_or_codes, seconds_since
from poststrat.io.encodings import decoded
from poststrat.io.options import Reading
from poststrat.io.request import Contents, ReadRequest
from poststrat.io.rparser import parse

_NUMBERS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL)


def read_r_table(path: str | Path, name: str | None = None) -> pd.DataFrame:
    """Read the whole data frame called `name` in an R file, or else its only one.

    Text and factors become `str` columns, and labelled numbers keep their codes. Integers and
    logicals become floats where values are missing. An `sp` object gives its table, without shapes.
    """
    table = read_r(ReadRequest(Path(path), str(path), reading=Reading(sheet=name))).table
    return table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))


def read_r(request: ReadRequest) -> Contents:
    with _reading(request.name):
        parsed = parse(request.path, request.name)
        # A file that was saved on Windows names the code page of its unmarked text.
        page = re.fullmatch(r"CP\d+", parsed.extra.encoding or "")
        values = _Values(request.reading.encoding or (page and page[0]))
        frames = {name: x for name, x in _objects(parsed.object) if values.is_table(x)}
        if not frames:
            raise DataError(f"{request.name} holds no data frame.")
        headers = {name: [values.attribute(frame, "names")] for name, frame in frames.items()}
        name = request.choose_table(headers, "data frames")
        names = list(map(str, headers[name][0]))
        columns = dict(zip(names, frames[name].value, strict=True))
        titles = {k: " ".join(map(str, values.attribute(v, "label"))) for k, v in columns.items()}
        labels = {name: values.labels(column) for name, column in columns.items()}
        if chosen := request.choose(names):
            request.check_rows(len(columns[names[0]].value), len(chosen))
        table = {name: values.column(columns[own]) for name, own in chosen.items()}
        if not request.keep_missing_codes:
            table = {x: values.without_declared(columns[chosen[x]], y) for x, y in table.items()}
        if len(set(map(len, table.values()))) > 1:
            raise DataError(f"{request.name} has a column with several values to a row.")
        return Contents(pd.DataFrame(table), titles, labels)


@contextmanager
def _reading(name: str) -> Iterator[None]:
    # rdata makes a great many objects, and rescanning them all takes much of its time.
    running = gc.isenabled()
    gc.disable()
    try:
        # rdata has no error type of its own.
        with unreadable(f"{name} as an R data file", Exception), warnings.catch_warnings():
            # rdata warns of each R class that it reads as the plain list beneath, as we want.
            warnings.filterwarnings("ignore", "Missing constructor")
            yield
    finally:
        if running:
            gc.enable()


def _objects(top: RObject) -> Iterator[tuple[str, RObject]]:
    """Yield the named objects of an .rda, or the one of an .rds. A map's table is its `data`."""
    for name, each in _named(top).items() if top.info.type is RObjectType.LIST else [("", top)]:
        is_map = each.info.type is RObjectType.S4
        yield name, _named(each.attributes).get("data", each) if is_map else each


def _named(pairs: RObject | None) -> dict[str, RObject]:
    """Return the items of an R pair list."""
    items = {}
    while pairs is not None and pairs.tag is not None:
        symbol = pairs.tag.referenced_object or pairs.tag
        items[decoded(symbol.value.value, None)], pairs = pairs.value
    return items


class _Values:
    """This converts vectors a distinct value at a time, where rdata would go row by row."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding

    def is_table(self, item: RObject) -> bool:
        return item.info.type is RObjectType.VEC and "data.frame" in self.attribute(item, "class")

    def attribute(self, owner: RObject, name: str) -> list[Any]:
        return self._items(_named(owner.attributes).get(name))

    def labels(self, column: RObject) -> dict[object, str]:
        attributes = _named(column.attributes)
        codes = attributes.get("labels") or attributes.get("value.labels")
        if codes is None:
            return {}
        pairs = zip(self._items(codes), self.attribute(codes, "names"), strict=False)
        return {code: str(text) for code, text in pairs if not pd.isna(code)}

    def without_declared(self, vector: RObject, column: pd.Series) -> pd.Series:
        """Blank the codes that SPSS declared missing, which haven can keep and R takes as NA."""
        if codes := self.attribute(vector, "na_values"):
            column = column.mask(column.isin(codes))
        ends = self.attribute(vector, "na_range")
        return column.mask(column.between(*ends)) if ends else column

    def column(self, vector: RObject) -> pd.Series:
        if vector.info.type is RObjectType.STR:
            codes, _ = pd.factorize(np.array([x.value for x in vector.value], dtype=object))
            present, first = np.unique(codes, return_index=True)
            texts = [self._text(vector.value[row]) for row in first[present >= 0]]
            return pd.Series(pd.array(texts, "str").take(codes, allow_fill=True))
        if vector.info.type not in _NUMBERS:
            # This is a list, such as a map's outlines. It may well hold just one value in each row.
            cells = [convert(cell, default_encoding="utf-8") for cell in vector.value]
            single = all(isinstance(cell, np.ndarray) and cell.size == 1 for cell in cells)
            return (
                pd.Series([x.item() for x in cells]) if single else pd.Series(cells, dtype=object)
            )
        classes, numbers = self.attribute(vector, "class"), _numbers(vector.value)
        if "factor" in classes:
            levels = pd.array(self.attribute(vector, "levels"), "str")
            labels = levels.take(numbers.fillna(0).to_numpy(int) - 1, allow_fill=True)
            order = pd.CategoricalDtype(list(levels.dropna().unique()), ordered=True)
            return pd.Series(labels, dtype=order if "ordered" in classes else "str")
        if "Date" in classes:
            return dates_or_codes(numbers, seconds_since("1970", numbers * float(DAY)))
        if "POSIXct" in classes:
            # Without a zone R shows the local time, but results must be the same anywhere.
            zone = next(filter(None, self.attribute(vector, "tzone")), "UTC")
            moments = seconds_since("1970", numbers).dt.tz_localize("UTC").dt.tz_convert(zone)
            return dates_or_codes(numbers, moments.dt.tz_localize(None))
        if "integer64" in classes:
            whole = pd.Series(vector.value.view(np.int64))
            return whole.mask(whole == np.iinfo(np.int64).min)
        return numbers

    def _items(self, vector: RObject | None) -> list[Any]:
        if vector and vector.info.type is RObjectType.STR:
            return list(map(self._text, vector.value))
        return vector.value.tolist() if vector and vector.info.type in _NUMBERS else []

    def _text(self, string: RObject) -> str | None:
        is_marked = string.info.gp & (CharFlags.UTF8 | CharFlags.LATIN1)
        encoding = None if is_marked else self._encoding
        return None if string.value is None else decoded(string.value, encoding)


def _numbers(stored: Any) -> pd.Series:
    if stored.dtype.kind == "f":
        # R's NA is a signalling NaN, which makes NumPy warn in arithmetic.
        return pd.Series(np.where(np.isnan(stored), np.nan, stored))
    if np.ma.is_masked(stored):
        return pd.Series(stored.astype(float).filled(np.nan))
    return pd.Series(np.asarray(stored, bool if stored.dtype.kind == "b" else np.int64))
