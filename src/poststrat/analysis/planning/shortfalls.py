"""An analysis may ask for what its recipes or the public tables cannot give."""

from collections.abc import Iterator
from itertools import product

from poststrat.analysis.planning.frame_jobs import require_source
from poststrat.analysis.planning.frames import FrameSets
from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import ELECTION_YEARS, refusal
from poststrat.analysis.planning.specs import abstention_in, recalled_for, spec_of
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import BORDERS, ELECTIONS, OUTLINES
from poststrat.core.errors import ConfigError, listing
from poststrat.estimators.limits import EXTENDED
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.spec import ALL_KNOWN
from poststrat.frames.us.registry import us_levels
from poststrat.frames.us.requests import FIRST_FOUR_RACE_YEAR, ContextRequest


def shortfalls(plan: Plan, sampling: Sampling, sources: FrameSets) -> list[str]:
    found = [*_of_questions(plan), *_of_recipes(plan), *_of_methods(plan, sampling)]
    try:
        found += [*_of_areas(plan)] or [*_of_frame(plan, sources), *_of_tables(plan)]
    except ConfigError as error:
        found.append(str(error))
    return list(dict.fromkeys(filter(None, found)))


def _of_questions(plan: Plan) -> Iterator[str]:
    settings, recipes = plan.settings, plan.recipes.values()
    items = [x for of_scale in settings.scales.values() for x in of_scale]
    for scale in filter(plan.blocks, settings.scales):
        yield f"The scale {scale!r} has the name of a question. Give it another."
    named = [*plan.questions, *settings.history, *settings.standing, *settings.known_questions]
    asked = [x for x in named if x not in settings.scales]
    for question in dict.fromkeys([*asked, *items]):
        blocks = plan.blocks(question)
        kinds = {
            (x.type, (tuple if x.type == "ordinal" else frozenset)(x.answers * x.has_categories))
            for x in blocks
        }
        if not blocks:
            yield f"No recipe has the question {question!r}. They have {listing(plan.wordings)}."
        elif len(kinds) > 1:
            yield f"The question {question!r} has other categories or another type in each recipe."
        elif question in settings.standing and not blocks[0].has_categories:
            yield f"standing needs a question with categories, and {question!r} has none."
        elif blocks[0].type == "categorical" and question in items:
            yield f"The items of a scale are yes/no or ordered, and {question!r} has no order."
        elif question in settings.extend:
            yield f"{question!r} extends the frame, so it cannot also be estimated."
    if name := settings.recalled:
        blocks = plan.blocks(name)
        if len(blocks) < len(recipes) or any(block.is_numeric for block in blocks):
            yield f"recalled needs {name!r} to be a binary or categorical question of every recipe."
        elif settings.history and not any(recalled_for(plan, x) for x in settings.history):
            yield (
                f"recalled needs {name!r} to be of the same kind as a question with a history: "
                "both binary questions, or both with categories."
            )
        if not settings.history or name in [*settings.history, *settings.extend]:
            yield f"recalled needs another question's history, and {name!r} cannot be in extend."
    for name in filter(None, [settings.turnout]):
        if len(plan.blocks(name)) < len(recipes) or plan.has_categories(name):
            yield f"turnout needs {name!r} to be a yes/no question or a chance, in every recipe."
    if settings.abstention and not any(abstention_in(plan, x) for x in plan.questions):
        answers = {x for name in plan.questions for y in plan.blocks(name) for x in y.answers}
        yield f"abstention must name one of the answers, which are {listing(sorted(answers), 20)}."
    for name in plan.party:
        if len(plan.blocks(name)) < len(recipes):
            yield f"party needs {name!r} to be a question of every recipe."
        elif name in plan.questions and name in settings.grouped_by:
            yield f"{name!r} is in by, so it cannot also be estimated."
    if settings.time and settings.extend:
        yield f"extend cannot go with time. {EXTENDED.reason}"
    if settings.every and settings.time == "year":
        yield "every groups dates, so it needs `time: date`."
    if settings.time == "year" and len(plan.poll_years) < 2:
        yield f"time needs polls of several years, and these are all of {plan.year}."
    if settings.time == "date" and (undated := [x for x, y in plan.recipes.items() if not y.date]):
        yield f"`time: date` needs a date in every poll, and {listing(undated)} has none."
    if settings.years and settings.time != "year":
        yield "years needs `time: year`."


