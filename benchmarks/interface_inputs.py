"""The synthetic files that interfaces.py gives to each interface.

Libraries are imported in the writers, which run apart from the process that measures memory.
"""

import json
from itertools import product
from pathlib import Path
from typing import NamedTuple

LEVELS = {
    "race": ["white", "black", "other"],
    "sex": ["male", "female"],
    "age": ["18-29", "30-44", "45-64", "65+"],
    "educ": ["no_hs", "hs", "some_college", "college"],
    "stratum": ["city", "town", "rural"],
}
DEMOGRAPHICS = ["race", "sex", "age", "educ"]
ITEMS = [f"item_{number}" for number in range(6)]
PARTIES = ["left", "right", "centre", "green"]
ARMS = ["control", "message"]
POLL, FRAME, AREAS, PAIRS, HISTORY, BALLOTS, ZIP_POLL = (
    Path(f"synthetic_{name}.csv")
    for name in ("poll", "frame", "areas", "pairs", "history", "ballots", "zip_poll")
)
ZIP_FRAME = Path("senate_frame.csv")
MARGINS = [Path(f"synthetic_{name}_margin.csv") for name in DEMOGRAPHICS]


class Size(NamedTuple):
    areas: int
    respondents: int
    states: list[str] | None  # whose senate districts are the areas of the poll of ZIP codes


def write_poll(folder: Path, size: Size) -> None:
    """A year's poll with two clusters to each area and stratum, its recipe, and areas' tables."""
    import numpy as np
    import pandas as pd
    from scipy.special import expit, softmax
    from synthetic import Country

    areas, respondents, _ = size
    country, rng = Country(areas, strata=3, size_spread=1.0), np.random.default_rng(3)
    poll, frame = with_levels(country.poll(respondents)), with_levels(country.frame(areas * 288))
    places = frame.drop_duplicates("state")[["state", "region", "rep_vote", "relig"]]
    places = places.assign(lat=rng.uniform(25, 49, areas), lon=rng.uniform(-124, -67, areas))
    names, lean = pd.Index(places["state"]), country.place_effect.mean(axis=1)
    home = names.get_indexer(poll["state"])

    halves = rng.integers(2, size=respondents)
    poll["psu"] = 2 * poll.groupby(["state", "stratum"]).ngroup() + halves
    poll["year"] = rng.choice([2000, 2001], respondents)
    poll["rating"] = 1 + 2 * poll["y"] + rng.integers(2, size=respondents)
    poll["date"] = np.datetime64("2000-01-01") + rng.integers(366, size=respondents)
    poll["arm"] = rng.choice(ARMS, respondents)
    trait = rng.normal(lean[home] - lean.mean())
    for item, difficulty in zip(ITEMS, np.linspace(-1, 1, len(ITEMS)), strict=True):
        poll[item] = rng.binomial(1, expit(1.5 * trait - difficulty))

    strengths = rng.normal([1, 1, 0, -1], 0.5, (areas, len(PARTIES)))
    *past, now = (softmax(rng.normal(strengths, 0.15), axis=1) for _ in range(3))
    poll["vote"] = np.take(PARTIES, rng.multinomial(1, now[home]).argmax(axis=1))
    ballots = pd.DataFrame(product(names, PARTIES), columns=["state", "category"])
    results = zip((1992, 1996), past, strict=True)

    pairs = [x for step in (1, round(areas**0.5)) for x in zip(names, names[step:], strict=False)]
    tables = {
        POLL: poll.drop(columns=["rep_vote", "relig"]),
        FRAME: frame.merge(places).round(4),
        AREAS: places.assign(policy=rng.normal(lean, 0.3)).round(4),
        PAIRS: pd.DataFrame(pairs, columns=["state", "next"]),
        BALLOTS: ballots,
        HISTORY: pd.concat(ballots.assign(year=x, value=shares.ravel()) for x, shares in results),
    }
    for path, name in zip(MARGINS, DEMOGRAPHICS, strict=True):
        tables[path] = frame.groupby(["state", name], as_index=False)["n"].sum()
    for path, table in tables.items():
        table.to_csv(folder / path, index=False)
    write_recipes(folder / "config/surveys")


def write_recipes(folder: Path) -> None:
    def as_written(name, levels):
        return {"variable": name, "codes": {x: x for x in levels}}

    yes_or_no = {"type": "binary", "codes": {"yes": 1, "no": 0}}
    questions = dict.fromkeys(["y", *ITEMS], yes_or_no) | {
        "rating": {"type": "ordinal", "codes": {f"point_{x}": x for x in range(1, 5)}},
        "vote": {"type": "categorical", **as_written("vote", PARTIES)},
    }
    blocks = {name: as_written(name, x) for name, x in (LEVELS | {"arm": ARMS}).items()}
    recipe = {
        "year": 2000,
        "file": f"../../{POLL}",
        "scheme": "three",
        "state": {"variable": "state", "table": f"../../{AREAS}", "coding": "state"},
        "cluster": {"variable": "psu"},
        "date": {"variable": "date"},
        "stratum": blocks.pop("stratum"),
        "demographics": blocks,
        "questions": {x: y | {"variable": x, "dont_know": "none"} for x, y in questions.items()},
    }
    years = {"extends": "poll.yaml", "year": "2000..2001", "year_variable": "year", "date": None}
    write_settings(folder / "years.yaml", years)
    write_settings(folder / "poll.yaml", recipe)


def write_zip_poll(folder: Path, size: Size) -> None:
    """A synthetic poll in real ZIP codes, and the public frame. It also fills the user's cache."""
    import warnings

    import numpy as np
    from synthetic import Country

    import poststrat

    warnings.filterwarnings("ignore", "The latest counts")
    poststrat.load_context(2026, "state_senate")
    frame = poststrat.load_frame(2026, level="state_senate", states=size.states)
    frame.to_csv(folder / ZIP_FRAME, index=False)
    shares = poststrat.load_shares("state_senate", 2026, states=size.states)
    codes = shares["zip"].unique()
    poll = with_levels(Country(1, strata=3, size_spread=0).poll(size.respondents))
    rng = np.random.default_rng(4)
    poll["race"] = poll["race"].mask(rng.random(len(poll)) < 0.15, "hispanic")
    poll["zip"] = rng.choice(codes, len(poll))
    poll[["zip", *DEMOGRAPHICS, "y"]].to_csv(folder / ZIP_POLL, index=False)


def with_levels(table):
    """Rename the synthetic country's levels as a recipe must have them."""
    names = {f"{key}_{i}": level for key in LEVELS for i, level in enumerate(LEVELS[key])}
    return table.assign(**{column: table[column].map(names) for column in LEVELS})


def write_settings(path: Path, content: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"format_version": 1} | content, default=str))
