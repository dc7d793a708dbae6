import re
import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest

pytest.importorskip("snakemake_executor_plugin_slurm", reason="needs the extra 'slurm'")

SEATS = [f"DE-S-{number}" for number in range(1, 22)]
EACH_KIND = """
draws: 100
estimates:
  tracker:
    <<: &usual
      survey: synthetic_poll.csv
      year: 2026
      area: seat
      frame: {margins: [synthetic_sex.csv, synthetic_race.csv]}
      demographics: [race, sex]
    scales: {trait: [guns, taxes, trade]}
    time: date
    every: quarter
  election:
    <<: *usual
    questions: vote
    history: {vote: synthetic_history.csv}
  zip:
    <<: *usual
    questions: guns
    treatment: arm
    area: state_senate
    frame: {file: synthetic_frame.csv}
    context: []
    rake: [race, sex]
    regress: {formulas: [policy ~ estimate], areas: synthetic_policy.csv}
"""


def write_synthetic_files(folder, size=400):
    """A poll of Delaware's ZIP codes, and invented tables of its senate's districts."""
    rng, parties = np.random.default_rng(0), ["left", "right", "green"]
    cells = product(SEATS, ["white", "black", "other"], ["female", "male"])
    frame = pd.DataFrame(cells, columns=["seat", "race", "sex"])
    frame["n"] = rng.integers(500, 5000, len(frame))
    poll = frame.drop(columns="n").sample(size, replace=True, random_state=rng)
    trait = rng.normal(poll["race"] == "black")
    poll = poll.assign(
        **{x: (rng.normal(trait) > 0).astype(int) for x in ("guns", "taxes", "trade")},
        zip=rng.choice([19702, 19711, 19720, 19805, 19901, 19947, 19958, 19973], size),
        date=rng.choice(["2026-02-01", "2026-05-01"], size),
        arm=rng.choice(["control", "message"], size),
        vote=rng.choice(parties, size),
    )
    history = pd.DataFrame(product(SEATS, parties), columns=["seat", "category"])
    tables = {
        "poll": poll,
        "frame": frame.rename(columns={"seat": "state_senate"}),
        "history": history.assign(year=2022, value=rng.dirichlet([30] * 3, len(SEATS)).ravel()),
        "policy": pd.DataFrame({"state_senate": SEATS, "policy": rng.normal(size=len(SEATS))}),
        **{x: frame.groupby(["seat", x], as_index=False)["n"].sum() for x in ("race", "sex")},
    }
    folder.mkdir()
    for name, table in tables.items():
        table.to_csv(folder / f"synthetic_{name}.csv", index=False)


def seconds(limit):
    return sum(int(part) * 60**place for place, part in enumerate(limit.split(":")[::-1]))


def test_a_cluster_gives_the_local_results_and_retries_with_more(
    cluster, run, new_study, finished, contents, tmp_path
):
    folder = new_study(tmp_path / "étude 1")
    cluster.fail_next_job()
    output = run(folder, "estimates", *cluster.options, **cluster.environment)
    assert "Trying to restart" in output
    assert contents(folder, "results") == contents(finished, "results")

    # The two jobs do not wait for each other, so the retry may come second or third.
    submissions = cluster.submissions()
    (failed,) = (each for each in submissions if each[0] == "FAILED")
    retry, *rest = sorted((x for x in submissions if x != failed), key=lambda x: x[1] != failed[1])
    assert [state for state, *_ in (failed, retry, *rest)] == ["FAILED", *["COMPLETED"] * 2]
    assert failed[1] == retry[1]
    assert int(retry[3].rstrip("M")) == 2 * int(failed[3].rstrip("M"))
    assert seconds(retry[4]) == 2 * seconds(failed[4]) > 0


def test_a_download_stays_here_and_a_failure_elsewhere_shows_its_cause(
    cluster, run, new_study, mirror, tmp_path
):
    recipe = new_study(tmp_path) / "config/surveys/wrong.yaml"
    recipe.write_text("format_version: 1\nextends: anes_1980\nstate: {variable: V9}")
    options = (*cluster.options, "--retries", "0")
    output = run(
        tmp_path, "results/surveys/wrong.parquet", *options,
        mirror=mirror, succeeds=False, **cluster.environment,
    )  # fmt: skip
    assert re.search(r"Error: .*'V9'", output)
    assert "SLURM's log of a failed submission is .snakemake/slurm_logs/" in output
    assert list(tmp_path.glob("resources/sources/*/timeseries_1980.rda"))
    assert [state for state, *_ in cluster.submissions()] == ["FAILED"]


def test_the_released_names_of_rules_and_groups_can_be_given_more(
    run, new_study, released, tmp_path
):
    (rule,) = released["rules"]
    more = ["--set-resources", f"{rule}:mem_mb=32000", "--group-components"]
    more += [f"{group}=1" for group in released["groups"]]
    output = run(
        new_study(tmp_path), "estimates", "--profile", "slurm", "-n", "--quiet", "host", *more
    )
    assert re.search(rf"rule {rule}:(\n .*)+mem_mb=32000", output)


def test_replicate_is_tens_of_small_submissions(run, tmp_path):
    output = run(tmp_path, "replicate", "--profile", "slurm", "-n", "--quiet", "host")
    assert 10 < output.count("Group job") < 50


def test_a_refused_submission_shows_slurms_reason(cluster, run, new_study, tmp_path):
    options = (*cluster.options, "--retries", "0", "--default-resources", "slurm_partition=other")
    output = run(new_study(tmp_path), "estimates", *options, succeeds=False, **cluster.environment)
    assert "invalid partition specified: other" in output
    assert "cut short" not in output


def test_a_cluster_and_the_installed_wheel_make_a_papers_files(
    cluster, run, new_study, installed, tmp_path
):
    run(new_study(tmp_path / "a"), "paper", *cluster.options, **cluster.environment)
    assert {state for state, *_ in cluster.submissions()} == {"COMPLETED"}
    run(new_study(tmp_path / "b"), "paper", **installed)
    for name in "ab":
        assert list((tmp_path / name).glob("results/estimates/*/paper/abortion/map_cmrp.pdf"))


def test_a_cluster_and_the_installed_wheel_agree_on_each_kind_of_analysis(
    cluster, run, configure, installed, contents, mirror, tmp_path
):
    write_synthetic_files(tmp_path / "a")
    configure(tmp_path / "a", EACH_KIND)
    together = ("--group-components", "inputs=1000", "estimates=3")
    run(
        tmp_path / "a",
        "estimates",
        *cluster.options,
        *together,
        mirror=mirror,
        **cluster.environment,
    )
    assert {state for state, *_ in cluster.submissions()} == {"COMPLETED"}
    # The public tables are kept, as the test of the guide to ZIP codes builds them from the wheel.
    shutil.copytree(tmp_path / "a", tmp_path / "b", ignore=shutil.ignore_patterns("results"))
    run(tmp_path / "b", "estimates", **installed)
    assert contents(tmp_path / "a", "results") == contents(tmp_path / "b", "results")

    def table(name):
        return pd.read_csv(tmp_path / f"a/results/estimates/{name}.csv")

    assert set(table("tracker/estimates")["question"]) == {"trait"}
    assert table("tracker/estimates")["date"].nunique() == 2
    assert table("zip/subgroups")["effect"].notna().any()
    assert table("election/seats")["estimate"].sum() == pytest.approx(len(SEATS))
    assert set(table("zip/estimates")["state_senate"]) == set(SEATS)
    assert table("zip/estimates")["weighted"].all()
    assert "estimate" in set(table("zip/regressions")["term"])
