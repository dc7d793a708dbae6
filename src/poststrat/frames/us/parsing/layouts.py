"""A source that is a plain table is tidied as its layout in config/source_layouts.yaml says."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from poststrat.core.settings import Settings, SettingsFile, load
from poststrat.frames.us.codes import with_areas
from poststrat.io.rfiles import read_r_table
from poststrat.layout import CONFIG_DIR


class LayoutColumn(Settings):
    """A tidy column is made by these steps, in order."""

    of: str  # a heading, or an expression for `DataFrame.eval` in headings and earlier columns
    extract: str | None = None  # a regular expression, whose one group is kept
    codes: dict[str | int, str | int] = {}  # our level for each of the file's
    otherwise: str | int | None = None  # the level of any other value, if it is not to be kept
    bands: list[int] = []  # Each number becomes the start of the band that it is in.

    def values(self, raw: pd.DataFrame) -> pd.Series:
        values = raw[self.of] if self.of in raw else pd.Series(raw.eval(self.of, engine="python"))
        if self.extract:
            values = values.str.extract(self.extract)[0]
        if self.codes:
            values = values.map(lambda value: self.codes.get(value, self.otherwise or value))
        if self.bands:
            cuts = [*self.bands, np.inf]
            values = pd.cut(values.astype(int), cuts, right=False, labels=self.bands).astype(int)
        return values


class SourceLayout(Settings):
    """A source's files are joined, with each row's `file_name`, and tidied by these steps."""

    read_csv: dict[str, Any] = {}  # the arguments of that function of pandas, or of `read_excel`
    short_names: dict[str, str] = {}  # for the starts of long headings
    stack: str | None = None  # The columns that match become rows, of a `heading` and a `value`.
    where: str | None = None  # the rows to keep, for `DataFrame.query`
    one_row_each: list[str] = []  # Of rows that are alike in these, the first is kept.
    columns: dict[str, LayoutColumn | str]  # `with_areas` lists those that name areas.
    combine: dict[str, Literal["sum", "first"]] = {}  # over rows alike in all the other columns

    def tidied(self, *paths: Path) -> pd.DataFrame:
        raw = self._rows(paths)
        for name, column in self.columns.items():
            steps = LayoutColumn(of=column) if isinstance(column, str) else column
            raw = raw.assign(**{name: steps.values(raw)})
        table = with_areas(raw[list(self.columns)])
        keys = [name for name in table if name not in self.combine]
        return table.groupby(keys, as_index=False).agg(self.combine) if self.combine else table

    def _rows(self, paths: tuple[Path, ...]) -> pd.DataFrame:
        files = {path.name: _read(path, self.read_csv) for path in paths}
        # A copy joins a wide table's columns, which pandas would otherwise warn of.
        raw = pd.concat(files, names=["file_name"]).copy().reset_index(0).reset_index(drop=True)
        for start, short in self.short_names.items():
            raw.columns = raw.columns.str.replace(start, short)
        if self.stack:
            # Given the other columns too, `melt` would copy each of them once for every heading.
            stacked = raw.filter(regex=self.stack)
            rows = stacked.melt(var_name="heading", ignore_index=False)
            raw = rows.join(raw.drop(columns=stacked.columns)).reset_index(drop=True).copy()
        raw = raw.query(self.where, engine="python") if self.where else raw
        return raw.drop_duplicates(self.one_row_each) if self.one_row_each else raw


class SourceLayouts(SettingsFile):
    layouts: dict[str, SourceLayout]


@cache
def source_layouts() -> dict[str, SourceLayout]:
    return load(SourceLayouts, CONFIG_DIR / "source_layouts.yaml").layouts


def _read(path: Path, csv_options: dict[str, Any]) -> pd.DataFrame:
    match path.suffix.lower():
        case ".csv" | ".zip":
            return pd.DataFrame(pd.read_csv(path, **csv_options))
        case ".xlsx":
            return pd.DataFrame(pd.read_excel(path, engine="calamine", **csv_options))
        case ".dta":
            return pd.read_stata(path)
        case ".json":  # This is a reply of the Census API.
            header, *rows = json.loads(path.read_bytes())
            return pd.DataFrame(rows, columns=header)
    return read_r_table(path)
