"""Each party is scored by itself, and then all together, with the areas that were called right."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from poststrat.studies.outputs import Stored, finished, scored
from poststrat.studies.parties.swings import UNIFORM
from poststrat.studies.registry import Scoring
from poststrat.studies.scoring import written

ALL = "all"
_SHOWN = {
    "mae": ("MAE", "{:.2f}"),
    "mae_change_share": ("vs uniform", "{:+.0%}"),
    "coverage": ("90% coverage", "{:.0%}"),
    "width": ("width", "{:.1f}"),
    "called": ("called", "{:.0f}"),
    "areas": ("areas", "{}"),
}


def evaluate(estimates: Stored, scoring: Scoring) -> dict[str, Any]:
    others = {method: UNIFORM for method in estimates["method"].unique() if method != UNIFORM}
    scoring = scoring.model_copy(update={"compare": others | scoring.compare})
    fit = [*scoring.keys, "method"]
    together = estimates.assign(category=ALL)
    called = _called(together, fit)
    together["area"] += ": " + estimates["category"]
    both = pd.concat([together, estimates], ignore_index=True)
    width = both["upper"].sub(both["lower"]).groupby([both[x] for x in fit]).mean()
    scores = scored(both, scoring).join(width.rename("width"), on=fit).join(called, on=fit)
    return finished(estimates, scores, scoring, _tables(scores))


def _called(estimates: pd.DataFrame, fit: list[str]) -> pd.Series:
    of_areas = estimates.groupby([*fit, "area"])
    is_right = of_areas["estimate"].idxmax() == of_areas["truth"].idxmax()
    return is_right.groupby(level=fit).sum().rename("called")


def _tables(scores: pd.DataFrame) -> Iterator[str]:
    is_all, by = scores["category"] == ALL, ["survey", "question", "method"]
    scores = scores.assign(mae=100 * scores["mae"], width=100 * scores["width"])
    yield "All parties where they stood, in points, and the areas called right"
    yield written(scores[is_all].drop(columns="areas"), by, _SHOWN).to_string(index=False)
    yield "Each party, in points"
    parties = scores[~is_all & scores["coverage"].notna()].drop(columns="called")
    yield written(parties, [*by, "category"], _SHOWN).to_string(index=False)
