import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax

from poststrat.frames.plain_tables import harmonise_plain_tables
from poststrat.frames.us.products import build
from poststrat.frames.us.requests import ShapesRequest
from poststrat.frames.us.tables import SourceTables
from poststrat.sources.download import fetch_source
from poststrat.sources.registry import load_registry

AREAS = """state,region,sex,n
North,up,male,60000
North,up,female,70000
South,down,male,5000
South,down,female,4000
"""
PLACES = """state,place,population,urban,sex,n
North,Big,50000,true,male,18000
North,Big,50000,true,female,20000
North,Almost,49999,true,male,17000
North,Almost,49999,true,female,19000
South,Big,3000,false,male,1000
South,Big,3000,false,female,1200
"""


@pytest.fixture
def small_place_table(tmp_path):
    """Harmonises a country of two areas, after any edits to the text of its files."""

    def harmonise(areas=lambda text: text, places=lambda text: text, **options):
        paths = [tmp_path / name for name in ("areas.csv", "places.csv", "places.parquet")]
        paths[0].write_text(areas(AREAS))
        paths[1].write_text(places(PLACES))
        harmonise_plain_tables(*paths, source="small", year=2020, **options)
        return paths[2]

    return harmonise


class Electorate:
    """Synthetic. Party goes strongly with race, a little with age, and not at all with sex."""

    def __init__(self, seed):
        rng = np.random.default_rng(seed)
        levels = {
            "state": [f"s{number:02}" for number in range(20)],
            "race": ["black", "other", "white"],
            "sex": ["female", "male"],
            "age": ["old", "young"],
        }
        cells = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
        state = pd.factorize(cells["state"])[0]
        black, old = cells["race"] == "black", cells["age"] == "old"
        size = cells["race"].map({"black": 0.15, "other": 0.1, "white": 0.75})
        size *= np.exp(black * rng.normal(0, 0.6, 20)[state]) * rng.lognormal(12, 0.2, len(cells))
        lean = rng.normal(0, 0.4, 20)[state] + 0.3 - 1.8 * black + 0.3 * old
        shares = softmax(np.column_stack([-lean, 0 * lean, lean]), axis=1)
        parties = pd.DataFrame({"party": ["democrat", "independent", "republican"]})
        self.truth = cells.merge(parties, how="cross")
        self.truth["n"] = (size.to_numpy()[:, None] * shares).ravel()
        logit = self.truth["party"].map({"democrat": 1.5, "independent": 0, "republican": -1.5})
        self.support = expit(logit + np.repeat(0.5 * black.to_numpy(), 3))
        self.frame = self.margin("state", "race", "sex", "age")

    def margin(self, *columns):
        return self.truth.groupby(list(columns))["n"].sum().reset_index()

    def true_support(self, by):
        people = self.truth.assign(yes=self.truth["n"] * self.support).groupby(by)
        return people["yes"].sum() / people["n"].sum()

    def poll(self, size, seed=0, chance=None):
        """`chance` is each true cell's weight in the draw, by default its count."""
        rng = np.random.default_rng(seed)
        chance = np.asarray(self.truth["n"] if chance is None else chance)
        rows = rng.choice(len(chance), size, p=chance / chance.sum())
        poll = self.truth.iloc[rows].drop(columns="n").reset_index(drop=True)
        poll["y"] = (rng.random(size) < self.support.to_numpy()[rows]).astype(int)
        return poll.assign(weight=(self.truth["n"] / chance).to_numpy()[rows])


@pytest.fixture(scope="session")
def electorate():
    return Electorate(seed=0)


@pytest.fixture(scope="session")
def tables(public_folders):
    names = [name for name, x in load_registry().sources.items() if x.on_demand or x.for_frames]
    names += ["election_results", "state_covariates", "state_correlates"]
    for name in names:
        fetch_source(name, public_folders[0])
    return SourceTables(names, *public_folders)


@pytest.fixture(scope="session")
def built(tables, public_folders, tmp_path_factory):
    """The table or shapes that a request gives, built once."""
    sources, tidy = public_folders

    @cache
    def build_once(request):
        path = tmp_path_factory.mktemp("built") / "output"
        build(request, sources, path, tidy, warn=False)
        is_map = isinstance(request, ShapesRequest)
        return json.loads(path.read_bytes()) if is_map else pd.read_parquet(path)

    return build_once


@pytest.fixture(scope="session")
def raw(tables, public_folders):
    """The path of a source's first file, for tests that read it themselves."""
    return lambda name: public_folders[0] / load_registry().local_paths(name)[0]
