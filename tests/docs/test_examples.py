"""The examples of the guides and of the public docstrings run as they are written."""

import doctest
import re
import shlex
import shutil
from inspect import getmembers, isclass, isfunction, signature

import pandas as pd
import pytest
import yaml
from click.testing import CliRunner

import poststrat
from poststrat.cli import main
from poststrat.layout import WORKFLOW_DIR
from poststrat.sources.registry import load_registry
from poststrat.studies.config import load_config

CONFIG = re.compile(r"```yaml\n(format_version: 1\n(?:estimates|elections):.*?)```", re.DOTALL)
PAGES = (WORKFLOW_DIR / "docs").rglob("*.md")
CONFIGS = {page: texts for page in PAGES if (texts := CONFIG.findall(page.read_text()))}
PUBLIC = {name: getattr(poststrat, name) for name in poststrat.__all__}
CALLS = {x: y for x, y in PUBLIC.items() if not (isclass(y) and issubclass(y, Exception))}


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_page(path):
    text, names = (WORKFLOW_DIR / path).read_text(), {}
    for language, code in re.findall(r"```(python|sh)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(compile(code, path, "exec"), names)
        elif code.startswith(("poststrat estimate", "poststrat fit")):
            result = CliRunner().invoke(main, shlex.split(code.replace("\\\n", ""))[1:])
            assert result.exit_code == 0, result.output
    return names


def test_python_and_the_shell_give_the_same_table():
    table = run_page("docs/python.md")["table"]
    pd.testing.assert_frame_equal(pd.read_csv("support.csv"), table, check_dtype=False, atol=1e-5)


def test_the_models_find_the_synthetic_trend():
    change = run_page("docs/models.md")["trend"].contrast(2024, 2020)
    assert change["estimate"].mean() == pytest.approx(0.09, abs=0.06)


def test_the_tracker_has_six_months():
    assert run_page("docs/tracking.md")["trend"].table["date"].nunique() == 6


def test_the_scale_is_the_same_from_the_shell_and_finds_the_reversed_item():
    scale = run_page("docs/scales.md")["scale"]
    pd.testing.assert_frame_equal(
        pd.read_csv("scale.csv"), scale.table, check_dtype=False, atol=1e-5
    )
    assert (scale.model.items().query("cut == ''")["lower"] > 0).tolist() == [True, True, False]


def test_the_checks_find_what_the_page_says():
    names = run_page("docs/checking.md")
    assert not names["small"].check("race")["p_value"].between(0.05, 0.95).all()
    assert names["gain"].sum() > 0


def test_the_extended_frame_keeps_its_people(public_tables):
    names = run_page("docs/frames.md")
    assert names["with_party"]["n"].sum() == pytest.approx(names["frame"]["n"].sum())


def test_the_chart_and_the_draws_are_saved(tmp_path):
    run_page("docs/publishing.md")
    assert "Support (synthetic)" in (tmp_path / "support.svg").read_text()
    assert pd.read_parquet("draws.parquet").groupby("state").size().tolist() == [4000] * 24


def test_the_readmes_call_runs():
    assert len(run_page("README.md")["table"]) == 24


@pytest.mark.parametrize("page", sorted(CONFIGS), ids=lambda page: page.stem)
def test_each_whole_config_is_valid(page):
    for text in CONFIGS[page]:
        content = yaml.safe_load(text)
        assert set(content) <= load_config(content, None).model_fields_set


def documented(name):
    """A function; or a class, and then its public methods in their written order."""
    call = CALLS[name]
    methods = [y for x, y in getmembers(call, isfunction) if y.__doc__ and not x.startswith("_")]
    return [call, *sorted(methods, key=lambda x: x.__code__.co_firstlineno) * isclass(call)]


def run_docstrings(name):
    """Each names all its arguments, and has an example."""
    names = {x: poststrat.example(x) for x in ("survey", "frame")}
    names |= {"poststrat": poststrat, "pd": pd}
    for call in documented(name):
        if not (isclass(call) or "same arguments" in call.__doc__):
            listed = re.findall(r"^ +\**(\w+):", call.__doc__, re.MULTILINE)
            assert set(signature(call).parameters) <= {"self", *listed}, call
        examples = doctest.DocTestParser().get_examples(call.__doc__)
        assert examples, call
        for example in examples:
            if example.want:
                assert repr(eval(example.source, names)) == example.want.strip()
            else:
                exec(example.source, names)


@pytest.mark.parametrize("name", [x for x in CALLS if not x.startswith("load_")])
def test_the_docstrings(name):
    run_docstrings(name)


@pytest.mark.parametrize("name", [x for x in CALLS if x.startswith("load_")])
def test_the_docstrings_of_the_public_tables(name, public_tables):
    run_docstrings(name)


def test_the_reference_lists_every_public_name():
    page = (WORKFLOW_DIR / "docs/reference/api.md").read_text()
    assert set(PUBLIC) <= set(re.findall(r":: poststrat\.(\w+)", page))


def test_the_weighted_crosstab_has_each_race():
    assert (
        len(run_page("docs/weights.md")["crosstab"]) == poststrat.example("frame")["race"].nunique()
    )


def test_the_synthetic_results_follow_the_vote():
    page = run_page("docs/regressions.md")
    assert page["table"].set_index("term").loc["estimate", "estimate"] > 0
    # Income predicts that opinion so well that only without it is the slope sure.
    assert page["result"].regress("value ~ estimate", page["states"])["lower"][1] > 0


def test_the_arms_that_were_dealt_afterwards_have_no_effect():
    effects = run_page("docs/experiments.md")["effects"]
    assert ((effects["lower"] < 0) & (effects["upper"] > 0)).mean() > 0.8


def test_the_british_forecast_is_near_the_result(mirror):
    for source in map(load_registry().source, ("bes_2019", "british_seats")):
        shutil.copy(mirror / source.address(source.files[0]), ".")
    with pytest.warns(UserWarning, match="did not stand|taken to be new"):
        seats = run_page("docs/elections.md")["vote"].seats().set_index("category")
    assert seats.loc["Con", "lower"] < 365 < seats.loc["Con", "upper"]
    assert seats.loc["Con", "majority"] > 0.8
