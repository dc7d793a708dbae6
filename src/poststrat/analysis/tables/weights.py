"""An analysis's polls are raked to its frame here."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.tables.placing import in_frame_terms
from poststrat.core.columns import require
from poststrat.core.geography import Geography
from poststrat.frames.weighting import survey_weights, weights_note
from poststrat.surveys.recoded import Recoded


def raked(
    plan: Plan,
    name: str,
    survey: Recoded,
    frame: pd.DataFrame,
    geography: Geography,
    tell: Callable[[str], None],
) -> Recoded:
    """Rake each year of a poll on its own, from the weights that it has."""
    margins, frame = plan.settings.rake, survey.matching(frame)
    names = list(dict.fromkeys(x for margin in margins for x in margin.split(":")))
    require(frame, names, "frame")
    rows = survey.as_demographics(list(plan.settings.extend)).rows.reset_index(drop=True)
    rows = in_frame_terms(rows, frame, geography)
    weights = np.array(rows["weight"] if "weight" in rows else np.ones(len(rows)), float)
    years = rows["year"] if "year" in rows else np.full(len(rows), survey.year)
    for year, people in rows.assign(weight=weights).groupby(years):
        # Those whom the poll gave no weight still have none.
        people = people.dropna(subset="weight") if people["weight"].count() else people
        cells = frame[frame["year"] == year] if plan.settings.time == "year" else frame
        found = survey_weights(
            people.fillna({"weight": 1}),
            cells.groupby(names, as_index=False)[["n"]].sum(),
            margins,
            weights="weight",
        )
        weights[people.index] = found
        tell(f"{name}, {year}: {weights_note(found)}")
    return survey.with_rows(survey.rows.assign(weight=weights))
