"""The margins that a census publishes for each area are read and checked here."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, factor, levels_present, require
from poststrat.core.counts import people_counts
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.levels import spelled_like
from poststrat.frames.double_counting import margins_of_error, refuse_totals_and_years
from poststrat.frames.refusals import refuse, refuse_misspelt_levels, spelled_once
from poststrat.frames.survey_levels import holds_levels, named_levels

Margins = pd.DataFrame | Sequence[pd.DataFrame] | Mapping[str, pd.DataFrame]
_VALUES = ["n", "share", "percent"]


@dataclass(frozen=True)
class AreaMargin:
    """The table has the area, the variables, any columns that describe the areas, and `n`."""

    what: str
    table: pd.DataFrame
    variables: list[str]
    holds_counts: bool


def read_margins(margins: Margins, area: str | None) -> tuple[str, list[AreaMargin]]:
    """Return the column of areas and the margins, in an order that ignores the one given."""
    tables = list(_tables(margins))
    if not tables:
        raise ConfigError("Give at least one margin.")
    area = area or _likely_area([table for _, table in tables])
    read: list[AreaMargin] = []
    for what, table in tables:
        require(table, [area], what, "Give a table of the whole country as `national`.")
        for earlier in read:
            table = spelled_like(table, earlier.table.drop(columns="n"), what)
        read.append(_checked(table, area, what))
    everywhere = set().union(*(levels_present(x.table, area) for x in read))
    for margin in read:
        filled = levels_present(margin.table[margin.table["n"] > 0], area)
        if absent := sorted(everywhere - filled):
            raise DataError(f"The {margin.what} has nobody in {area} {listing(absent)}.")
    if not any(margin.variables for margin in read):
        raise DataError(f"No margin has a column that divides the people of each {area}.")
    return area, sorted(read, key=lambda margin: (margin.variables, margin.what))


def _tables(margins: Margins) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each margin, with what messages call it. One table may stack several."""
    if not isinstance(margins, Mapping):
        several = margins if isinstance(margins, Sequence) else [margins]
        margins = {str(number): table for number, table in enumerate(several, start=1)}
    for name, table in margins.items():
        what = f"margin {name!r}"
        require(table, [], what)
        require(table, table.columns, what)
        if "variable" in table and "level" in table:
            variables = factor(table, "variable", what)
            for code, variable in enumerate(variables.labels):
                rows = table[variables.codes == code].dropna(how="all", axis="columns")
                rows = rows.drop(columns="variable").rename(columns={"level": variable})
                yield f"{what} of {variable!r}", rows
        else:
            yield what, table if name in table else table.rename(columns={"level": name})


def _likely_area(tables: list[pd.DataFrame]) -> str:
    """Of the columns that most tables have, choose the one with most levels."""
    keys = [x for table in tables for x in table if x not in _VALUES and holds_levels(table[x])]
    if not keys:
        raise DataError("The margins have no column of areas.")
    levels = {x: max(table[x].nunique() for table in tables if x in table) for x in keys}
    return str(max(keys, key=lambda x: (Counter(keys)[x], levels[x])))


def _checked(table: pd.DataFrame, area: str, what: str) -> AreaMargin:
    value = next((name for name in _VALUES if name in table), "n")
    require(table, [value], what, "A margin has a row for each area and level, and `n` or `share`.")
    values = (people_counts if value == "n" else amounts)(table, value, what)
    table = table.drop(columns=[*_VALUES, *margins_of_error(table, [area])], errors="ignore")
    refuse_totals_and_years(table, what, [area], [])
    for name in table.columns:
        spelled_once(table[[name]].dropna().astype("str"), name, f"the {what}")
    levels = named_levels(table, what)
    variety = levels.groupby(area).nunique().max()
    variables = sorted(variety.index[variety > 1])
    refuse(levels, levels.duplicated(), [area, *variables], f"The {what} has two rows for one cell")
    refuse_misspelt_levels(levels[[area, *variables]].reset_index(drop=True), [area], what)
    return AreaMargin(what, table.assign(n=values).reset_index(drop=True), variables, value == "n")


def area_sizes(
    margins: list[AreaMargin], sums: list[np.ndarray], areas: list[str], tolerance: float
) -> np.ndarray:
    """Return each area's people, given each margin's sums by area, which must be as expected."""
    counts = [(x, total) for x, total in zip(margins, sums, strict=True) if x.holds_counts]
    # Once the sizes are stated, other margins may count anything, such as households.
    counts = [(x, total) for x, total in counts if not x.variables] or counts
    if not counts:
        raise DataError(
            "The margins hold only shares. Add a table of the area and its number of people, `n`."
        )
    sizes = np.mean([total for _, total in counts], axis=0)
    for margin, total in zip(margins, sums, strict=True):
        if not margin.holds_counts:
            expected = np.full(len(total), 100 if np.median(total) > 10 else 1)
            advice = "If they leave out some people on purpose, divide them by their sum."
        elif any(margin is x for x, _ in counts):
            expected = sizes
            advice = (
                "That is the margins' mean. If they count different people on purpose, add one "
                "table of the area and its number of people, `n`."
            )
        else:
            continue
        if (gaps := abs(total / expected - 1)).max() > tolerance:
            worst = int(gaps.argmax())
            raise DataError(
                f"The {margin.what} adds up to {total[worst]:,.6g} in {areas[worst]!r}, and not "
                f"to {expected[worst]:,.6g} (areas at fault: {(gaps > tolerance).sum():,}). "
                + advice
            )
    return np.asarray(sizes)
