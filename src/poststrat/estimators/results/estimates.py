"""Every estimator returns `Estimates`, which hold joint draws by group and can summarise them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, level_name
from poststrat.core.errors import ConfigError, listing
from poststrat.estimators.elections import seats
from poststrat.estimators.levels import rows_of_groups
from poststrat.estimators.problem.area_means import Means
from poststrat.estimators.problem.evidence import CATEGORY
from poststrat.estimators.results.export import as_inference_data, write_draws
from poststrat.estimators.results.intervals import interval_ends, relative_to_nation, summary_table
from poststrat.estimators.results.record import Record
from poststrat.estimators.spec import as_list, checked_level
from poststrat.multilevel.families import BINOMIAL, SCALE, Family

if TYPE_CHECKING:
    import altair

    from poststrat.charts.notebook import Kind
    from poststrat.estimators.elections.seats import SeatValues
    from poststrat.estimators.models.model import Model

_Refit = Callable[[pd.DataFrame, "pd.Series[float]", pd.DataFrame], "Estimates | None"]
__all__ = ["CATEGORY", "Estimates", "with_all_intervals", "with_gaps_between_areas"]


@dataclass(frozen=True)
class Estimates:
    """Estimates come with their joint draws, from which any comparison has an interval too.

    Attributes:
        table: A row for each group: its columns, `estimate`, `sd`, `lower`, `upper`, `respondents`.
            `sampling_lower` and `sampling_upper` leave out the poll's own error, and `relative`,
            with its own `_sd`, `_lower` and `_upper`, is the difference from the nation.
        draws: The same rows, with a column for each draw.
        population: The frame's count for each row.
        model: The fitted `Model`, as it was before any calibration.

    Example:
        >>> options = {"demographics": ["race", "sex"], "by": ["state", "race"]}
        >>> result = poststrat.estimate_draws(survey, frame, "support", "state", "mrp", **options)
        >>> result.table
    """

    table: pd.DataFrame
    draws: Floats = field(repr=False)
    population: Floats = field(repr=False)
    record: Record = field(repr=False)  # which `table.attrs` shows to users
    answers: Means | None = field(default=None, repr=False)  # for `calibrate` to check against
    model: "Model | None" = field(default=None, repr=False)
    sampling_draws: Floats | None = field(default=None, repr=False)  # without the poll's own error
    refit: "_Refit | None" = field(default=None, repr=False)  # with a regression's controls

    def _repr_html_(self) -> str:
        return self.table.to_html(max_rows=20, index=False, float_format="{:.3f}".format)

    def with_record(self, record: Record) -> "Estimates":
        table = self.table.copy(deep=False)
        table.attrs = record.as_attrs()
        return replace(self, table=table, record=record)

    def _with_other_intervals(self, table: pd.DataFrame, level: float) -> pd.DataFrame:
        alone = table
        if self.sampling_draws is not None:
            alone = summary_table(self.keys, self.sampling_draws, level, self._point)
        apart = [x for x in self.record.copies if x in table] + [CATEGORY] * self._has_categories
        return table.assign(
            sampling_lower=np.maximum(alone["lower"], table["lower"]),
            sampling_upper=np.minimum(alone["upper"], table["upper"]),
            **self._relative(apart, level),
        )

    def _relative(self, apart: list[str], level: float) -> dict[str, Floats]:
        """Measure each row from its nation, of which each level of `apart` has its own."""
        nations = rows_of_groups(self.keys, apart)
        return relative_to_nation(self._point, self.draws, self.population, nations, level)

    @property
    def keys(self) -> pd.DataFrame:
        """The keys are the columns that name each row."""
        keys = self.table.iloc[:, : list(self.table.columns).index("estimate")]
        keys.attrs = {}
        return keys

    def summary(self, level: float | None = None) -> pd.DataFrame:
        """Return the estimates with intervals at another level.

        Args:
            level: The intervals' coverage, from 0 to 1; by default, that of the estimates.

        Example:
            >>> result.summary(0.95)
        """
        level = self._level(level)
        table = summary_table(self.keys, self._draws(), level, self._point)
        return self._with_other_intervals(table, level)

    def contrast(self, first: object, second: object, level: float | None = None) -> pd.DataFrame:
        """Return the first group less the second, with the `probability` that this is positive.

        Args:
            first: A level, such as "CA", or levels by column, such as {"year": 2020}.
            second: Another level of the same columns. The result has a row for each combination
                of the remaining ones.
            level: Of the intervals; by default, that of the estimates.

        Example:
            >>> result.contrast({"race": "black"}, {"race": "white"})  # the gap in each state
        """
        chosen, others = self._named(first), self._named(second)
        if set(chosen) != set(others):
            raise ConfigError(f"Contrast levels of the same columns, not {chosen} with {others}.")
        keys = self.keys.drop(columns=list(chosen))
        kind = keys.groupby(list(keys)).ngroup().to_numpy() if keys.shape[1] else 0 * keys.index
        ours, theirs = self._rows(chosen), self._rows(others)
        _, one, other = np.intersect1d(kind[ours], kind[theirs], return_indices=True)
        order = one.argsort()
        ours, theirs = ours[one[order]], theirs[other[order]]
        gaps, point = self._draws()[ours] - self.draws[theirs], self._point
        table = summary_table(
            keys.iloc[ours], gaps, self._level(level), point[ours] - point[theirs]
        )
        return table.assign(probability=_share(gaps > 0, gaps)).reset_index(drop=True)

    def probability(self, above: float | None = None, below: float | None = None) -> pd.DataFrame:
        """Return the probability that each group lies above a value, below one, or between them.

        Args:
            above: The lower bound. Shares run from 0 to 1.
            below: The upper bound.

        Example:
            >>> result.probability(above=0.5)  # that a majority agrees
        """
        if above is None and below is None:
            raise ConfigError("Give a value for the groups to be above or below, as above=0.5.")
        given = [x for x in (above, below) if x is not None]
        if self.record.family.are_shares and not all(0 <= x <= 1 for x in given):
            raise ConfigError("The estimates are shares from 0 to 1, so write 50% as 0.5.")
        draws = self._draws()
        low, high = -np.inf if above is None else above, np.inf if below is None else below
        return self.keys.assign(probability=_share((draws > low) & (draws < high), draws))

    def ranks(self, within: str | Sequence[str] = (), level: float | None = None) -> pd.DataFrame:
        """Return each group's median `rank` (1 is highest), interval and chance to be `first`.

        Args:
            within: Columns within whose levels to rank, such as the year. Each category is ranked
                apart, unless `within` leaves only the categories to rank.
            level: Of the intervals; by default, that of the estimates.

        Example:
            >>> result.ranks(within="race")
        """
        keys, draws = self.keys, self._draws()
        apart = as_list(within)
        self._named(dict.fromkeys(apart))
        if self._has_categories and keys.duplicated([*apart, CATEGORY]).any():
            apart = as_list([*apart, CATEGORY])
        result, ends = np.full((len(keys), 4), np.nan), interval_ends(self._level(level))
        for rows in rows_of_groups(keys, apart):
            known = rows[~np.isnan(draws[rows, 0])]
            ranks = (-draws[known]).argsort(axis=0).argsort(axis=0) + 1
            places = np.quantile(ranks, [0.5, *ends], axis=1, method="inverted_cdf")
            result[known] = np.column_stack([*places, (ranks == 1).mean(axis=1)])
        table = pd.DataFrame(result, keys.index, ["rank", "lower", "upper", "first"])
        return pd.concat([keys, table.astype(dict.fromkeys(table.columns[:3], "Int64"))], axis=1)

    def regress(
        self,
        formula: str,
        areas: pd.DataFrame,
        *,
        family: str | None = None,
        level: float | None = None,
    ) -> pd.DataFrame:
        """Regress something about the areas on their true opinion, which these estimates measure.

        The model of opinion is first fitted again, with any controls that it lacks and a free slope
        on what the areas' people imply.

        Args:
            formula: `estimate` stands for true opinion. There may be controls, interactions and
                random intercepts.
            areas: The formula's columns, and those that name the estimates' rows.
            family: "gaussian", or "binomial" for a logit, which is the default for 0 and 1.
            level: Of the intervals; by default, that of the estimates.

        Returns:
            A row for each `term`, with `estimate`, `sd`, `lower` and `upper`. The estimate is the
            posterior median, or for a logit the mode. Each `category` has its own regression.

        Example:
            >>> states = poststrat.estimate_draws(survey, frame, "support", "state", "mrp")
            >>> votes = poststrat.example("results").query("year == 2024")
            >>> states.regress("value ~ estimate", votes)
        """
        from poststrat.estimators.regression.regress import regress

        self._draws()
        return regress(self, formula, areas, family, checked_level(self._level(level)))

    def winners(self) -> pd.DataFrame:
        """Return the `probability` that each `category` comes first in each area.

        The categories of a yes/no question are "yes" and "no".

        Example:
            >>> vote = poststrat.estimate_draws(
            ...     survey, frame, "party", "state", "mrp", family="categorical"
            ... )
            >>> vote.winners()
        """
        return seats.winners(self, self._draws())

    def seats(self, values: "SeatValues | None" = None, level: float | None = None) -> pd.DataFrame:
        """Return each category's expected seats, their interval, and its chance of a `majority`.

        Args:
            values: What each area is worth, such as its electoral votes, as a dict or a table of
                the area and one number. By default each is one seat.
            level: Of the intervals; by default, that of the estimates.

        Example:
            >>> vote.seats()
        """
        return seats.seats(self, self._draws(), values, self._level(level))

    def share(self, categories: Sequence[object]) -> "Estimates":
        """Return the share of people in any of some categories.

        Args:
            categories: Answers to an ordinal or categorical question.

        Example:
            >>> parties = poststrat.estimate_draws(
            ...     survey, frame, "party", "state", "mrp", family="categorical"
            ... )
            >>> parties.share(["left", "right"]).table
        """
        wanted = [categories] if isinstance(categories, str | int | float) else list(categories)
        for each in wanted:
            self._rows(self._named({CATEGORY: each}))
        names = set(map(level_name, wanted))
        return self._combined([level_name(x) in names for x in self._categories], BINOMIAL)

    def mean(self, scores: Sequence[float] | None = None) -> "Estimates":
        """Return the mean score of an ordinal or categorical question.

        Args:
            scores: One for each category, in their order. By default, numbers score themselves
                and ordered words 1, 2, 3 and on.

        Example:
            >>> parties.mean([-1, 0, 1]).table  # left, none and right
        """
        if scores is None and not self.record.scores:
            raise ConfigError(f"Give a score for each of {listing(self._categories)}.")
        scores = list(self.record.scores or () if scores is None else scores)
        if len(scores) != len(self._categories):
            raise ConfigError(f"Give one score for each of {listing(self._categories)}.")
        return self._combined(scores, SCALE)

    def plot(
        self,
        kind: "Kind | None" = None,
        *,
        where: Mapping[str, object] | None = None,
        shapes: Mapping[str, Any] | pd.DataFrame | None = None,
        title: str = "",
    ) -> "altair.LayerChart | altair.FacetChart":
        """Return an Altair chart, which shows in a notebook and can `save` as PDF, SVG or PNG.

        Args:
            kind: "map", "intervals" or "trend". By default it is a map if there is one estimate
                for each area and a map to put it on, a trend if there are several times, and
                otherwise the estimates in order. Areas are then drawn as gaps to the nation.
            where: The level to show of some columns, such as {"year": 2024}.
            shapes: GeoJSON outlines, from `load_shapes` or your own. Features go by
                whichever property or `id` names the areas. A table of the areas' `lat` and `lon`,
                as from `load_context`, gives dots. By default, US states are tiles.
            title: To stand above the chart.

        Example:
            >>> result.plot(where={"race": "white"}, title="Synthetic support").save("chart.svg")
        """
        from poststrat.charts.notebook import chart

        table = with_gaps_between_areas(self).table.iloc[self._rows(self._named(where or {}))]
        is_share = self.record.family.are_shares
        return chart(table, list(self.keys.columns), is_share, kind, shapes, title)

    def to_arviz(self) -> Any:
        """Return the draws as ArviZ's `DataTree`, or `InferenceData` before ArviZ 1.

        Example:
            >>> result.to_arviz().posterior["estimate"]
        """
        labels = [", ".join(map(str, row)) for row in self.keys.to_numpy().tolist()]
        return as_inference_data({}, {"estimate": (labels, self._draws())})

    def save_draws(self, path: str | Path) -> None:
        """Write the draws, with a row for each group and `draw`, and its `value`.

        Args:
            path: A .parquet, .csv or .dta file.

        Example:
            >>> result.save_draws("draws.parquet")
        """
        write_draws(self.keys, self._draws(), path, self.record.as_attrs())

    @property
    def _point(self) -> Floats:
        return self.table["estimate"].to_numpy(float)

    @property
    def _has_categories(self) -> bool:
        return self.record.categories is not None

    @property
    def _categories(self) -> list[object]:
        if self.record.categories is None:
            raise ConfigError("These estimates have no categories: use family='ordinal'.")
        return self.record.categories

    def _draws(self) -> Floats:
        if not self.draws.shape[1]:
            raise ConfigError("These estimates were made with draws=0, and so have no draws.")
        return self.draws

    def _named(self, group: object) -> dict[str, object]:
        """Return a group's levels by column. A bare level belongs to the one column that has it."""
        keys = self.keys
        if isinstance(group, Mapping):
            if unknown := [name for name in group if name not in keys]:
                raise ConfigError(f"The estimates are by {listing(keys)}, not {listing(unknown)}.")
            return dict(group)
        holders = [str(x) for x in keys if level_name(group) in set(map(level_name, keys[x]))]
        if len(holders) != 1:
            raise ConfigError(
                f"{len(holders) or 'None'} of the columns {listing(keys)} have {group!r}. "
                "Name one, as in {'state': 'CA'}."
            )
        return {holders[0]: group}

    def _rows(self, group: dict[str, object]) -> Ints:
        chosen = np.ones(len(self.table), bool)
        for name, value in group.items():
            names = self.table[name].map(level_name)
            chosen &= (names == level_name(value)).to_numpy()
            if not chosen.any():
                raise ConfigError(
                    f"No row has {name} {value!r}. They have {listing(names.unique())}."
                )
        return np.flatnonzero(chosen)

    def _level(self, level: float | None) -> float:
        return self.record.level if level is None else level

    def _combined(self, weights: Sequence[float], family: Family) -> "Estimates":
        count, factors = len(weights), np.array(weights, float)
        first = self.table.iloc[::count].reset_index(drop=True)

        def combined(values: Floats) -> Floats:
            return np.asarray(factors @ values.reshape(len(first), count, -1))

        draws = combined(self.draws)
        alone = None if self.sampling_draws is None else combined(self.sampling_draws)
        keys = first[self.keys.columns.drop(CATEGORY)]
        point = self._point.reshape(-1, count) @ factors
        table = summary_table(keys, draws, self.record.level, point)
        record = replace(self.record, family=family, categories=None, scores=None)
        table["respondents"] = first["respondents"]
        population = self.population[::count]
        # The poll's own answers are not kept by category, so the estimates stand in for them.
        shares = np.nanmean(self._point.reshape(-1, count), axis=0)
        variance = float(shares @ (factors - shares @ factors) ** 2) or np.inf
        precision = table["respondents"].to_numpy(float, na_value=0) / variance
        answers = Means(np.nan_to_num(point), precision, variance**0.5, family)
        result = Estimates(table, draws, population, record, answers, self.model, alone)
        refit = self.refit and partial(_combined_refit, self.refit, weights, family)
        return with_all_intervals(replace(result, refit=refit).with_record(record))


def with_all_intervals(result: Estimates) -> Estimates:
    """Add the intervals for sampling alone, and those against the nation."""
    return replace(result, table=result._with_other_intervals(result.table, result.record.level))


def with_gaps_between_areas(result: Estimates) -> Estimates:
    """Measure `relative` from the nation's people of the same subgroup, and not from all.

    Where no key is known to be a place, as for a formula, the first stands for one.
    """
    record, keys = result.record, list(result.keys.columns)
    places = {*([x for x in record.places or [] if x in keys] or keys[:1])} - {
        *record.copies,
        CATEGORY,
    }
    gaps = result._relative([x for x in keys if x not in places], record.level)
    return replace(result, table=result.table.assign(**gaps))


def _combined_refit(
    refit: _Refit, weights: Sequence[float], family: Family, *regression: Any
) -> Estimates | None:
    result = refit(*regression)
    return result and result._combined(weights, family)


def _share(is_true: np.ndarray, draws: Floats) -> Floats:
    return np.where(np.isnan(draws[:, 0]), np.nan, is_true.mean(axis=1))
