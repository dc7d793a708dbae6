"""What release 0.2.0 stored opens whole. It made the folder 0.2.0, whose data are synthetic."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import poststrat
from poststrat.analysis.folder import open_folder
from poststrat.cli import main
from poststrat.core.settings import FILES_READ, read_yaml
from poststrat.io.storage import checksum
from poststrat.pipeline.estimates import estimate
from poststrat.pipeline.integrity import STAMP
from poststrat.report.estimates import read_analysis
from poststrat.report.question import QuestionReport
from poststrat.sources import download
from poststrat.studies.config import WorkflowConfig, load_config
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode
from poststrat.surveys.recoded import Recoded

STORED = Path(__file__).with_name("0.2.0")
ANALYSES = ["waves", "clean"]


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "study", tmp_path / "study"))


def test_the_study_passes_its_check(study):
    assert "No problems found." in CliRunner().invoke(main, "check").stdout


@pytest.mark.parametrize("name", ANALYSES)
def test_an_analysis_opens_with_the_settings_that_made_it(study, name):
    folder = Path("results/estimates", name)
    stored = load_config(read_yaml(folder / "config.yaml"), None)
    assert stored.estimates[name] == load_config().estimates[name]
    about, table = read_analysis(folder)
    assert [x.name for x in QuestionReport.all_of(table, about)] == list(table["question"].unique())


def test_the_recipe_still_gives_the_stored_survey(study):
    recipe, stored = load_recipe("config/surveys/waves.yaml"), "results/surveys/waves.parquet"
    survey = recode(recipe, recipe.files)[0]
    pd.testing.assert_frame_equal(Recoded.read(stored).rows, survey)
    assert Recoded.read(stored).as_table().attrs == survey.attrs


def test_a_rerun_on_the_stored_frame_has_the_released_files(study, released):
    folder = Path("results/estimates/clean")
    before = pd.read_csv(folder / "estimates.csv")
    FILES_READ.clear()
    STAMP.parent.mkdir(parents=True)
    STAMP.touch()
    job = open_folder(WorkflowConfig).estimation("clean")
    estimate(**job.inputs, **job.arguments, page=folder / "report.html", threads=1)
    for name, columns in released["results"]["analysis"].items():
        read = pd.read_csv if name.endswith(".csv") else pd.read_parquet
        assert (folder / name).is_file()
        assert not columns or set(columns) <= set(read(folder / name)), name
    same = ["ward", "respondents", "raw", "direct"]
    pd.testing.assert_frame_equal(pd.read_csv(folder / "estimates.csv")[same], before[same])


@pytest.mark.parametrize("path", sorted(STORED.glob("models/*.model")), ids=lambda path: path.stem)
def test_a_saved_model_gives_what_it_gave(path, tmp_path):
    frame = pd.read_csv(STORED / "study/data/synthetic_frame.csv").assign(x=0, year=2021)
    poststrat.load(path).save(tmp_path / "again.model")
    for model in map(poststrat.load, (path, tmp_path / "again.model")):
        for name, now in {
            "summary": model.summary(),
            "wards": model.poststratify(frame, "ward"),
        }.items():
            stored = pd.read_csv(path.with_suffix(f".{name}.csv"))
            pd.testing.assert_frame_equal(now[list(stored)], stored, check_dtype=False)


def test_the_cache_spares_a_download_and_keeps_its_files(tmp_path, monkeypatch):
    cache = shutil.copytree(STORED / "cache", tmp_path / "cache")
    before = {path: path.read_bytes() for path in cache.rglob("*.*")}
    # The stored download is synthetic, so it needs a pin of its own.
    registry = download.load_registry().model_copy(deep=True)
    (stored,), files = cache.glob("sources/*/*"), registry.sources["county_neighbours"].files
    files[0] = files[0].model_copy(update={"sha256": checksum(stored)})
    monkeypatch.setattr(download, "load_registry", lambda: registry)
    monkeypatch.setenv("POSTSTRAT_CACHE", str(cache))
    monkeypatch.setenv("POSTSTRAT_MIRROR", str(tmp_path / "no mirror"))
    (table,) = cache.glob("tables/*/*.parquet")
    pd.testing.assert_frame_equal(poststrat.load_neighbours(), pd.read_parquet(table))
    assert {path: path.read_bytes() for path in before} == before
