import tomllib

import yaml
from packaging.requirements import Requirement

from poststrat.layout import WORKFLOW_DIR


def versions(lines):
    return {(x.name, str(x.specifier).removeprefix("==")) for x in map(Requirement, lines)}


def test_both_environments_pin_every_dependency_alike():
    project = tomllib.loads((WORKFLOW_DIR / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((WORKFLOW_DIR / "envs/poststrat.yaml").read_text())
    for_jobs = versions(conda["dependencies"][-1]["pip"])
    assert for_jobs <= versions((WORKFLOW_DIR / "envs/requirements.txt").read_text().splitlines())
    for wanted in map(Requirement, project["dependencies"]):
        assert dict(for_jobs)[wanted.name] in wanted.specifier
