"""What an analysis takes unasked from the public tables and from its recipes."""

import pytest

from poststrat.analysis.folder import open_folder
from poststrat.analysis.planning.specs import specs_of
from poststrat.core.errors import ConfigError
from poststrat.estimators.context.request import OpinionRequest
from poststrat.studies.config import WorkflowConfig


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def planned(question, **settings):
    """The plan, and the specs of one question."""
    analysis = {"survey": "nationscape_2020", "methods": ["auto", "mrp"]} | settings
    folder = open_folder(WorkflowConfig, {"estimates": {"mine": analysis}})
    return folder.plan("mine"), specs_of(folder.plan("mine"), question, folder.config)


@pytest.mark.parametrize(
    ("settings", "of_auto", "of_mrp"),
    [
        ({}, ["auto"], ["dem_vote"]),
        ({"area": "county"}, ["auto"], ["dem_vote"]),
        ({"context": []}, [], []),
        ({"context": "relig"}, ["relig"], ["relig"]),
        ({"context": ["auto", "lat"]}, ["auto", "lat"], ["auto", "lat"]),
    ],
)
def test_each_method_has_its_default_and_only_auto_pays_for_polls(settings, of_auto, of_mrp):
    plan, specs = planned("cap_carbon", **settings)
    assert (specs["auto"].context, specs["mrp"].context) == (of_auto, of_mrp)
    sources = {name for request in plan.requests for name in request.sources()}
    assert ("cces_cumulative" in sources) == ("auto" in of_auto)
    assert "nationscape_2020" not in sources


def test_mrp_alone_builds_no_measures_and_years_share_one_table():
    plan, _ = planned("cap_carbon", methods="mrp")
    assert not any(isinstance(x, OpinionRequest) for x in plan.requests)
    plan, _ = planned("approves", survey="cces_cumulative", time="year", frame={"year": 2012})
    assert [x.year for x in plan.requests if isinstance(x, OpinionRequest)] == [2006]


@pytest.mark.parametrize(
    ("question", "settings", "of_auto", "of_mrp"),
    [
        ("cap_carbon", {}, ["vote"], []),
        ("cap_carbon", {"party": []}, [], []),
        ("cap_carbon", {"party": "voter"}, ["voter"], ["voter"]),
        ("cap_carbon", {"by": ["state", "vote"]}, ["vote"], ["vote"]),
        ("vote", {}, [], []),
        ("voter", {}, [], []),  # It is read from the same variable.
        ("party", {"survey": ["ces_2022", "nationscape_wave"]}, [], []),
        ("recalled_vote", {"survey": ["ces_2022", "nationscape_wave"]}, ["party"], []),
        ("cap_carbon", {"survey": ["ces_2022", "nationscape_2020"]}, [], []),
    ],
)
def test_the_recipes_party_serves_every_question_but_itself(question, settings, of_auto, of_mrp):
    _, specs = planned(question, **settings)
    assert (specs["auto"].party, specs["mrp"].party) == (of_auto, of_mrp)


def test_a_party_that_no_recipe_has_is_refused():
    with pytest.raises(ConfigError, match="party needs 'pid' to be a question of every recipe"):
        planned("cap_carbon", party="pid")
