"""`Evidence` is a question's true results: its history, or what is known of it now."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, factor, level_name, numbers, require
from poststrat.core.errors import DataError, listing, warn
from poststrat.core.levels import respelled
from poststrat.estimators.spec import Spec
from poststrat.multilevel.families import BINOMIAL, Family

CATEGORY = "category"
ROUNDING = 0.02  # by which published shares may add up to more than one


class UnmatchedCategoryWarning(UserWarning):
    """The survey and a table of results or ballots do not have all the same categories."""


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
        categories: Sequence[object] = (),
    ) -> "Evidence":
        """Check a table whose `keys` are the area and any time, and whose results are in `name`.

        It may have more than the frame's `areas`, or fewer. Both at once is likely a misspelling.
        In a family that has `categories`, each has a share, and is spelled much as the survey's.
        """
        if family.has_categories:
            advice = f"The question has several categories, so give each its row in {CATEGORY!r}."
            require(table, [CATEGORY], what, advice)
            table = table.assign(**{CATEGORY: respelled(table[CATEGORY], categories, what)})
            evidence = cls.read(table, [*keys, CATEGORY], name, areas, BINOMIAL, what)
            _check_shares(evidence.wide(), categories, what)
            return evidence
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
    def has_categories(self) -> bool:
        return self.keys[-1] == CATEGORY

    def wide(self) -> pd.DataFrame:
        """Return a column for each category. One that has no share in a result did not stand."""
        return self.values.dropna().unstack(fill_value=0)

    def latest(self) -> pd.DataFrame:
        """Return a history's last result, as a table of areas and categories."""
        results = self.wide().rename(index=float, level="year").rename_axis(columns=None)
        return pd.DataFrame(results.xs(results.index.get_level_values("year").max(), level="year"))

    @property
    def keys(self) -> list[str]:
        return [str(name) for name in self.values.index.names]

    def of_rows(self, table: pd.DataFrame) -> Floats:
        """Return the result for each row of a table that has the keys, or NaN."""
        require(table, self.keys, "table of estimates")
        index = _index(table, self.keys, "estimates")
        values = self.values.set_axis(pd.MultiIndex.from_frame(self.values.index.to_frame()))
        return np.asarray(values.reindex(index))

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


def _check_shares(shares: pd.DataFrame, categories: Sequence[object], what: str) -> None:
    if shares.columns.intersection([*map(level_name, categories)]).empty:
        raise DataError(
            f"Column {CATEGORY!r} of the {what} has {listing(shares)}, but the survey's "
            f"answers are {listing(categories)}. Spell them alike."
        )
    if (sums := shares.sum(axis="columns")).max() > 1 + ROUNDING:
        raise DataError(
            f"The shares of the {what} add up to {sums.max():.3g} for "
            f"{listing(np.ravel(sums.index[int(sums.argmax())]))}. Give shares of all votes."
        )


def _index(table: pd.DataFrame, keys: list[str], what: str) -> pd.MultiIndex:
    levels = [factor(table, name, what) for name in keys]
    labels = [pd.Categorical.from_codes(x.codes, pd.Index(x.labels)) for x in levels]
    return pd.MultiIndex.from_arrays([x.astype(object) for x in labels], names=keys)


def read_history(
    spec: Spec, area: str, areas: list[str], family: Family, categories: Sequence[object] = ()
) -> Evidence:
    """Read the history. Earlier results must be strictly earlier, or they would leak the answer."""
    require(spec.history, [area, "year", "value"], "history")
    years = numbers(spec.history, "year", "history")
    if spec.year is None or years.max() >= spec.year:
        raise DataError(
            f"The history has rows of year {years.max():g}; it must end before {spec.year}."
        )
    history = spec.history.assign(year=years)
    evidence = Evidence.read(history, [area, "year"], "value", areas, family, "history", categories)
    if not family.has_categories:
        return evidence
    past, now = set(evidence.wide().columns), set(map(level_name, categories))
    if past - now and now - past:
        warn(
            f"The history has {listing(sorted(past - now))}, and not the survey's "
            f"{listing(sorted(now - past))}, which is taken to be new. If one is the other under "
            "another name, spell them alike.",
            UnmatchedCategoryWarning,
        )
    return evidence
