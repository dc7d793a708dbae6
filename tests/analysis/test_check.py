import re
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from poststrat import ConfigError, load_results
from poststrat.analysis.folder import open_folder
from poststrat.analysis.planning.public_tables import ELECTION_YEARS
from poststrat.cli import main
from poststrat.studies.config import WorkflowConfig

CONFIG, RECIPE = Path("config/config.yaml"), Path("config/surveys/my_poll.yaml")


def open_study(overrides=None, config_files=()):
    return open_folder(WorkflowConfig, overrides, config_files)


pytestmark = pytest.mark.usefixtures("starter")


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def test_init_overwrites_nothing():
    CONFIG.write_text("mine")
    shutil.rmtree("data")
    assert "Nothing was written" in CliRunner().invoke(main, "init .").stderr
    assert CONFIG.read_text() == "mine"
    assert not Path("data").exists()


def test_all_problems_come_at_once():
    edit(CONFIG, "[cmrp, auto]", "[mpr]\n    colour: red\n    questions: [abortion, guns]")
    edit(CONFIG, "[church]", "[chapel]")
    edit(RECIPE, "no: [2, 3]", "no: 2")
    edit("data/synthetic_frame.csv", ",town,", ",towns,")
    Path("config/surveys/draft.yaml").write_text("format_version: 1\nextends: gallup_ascii\n")
    result = CliRunner().invoke(main, "check")
    assert result.exit_code == 1
    problems = result.stderr.split("Problem: ")[1:]
    expected = ["colour", "draft.yaml", "2/38", "'guns'", "'mpr'", "stratum 'town'", "'chapel'"]
    assert len(problems) == len(expected)
    assert all(word in problem for word, problem in zip(expected, problems, strict=True))
    assert not {"results", "resources"} & {path.name for path in Path().iterdir()}


def test_levels_are_matched_with_a_public_frame_that_is_not_built():
    edit(CONFIG, "{file: data/synthetic_frame.csv}", "{year: 1980}")
    assert CliRunner().invoke(main, "check").exit_code == 0
    edit(RECIPE, "other: 3", "hispanic: 3")
    assert "race 'hispanic', which the frame lacks" in CliRunner().invoke(main, "check").stderr


@pytest.mark.parametrize("stray", ["config.yaml", "config/config.yml", "config/config.yaml.txt"])
def test_a_misplaced_config_is_not_ignored(stray):
    CONFIG.rename(stray)
    with pytest.raises(ConfigError, match="would be ignored"):
        open_study()
    assert open_study({}, [stray]).config.estimates == {}


def test_fits_follow_their_own_question_and_the_background_alone():
    def digest():
        return open_study().plan("my_study").recoding("abortion")[0]

    first = digest()
    another = "  old: {type: continuous, variable: 1/15-16, values: 18.., dont_know: none}\n"
    edit(RECIPE, "questions:\n", f"questions:\n{another}")
    edit(RECIPE, "text: Abortion", "text: Reworded")
    assert digest() == first
    edit(RECIPE, "{yes: 1, no: [2, 3]}", "{yes: [1, 2], no: 3}")
    second = digest()
    edit(RECIPE, "{male: 1, female: 2}", "{male: 2, female: 1}")
    assert len({first, second, digest()}) == 3


HISTORY = "[auto]\n    history: {abortion: results.csv}"
KNOWN = "[mrp]\n    known: {question: abortion, results: results.csv}"


@pytest.mark.parametrize(
    ("setting", "row", "message"),
    [
        (HISTORY, None, "no file results.csv"),
        (HISTORY, "TX,1900,55", "results.csv has 55. Give shares"),
        (HISTORY, "TX,2050,0.5", r"results.csv has no results before \d{4}.*2050"),
        (KNOWN, "TX,2050,0.5", r"results.csv has no results for \d{4}.*2050"),
        ("[direct, cmrp, mrp_ml]\n    by: [stratum]", None, "'mrp_ml' has no term"),
    ],
)
def test_results_and_methods_are_checked(setting, row, message):
    edit(CONFIG, "[cmrp, auto]", setting)
    if row:
        Path("results.csv").write_text(f"state,year,value\n{row}\n")
    (problem,) = CliRunner().invoke(main, "check").stderr.split("Problem: ")[1:]
    assert re.search(message, problem)


