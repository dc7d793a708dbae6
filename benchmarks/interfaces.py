"""Each feature or model through Python, the command line, R and Snakemake, on synthetic polls.

python benchmarks/interfaces.py --cases tracker auto --sizes small --interfaces Python R
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

from interface_inputs import (
    AREAS,
    BALLOTS,
    DEMOGRAPHICS,
    FRAME,
    HISTORY,
    ITEMS,
    MARGINS,
    PAIRS,
    POLL,
    ZIP_FRAME,
    ZIP_POLL,
    Size,
    write_poll,
    write_settings,
    write_zip_poll,
)
from processes import POSTSTRAT, Cost, cost, table_head, table_row

SIZES = {
    "small": Size(areas=50, respondents=1_500, states=["GA"]),
    "large": Size(areas=200, respondents=20_000, states=None),
    "counties": Size(areas=3_000, respondents=15_000, states=None),
}
ROLES = {
    "outcome": "y",
    "area": "state",
    "demographics": DEMOGRAPHICS,
    "context": ["rep_vote", "relig"],
    "region": "region",
    "stratum": "stratum",
    "cluster": "psu",
    "coordinates": ["lat", "lon"],
}
ANALYSIS = {
    "survey": "poll",
    "frame": {"file": FRAME},
    "questions": ["y"],
    "demographics": DEMOGRAPHICS,
    "context": ROLES["context"],
    "context_file": AREAS,
}


@dataclass
class Case:
    """One job in the words of each interface. A path in a call stands for the table in it."""

    options: dict  # of Python and R, and of the command line
    analysis: dict
    function: str = "estimate_draws"
    arguments: tuple = (POLL, FRAME)
    then: tuple = ()  # a method of the result, and its arguments
    command: tuple = ("estimate", POLL, FRAME)
    write_inputs: Callable[[Path, Size], None] = write_poll


def fitted(method: str, options: dict | None = None, analysis: dict | None = None, **more) -> Case:
    """A fit of the usual poll. Unless `analysis` is given, its keys are those of `options`."""
    options = options or {}
    keys = options if analysis is None else analysis
    return Case(
        ROLES | {"method": method} | options, ANALYSIS | {"methods": [method]} | keys, **more
    )


POLICY = "policy ~ estimate + relig"
FEATURES = {
    "regress": fitted(
        "auto",
        analysis={"regress": {"formulas": [POLICY], "areas": AREAS}},
        then=("regress", POLICY, AREAS),
        command=("regress", POLICY, AREAS, POLL, FRAME),
    ),
    "scale": fitted(
        "mrp", {"outcome": ITEMS}, {"questions": ["trait"], "scales": {"trait": ITEMS}}
    ),
    "tracker": fitted("mrp", {"time": "date", "every": "quarter"}),
    "experiment": fitted(
        "auto",
        {"treatment": "arm"},
        then=("contrast", "message", "control"),
        command=("estimate", POLL, FRAME, "--save-effects=effects.csv"),
    ),
    "weights": Case(
        {"demographics": DEMOGRAPHICS},
        ANALYSIS | {"methods": ["direct"], "rake": DEMOGRAPHICS},
        function="survey_weights",
        command=("weights", POLL, FRAME),
    ),
    "election": fitted(
        "auto",
        {"outcome": "vote", "year": 2000, "history": HISTORY, "standing": BALLOTS},
        {"questions": ["vote"], "history": {"vote": HISTORY}, "standing": {"vote": BALLOTS}},
        then=("seats",),
    ),
    "build_frame": Case(
        {"survey": POLL},
        ANALYSIS | {"methods": ["direct"], "frame": {"margins": MARGINS}},
        function="build_frame",
        arguments=(MARGINS,),
        command=("frame", *MARGINS),
    ),
    "zip": Case(
        {"outcome": "y", "area": "state_senate", "method": "auto", "zip": "zip"}
        | {"demographics": DEMOGRAPHICS, "context": "auto", "year": 2026},
        {"survey": ZIP_POLL, "questions": ["y"], "area": "state_senate", "year": 2026},
        arguments=(ZIP_POLL, ZIP_FRAME),
        command=("estimate", ZIP_POLL, ZIP_FRAME),
        write_inputs=write_zip_poll,
    ),
}
METHODS = ["direct", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "auto"]
MODELS = {method: fitted(method) for method in METHODS} | {
    "slopes": fitted("mrp", {"terms": ["(0 + rep_vote | race)"]}),
    "ordinal": fitted("mrp", {"outcome": "rating", "family": "ordinal"}, {"questions": ["rating"]}),
    "time": fitted("mrp", {"time": "year"}, {"survey": "years", "time": "year"}),
    "neighbours": fitted("mrp", {"neighbours": PAIRS}),
}
CASES = FEATURES | MODELS


@dataclass
class Language:
    """How a language writes a call, and a script that reads its tables and prints its seconds."""

    command: tuple
    script: str
    member: str
    sequence: str

    def literal(self, value: object) -> str:
        if isinstance(value, list):
            return self.sequence.format(", ".join(map(self.literal, value)))
        return value.stem if isinstance(value, Path) else repr(value)

    def call(self, name: str, *arguments: object, **options: object) -> str:
        named = [f"{key}={self.literal(value)}" for key, value in options.items()]
        return f"{name}({', '.join([*map(self.literal, arguments), *named])})"

    def __call__(self, folder: Path, case: Case) -> Cost:
        call = self.call(case.function, *case.arguments, **case.options)
        call += self.member + self.call(*case.then) if case.then else ""
        tables = [x.stem for x in folder.glob("*.csv") if x.stem in call]
        script = self.script.format(function=case.function, tables=self.literal(tables), call=call)
        whole = cost(folder, *self.command, script)
        return replace(whole, seconds=float(whole.output.split()[-1]))


PYTHON = """
import time, pandas
from poststrat import {function}
globals().update((x, pandas.read_csv(x + ".csv")) for x in {tables})
start = time.perf_counter()
{call}
print(time.perf_counter() - start)
"""
# Python starts and imports before the clock does, as in the script above.
R = """
library(poststrat)
loaded <- list(reticulate::import("poststrat.from_r"), reticulate::import("poststrat")${function})
for (x in {tables}) assign(x, read.csv(paste0(x, ".csv")))
cat(system.time(suppressWarnings({call}))[["elapsed"]])
"""


def through_command_line(folder: Path, case: Case) -> Cost:
    words = {x: ",".join(y) if isinstance(y, list) else y for x, y in case.options.items()}
    options = [f"--{ {'terms': 'term'}.get(key, key) }={value}" for key, value in words.items()]
    return cost(folder, POSTSTRAT, *case.command, *options, "--output=out.csv")


def through_snakemake(folder: Path, case: Case) -> Cost:
    write_settings(folder / "config/config.yaml", {"estimates": {"timed": case.analysis}})
    shutil.rmtree(folder / "results", ignore_errors=True)
    return cost(folder, POSTSTRAT, "run", "estimates", "--cores=1")


INTERFACES = {
    "Python": Language((sys.executable, "-c"), PYTHON, ".", "[{}]"),
    "Shell": through_command_line,
    "R": Language(("Rscript", "-e"), R, "$", "list({})"),
    "Snakemake": through_snakemake,
}


def install_r_package(library: Path) -> None:
    cost(library, "R", "CMD", "INSTALL", "-l", library, Path(__file__).resolve().parents[1] / "r")
    libraries = os.pathsep.join([str(library), os.environ.get("R_LIBS", "")])
    os.environ.update(R_LIBS=libraries, RETICULATE_PYTHON=sys.executable)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=[*FEATURES])
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=["small", "large"])
    parser.add_argument("--interfaces", nargs="+", choices=INTERFACES, default=[*INTERFACES])
    parser.add_argument("--cpu", action="store_true", help="give whole processes' CPU seconds")
    parser.add_argument("--folder", type=Path, help="keep the last size's files in this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        # All sizes share the folder, so that the workflow parses the public files once.
        folder = options.folder or Path(temporary) / "study"
        folder.mkdir(exist_ok=True)
        if "R" in options.interfaces:
            install_r_package(Path(temporary))
        table_head("Size", "Case", *options.interfaces)
        for size in options.sizes:
            # Apart, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                for write in {CASES[name].write_inputs for name in options.cases}:
                    pool.submit(write, folder, SIZES[size]).result()
            for name in options.cases:
                costs = [INTERFACES[x](folder, CASES[name]) for x in options.interfaces]
                shown = [replace(x, seconds=x.cpu_seconds) if options.cpu else x for x in costs]
                table_row(size, name, *shown)


if __name__ == "__main__":
    main()
