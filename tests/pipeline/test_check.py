import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from poststrat.cli import main
from poststrat.pipeline.skipped import election_polls, replicable, skipped
from poststrat.pipeline.study import open_study

CONFIG, RECIPE = Path("config/config.yaml"), Path("config/surveys/my_poll.yaml")


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    assert CliRunner().invoke(main, ["init", str(folder)]).exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def _in_a_new_study(template, tmp_path, monkeypatch):
    shutil.copytree(template, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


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
    with pytest.raises(SystemExit, match="would be ignored"):
        open_study({}, [])
    assert open_study({}, [stray]).config.estimates == {}


def test_fits_follow_their_own_question_and_the_background_alone():
    def digest():
        return open_study({}, []).plan("my_study").recoding("abortion")[0]

    first = digest()
    another = "  old: {type: continuous, variable: 1/15-16, values: 18.., dont_know: none}\n"
    edit(RECIPE, "questions:\n", f"questions:\n{another}")
    edit(RECIPE, "text: Abortion", "text: Reworded")
    assert digest() == first
    edit(RECIPE, "{yes: 1, no: [2, 3]}", "{yes: [1, 2], no: 3}")
    second = digest()
    edit(RECIPE, "{male: 1, female: 2}", "{male: 2, female: 1}")
    assert len({first, second, digest()}) == 3


def test_a_licensed_poll_joins_the_studies_once_its_file_is_there(capsys):
    assert "Gallup polls needs one" in skipped(open_study({}, []))
    polls = {"my_poll": {"frame": {"year": 1980}, "demographics": ["race"]}}
    study = open_study({"elections": {"polls": polls}}, [])
    assert "my_poll" in election_polls(study)
    assert "elections.polls" not in skipped(study)
    Path("data/synthetic_poll.dat").unlink()
    assert "my_poll" not in election_polls(study)
    assert "results/elections/scores.csv" in replicable(study)
    for said in (skipped(study), capsys.readouterr().err):
        assert re.search("'my_poll' needs .*synthetic_poll.dat.*Roper", said)


HISTORY = "[auto]\n    history: {abortion: results.csv}"
KNOWN = "[mrp]\n    known: {question: abortion, results: results.csv}"


@pytest.mark.parametrize(
    ("setting", "row", "message"),
    [
        (HISTORY, None, "no file results.csv"),
        (HISTORY, "TX,1900,55", "results.csv has 55. Give shares"),
        (HISTORY, "TX,2050,0.5", r"results.csv has no results before \d{4}.*2050"),
        (KNOWN, "TX,2050,0.5", r"results.csv has no results for \d{4}.*2050"),
        (HISTORY.replace("auto", "mrp"), "TX,1900,0.5", "history would be ignored by 'mrp'"),
        ("[direct, cmrp, mrp_ml]\n    by: [stratum]", None, "'mrp_ml' has no term"),
    ],
)
def test_results_and_methods_are_checked(setting, row, message):
    edit(CONFIG, "[cmrp, auto]", setting)
    if row:
        Path("results.csv").write_text(f"state,year,value\n{row}\n")
    (problem,) = CliRunner().invoke(main, "check").stderr.split("Problem: ")[1:]
    assert re.search(message, problem)


def test_a_run_names_a_missing_file_of_results():
    edit(CONFIG, "[cmrp, auto]", HISTORY)
    with pytest.raises(SystemExit, match=r"results\.csv, but there is no such file"):
        open_study({}, []).fit_inputs("my_study", "abortion")


def test_a_scheme_that_the_acs_cannot_support_is_refused_before_any_request():
    assert open_study({"frames": {"census_api": {"years": [2000], "schemes": ["three"]}}}, [])
    with pytest.raises(SystemExit, match="cannot support the scheme 'three' in 2023"):
        open_study({"frames": {"census_api": {"years": [2023], "schemes": ["size", "three"]}}}, [])
    edit(CONFIG, "{file: data/synthetic_frame.csv}", "{source: census_api, year: 2023}")
    assert "cannot support the scheme" in CliRunner().invoke(main, "check").stderr