def _of_recipes(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    for survey, recipe in plan.recipes.items():
        if absent := [name for name in plan.demographics if name not in recipe.demographics]:
            yield f"The recipe {survey!r} has no demographic {listing(absent)}."
        arms = recipe.demographics.get(settings.treatment or "")
        if settings.treatment and not arms:
            yield f"treatment needs {settings.treatment!r} among the demographics of {survey!r}."
        if arms and settings.control not in arms.levels:
            yield f"control must name one of the arms, which are {listing(arms.levels)}."
        for name in settings.extend:
            block = recipe.questions.get(name)
            if name not in recipe.demographics and (not block or block.is_numeric):
                yield f"extend needs {name!r} as a demographic or coded question of {survey!r}."
        problem = recipe.origin_problem(plan.frame_year(plan.years[-1]))
        if problem and "race" in plan.demographics and plan.has_us_frame:
            yield f"The recipe {survey!r} lacks Hispanic origin. {problem}"
        if not recipe.cluster and plan.shares_clusters(survey):
            yield f"The recipe {survey!r} has no cluster to share."
        levels = [plan.area, *plan.enclosing]
        if not (set(recipe.levels) & set(levels) or plan.unit(recipe)):
            yield (
                f"The recipe {survey!r} has {listing(recipe.levels or ['zip'])}, but not "
                f"{listing(levels)}. "
                "Choose one of those as area, or as region if it encloses the areas."
            )


def _of_methods(plan: Plan, sampling: Sampling) -> Iterator[str]:
    """Yield the mistakes in methods and groupings. The rules about options are the spec's own."""
    settings = plan.settings
    # Under the scheme "none" a stratum is its whole area, which every method can estimate.
    by_stratum = plan.scheme != "none" and "stratum" in settings.grouped_by
    for question, method in product(plan.questions, settings.methods):
        try:
            spec = spec_of(plan, question, method, sampling)
        except ConfigError as error:
            yield str(error)
            continue
        if spec.method == DIRECT and plan.is_projected:
            yield f"The method {method!r} needs each respondent's {plan.area}. Use a model."
        elif spec.method != DIRECT and by_stratum and "stratum" in spec.unused:
            yield f"by names 'stratum', but the method {method!r} has no term for it. Use cmrp."
    allowed = [
        plan.area,
        *plan.enclosing,
        *["stratum"] * plan.has_strata,
        *plan.demographics,
        *settings.extend,
        *plan.party,
    ]
    if unknown := sorted({x for margin in settings.rake for x in margin.split(":")} - set(allowed)):
        yield f"rake names {listing(unknown)}; choose from {listing(allowed)}."
    allowed += filter(None, [settings.time, settings.treatment])
    if unknown := sorted(settings.grouped_by - set(allowed)):
        yield f"by names {listing(unknown)}; choose from {listing(allowed)}."


def _of_areas(plan: Plan) -> Iterator[str]:
    settings, frame = plan.settings, plan.settings.frame
    levels = us_levels() if frame.source in ("public", "census_api") else ["state"]
    if not frame.files and plan.level not in levels:
        yield (
            f"The source {frame.source!r} has {listing(levels)}, and no {plan.area!r}. For other "
            "areas, give a frame of your own."
        )
    if plan.area in (settings.region or []):
        yield f"region lists the levels around each {plan.area}, and not that level itself."
    if settings.lines and not plan.lines:
        yield "lines applies only to US districts and counties."
    named = [settings.neighbours, settings.map_file, *settings.history.values()]
    named += [settings.known.results] if settings.known else []
    public = [str(x) for x in named if x in (BORDERS, ELECTIONS, OUTLINES)]
    public += [str(x.totals) for x in settings.extend.values() if x.is_public]
    if public and not plan.in_us:
        yield f"{listing(public)} is for US states, districts and counties. Give a file."
    if ALL_KNOWN in (settings.context or []) and not plan.in_us:
        yield "`context: auto` is for areas of the United States. Give a context_file."
    if plan.context and not (settings.context_file or plan.in_us or frame.files):
        yield "context needs a context_file outside the United States."


def _of_frame(plan: Plan, sources: FrameSets) -> Iterator[str]:
    settings, source = plan.settings, plan.settings.frame.source
    if settings.frame.files:
        if settings.population:
            yield "population chooses a public frame, but the frame is your own file."
        return
    if not settings.population and len(whom := {x.population for x in plan.recipes.values()}) > 1:
        yield f"The polls stand for {listing(sorted(whom))}. Choose one as population."
    if source != "public" and plan.population != "adults":
        yield (
            f"The source {source!r} counts adults, not {plan.population}. Use the public one, or "
            "set `population: adults`."
        )
        return
    years = sorted(set(map(plan.frame_year, plan.years)))
    if years[0] < FIRST_FOUR_RACE_YEAR <= years[-1] and "race" in plan.demographics:
        yield (
            f"Frames have another set of races before {FIRST_FOUR_RACE_YEAR} than after. Leave "
            "out race, keep to one side of that year, or give the frame one year."
        )
    for year in years:
        if not plan.frame_request(year):
            yield refusal(require_source, sources, source, year, plan.scheme or "none")


def _of_tables(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    yield from (refusal(request.sources) for request in plan.requests)
    for each in (x for of_year in plan.covariates.values() for x in of_year):
        if isinstance(each.table, ContextRequest):
            offered = each.table.model_copy(update={"shares": True}).columns()
            for name in [name for name in each.columns if name not in offered]:
                yield (
                    f"The public context table of {each.year} has no column {name!r}, only "
                    f"{listing(offered, 20)}. Give it in a context_file."
                )
    elections = [[x.election] for x in settings.extend.values() if x.election]
    if settings.known and settings.known.results == ELECTIONS:
        # With `time`, the years that had no election are left as they are.
        elections.append(plan.years if settings.time else [plan.year])
    for years in filter(set(ELECTION_YEARS).isdisjoint, elections):
        yield f"`elections` has no results for {years[0]}. Give them in a file."
