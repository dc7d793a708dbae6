"""Times poststrat beside its peers and prints Markdown tables."""

import argparse
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
from synthetic import Country

HERE = Path(__file__).parent
MRP = "y~rep_vote+relig+(1|race)+(1|sex)+(1|race:sex)+(1|age)+(1|educ)+(1|state)+(1|region)"
CMRP = MRP + "+(1|stratum)+(1|stratum:region)+(1|stratum:state)"
DEEP_CMRP = CMRP + "+(1|race:sex:educ)+(1|age:educ)+(1|race:state)+(1|race:region)+(1|race:stratum)"
FORMULAS = {
    "mrp": MRP,
    "cmrp": CMRP,
    "deep_cmrp": DEEP_CMRP,
    "slopes": MRP.replace("(1|state)", "older+(1+older|state)"),
    "separate_slopes": MRP + "+older+(0+older|state)",
    "linear_slopes": MRP.replace("y~", "score~").replace("(1|state)", "older+(1+older|state)"),
    # clmm refuses a term with two levels.
    "ordinal": MRP.replace("y~", "rating~").replace("(1|sex)", "sex"),
}

OURS = "poststrat"
PYTHON_PEERS = ["glmm", "gpboost", "gpboost_cholesky", "gpboost_tight", "statsmodels"]
R_PEERS = ["lme4", "lme4_nloptwrap", "glmmTMB", "clmm", "rstanarm"]
TOOLS = [OURS, *PYTHON_PEERS, *R_PEERS]
CASES = [*FORMULAS, "posterior", "large", "large_posterior", "growth"]
ONE_THREAD = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "RAYON")}
QUICK_SECONDS = 10
SAME_LOGLIK = 0.01


class Benchmark:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder

    def save(self, table: pd.DataFrame, name: str) -> Path:
        file = self.folder / f"{name}.csv"
        table.to_csv(file, index=False)
        return file

    def measure(self, tool: str, formula: str, *tables: Path) -> dict:
        """Runs one tool in its own process. A run that gives no time gives a note."""
        job, result = self.folder / "job.json", self.folder / "result.json"
        settings = {
            "tool": tool,
            "formula": formula,
            "tables": tables,
            "repeats": self.options.repeats,
            "quick_seconds": QUICK_SECONDS,
            "stan_iterations": self.options.stan_iterations,
        }
        job.write_text(json.dumps(settings, default=str))
        in_r = tool in R_PEERS
        worker = ["Rscript", HERE / "worker.R"] if in_r else [sys.executable, HERE / "worker.py"]
        limit = None if tool == "rstanarm" else self.options.time_limit
        try:
            subprocess.run(
                [*worker, job, result],
                env=os.environ | ONE_THREAD,
                capture_output=True,
                text=True,
                timeout=limit,
                check=True,
            )
        except subprocess.TimeoutExpired:
            return {"note": f"stopped after {limit:g} s"}
        except subprocess.CalledProcessError as error:
            print(f"{tool} failed:\n{error.stderr}", file=sys.stderr)
            return {"note": f"failed with status {error.returncode}"}
        return json.loads(result.read_text())

    def ml(self, title: str, formula: str, survey: Path) -> None:
        tools = [tool for tool in self.options.tools if can_fit(tool, formula)]
        table = tabulate({tool: self.measure(tool, formula, survey) for tool in tools})
        peers = table.drop(OURS, errors="ignore")
        converged = peers[peers["loglik"] >= table["loglik"].max() - SAME_LOGLIK]
        table["speed"] = peers["seconds"].min() / table["seconds"]
        table["speed_converged"] = converged["seconds"].min() / table["seconds"]
        show(f"ML fit: {title}", table.drop(columns="megabytes"))

    def posterior(self, title: str, formula: str, survey: Path, frame: Path, stan: bool) -> None:
        workers = {OURS: "poststrat_posterior"} | ({"rstanarm": "rstanarm"} if stan else {})
        results = {
            tool: self.measure(worker, formula, survey, frame)
            for tool, worker in workers.items()
            if tool in self.options.tools
        }
        table = tabulate(results)
        table["speed"] = table["seconds"].get("rstanarm", float("nan")) / table["seconds"]
        show(f"Posterior and poststratification: {title}", table)
        states = [pd.DataFrame(r["states"]) for r in results.values() if "states" in r]
        if len(states) == 2:
            ours, theirs = (each.set_index("state") for each in states)
            means = 100 * (ours["estimate"] - theirs["estimate"]).abs()
            sds = (ours["sd"] / theirs["sd"] - 1).abs()
            print(
                f"\nAgainst 4 chains of {self.options.stan_iterations:,} iterations, state means "
                f"differ by {means.mean(skipna=False):.2f} points on average and {means.max():.2f} "
                f"at most; SDs by {sds.mean(skipna=False):.1%} and {sds.max():.1%}."
            )

    def growth(self) -> None:
        results = {}
        for areas in (300, 3_000, 30_000):
            respondents = areas * 100 // 3
            survey = self.save(large_country(areas).poll(respondents), "growth")
            for name in ("mrp", "cmrp"):
                label = f"{name}, {respondents:,} respondents in {areas:,} areas"
                results[label] = self.measure(OURS, FORMULAS[name], survey)
        show("ML fit: poststrat alone on synthetic polls", tabulate(results))

    def run(self, case: str) -> None:
        if case == "growth":
            self.growth()
        elif case.startswith("large"):
            country = large_country(3_000)
            title = "mrp, 100,000 synthetic respondents in 3,000 areas"
            survey = self.save(country.poll(100_000), "survey")
            if case == "large":
                self.ml(title, MRP, survey)
            else:
                frame = self.save(country.frame(1_000_000), "frame")
                self.posterior(f"{title}, 1,000,000 cells", MRP, survey, frame, stan=False)
        else:
            country = Country(areas=50, strata=3, size_spread=1.3)
            survey = self.options.survey or self.save(country.poll(1_200), "synthetic_poll")
            title = f"{survey.name}, {len(pd.read_csv(survey)):,} respondents"
            if case == "posterior":
                frame = self.options.frame or self.save(country.frame(10_500), "frame")
                self.posterior(f"cmrp, {title}", CMRP, survey, frame, stan=True)
            else:
                self.ml(f"{case}, {title}", FORMULAS[case], self.with_more_columns(survey))

    def with_more_columns(self, survey: Path) -> Path:
        """A number to have a slope, and a synthetic scale and score that follow the answer."""
        rows = pd.read_csv(survey)
        rng = np.random.default_rng(0)
        strongly = rng.random(len(rows)) < 0.4
        score = 50 + 20 * rows["y"] + rng.normal(0, 10, len(rows))
        rating = 2 + rows["y"] + strongly * (2 * rows["y"] - 1)
        older = rows["age"].factorize(sort=True)[0]
        return self.save(rows.assign(older=older, rating=rating, score=score), "extended")


