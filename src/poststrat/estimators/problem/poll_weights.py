"""A pooled survey keeps those of its polls that recorded no weights."""

from collections.abc import Sequence

import pandas as pd

from poststrat.core.columns import numbers, require
from poststrat.core.polls import refuse_lost_polls, weights_for_all_polls
from poststrat.multilevel.outcomes.response import answered_rows


def with_poll_weights(
    survey: pd.DataFrame, outcome: str, weights: str | None, nuisance: Sequence[str] = ()
) -> tuple[pd.DataFrame, list[str] | None]:
    """Return the survey with weights of one for each poll that has none, and those polls' names."""
    if weights is None:
        return survey, None
    require(survey, [outcome, weights], "survey")
    if survey[weights].isna().all():
        return survey, None
    rows, _ = answered_rows(survey, outcome)
    given = numbers(rows, weights, "survey", gaps=True)
    advice = "Leave its weights empty to give it ones, or drop it yourself."
    refuse_lost_polls(rows, given == 0, f"its {weights!r} is 0", advice, nuisance)
    weight, unweighted = weights_for_all_polls(rows, given, weights, "survey", nuisance)
    return rows.assign(**{weights: weight}), unweighted or None
