"""Bring recipes to one stratum scheme. The Snakefile imports this, so it loads nothing heavy."""

from collections.abc import Mapping

from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.surveys.clean import RecipeFile
from poststrat.surveys.codes import CodeSet
from poststrat.surveys.recipe import Recipe, load_recipe
from poststrat.surveys.sizes import PLACE_KINDS, stratum_of

# The census counts every place of this size as urban.
ALWAYS_URBAN = 50_000


def load_in_scheme(path: RecipeFile, scheme: str | None) -> Recipe:
    """Load a recipe with the strata of `scheme`, whether it gives sizes or names them."""
    recipe = load_recipe(path)
    if scheme is None or recipe.stratum is None or scheme == recipe.scheme:
        return recipe
    if recipe.stratum.sizes or recipe.scheme is None:
        return load_recipe(path, scheme)
    within = _overlaps(recipe.scheme, scheme)
    codes: dict[str, CodeSet] = {}
    for stratum, own in recipe.stratum.codes.items():
        coarser, *others = within[stratum]
        if others:
            raise ConfigError(
                f"The stratum {stratum!r} of {path} straddles the cuts of scheme {scheme!r}: it "
                f"could be any of {listing(within[stratum])}. Choose a coarser scheme."
            )
        so_far = codes.get(coarser, CodeSet())
        codes[coarser] = CodeSet(so_far.spans + own.spans, so_far.words + own.words)
    block = recipe.stratum.model_copy(update={"codes": codes})
    return recipe.model_copy(update={"scheme": scheme, "stratum": block})


def common_scheme(paths: Mapping[str, RecipeFile]) -> str | None:
    """Return the finest of the recipes' schemes that suits all, or None if one has no strata."""
    recipes = [load_recipe(path) for path in paths.values()]
    if not all(recipe.stratum for recipe in recipes):
        return None
    own = {recipe.scheme for recipe in recipes}
    if len(own) == 1:
        return own.pop()
    defined = load_schemes()
    schemes = [*defined.schemes, *defined.county_schemes]
    suitable = [name for name in schemes if all(_suits(path, name) for path in paths.values())]
    if candidates := [name for name in suitable if name in own]:
        return max(candidates, key=lambda name: len(defined.names(name)))
    advice = f"Set scheme to one of {listing(suitable)}." if suitable else "Nor does any other."
    raise ConfigError(f"None of the stratum schemes of {listing(paths)} suits them all. {advice}")


def _suits(path: RecipeFile, scheme: str) -> bool:
    try:
        load_in_scheme(path, scheme)
    except ConfigError:
        return False
    return True


def _overlaps(scheme: str, other: str) -> dict[str, list[str]]:
    """List the other scheme's strata that each stratum meets."""
    schemes = load_schemes()
    if schemes.of_counties(scheme) and schemes.of_counties(other):
        own, coarser = (schemes.county_schemes[name] for name in (scheme, other))
        return {x: [y for y in coarser if {*own[x]} & {*coarser[y]}] for x in own}
    if schemes.of_counties(scheme) or schemes.of_counties(other):
        return dict.fromkeys(schemes.names(scheme), schemes.names(other))
    ours, theirs = schemes.strata(scheme), schemes.strata(other)
    found: dict[str, set[str]] = {stratum.name: set() for stratum in ours}
    for population in {None, *(stratum.min_population for stratum in ours + theirs)}:
        for urban, urbanized in PLACE_KINDS:
            if urban or (population or 0) < ALWAYS_URBAN:
                first, second = (
                    stratum_of(x, population, urban, urbanized) for x in (ours, theirs)
                )
                found[first].add(second)
    return {name: sorted(met) for name, met in found.items()}
