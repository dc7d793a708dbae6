"""Every method through Python, the command line and Snakemake, on synthetic polls.

python benchmarks/interfaces.py --areas 50 --respondents 1500 --methods mrp auto
"""

import argparse
import shutil
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import yaml
from processes import POSTSTRAT, Cost, cost, table_head, table_row

METHODS = ["direct", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "auto"]
LEVELS = {
    "race": ["white", "black", "other"],
    "sex": ["male", "female"],
    "age": ["18-29", "30-44", "45-64", "65+"],
    "educ": ["no_hs", "hs", "some_college", "college"],
    "stratum": ["city", "town", "rural"],
}
ROLES = {
    "outcome": "y",
    "area": "state",
    "demographics": ["race", "sex", "age", "educ"],
    "context": ["rep_vote", "relig"],
    "region": "region",
    "stratum": "stratum",
    "cluster": "psu",
    "coordinates": ["lat", "lon"],
}
CALL = """
import time, pandas, poststrat
survey, frame = pandas.read_csv("synthetic_poll.csv"), pandas.read_csv("synthetic_frame.csv")
estimate, start = poststrat.estimate, time.perf_counter()
estimate(survey, frame, method={method!r}, **{roles})
print(time.perf_counter() - start)
"""


def write_inputs(folder: Path, areas: int, respondents: int) -> None:
    """A poll with two clusters to each area and stratum, its frame, and a recipe."""
    import numpy as np
    from synthetic import Country

    country, rng = Country(areas, strata=3, size_spread=1.0), np.random.default_rng(3)
    names = {f"{key}_{i}": level for key in LEVELS for i, level in enumerate(LEVELS[key])}
    poll, frame = country.poll(respondents), country.frame(areas * 288)
    for table, column in product((poll, frame), LEVELS):
        table[column] = table[column].map(names)
    halves = rng.integers(2, size=respondents)
    poll["psu"] = 2 * poll.groupby(["state", "stratum"]).ngroup() + halves
    places = frame.drop_duplicates("state")[["state", "region", *ROLES["context"]]]
    places = places.assign(lat=rng.uniform(25, 49, areas), lon=rng.uniform(-124, -67, areas))
    poll.drop(columns=ROLES["context"]).to_csv(folder / "synthetic_poll.csv", index=False)
    frame.merge(places).round(4).to_csv(folder / "synthetic_frame.csv", index=False)
    places.round(4).to_csv(folder / "synthetic_areas.csv", index=False)
    blocks = {key: {"variable": key, "codes": {x: x for x in LEVELS[key]}} for key in LEVELS}
    question = {"type": "binary", "variable": "y", "codes": {"yes": 1, "no": 0}}
    recipe = {
        "year": 2000,
        "file": "../../synthetic_poll.csv",
        "scheme": "three",
        "state": {"variable": "state", "table": "../../synthetic_areas.csv", "coding": "state"},
        "cluster": {"variable": "psu"},
        "stratum": blocks.pop("stratum"),
        "demographics": blocks,
        "questions": {"y": question | {"dont_know": "none"}},
    }
    write_settings(folder / "config/surveys/poll.yaml", recipe)


def write_settings(path: Path, content: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.safe_dump({"format_version": 1} | content, sort_keys=False))


def through_python(folder: Path, method: str) -> Cost:
    whole = cost(folder, sys.executable, "-c", CALL.format(method=method, roles=ROLES))
    return Cost(float(whole.output.split()[-1]), whole.megabytes, "")


def through_command_line(folder: Path, method: str) -> Cost:
    options = [f"--{key}={x if isinstance(x, str) else ','.join(x)}" for key, x in ROLES.items()]
    files = ["synthetic_poll.csv", "synthetic_frame.csv", "--output=out.csv"]
    return cost(folder, POSTSTRAT, "estimate", *files, f"--method={method}", *options)


def through_snakemake(folder: Path, method: str) -> Cost:
    analysis = {
        "survey": "poll",
        "frame": {"file": "synthetic_frame.csv"},
        "methods": [method],
        "context": ROLES["context"],
        "context_file": "synthetic_areas.csv",
    }
    write_settings(folder / "config/config.yaml", {"estimates": {"timed": analysis}})
    shutil.rmtree(folder / "results", ignore_errors=True)
    return cost(folder, POSTSTRAT, "run", "estimates", "--cores=1")


INTERFACES = {
    "Python": through_python,
    "Command line": through_command_line,
    "Snakemake": through_snakemake,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--areas", type=int, nargs="+", default=[50, 3_000])
    parser.add_argument("--respondents", type=int, nargs="+", default=[1_500, 15_000, 150_000])
    parser.add_argument("--methods", nargs="+", default=METHODS)
    parser.add_argument("--folder", type=Path, help="keep the last case's files here")
    options = parser.parse_args()
    table_head("Areas", "Respondents", "Method", *INTERFACES)
    for areas, respondents in product(options.areas, options.respondents):
        with tempfile.TemporaryDirectory() as temporary:
            folder = options.folder or Path(temporary)
            folder.mkdir(exist_ok=True)
            # Apart, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                pool.submit(write_inputs, folder, areas, respondents).result()
            for method in options.methods:
                costs = (through(folder, method) for through in INTERFACES.values())
                table_row(f"{areas:,}", f"{respondents:,}", method, *costs)


if __name__ == "__main__":
    main()
