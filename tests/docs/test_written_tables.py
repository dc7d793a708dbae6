"""The tables of the manual that come from the code."""

import re

import write_config
from marked import places
from write_results import LAYOUT, PAGES

from poststrat.launch import targets
from poststrat.layout import WORKFLOW_DIR
from poststrat.studies.config import WorkflowConfig
from poststrat.studies.registry import STUDIES
from poststrat.surveys.recipe import Recipe


def test_the_config_reference_is_up_to_date():
    page = write_config.page()
    assert page == write_config.PAGE.read_text(), "Run `make reference`."
    assert re.search(r"\| `draws` \| The joint draws.* \| `4000` \|", page)
    assert re.search(r"\| `inference` \|.*One of `posterior`, `ml`\. \| `posterior` \|", page)


def test_each_key_of_the_config_is_explained():
    page, kinds = write_config.PAGE.read_text(), [WorkflowConfig]
    for kind in kinds:
        for key, field in kind.model_fields.items():
            assert f"`{key}`" in page
            parts = (part for part, _ in write_config.parts_of(field.annotation))
            kinds += [x for x in parts if hasattr(x, "model_fields")]


def test_the_table_of_limits_is_up_to_date():
    page = write_config.limits_page()
    assert page == write_config.LIMITS_PAGE.read_text(), "Run `make reference`."
    assert "| `priors` | `inference='ml'` | Refused |" in page


def test_each_target_and_study_has_its_place():
    config = (WORKFLOW_DIR / "docs/reference/config.md").read_text()
    assert [x for x in targets() if f"`{x}`" not in config] == []
    shown = {name for page in PAGES for name in places(WORKFLOW_DIR / page)}
    assert set(STUDIES) <= set(LAYOUT.tables) <= shown


def test_each_key_of_a_recipe_is_explained():
    page = (WORKFLOW_DIR / "docs/reference/recipes.md").read_text()
    keys = [field.alias or name for name, field in Recipe.model_fields.items()]
    keys.remove("lacks_origin")  # set by the loader, not by users
    assert [key for key in keys if f"`{key}`" not in page] == []
