"""Synthetic poststratification extends a frame by known margins, or rakes it to them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, amounts, factor, require, totals
from poststrat.core.counts import count_ratios, with_ratios
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.core.levels import spelled_like
from poststrat.frames.checks import compare
from poststrat.frames.double_counting import margins_of_error
from poststrat.frames.joints import joints
from poststrat.frames.propensity import propensities
from poststrat.frames.raking import Margin, rake
from poststrat.frames.refusals import described, refuse_misspelt_levels
from poststrat.frames.survey_levels import holds_levels


@dataclass(frozen=True)
class _Counts:
    """This is a checked table in a fixed order of rows, with its levels by name."""

    what: str
    table: pd.DataFrame
    levels: pd.DataFrame
    values: Floats
    ratios: Floats

    @classmethod
    def read(cls, table: pd.DataFrame, value: str, what: str) -> "_Counts":
        require(table, [value], what)
        require(table, table.columns, what)
        values, ratios = amounts(table, value, what), count_ratios(table)
        table = table.drop(columns=margins_of_error(table))
        coded = {name: factor(table, name, what) for name in table.columns.drop(value)}
        order = np.lexsort([values, *(column.codes for column in reversed(coded.values()))])
        names = {name: np.array(c.labels)[c.codes[order]] for name, c in coded.items()}
        levels = pd.DataFrame(names, pd.RangeIndex(len(table)))
        table = table.iloc[order].reset_index(drop=True)
        return cls(what, table, levels, values[order], ratios[order])

    def refuse_repeats(self) -> None:
        groups, _, _ = _groups(self, self, list(self.levels.columns))
        if (repeated := pd.Index(groups).duplicated()).any():
            cell = described(self.levels.iloc[int(repeated.argmax())])
            raise DataError(f"The {self.what} has more than one row for {cell}.")


def extend_frame(
    frame: pd.DataFrame,
    margin: pd.DataFrame,
    variable: str,
    *,
    survey: pd.DataFrame | None = None,
    demographics: str | Sequence[str] | None = None,
    weights: str | None = None,
    tolerance: float = 0.01,
) -> pd.DataFrame:
    """Split each cell of a frame by a new variable, such as party, whose totals are known.

    The survey says how the variable goes with the demographics. Its odds are then shifted, within
    each of the margin's groups, until the totals are met. The frame's own counts are kept.
    Further columns, `n_ratio_1` and on, hold that step's uncertainty. Keep them, and `estimate`
    carries it into its intervals.

    Args:
        frame: A row for each cell, with its count in `n`.
        margin: The known totals: `variable`, any of the frame's columns, and either `share`
            (adding up to 1 within each group) or `n` (adding up to the frame's own count).
        variable: The new column, with the same name and levels in the margin and the survey.
        survey: A row for each respondent. Those with no value of `variable` are left out. Without
            a survey, every cell of a group gets the same shares, and `estimate` refuses the
            subgroups that this would make wrong.
        demographics: The columns to learn from. By default, all the frame's categories that the
            survey also has and that vary within the margin's groups.
        weights: The survey's column of weights.
        tolerance: The relative error allowed in the margin's sums.

    Example:
        >>> nation = pd.DataFrame({"party": ["left", "none", "right"], "share": [0.4, 0.2, 0.4]})
        >>> poststrat.extend_frame(frame, nation, "party", survey=survey)
    """
    if survey is None and (demographics is not None or weights is not None):
        raise ConfigError("demographics and weights name columns of a survey: give survey too.")
    _check_tolerance(tolerance)
    cells, what = _Counts.read(frame, "n", "frame"), f"margin of {variable!r}"
    require(margin, [variable], what)
    if variable in frame:
        raise DataError(
            f"The frame already has {variable!r}. To change its totals, rake the frame."
        )
    if ("n" in margin) == ("share" in margin):
        raise DataError(f"The {what} needs either a column 'n' or a column 'share'.")
    value = "n" if "n" in margin else "share"
    known = _Counts.read(spelled_like(margin, frame, what), value, what)
    known.refuse_repeats()
    shared = [name for name in known.levels.columns if name != variable]
    of_cell, of_row, groups = _matched(cells, known, shared)
    sums = totals(of_row, known.values, len(groups))
    people = totals(of_cell, cells.values, len(groups))
    if value == "n":
        _agree(groups, {what: sums, "frame": people}, tolerance)
    else:
        whole = np.where(people > 0, 1, sums)
        _agree(groups, {what: sums, "whole that shares must make": whole}, tolerance)

    shares = known.values / np.where(sums > 0, sums, 1)[of_row]
    pairs = pd.DataFrame({"group": of_cell}).reset_index(names="cell")
    pairs = pairs.merge(pd.DataFrame({"group": of_row}).reset_index(names="row"))
    cell, row = pairs["cell"].to_numpy(), pairs["row"].to_numpy()
    extended = cells.table.drop(columns="n").iloc[cell].reset_index(drop=True)
    extended[variable] = known.table[variable].array.take(row)
    learned: dict[Hashable, Any] = {}
    ratios = cells.ratios[cell]
    if survey is None:
        if shared:  # A survey would show any unknown level itself.
            refuse_misspelt_levels(known.levels, shared, what)
        extended["n"] = cells.values[cell] * shares[row]
    else:
        require(survey, [variable], "survey")
        survey = spelled_like(spelled_like(survey, frame, "survey"), margin[[variable]], "survey")
        categories = factor(known.levels, variable, what)
        names = _demographics(cells, survey, of_cell, demographics, variable)
        probabilities, odds_draws = propensities(
            survey,
            cells.levels,
            cells.values,
            variable,
            categories.labels,
            demographics=names,
            groups=[name for name in shared if name in survey],
            weights=weights,
        )
        wanted = np.zeros((len(groups), len(categories.labels)))
        wanted[of_row, categories.codes] = shares * people[of_row]
        known_totals, place = Margin(wanted, of_cell), (cell, categories.codes[row])
        counts = _shifted(probabilities, cells.values, known_totals)
        extended["n"] = counts[place]
        drawn = [
            _shifted(counts * odds, cells.values, known_totals, 1e-3)[place] for odds in odds_draws
        ]
        earlier = ratios if ratios.shape[1] == len(drawn) else 1
        ratios = earlier * np.column_stack(drawn) / np.where(counts, counts, 1)[place][:, None]
        learned = {"learned_from": {**frame.attrs.get("learned_from", {}), variable: names}}

    # A frame that records nothing is taken to be counted.
    counted = frame.attrs.get("counted", [list(cells.levels.columns)])
    counted = [_determined(cells.levels, names) for names in counted]
    if value == "n" or not shared or any(set(shared) <= names for names in counted):
        counted.append({variable, *_determined(cells.levels, shared)})
    extended = with_ratios(extended, ratios)[extended["n"] > 0].reset_index(drop=True)
    recorded = joints([*cells.levels.columns, variable], counted)
    extended.attrs = {**frame.attrs, **recorded, **learned}
    return extended


def _demographics(
    cells: _Counts,
    survey: pd.DataFrame,
    group: Ints,
    given: str | Sequence[str] | None,
    variable: str,
) -> list[str]:
    """Return the columns that the new variable is learned from."""
    if given is None:
        varies = cells.levels.groupby(group).nunique().max() > 1
        names = [
            name
            for name in cells.levels.columns[varies]
            if name in survey and holds_levels(cells.table[name])
        ]
    else:
        names = [given] if isinstance(given, str) else list(given)
        require(cells.levels, names, "frame")
    if not names:
        raise DataError(
            f"There is no column to learn {variable!r} from. The frame has "
            f"{listing(cells.levels)}, and the survey has {listing(survey)}. They must share a "
            "demographic that the margin lacks."
        )
    return names


def _shifted(
    probabilities: Floats, people: Floats, known: Margin, tolerance: float = 1e-9
) -> Floats:
    """Rake people by cell and category, which shifts a category's log-odds in each group."""
    margins = {"known totals": known, "cells": Margin(people[:, None])}
    sums = probabilities.sum(axis=1, keepdims=True)
    return rake(
        probabilities / np.where(sums, sums, 1) * people[:, None], margins, tolerance, floor=0
    )


def rake_frame(
    frame: pd.DataFrame, margins: Mapping[str, pd.DataFrame], *, tolerance: float = 1e-6
) -> pd.DataFrame:
    """Scale the cells until they meet every margin, keeping the frame's odds ratios.

    Args:
        frame: A row for each cell, with its count in `n`.
        margins: By name, tables of `n` and some of the frame's columns. They must agree with each
            other.
        tolerance: The relative error within which they are met.

    Example:
        >>> newer = pd.DataFrame({"educ": ["no_degree", "college"], "n": [7_000_000, 5_000_000]})
        >>> poststrat.rake_frame(frame, {"education": newer})
    """
    _check_tolerance(tolerance)
    if not isinstance(margins, Mapping) or not margins:
        raise ConfigError("Give the margins by name, as in {'age by state': table}.")
    cells = _Counts.read(frame, "n", "frame")
    known = {}
    for name in sorted(margins):
        what = f"margin {name!r}"
        known[name] = _Counts.read(spelled_like(margins[name], frame, what), "n", what)
    targets, met = {}, {}
    for name, margin in known.items():
        margin.refuse_repeats()
        of_cell, of_row, groups = _matched(cells, margin, list(margin.levels.columns))
        wanted = totals(of_row, margin.values, len(groups))
        if (nobody := (wanted > 0) & (totals(of_cell, cells.values, len(groups)) == 0)).any():
            cell = described(groups.iloc[int(nobody.argmax())])
            raise DataError(f"The {margin.what} has people in {cell}, where the frame has nobody.")
        if not wanted.any():
            raise DataError(f"The {margin.what} holds nobody.")
        targets[name], met[name] = Margin(wanted, of_cell), margin.levels.assign(n=margin.values)
    for first, second in combinations(known.values(), 2):
        *rows, groups = _groups(
            first, second, [c for c in first.levels.columns if c in second.levels.columns]
        )
        sums = {
            margin.what: totals(group, margin.values, len(groups))
            for margin, group in zip((first, second), rows, strict=True)
        }
        _agree(groups, sums, tolerance)

    # Margins may be proportions, which the usual floor of one person would let pass unmet.
    counts = rake(cells.values, targets, tolerance, floor=0)
    raked = with_ratios(cells.table.assign(n=counts), cells.ratios)[counts > 0].reset_index(
        drop=True
    )
    counted = [_determined(cells.levels, margin.levels.columns) for margin in known.values()]
    found = cells.levels.assign(n=counts)
    checks = [compare(name, found, table, None) for name, table in met.items()]
    raked.attrs = {**frame.attrs, **joints(cells.levels.columns, counted), "checks": checks}
    return raked


def _check_tolerance(tolerance: float) -> None:
    if not 0 < tolerance < 1:
        raise ConfigError(f"The tolerance must lie between 0 and 1, not {tolerance!r}.")


def _groups(one: _Counts, other: _Counts, keys: Sequence[str]) -> tuple[Ints, Ints, pd.DataFrame]:
    """Return the group of each row of two tables, and each group's levels."""
    both = pd.concat([one.levels[list(keys)], other.levels[list(keys)]], ignore_index=True)
    group = both.groupby(list(keys)).ngroup().to_numpy() if keys else np.zeros(len(both), np.intp)
    group = group.astype(np.intp)
    _, first = np.unique(group, return_index=True)
    return group[: len(one.levels)], group[len(one.levels) :], both.iloc[first]


def _matched(cells: _Counts, margin: _Counts, keys: list[str]) -> tuple[Ints, Ints, pd.DataFrame]:
    if unknown := [key for key in keys if key not in cells.levels.columns]:
        raise DataError(
            f"The {margin.what} has the column {listing(unknown)}, which the frame lacks. The "
            f"frame has {listing(cells.levels)}."
        )
    of_cell, of_row, groups = _groups(cells, margin, keys)
    if len(absent := np.setdiff1d(of_cell[cells.values > 0], of_row)):
        raise DataError(
            f"The {margin.what} has no row for {described(groups.iloc[absent[0]])}, which the "
            f"frame has (groups at fault: {len(absent):,})."
        )
    return of_cell, of_row, groups


def _agree(groups: pd.DataFrame, sums: dict[str, Floats], tolerance: float) -> None:
    (one, first), (other, second) = sums.items()
    gaps = abs(first - second) - tolerance * np.maximum(first, second)
    if (gaps > 0).any():
        worst = int(gaps.argmax())
        raise DataError(
            f"The {one} and the {other} disagree on {described(groups.iloc[worst])}: "
            f"{first[worst]:,.10g} against {second[worst]:,.10g} (totals at fault: "
            f"{(gaps > 0).sum():,})."
        )


def _determined(levels: pd.DataFrame, names: Iterable[str]) -> set[str]:
    """Return these columns and those that follow from them, as a region does from its state."""
    given = [name for name in names if name in levels]
    if not given:
        return set()
    variety = levels.groupby(given).nunique().max()
    return {*given, *variety.index[variety == 1]}
