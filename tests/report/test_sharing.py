"""Labels and small groups in the files of an analysis. The poll is synthetic."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from poststrat.report.paper import write_paper

ANSWERS = ["Так", "हिंदी", "Don't know", "Yes/no", "<5", ">5", "👍"]
RAW = ["raw", "direct", "direct_lower", "direct_upper"]
MODELLED = ["estimate", "sd", "lower", "upper", "relative", "relative_lower", "relative_upper"]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Of the areas, Сумська has four respondents, and Волинська six who all lack a sex."""
    folder = tmp_path_factory.mktemp("sharing")
    shutil.copytree(Path(__file__).with_name("paper_names_not_latin"), folder, dirs_exist_ok=True)
    poll = pd.read_csv(folder / "data/poll.csv")
    most = poll["oblast"].map({"Сумська": 4, "Волинська": 6}).fillna(len(poll))
    poll = poll[poll.groupby("oblast").cumcount() < most]
    poll = poll.assign(sex=poll["sex"].mask(poll["oblast"] == "Волинська"))
    poll.assign(довіра=np.resize(ANSWERS, len(poll))).to_csv(folder / "data/poll.csv", index=False)
    config = yaml.safe_load((folder / "config/config.yaml").read_text())
    asked = config["estimates"]["ua"] | {"questions": ["довіра"], "by": [["oblast", "sex"]]}
    asked |= {"methods": ["direct", "mrp"], "keep_draws": True}
    config |= {"draws": 100, "estimates": {"ua": asked, "all": asked | {"smallest_group": 1}}}
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config))
    command = [Path(sys.executable).with_name("poststrat"), "run", "estimates"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert not run.returncode, run.stderr
    return folder / "results/estimates"


def test_labels_reach_the_tables_and_the_names_of_files(results, monkeypatch):
    assert set(pd.read_csv(results / "ua/estimates.csv")["category"]) == set(ANSWERS)
    monkeypatch.setattr("poststrat.report.paper.save", lambda _, stem: Path(f"{stem}.svg").touch())
    write_paper(results / "ua/paper")
    folder = results / "ua/paper/довіра"
    names = ["так", "हिंदी", "don_t_know", "yes_no", "5", "greater-than_sign_5", "thumbs_up_sign"]
    for answer, name in zip(ANSWERS, names, strict=True):
        assert (folder / f"map_mrp_{name}.svg").is_file()
        assert answer.strip("<>") in (folder / f"table_mrp_{name}.tex").read_text()


@pytest.mark.parametrize("name", ["estimates", "subgroups"])
def test_no_table_has_a_raw_figure_for_under_five_respondents(results, name):
    path = results / "ua" / name
    for table in (pd.read_csv(f"{path}.csv"), pd.read_parquet(f"{path}.parquet")):
        is_small, is_direct = table["respondents"] < 5, table["method"] == "direct"
        assert table.loc[is_small, RAW].isna().all(axis=None)
        assert table.loc[is_small & is_direct, MODELLED].isna().all(axis=None)
        assert table.loc[~(is_small & is_direct), MODELLED].notna().all(axis=None)
        assert table.loc[~is_small, RAW].notna().all(axis=None)
    lowered = pd.read_csv(results / "all" / f"{name}.csv")
    assert lowered["respondents"].between(1, 4).any()
    assert lowered["raw"].isna().equals(lowered["respondents"] == 0)


def test_the_draws_of_direct_are_withheld_too(results):
    draws = pd.read_parquet(results / "ua/draws/довіра/direct.oblast.parquet")
    assert draws["value"].isna().equals(draws["oblast"] == "Сумська")
