"""Estimates for levels of the frame that no respondent has rest on the model alone."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from poststrat.core.columns import factor, levels_present, numbers
from poststrat.core.errors import listing


def unsampled_levels(
    respondents: pd.DataFrame, frame: pd.DataFrame, columns: Iterable[str]
) -> dict[str, list[str]]:
    """Return, by column, the frame's populated levels that no respondent has."""
    people, found = numbers(frame, "n", "frame"), {}
    for name in columns:
        if name in respondents.columns and name in frame.columns:
            levels = factor(frame, name, "frame")
            held = np.array(levels.labels)[np.bincount(levels.codes, people) > 0].tolist()
            if absent := sorted(set(held) - levels_present(respondents, name)):
                found[name] = absent
    return found


def unsampled_note(levels: Mapping[str, list[str]]) -> str:
    named = "; ".join(f"{name} {listing(absent, 20)}" for name, absent in levels.items())
    return f"No respondent has {named}, which the frame has."
