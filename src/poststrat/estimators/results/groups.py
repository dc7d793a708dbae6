"""A frame is divided here into the groups that estimates are wanted for."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, amounts, distinct, factor, require, totals
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.estimators.levels import for_each_category, places_among
from poststrat.estimators.problem.area_means import mean_answers
from poststrat.estimators.results.estimates import CATEGORY, Estimates
from poststrat.estimators.results.intervals import (
    RELATIVE,
    SAMPLING,
    SUMMARIES,
    summary_table,
)
from poststrat.estimators.results.record import Record
from poststrat.estimators.spec import Names, as_list
from poststrat.multilevel.outcomes.response import Response

MAX_GROUP_DRAWS = 500_000_000
RESULT_COLUMNS = (*SUMMARIES, "respondents", *SAMPLING, *RELATIVE)


class Groups:
    """`Groups` divides a frame's rows by the columns `by`, and sorts the groups by their values."""

    def __init__(self, frame: pd.DataFrame, by: Names, draws: int) -> None:
        self.by = as_list(by)
        require(frame, [*self.by, "n"], "frame")
        if clashes := [name for name in self.by if name in RESULT_COLUMNS]:
            raise ConfigError(f"Rename the column {listing(clashes)}: results use that name.")
        self.counts = amounts(frame, "n", "frame")
        self.frame = frame
        self._factors = [factor(frame, name, "frame") for name in self.by]
        by_name, example = distinct([f.codes for f in self._factors], len(frame))
        if len(example) * draws > MAX_GROUP_DRAWS:
            raise ConfigError(
                f"{draws:,} draws for each of {len(example):,} groups are more than the limit of "
                f"{MAX_GROUP_DRAWS:,} values. Ask for fewer groups or fewer draws."
            )
        keys = frame[self.by].iloc[example].reset_index(drop=True)
        # Codes follow the levels' names; numbers should be listed as numbers, 2 before 10.
        ranks = [
            keys[name].to_numpy() if keys[name].to_numpy().dtype.kind in "iuf" else f.codes[example]
            for name, f in zip(self.by, self._factors, strict=True)
        ]
        order = np.lexsort(ranks[::-1]) if ranks else np.arange(1)
        self.keys = keys.iloc[order].reset_index(drop=True)
        self.of_row: Ints = np.argsort(order)[by_name]
        self._example = example[order]
        self.population = totals(self.of_row, self.counts, len(order))
        if not self.population.any():
            raise DataError("Column 'n' of the frame is 0 in every row.")

    def __len__(self) -> int:
        return len(self.keys)

    def of_respondents(self, survey: pd.DataFrame) -> Ints:
        """Return each survey row's group, or -1 where it belongs to none."""
        columns = []
        known = survey[self.by].notna().all(axis=1).to_numpy()
        if not known.any():
            return np.full(len(survey), -1)
        for name, in_frame in zip(self.by, self._factors, strict=True):
            given = places_among(survey[[name]][known], name, in_frame.labels)
            both = [in_frame.codes[self._example], given]
            columns.append(np.concatenate(both) + 1)
        combination, example = distinct(columns, len(self) + int(known.sum()))
        group = np.full(len(example), -1)
        group[combination[: len(self)]] = np.arange(len(self))
        result = np.full(len(survey), -1)
        result[known] = group[combination[len(self) :]]
        return result

    def count_respondents(self, response: Response) -> Any:
        """Count each group's respondents, or give NA if the survey does not say who is in it."""
        if not set(self.by) <= set(response.rows.columns):
            return pd.array([pd.NA] * len(self), dtype="Int64")
        group = self.of_respondents(response.rows)
        counts = np.bincount(group + 1, response.respondents, len(self) + 1)
        return counts[1:].astype(np.int64)

    def with_answers(self, result: Estimates, response: Response) -> Estimates:
        """Add the poll's own means, if the survey says who is in each group."""
        if response.family.has_categories or not set(self.by) <= set(response.rows.columns):
            return result
        group = self.of_respondents(response.rows)
        return replace(result, answers=mean_answers(response, group, len(self)))

    def estimates(
        self, record: Record, draws: Floats, respondents: Any, **exact: Floats
    ) -> Estimates:
        """Summarise draws. `exact` replaces summaries that the estimator knows without them.

        With categories, each group has a row for each.
        """
        if record.categories and CATEGORY in self.by:
            raise ConfigError(f"Rename the column {CATEGORY!r}: results use that name.")
        row = np.arange(len(self)).repeat(record.width)
        table = summary_table(for_each_category(self.keys, record.categories), draws, record.level)
        table = table.assign(respondents=respondents[row], **exact)
        return Estimates(table, draws, self.population[row], record).with_record(record)
