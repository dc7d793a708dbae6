"""This module invents a population of the congressional districts, and an online poll of it."""

import numpy as np
import pandas as pd

from poststrat.analysis.starter.synthetic_poll import AGES, crossed
from poststrat.core.vocabulary import us_states
from poststrat.frames.us.registry import us_level

YEAR, RESPONDENTS, ADULTS = 2024, 5_000, 600_000
# Each level has a share of the population and an effect on the log-odds.
LEVELS = {
    "race": {"white": (0.62, 0), "black": (0.12, 0.8), "hispanic": (0.17, 0.4), "other": (0.09, 0)},
    "sex": {"male": (0.49, -0.2), "female": (0.51, 0.1)},
    "age": {"18-29": (0.2, 0.3), "30-44": (0.26, 0.1), "45-64": (0.31, -0.2), "65+": (0.23, -0.3)},
    "educ": {
        "no_hs": (0.1, -0.3),
        "hs": (0.28, -0.3),
        "some_college": (0.29, -0.1),
        "college": (0.33, 0.4),
    },
}


def population(rng: np.random.Generator) -> pd.DataFrame:
    """Return cells with their adults `n`, the district covariate `lean` and the true `support`."""
    cells = pd.DataFrame({"district": us_level("district").seat_codes(YEAR)})
    cells = cells.assign(state=cells["district"].str[:2]).merge(us_states()[["state", "region"]])
    of_state = rng.normal(0, 0.08, cells["state"].nunique())[pd.factorize(cells["state"])[0]]
    cells["lean"] = (of_state + rng.normal(0, 0.1, len(cells))).round(3)
    cells = cells.assign(n=ADULTS, logit=3 * cells["lean"] + rng.normal(0, 0.15, len(cells)))
    return crossed(cells, "district", LEVELS, rng)


def online_poll(cells: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Draw a poll that graduates answer twice as often as others, with weights that undo that."""
    keenness = 1 + (cells["educ"] == "college")
    people = cells.sample(
        RESPONDENTS, replace=True, weights=cells["n"] * keenness, random_state=rng
    )
    youngest, oldest = np.transpose([AGES[band] for band in people["age"]])
    return people[["state", "district", *LEVELS]].assign(
        age=rng.integers(youngest, oldest, endpoint=True),
        weight=np.where(people["educ"] == "college", 0.67, 1.33),
        support=np.where(rng.random(RESPONDENTS) < people["support"], "yes", "no"),
    )
