"""A finished study is read back from its files."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from poststrat.studies.registry import STUDIES, STUDIES_DIR, Entry, Selection
from poststrat.studies.scoring import score
from poststrat.studies.study import STUDY_FILES


def select(table: pd.DataFrame, wanted: Mapping[str, object]) -> pd.DataFrame:
    """Keep the rows that have a wanted value in each named column, or none if one is absent."""
    for name, values in wanted.items():
        if name not in table:
            return table[:0]
        table = table[table[name].isin(values if isinstance(values, list) else [values])]
    return table


def selected(scores: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    rows = select(scores, selection.where)
    return rows.drop(select(rows, selection.unless).index) if selection.unless else rows


@dataclass
class Results:
    name: str
    scores: pd.DataFrame
    estimates: pd.DataFrame
    summary: str = ""
    config: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def about(self) -> Entry:
        return STUDIES[self.name]

    @property
    def keys(self) -> list[str]:
        return self.about.model.run_keys

    def own(self, function: str, default: Callable[..., Any]) -> Callable[..., Any]:
        """Find a function of the study's figures.py, if it has one."""
        if not (STUDIES_DIR / self.name / "figures.py").is_file():
            return default
        return getattr(import_module(f"{__package__}.{self.name}.figures"), function, default)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """Give the scores, with the further columns that claims are made about."""
        scores, keys = self.scores, [*self.keys, "method"]
        scores = scores.assign(mse=scores["rmse"] ** 2)
        if "largest_weight" in scores:
            weight = scores["largest_weight"]
            scores["dominated"] = (weight > 0.8).astype(float).where(weight.notna())
        if "relative_truth" in self.estimates:
            squared = self.estimates.assign(variance=self.estimates["relative_sd"] ** 2)
            variances = squared.groupby(keys, as_index=False)[["variance"]].mean()
            scores = scores.merge(variances, how="left", on=keys)
        measures: pd.DataFrame = self.own("add_measures", lambda table, _: table)(scores, self)
        return measures

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """Score `auto`, for sampled and unsampled areas apart if the study says which."""
        rows = self.estimates[self.estimates["method"].str.startswith("auto")]
        if rows.empty:
            return self.scores[:0]
        if "respondents" in rows:
            rows = rows.assign(sampled=(rows["respondents"] > 0).astype(bool))
        keys = [*self.keys, *rows.columns.intersection(["sampled"])]
        return score(rows, keys, self.about.model.area)


def read_results(folder: Path) -> Results:
    """Read a study's files from the folder that is named for it."""
    files = {key: folder / name for key, name in STUDY_FILES.items()}
    further = {name: folder / f"{name}.csv" for name in STUDIES[folder.name].tables}
    # These texts are repeated in every row, and would take most of the memory.
    columns = [
        x for x in pq.read_schema(files["estimates"]).names if x not in ("record", "formula")
    ]
    names = {"survey": "str", "question": "str"}
    return Results(
        folder.name,
        # A question may be called NA or None.
        pd.read_csv(files["scores"], dtype=names, keep_default_na=False, na_values=[""]),
        pd.read_parquet(files["estimates"], columns=columns),
        files["summary"].read_text(encoding="utf-8"),
        files["config"].read_text(encoding="utf-8"),
        {name: pd.read_csv(path) for name, path in further.items() if path.is_file()},
    )