@pytest.mark.parametrize(("methods", "warnings"), [("srp, direct", 1), ("srp, mrp", 0)])
def test_a_setting_that_no_method_uses_gets_one_warning(methods, warnings):
    edit(CONFIG, "[cmrp, auto]", HISTORY.replace("auto", methods))
    areas = pd.read_csv("data/synthetic_context.csv")
    areas.assign(year=1900, value=1 - areas["church"]).to_csv("results.csv", index=False)
    result = CliRunner().invoke(main, "check")
    assert result.exit_code == 0, result.output
    assert result.output.count("history goes unused") == warnings


OWN_FRAME = "{file: data/synthetic_frame.csv}"
OWN_CONTEXT = "[church]\n    context_file: data/synthetic_context.csv"
PLAIN = "\nframes: {mine: {years: [2021], schemes: three, areas: a.csv, places: p.csv}}"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (OWN_FRAME, "{year: 1776}", "for 1960 to 2028, not for 1776"),
        (OWN_FRAME, "{year: 1980}\n    scheme: gallup", "cannot support the scheme 'gallup'"),
        (OWN_FRAME, "{source: theirs, year: 2021}", "no source 'theirs'"),
        (OWN_FRAME, "{source: mine, year: 2011}", "'mine' is of 2021, not 2011"),
        (OWN_CONTEXT, "[evangelical]", "of 2018 has no column 'evangelical'"),
        (OWN_CONTEXT, "[church]", "no column 'church'"),
        ("[cmrp, auto]", KNOWN.replace("results.csv", "elections"), "no results for 2018"),
        ("\nestimates:", "\nvariants: {mrp_ml: {terms: [area]}}\nestimates:", "rename 'mrp_ml'"),
    ],
)
def test_check_and_run_refuse_what_no_source_has_before_any_download(old, new, message):
    edit(RECIPE, "year: 1980", "year: 2018")
    edit(CONFIG, old, new)
    CONFIG.write_text(CONFIG.read_text() + PLAIN)
    assert message in CliRunner().invoke(main, "check").stderr
    with pytest.raises(ConfigError, match=message):
        open_study()


def test_the_public_results_have_the_years_that_check_expects(mirror, monkeypatch, tmp_path):
    monkeypatch.setenv("POSTSTRAT_CACHE", str(tmp_path / "cache"))
    assert set(load_results()["year"]) == set(ELECTION_YEARS)


def test_a_vocabulary_need_not_suit_the_shipped_recipes():
    Path("config/vocabulary.yaml").write_text("levels: {sex: [man, woman]}")
    edit(RECIPE, "{male: 1, female: 2}", "{man: 1, woman: 2}")
    edit("data/synthetic_frame.csv", ",male,", ",man,")
    edit("data/synthetic_frame.csv", ",female,", ",woman,")
    assert "No problems" in CliRunner().invoke(main, "check").stdout


def test_a_covariate_that_no_model_can_use_is_found():
    path = "data/synthetic_context.csv"
    pd.read_csv(path).assign(church=1).to_csv(path, index=False)
    assert "'church' is 1 for every respondent" in CliRunner().invoke(main, "check").stderr


def test_plain_tables_are_read():
    edit(CONFIG, OWN_FRAME, "{source: mine, year: 2021}")
    CONFIG.write_text(CONFIG.read_text() + PLAIN)
    Path("a.csv").write_text("state,region,job,n\nTX,s,All,9\nTX,s,farm,5\nTX,s,shop,4\n")
    Path("p.csv").write_text("state,place,population,urban,job,n\nTX,Waco,3,yes,shop,2\n")
    assert "a.csv has rows of totals" in CliRunner().invoke(main, "check").stderr


def test_a_run_names_a_missing_file_of_results():
    edit(CONFIG, "[cmrp, auto]", HISTORY)
    with pytest.raises(ConfigError, match=r"results\.csv, but there is no such file"):
        open_study().estimation("my_study")


def test_a_scheme_that_the_acs_cannot_support_is_refused_before_any_request():
    assert open_study({"frames": {"census_api": {"years": [2000], "schemes": ["three"]}}})
    with pytest.raises(ConfigError, match="cannot support the scheme 'three' in 2023"):
        open_study({"frames": {"census_api": {"years": [2023], "schemes": ["size", "three"]}}})
    edit(CONFIG, "{file: data/synthetic_frame.csv}", "{source: census_api, year: 2023}")
    assert "cannot support the scheme" in CliRunner().invoke(main, "check").stderr
