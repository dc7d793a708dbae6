"""The study that docs/architecture.md adds."""

import re

import pandas as pd

from poststrat.layout import WORKFLOW_DIR


def test_three_files_make_a_study_with_a_target_a_section_and_a_figure(run, copy_source, tmp_path):
    manual = (WORKFLOW_DIR / "docs/architecture.md").read_text().partition("### A study")[2]
    texts = re.findall(r"```(?:yaml|python)\n(.*?)```", manual, re.DOTALL)
    copy, options = copy_source()
    (folder := copy / "src/poststrat/studies/coverage").mkdir()
    for name, text in zip(["study.yaml", "__init__.py", "run.py"], texts, strict=True):
        (folder / name).write_text(text)
    run(tmp_path, "simulate_coverage", "--config", "coverage={runs: 1, draws: 100}", **options)
    mae = pd.read_csv(tmp_path / "results/coverage/scores.csv").set_index("method")["mae"]
    assert mae["mrp"] < mae["direct"]
    assert (tmp_path / "results/coverage/figures/methods.pdf").is_file()
