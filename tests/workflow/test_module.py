"""The workflow as a module of a user's own, as docs/install.md shows it."""

import re
import sys
from pathlib import Path

import pandas as pd
import pytest

from poststrat.layout import WORKFLOW_DIR

SNAKEMAKE = [Path(sys.executable).with_name("snakemake"), "--cores", "2"]


@pytest.fixture
def host(new_study, tmp_path):
    """The host's config holds ours under a key, and a rule of the host's makes the poll."""
    manual = (WORKFLOW_DIR / "docs/install.md").read_text()
    (snakefile,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    poll = new_study(tmp_path) / "data/synthetic_poll.dat"
    poll.rename(tmp_path / "raw.dat")
    snakefile += '\nrule poll:\n output: "data/synthetic_poll.dat"\n shell: "cp raw.dat {output}"\n'
    (tmp_path / "Snakefile").write_text(snakefile)
    config = tmp_path / "config/config.yaml"
    ours = config.read_text().replace("mine:", "my_study:").replace("\n", "\n  ")
    config.write_text(f"title: Mine\npoststrat:\n  {ours}")
    return tmp_path


def test_a_module_gives_the_same_estimates(run, host, finished):
    run(host, command=SNAKEMAKE)
    pd.testing.assert_frame_equal(
        pd.read_csv(host / "results/estimates/my_study/estimates.csv"),
        pd.read_csv(finished / "results/estimates/mine/estimates.csv"),
    )
    assert not (host / "results/demo").exists()
    assert "Nothing to be done" in run(host, command=SNAKEMAKE)


def test_a_prefix_is_refused(run, host):
    snakefile = host / "Snakefile"
    snakefile.write_text(
        snakefile.read_text().replace("    config:", '    prefix: "x"\n    config:')
    )
    assert "Error: The poststrat module takes no prefix" in run(
        host, command=SNAKEMAKE, succeeds=False
    )
