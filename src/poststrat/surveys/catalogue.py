"""Find a survey's recipe, and tell whether its meaning has changed.

Rules hold a digest of the meaning, not the files: so a comment, a scheme that the recipe does not
use, or the same package installed in another folder reruns nothing.
"""

import json
from collections.abc import Sequence
from pathlib import Path

from poststrat.core.strata import load_schemes
from poststrat.io.storage import digest
from poststrat.surveys.clean import RecipeFile
from poststrat.surveys.inheritance import SHIPPED_DIR, read_recipe

OWN_RECIPES = Path("config/surveys")
DEMO_RECIPES = {path.stem: path for path in (SHIPPED_DIR / "demo").glob("*.yaml")}
DEMO = "resources/demo"


def recipe_paths() -> dict[str, Path]:
    """Return the shipped recipes and the study folder's own, which prevail."""
    return {
        path.stem: path
        for folder in (SHIPPED_DIR, OWN_RECIPES)
        for path in [*sorted(folder.glob("*.yml")), *sorted(folder.glob("*.yaml"))]
    }


def recipe_for_job(survey: str) -> Path:
    """Return a recipe's path. A demo's is that of its copy beside the files that it names."""
    return Path(DEMO, f"{survey}.yaml") if survey in DEMO_RECIPES else recipe_paths()[survey]


def meaning(
    path: RecipeFile, scheme: str | None = None, questions: Sequence[str] | None = None
) -> str:
    """Digest a recipe and its strata, or just what decides the answers to some `questions`."""
    content = read_recipe(path)
    if questions is not None:
        blocks = [content["questions"].get(name, {}) | {"text": ""} for name in questions]
        content |= {"title": "", "questions": blocks}
    defined = load_schemes()
    schemes = defined.county_schemes | defined.schemes
    strata = [repr(schemes.get(name or "")) for name in (content.get("scheme"), scheme)]
    # Files are inputs of the rule, and their folders differ between installations.
    return digest(json.dumps([content, strata], default=lambda file: file.name))
