"""This module invents a population of the US states, and a poll of it on punched cards."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from poststrat.core.vocabulary import us_states

POINTS, POINT_SIZE, CARD_WIDTH = 300, 5, 80
# Each level has a share of the population and an effect on the log-odds, in the codes' order.
LEVELS = {
    "race": {"white": (0.84, 0.0), "black": (0.11, -0.3), "other": (0.05, 0.0)},
    "sex": {"male": (0.48, 0.0), "female": (0.52, 0.1)},
    "age": {"18-29": (0.3, 0.3), "30-44": (0.27, 0.1), "45-64": (0.27, -0.1), "65+": (0.16, -0.4)},
    "educ": {
        "no_hs": (0.32, -0.5),
        "hs": (0.36, 0.0),
        "some_college": (0.17, 0.3),
        "college": (0.15, 0.7),
    },
    "stratum": {
        "rural": (0.26, -0.5),
        "town": (0.4, 0.0),
        "city_50k": (0.15, 0.2),
        "city_250k": (0.11, 0.4),
        "city_1m": (0.08, 0.6),
    },
}
SIZE_CODES = {"rural": "12", "town": "34", "city_50k": "5", "city_250k": "6", "city_1m": "7"}
AGES = {"18-29": (18, 29), "30-44": (30, 44), "45-64": (45, 64), "65+": (65, 90)}


def population(rng: np.random.Generator) -> pd.DataFrame:
    """Return cells with their adults `n`, the state covariate `church` and the true `support`."""
    cells = us_states()[["state", "region", "gallup"]]
    regional = rng.normal(size=cells["region"].nunique())[pd.factorize(cells["region"])[0]]
    cells["church"] = expit(0.6 * regional + rng.normal(-0.5, 0.4, len(cells))).round(2)
    cells["n"] = rng.lognormal(14.5, 0.8, len(cells))
    cells["logit"] = -2.5 * cells["church"] + rng.normal(0, 0.15, len(cells))
    return crossed(cells, "state", LEVELS, rng)


def crossed(
    cells: pd.DataFrame, area: str, variables: Mapping[str, Any], rng: np.random.Generator
) -> pd.DataFrame:
    """Split each area's `n` and `logit` by the variables. Each area has a mix of its own."""
    for name, levels in variables.items():
        table = pd.DataFrame(levels, index=["share", "effect"]).T.reset_index(names=name)
        cells = cells.merge(table, how="cross")
        level = cells.groupby([area, name]).ngroup()
        cells["n"] *= cells.pop("share") * rng.lognormal(0, 0.3, level.max() + 1)[level]
        cells["logit"] += cells.pop("effect")
    cells["n"] = np.ceil(cells["n"]).astype(int)
    return cells.assign(support=expit(cells.pop("logit")))


def punched_cards(cells: pd.DataFrame, rng: np.random.Generator) -> str:
    """Draw a cluster sample, and lay it out as the template's codebook says."""
    places = cells.groupby(["state", "stratum"])
    sizes, lines = places["n"].sum(), []
    chosen = sizes.sample(POINTS, replace=True, weights=sizes, random_state=rng).index
    for point, place in enumerate(chosen):
        size = rng.choice(list(SIZE_CODES[place[1]]))
        people = places.get_group(place)
        people = people.sample(POINT_SIZE, replace=True, weights="n", random_state=rng)
        for number, person in enumerate(people.to_dict("records"), point * POINT_SIZE + 1):
            race, sex, educ = (
                list(LEVELS[x]).index(person[x]) + 1 for x in ("race", "sex", "educ")
            )
            age = rng.integers(*AGES[person["age"]], endpoint=True)
            answer = "1" if rng.random() < person["support"] else rng.choice(list("2223"))
            answer = rng.choice([answer, "&", " "], p=[0.95, 0.04, 0.01])
            lines += [
                f"{number:04}1{rng.integers(1, 4)}{person['gallup']:02}{size}{point + 1:03}"
                f"{race}{sex}{age}{'-' if rng.random() < 0.01 else educ}",
                f"{number:04}2{answer:>33}",
            ]
    return "".join(line.ljust(CARD_WIDTH) + "\n" for line in lines)
