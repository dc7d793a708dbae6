"""The demo and the tests use an invented country whose every cell is known."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import softmax

from poststrat.core.columns import Floats
from poststrat.core.vocabulary import shipped_levels
from poststrat.io.storage import write_csv

TILE_ROWS, TILE_COLUMNS = 5, 8
LISTED_FROM = 2_500
ADULT_SHARE = 0.75
_STEMS = ("Bim", "Dwim", "Fizz", "Glim", "Quib", "Snork", "Wump", "Zib")
_ENDINGS = ("adoo", "elia", "onia", "ovar", "umbria")

# Each level has a share in a place of 10,000, and a rise in log-odds for ten times the size.
_PROFILES = {
    "race": {"white": (0.82, 0.0), "black": (0.11, 0.7), "other": (0.07, 0.4)},
    "sex": {"male": (0.49, 0.0), "female": (0.51, 0.03)},
    "age": {"18-29": (0.24, 0.2), "30-44": (0.28, 0.1), "45-64": (0.3, 0.0), "65+": (0.18, -0.15)},
    "educ": {
        "no_hs": (0.2, -0.1),
        "hs": (0.36, -0.1),
        "some_college": (0.25, 0.1),
        "college": (0.19, 0.35),
    },
}
# These standard deviations say how far areas, and places within them, depart from those log-odds.
_SPREADS = {"race": 0.5, "sex": 0.02, "age": 0.1, "educ": 0.2}


@dataclass(frozen=True)
class SyntheticCountry:
    """A synthetic country holds the truth about its areas and people.

    `areas` has state, region, tile_row and tile_column. `people` has a row for each place and cell
    that holds anyone: state, region, place, population (all ages), urban, listed, race, sex, age,
    educ and n (adults).
    """

    areas: pd.DataFrame
    people: pd.DataFrame


def generate_country(seed: int) -> SyntheticCountry:
    """Generate forty unequal areas, whose cities are younger, more diverse and more educated."""
    rng = np.random.default_rng(seed)
    areas = _areas(rng)
    places = pd.concat([_places(state, rng) for state in areas["state"]], ignore_index=True)
    places.insert(1, "region", places["state"].map(areas.set_index("state")["region"]))
    levels = {
        variable: [level for level in known if level in _PROFILES[variable]]
        for variable, known in shipped_levels().items()
    }
    cells = pd.DataFrame(product(*levels.values()), columns=list(levels))
    adults = (places["population"] * ADULT_SHARE).round().to_numpy("int64")
    counts = rng.multinomial(adults, _cell_shares(places, cells, rng))
    people = places.merge(cells, how="cross").assign(n=counts.ravel())
    return SyntheticCountry(areas, people[people["n"] > 0].reset_index(drop=True))


def write_country(country: SyntheticCountry, folder: str | Path) -> None:
    """Publish the country as plain place tables, areas.csv and places.csv, and its map.csv."""
    people, cell = country.people, list(_PROFILES)
    totals = people.groupby(["state", "region", *cell])["n"].sum().reset_index()
    listed = people.loc[people["listed"], ["state", "place", "population", "urban", *cell, "n"]]
    write_csv(totals, Path(folder) / "areas.csv")
    write_csv(listed, Path(folder) / "places.csv")
    write_csv(country.areas, Path(folder) / "map.csv")


def _areas(rng: np.random.Generator) -> pd.DataFrame:
    names = rng.permutation([stem + ending for stem, ending in product(_STEMS, _ENDINGS)])
    row, column = np.divmod(np.arange(TILE_ROWS * TILE_COLUMNS), TILE_COLUMNS)
    halves = np.where(row < TILE_ROWS // 2, "north", "south")
    sides = np.array(["west", "central", "east"])[column * 3 // TILE_COLUMNS]
    return pd.DataFrame(
        {
            "state": names,
            "region": [f"{half}_{side}" for half, side in zip(halves, sides, strict=True)],
            "tile_row": row,
            "tile_column": column,
        }
    )


def _places(state: str, rng: np.random.Generator) -> pd.DataFrame:
    size = np.clip(rng.lognormal(np.log(300_000), 0.9), 60_000, 2_500_000)
    # Urban sizes fall off by rank, so small or rural areas have no city of 50,000.
    urban_share = rng.uniform(0.45, 0.9)
    ranks = np.arange(1, 5 + int(size**0.5 / 40)) ** -rng.uniform(0.8, 1.3)
    towns = np.maximum(size * urban_share * ranks / ranks.sum(), LISTED_FROM)
    villages = rng.integers(600, LISTED_FROM, int(size * (1 - urban_share) / 1_550) + 1)
    population = np.concatenate([towns, villages]).astype("int64")
    return pd.DataFrame(
        {
            "state": state,
            "place": [f"{state} {number:03}" for number in range(1, len(population) + 1)],
            "population": population,
            "urban": population >= LISTED_FROM,
            "listed": population >= LISTED_FROM,
        }
    )


def _cell_shares(places: pd.DataFrame, cells: pd.DataFrame, rng: np.random.Generator) -> Floats:
    area, states = pd.factorize(places["state"])
    size = np.log10(places["population"].to_numpy() / 10_000)
    log_odds = np.zeros((len(places), len(cells)))
    for variable, profile in _PROFILES.items():
        for level, (share, slope) in profile.items():
            noise = rng.normal(size=len(states))[area] + rng.normal(0, 0.5, len(places))
            effect = np.log(share) + slope * size + _SPREADS[variable] * noise
            log_odds += np.outer(effect, cells[variable] == level)
    log_odds += 0.7 * ((cells["age"] == "65+") & (cells["educ"] == "no_hs")).to_numpy()
    shares: Floats = softmax(log_odds, axis=1)
    return shares
