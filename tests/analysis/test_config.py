import shutil

import pytest
import yaml

from poststrat import ConfigError
from poststrat.analysis.settings import Estimation
from poststrat.estimators.spec import SharedOptions
from poststrat.layout import CONFIG_DIR
from poststrat.studies.config import WorkflowConfig, load_config
from poststrat.studies.registry import STUDIES


def test_a_study_changes_just_what_it_names(tmp_path):
    (tmp_path / "config").mkdir()
    own = "format_version: 1\nseed: 3\nelections: {share: all, polls: {anes_1968: null}}"
    (tmp_path / "config/config.yaml").write_text(own)
    config = load_config({"seed": 4}, tmp_path)
    assert (config.seed, config.elections.share, len(config.elections.polls)) == (4, "all", 5)


def test_a_snapshot_is_a_config_that_gives_the_same_study(tmp_path):
    config = load_config({"draws": 500, "elections": {"polls": {"anes_1968": None}}}, tmp_path)
    assert load_config(yaml.safe_load(config.snapshot("elections", [])), tmp_path) == config


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"sead": 1}, "sead: unknown key"),
        ({"format_version": 2}, "format_version"),
        ({"elections": {"methods": ["mrp", "mpr"]}}, "Unknown method 'mpr'"),
        ({"elections": {"methods": ["mrp", "mrp"]}}, "listed twice"),
        ({"elections": {"compare": {"cmrp": "mpr"}}}, "'mpr'"),
        ({"variants": {"../x": {}}}, "pattern"),
    ],
)
def test_mistakes_are_named(tmp_path, overrides, message):
    with pytest.raises(ConfigError, match=message):
        load_config(overrides, tmp_path)


@pytest.mark.parametrize("name", ["methods.yaml", "states.csv"])
def test_an_edited_copy_of_a_file_that_only_ships_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    copy = shutil.copytree(CONFIG_DIR, tmp_path / "config") / name
    WorkflowConfig.refuse_stray_files()
    copy.write_text(copy.read_text().replace("a", "b", 1))
    with pytest.raises(ConfigError, match=f"{name} would be ignored"):
        WorkflowConfig.refuse_stray_files()


def test_so_is_an_edited_copy_of_a_studys_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy, entry = tmp_path / "config/studies/elections.yaml", STUDIES["elections"]
    copy.parent.mkdir(parents=True)
    copy.write_text(yaml.safe_dump({"elections": entry.defaults, "small": entry.small}))
    WorkflowConfig.refuse_stray_files()
    copy.write_text(copy.read_text().replace("two_party", "all"))
    with pytest.raises(ConfigError, match=r"elections\.yaml would be ignored"):
        WorkflowConfig.refuse_stray_files()


def test_every_shared_option_is_a_key_of_an_analysis():
    assert {"priors"} <= set(SharedOptions.model_fields) <= set(Estimation.model_fields)
