import re
import shutil

import pandas as pd
import pytest

from poststrat.layout import WORKFLOW_DIR


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy of the project that tests may edit."""
    copy = tmp_path_factory.mktemp("source")
    for name in ("src", "config", "rules", "scripts", "profiles", "envs"):
        shutil.copytree(WORKFLOW_DIR / name, copy / name)
    shutil.copy2(WORKFLOW_DIR / "Snakefile", copy)
    return copy


@pytest.fixture(scope="module")
def demo(run, source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return folder, run(folder, PYTHONPATH=str(source / "src"))


def test_the_demo_needs_no_download_and_ends_with_scores_and_a_page(demo):
    folder, output = demo
    assert re.search(r"synthetic +cmrp +\d\.\d\d", output)
    assert "results/demo/report.html" in output
    page = (folder / "results/demo/report.html").read_text()
    assert page.count("<img") == 4
    assert "Synthetic data" in page
    assert "http" not in page


def test_the_models_beat_disaggregation_and_cmrp_beats_mrp_on_clusters(demo):
    scores = pd.read_csv(demo[0] / "results/demo/scores.csv").groupby(["data", "method"])
    mae = scores["mae"].mean()
    assert mae["real", "mrp"] < 0.5 * mae["real", "direct"]
    assert mae["synthetic", "cmrp"] < mae["synthetic", "mrp"] < mae["synthetic", "direct"]
    assert scores["coverage"].mean().between(0.75, 1).all()


@pytest.mark.parametrize(
    ("edited", "rerun"),
    [
        ("src/poststrat/cli.py", set()),
        ("src/poststrat/pipeline/studies/clusters.py", set()),
        ("scripts/demo_report.py", {"demo_report"}),
        ("src/poststrat/report/page.html", {"demo_report"}),
        ("src/poststrat/multilevel/blocks.py", {"estimate", "demo_subsample", "demo_report"}),
        ("src/poststrat/frames/sql/assign_strata.sql", {"frame", "estimate", "demo_report"}),
    ],
)
def test_editing_code_reruns_the_rules_that_use_it(planned, demo, source, edited, rerun):
    original = (source / edited).read_bytes()
    (source / edited).write_bytes(original + b"\n")
    try:
        assert planned(demo[0], "demo", PYTHONPATH=str(source / "src")) == rerun
    finally:
        (source / edited).write_bytes(original)


def test_the_same_code_in_another_folder_reruns_nothing(planned, demo):
    assert planned(demo[0], "demo") == set()


def test_a_changed_setting_reruns_what_it_affects(planned, demo):
    changed = ["--config", "demo={real: {repeats: 2}}", "variants={unused: {extends: [mrp]}}"]
    assert planned(demo[0], "demo", options=changed) == {"demo_subsample", "demo_report"}


def test_a_bad_config_stops_before_any_job(run, configure, tmp_path):
    configure(tmp_path, "elections: {shares: all}")
    output = run(tmp_path, succeeds=False)
    assert "elections.shares: unknown key" in output
    assert "Traceback" not in output
    assert not (tmp_path / "resources").exists()


def test_a_failed_job_shows_its_cause(run, tmp_path):
    output = run(tmp_path, "results/surveys/anes_1980.parquet", succeeds=False)
    assert re.search("Error: Cannot read .*timeseries_1980.rda.*POSTSTRAT_MIRROR", output)
    assert "Traceback" not in output