def can_fit(tool: str, formula: str) -> bool:
    if formula.startswith("rating"):
        return tool in (OURS, "clmm")
    if formula.startswith("score"):
        return tool in (OURS, "lme4")
    lacking = ["statsmodels", "gpboost" if "1+older" in formula else "glmm_"] * ("older" in formula)
    return not f"{tool}_".startswith(("rstanarm", "clmm", *lacking))


def large_country(areas: int) -> Country:
    return Country(areas, strata=4, size_spread=0.5)


def tabulate(results: dict[str, dict]) -> pd.DataFrame:
    columns = ["seconds", "loglik", "megabytes", "note"]
    return pd.DataFrame(list(results.values()), index=list(results), columns=columns)


def show(title: str, table: pd.DataFrame) -> None:
    styles = {
        "seconds": ("Seconds", "{:.3f}"),
        "loglik": ("Log-likelihood", "{:.3f}"),
        "speed": ("Speed / fastest peer", "{:.2f}x"),
        "speed_converged": ("Speed / fastest converged peer", "{:.2f}x"),
        "megabytes": ("Peak MB", "{:,.0f}"),
        "note": ("Note", "{}"),
    }
    table = table.dropna(axis="columns", how="all")
    shown = {column: style for column, style in styles.items() if column in table}
    lines = [["Run", *(heading for heading, _ in shown.values())], ["---"] * (len(shown) + 1)]
    for name, row in table.iterrows():
        cells = ("" if pd.isna(row[c]) else form.format(row[c]) for c, (_, form) in shown.items())
        lines.append([name, *cells])
    print(f"\n### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), sep="\n", flush=True)


def describe_machine(tools: list[str]) -> str:
    versions = [f"Python {platform.python_version()}"]
    versions += [f"{library} {version(library)}" for library in ("numpy", "scipy")]
    for tool in dict.fromkeys(tool.split("_")[0] for tool in tools):
        if tool in R_PEERS:
            package = {"clmm": "ordinal"}.get(tool, tool)
            ask = f"cat(format(packageVersion('{package}')), 'on R', format(getRversion()))"
            versions.append(f"{tool} {subprocess.check_output(['Rscript', '-e', ask], text=True)}")
        else:
            versions.append(f"{tool} {version(tool)}")
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
    processor = named[1] if named else platform.machine()
    return f"One thread of {processor}, {gigabytes:.0f} GB. {', '.join(versions)}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--survey", type=Path, help="a CSV to use in place of the synthetic poll")
    parser.add_argument("--frame", type=Path, help="the cells of that survey's population")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs after the warm-up")
    parser.add_argument("--time-limit", type=float, default=300, help="seconds for each process")
    parser.add_argument("--stan-iterations", type=int, default=2_000, help="for each of 4 chains")
    options = parser.parse_args()
    if "posterior" in options.cases and bool(options.survey) != bool(options.frame):
        parser.error("the posterior case needs --survey and --frame together")
    print(describe_machine(options.tools), flush=True)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(options, Path(folder))
        for case in options.cases:
            benchmark.run(case)


if __name__ == "__main__":
    main()
