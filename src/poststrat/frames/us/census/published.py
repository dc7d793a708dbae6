"""Published tables take one form, whichever service they came from."""

import re
import warnings
from dataclasses import dataclass

import pandas as pd

from poststrat.core.errors import DataError, listing
from poststrat.frames.us.census.choices import (
    OWN_CHOICES,
    CellSum,
    CensusTables,
    LabelPatterns,
    TableUse,
)
from poststrat.frames.us.census.labels import OLDEST, SEPARATOR, Cell, leaves, read_label, tidy

STATUSES = ["urbanized", "other_urban", "rural"]
# A state's own row has this `place`.
WHOLE_STATE = ""
URBAN_SIZE = 2500


@dataclass(frozen=True)
class Published:
    """Each table has a row for each (state FIPS code, place code) and a column for each label.

    A suppressed count is NaN.
    """

    tables: dict[str, pd.DataFrame]
    names: pd.Series

    def count(self, choice: CellSum) -> pd.Series:
        table = self.tables[choice.table]
        labels = [label for label in leaves(table.columns) if re.search(choice.label, label)]
        if not labels:
            raise DataError(
                f"No cell of {choice.table} matches {choice.label!r}. Its cells are "
                f"{listing(table.columns)}. Correct the label in {OWN_CHOICES}."
            )
        return table[labels].sum(axis=1, skipna=False)

    def by_status(self, census: CensusTables, population: pd.Series) -> pd.DataFrame:
        """Return each area's people in the STATUSES, or NaN where the source does not say."""
        if census.status is None:
            return pd.DataFrame(index=population.index, columns=STATUSES, dtype=float)
        urbanized, rural = self.count(census.status.urbanized), self.count(census.status.rural)
        other = (
            self.count(census.status.other_urban)
            if census.status.other_urban
            else (population - urbanized - rural).clip(lower=0)
        )
        parts = pd.concat([urbanized, other, rural], axis=1, keys=STATUSES).reindex(
            population.index
        )
        # A small place can have nobody in a sample table, and most such places are rural.
        silent = ~(parts.sum(axis=1, skipna=False) > 0)
        places = population.index.get_level_values(1) != WHOLE_STATE
        if population[silent & places].sum() > population[places].sum() / 2:
            raise DataError(
                f"{census.status.rural.table} has no urban or rural people for most places. Name "
                f"another table under `status` in {OWN_CHOICES}."
            )
        parts.loc[silent & (population < URBAN_SIZE)] = [0.0, 0.0, 1.0]
        if silent.any():
            warnings.warn(
                f"{census.status.rural.table} gives no urban or rural status for "
                f"{listing(self.names.reindex(parts.index[silent]))}. Those under "
                f"{URBAN_SIZE:,} count as rural.",
                stacklevel=2,
            )
        total = parts.sum(axis=1, skipna=False)
        return parts.mul(population / total.where(total > 0), axis=0)


@dataclass(frozen=True)
class Tabulation:
    """A tabulation counts cells that do not overlap, with a row for each area."""

    name: str
    cells: list[Cell]
    counts: pd.DataFrame
    sample: bool


def tabulations(
    published: Published, uses: dict[str, TableUse], wording: LabelPatterns
) -> list[Tabulation]:
    """List the tables in use, in order. Those with the same cells for different races join up."""
    joined: dict[object, list[tuple[str, Cell, pd.Series]]] = {}
    for name, use in uses.items():
        if name not in published.tables:
            continue
        table = published.tables[name]
        cell_of = {
            label: read_label(tidy(use.universe + SEPARATOR + label), wording, name)
            for label in sorted(leaves(table.columns))
        }
        # The cells of all races come first, since those of one race are met within them.
        for label, cell in sorted(cell_of.items(), key=lambda item: item[1].race is not None):
            if cell.race and use.races and cell.race not in use.races:
                continue
            dataset = name.rpartition("/")[0]
            shape = (cell.sex is None, (cell.youngest, cell.until) == (0, OLDEST))
            key = (dataset, shape) if cell.race else name
            joined.setdefault(key, []).append((name, cell, table[label]))
    found: list[Tabulation] = []
    for members in joined.values():
        names, cells, columns = zip(*members, strict=True)
        counts: pd.DataFrame = pd.concat(list(columns), axis=1, ignore_index=True)
        title = " with ".join(dict.fromkeys(names))
        found.append(Tabulation(title, list(cells), counts, uses[names[0]].sample))
    return found
