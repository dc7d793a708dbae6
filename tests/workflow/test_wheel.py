"""The built wheel, in a new environment and an empty folder."""

import os
import subprocess
import sys
import venv

import pandas as pd
import pytest

from poststrat.layout import WORKFLOW_DIR

pytestmark = pytest.mark.skipif(
    not os.environ.get("POSTSTRAT_TEST_WHEEL"),
    reason="installs from the package index: set POSTSTRAT_TEST_WHEEL=1",
)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The options of `run` for a core install, whose path has a space and an accent."""
    folder = tmp_path_factory.mktemp("wheel")
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, WORKFLOW_DIR], check=True)
    programs = folder / "mon environnement à moi/bin"
    venv.create(programs.parent, symlinks=True)
    pins = ["--constraint", WORKFLOW_DIR / "envs/requirements.txt"]
    install = ["--python", programs / "python", "install", *pins, *folder.glob("*.whl")]
    subprocess.run([*pip, *install], check=True, env=os.environ | {"PYTHONPATH": ""})
    return {"command": [programs / "poststrat", "run"], "PYTHONPATH": ""}


def test_the_demo(run, installed, tmp_path):
    output = run(tmp_path, **installed)
    assert "poststrat/workflow/profiles/default" in output
    assert (tmp_path / "results/demo/report.html").read_text().count("<img") == 4


def test_the_election_validation(run, installed, mirror, tmp_path):
    run(tmp_path, "validate_elections", "--config", "preset=small", mirror=mirror, **installed)
    mae = pd.read_csv(tmp_path / "results/elections/scores.csv").groupby("method")["mae"].mean()
    assert mae["mrp"] < 0.07 < mae["direct"]
