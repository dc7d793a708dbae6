"""`Evidence` is a question's true results: its history, or what is known of it now."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, factor, numbers, require
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import respelled
from poststrat.estimators.spec import Spec
from poststrat.multilevel.families import Family


@dataclass(frozen=True)
class Evidence:
    """Evidence holds a question's `values`, indexed by the names of the areas and any times."""

    question: str
    values: "pd.Series[float]"

    @classmethod
    def read(
        cls,
        table: pd.DataFrame,
        keys: list[str],
        name: str,
        areas: list[str],
        family: Family,
        what: str,
    ) -> "Evidence":
        """Check a table whose `keys` are the area and any time, and whose results are in `name`.

        It may have more than the frame's `areas`, or fewer. Both at once is likely a misspelling.
        """
        require(table, [*keys, name], what)
        area, values = keys[0], numbers(table, name, what, gaps=True)
        family.usable_results(values, name, what)
        index = _index(table.assign(**{area: respelled(table[area], areas, what)}), keys, what)
        strangers, lacking = {*index.levels[0]} - {*areas}, {*areas} - {*index.levels[0]}
        if strangers and lacking:
            raise DataError(
                f"Column {area!r} of the {what} has {listing(sorted(strangers))}, which the frame "
                f"lacks, and not the frame's {listing(sorted(lacking))}. Spell the areas alike, or "
                "drop those rows."
            )
        if index.has_duplicates:
            place, *time = index[index.duplicated()][0]
            when = "".join(f" in {each}" for each in time)
            raise DataError(f"The {what} has two rows for {area} {place!r}{when}.")
        return cls(name, pd.Series(values, index))

    @property
    def keys(self) -> list[str]:
        return [str(name) for name in self.values.index.names]

    def of_rows(self, table: pd.DataFrame) -> Floats:
        """Return the result for each row of a table that has the keys, or NaN."""
        require(table, self.keys, "table of estimates")
        return np.asarray(self.values.reindex(_index(table, self.keys, "estimates")))

    def by_area(self, areas: list[str]) -> Floats:
        """Return each area's mean over any times, or NaN."""
        return np.asarray(self.values.groupby(level=0).mean().reindex(areas))

    def by_year(self, areas: list[str], family: Family) -> pd.DataFrame:
        """Return a row for each area, and a column for each usable year in turn."""
        values = family.usable_results(np.asarray(self.values, float), self.question, "history")
        table = pd.Series(values, self.values.index).unstack().rename(columns=float)
        table = table.sort_index(axis="columns").reindex(areas).dropna(axis="columns", thresh=2)
        if table.empty:
            raise DataError("The history has no year with values for two of the frame's areas.")
        return table


def _index(table: pd.DataFrame, keys: list[str], what: str) -> pd.MultiIndex:
    levels = [factor(table, name, what) for name in keys]
    labels = [pd.Categorical.from_codes(x.codes, pd.Index(x.labels)) for x in levels]
    return pd.MultiIndex.from_arrays([x.astype(object) for x in labels], names=keys)


def read_history(spec: Spec, area: str, areas: list[str], family: Family) -> Evidence:
    """Read the history. Earlier results must be strictly earlier, or they would leak the answer."""
    require(spec.history, [area, "year", "value"], "history")
    years = numbers(spec.history, "year", "history")
    if spec.year is None or years.max() >= spec.year:
        raise DataError(
            f"The history has rows of year {years.max():g}; it must end before {spec.year}."
        )
    history = spec.history.assign(year=years)
    return Evidence.read(history, [area, "year"], "value", areas, family, "history")
