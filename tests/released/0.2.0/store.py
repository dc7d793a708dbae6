"""Wrote this folder's synthetic data, results, models and cache, with release 0.2.0 installed.

No later release may run it again: the files stand for what users of that one have stored.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import chdir
from hashlib import sha256
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import poststrat
from poststrat.sources.registry import load_registry

HERE = Path(__file__).resolve().parent
MODELS = {
    "binomial": ("vote ~ x + (1 + x | ward)", {"weights": "weight"}),
    "ml": ("vote ~ sex + (1 | ward)", {"inference": "ml"}),
    "structured": ("vote ~ rw(year) + car(ward)", {"priors": {"sd(ward)": "exponential(4)"}}),
    "ordinal": ("rating ~ sex + (1 | ward)", {"family": "ordinal"}),
    "scale": ("rating ~ sex + (1 | ward)", {"family": "scale"}),
    "gaussian": ("amount ~ x + (1 | ward)", {"family": "gaussian"}),
    "categorical": ("party ~ (1 | ward)", {"family": "categorical"}),
}


def write_data(folder):
    rng, wards = np.random.default_rng(0), list("abcdef")
    areas = pd.DataFrame({"ward": wards, "council": list("NNNSSS"), "lean": rng.normal(0, 0.6, 6)})
    cells = areas.merge(pd.DataFrame({"sex": ["female", "male"]}), how="cross")
    poll = cells.sample(240, replace=True, random_state=rng, ignore_index=True)
    poll["x"], poll["year"] = rng.integers(-1, 2, 240), rng.choice([2020, 2021], 240)
    mood = poll.pop("lean") + 0.5 * poll["x"] + 0.5 * (poll["sex"] == "female")
    poll["day"] = "3/15/" + poll["year"].astype(str)
    poll["weight"] = rng.choice([0.5, 1, 2], 240)
    poll["vote"] = (mood + rng.logistic(size=240) > 0).astype(int)
    poll["rating"] = np.digitize(mood + rng.logistic(size=240), [-1.5, -0.5, 0.5, 1.5]) + 1
    poll["amount"] = (50 + 10 * mood + rng.normal(0, 10, 240)).round(1)
    poll["party"] = np.where(poll["vote"], "left", rng.choice(["right", "other"], 240))
    history = areas.merge(pd.DataFrame({"year": [2013, 2017]}), how="cross")
    history["value"] = (0.5 + 0.2 * history["lean"] + rng.normal(0, 0.02, 12)).round(3)
    tables = {
        "poll": poll,
        "frame": cells.drop(columns="lean").assign(n=rng.integers(500, 900, 12)),
        "history": history[["ward", "year", "value"]],
        "neighbours": pd.DataFrame({"ward": wards[:-1], "neighbour": wards[1:]}),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"synthetic_{name}.csv", index=False)
    return tables


def write_results(study):
    with tempfile.TemporaryDirectory() as scratch, chdir(shutil.copytree(study, f"{scratch}/a")):
        subprocess.run(["poststrat", "run", "estimates", "--cores=1"], check=True)
        shutil.copytree("results", study / "results", ignore=shutil.ignore_patterns("*.html"))


def write_models(tables, folder):
    """Write each model, and what it gave for each ward."""
    frame = tables["frame"].assign(x=0, year=2021)
    for name, (formula, options) in MODELS.items():
        neighbours = tables["neighbours"] if "car" in formula else None
        model = poststrat.fit(formula, tables["poll"], draws=100, neighbours=neighbours, **options)
        model.save(folder / f"{name}.model")
        model.summary().to_csv(folder / f"{name}.summary.csv", index=False)
        model.poststratify(frame, "ward").to_csv(folder / f"{name}.wards.csv", index=False)


def write_cache(folder):
    """A synthetic list of adjacent counties stands in for the public one."""
    text = b'"A"\t13001\t"B"\t01001\n"A"\t13001\t"C"\t12001\n'
    registry = load_registry()
    source = registry.sources["county_neighbours"]
    source.files[0] = source.files[0].model_copy(update={"sha256": sha256(text).hexdigest()})
    with tempfile.TemporaryDirectory() as mirror:
        (file := Path(mirror, source.address(source.files[0]))).parent.mkdir(parents=True)
        file.write_bytes(text)
        os.environ.update(POSTSTRAT_MIRROR=mirror, POSTSTRAT_CACHE=str(folder))
        with patch("poststrat.sources.download.load_registry", lambda: registry):
            poststrat.load_neighbours()


if __name__ == "__main__":
    written = write_data(HERE / "study/data")
    write_results(HERE / "study")
    write_models(written, HERE / "models")
    write_cache(HERE / "cache")
