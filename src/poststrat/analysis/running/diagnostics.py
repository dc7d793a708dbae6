"""These diagnostics show how well a poll covers each area."""

import numpy as np
import pandas as pd

from poststrat.core.columns import amounts, factor, require
from poststrat.core.levels import spelled_like
from poststrat.multilevel.prediction.cells import require_levels


def sample_diagnostics(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    area: str = "state",
    cluster: str | None = "psu",
    stratum: str | None = "stratum",
) -> pd.DataFrame:
    """Describe how well a poll covers each area: its clusters, respondents and mix of strata.

    Args:
        survey: A row for each respondent.
        frame: A row for each cell of the population, with its number of people in `n`.
        area: The column of areas.
        cluster: The survey's column of sampling clusters, or None if it has none.
        stratum: The column of strata, or None.

    Returns:
        A row for each area of the frame, sampled or not, with its `clusters` and `respondents`.
        `sampled_STRATUM` is the unweighted share of the respondents whose stratum is known, and
        `true_STRATUM` the frame's. `mix_distance`, half the sum of their absolute differences, is
        the share of respondents who would have to move.

    Example:
        >>> poststrat.sample_diagnostics(survey, frame).sort_values("clusters")
    """
    require(survey, filter(None, [area, cluster, stratum]), "survey")
    require(frame, filter(None, [area, stratum, "n"]), "frame")
    people, cells = survey.reset_index(drop=True), frame.reset_index(drop=True)
    home, cell_home = _shared_levels(people, cells, area)
    areas = factor(frame, area, "frame").labels
    table = pd.DataFrame(index=pd.Index(areas, name=area))
    table["clusters"] = pd.Series(pd.NA, table.index, "Int64")
    if cluster:
        table["clusters"] = people[cluster].groupby(home).nunique().reindex(areas, fill_value=0)
    table["respondents"] = home.value_counts().reindex(areas, fill_value=0)
    if stratum:
        kind, cell_kind = _shared_levels(people, cells, stratum)
        true = _shares(pd.Series(amounts(frame, "n", "frame")), cell_home, cell_kind)
        sampled = _shares(pd.Series(1.0, people.index), home, kind)
        sampled = sampled.reindex(columns=true.columns, fill_value=0.0).reindex(true.index)
        table = table.join([sampled.add_prefix("sampled_"), true.add_prefix("true_")])
        table["mix_distance"] = (sampled - true).abs().sum(axis=1, skipna=False) / 2
    return table.reset_index()


def _shared_levels(
    survey: pd.DataFrame, frame: pd.DataFrame, name: str
) -> tuple[pd.Series, pd.Series]:
    """Return each table's known values of a column, under the names that estimators match by."""
    known = spelled_like(survey[[name]].dropna(), frame, "survey")
    require(known, [name], f"survey's column {name!r}")
    ours, theirs = factor(known, name, "survey"), factor(frame, name, "frame")
    require_levels(name, ours.labels, theirs.labels)
    return (
        pd.Series(np.array(ours.labels)[ours.codes], known.index),
        pd.Series(np.array(theirs.labels)[theirs.codes], frame.index),
    )


def _shares(counts: pd.Series, area: pd.Series, stratum: pd.Series) -> pd.DataFrame:
    table = counts.groupby([area, stratum]).sum().unstack(fill_value=0)
    return table.div(table.sum(axis=1), axis=0)
