"""An analysis's settings become the spec of each question's fit by each method."""

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.analysis.sampling import Sampling
from poststrat.estimators.spec import ALL_KNOWN, KNOWN, SharedOptions, Spec

_AS_GIVEN = {*SharedOptions.model_fields, "time", "states", "sampling", "treatment"}


def specs_of(plan: Plan, question: str, sampling: Sampling) -> dict[str, Spec]:
    return {method: spec_of(plan, question, method, sampling) for method in plan.settings.methods}


def spec_of(plan: Plan, question: str, method: str, sampling: Sampling) -> Spec:
    """Return a fit's spec, with its tables still as files and the design as in the recipes."""
    settings, is_auto = plan.settings, sampling.definition(method).kind == "auto"
    return sampling.spec(
        method,
        **settings.model_dump(include=_AS_GIVEN),
        **{name: file_of(table) for name, table in plan.spec_tables(question).items()},
        outcome=question,
        items=settings.scales.get(question),
        area=plan.area,
        year=plan.year,
        by=plan.groupings[0],
        also_by=plan.groupings[1:],
        demographics=[*plan.demographics, *settings.extend],
        context=settings.context or _default_context(plan, is_auto),
        party=_party_for(plan, question, is_auto),
        recalled=recalled_for(plan, question),
        turnout=None if question == settings.turnout else settings.turnout,
        abstention=abstention_in(plan, question),
        family=next((x.type for x in plan.blocks(question) if x.has_categories), None),
        stratum="stratum" if plan.has_strata else None,
        cluster="psu" if any(recipe.cluster for recipe in plan.recipes.values()) else None,
    )


def recalled_for(plan: Plan, question: str) -> str | None:
    """A recalled vote goes with each history of its own kind: two sides, or categories."""
    name = plan.settings.recalled
    is_alike = name and plan.has_categories(name) == plan.has_categories(question)
    return name if is_alike and question in plan.settings.history else None


def abstention_in(plan: Plan, question: str) -> str | None:
    name = plan.settings.abstention
    return name if any(name in block.answers for block in plan.blocks(question)) else None


def _default_context(plan: Plan, is_auto: bool) -> list[str]:
    takes_all = is_auto and any(x.prefix == KNOWN for x in plan.covariates[plan.years[0]])
    return [ALL_KNOWN] if takes_all else plan.context


def _party_for(plan: Plan, question: str, is_auto: bool) -> list[str]:
    settings = plan.settings
    if settings.grouped_by & {*plan.party}:
        return plan.party
    # Party cannot inform a question that is read from the same answers.
    asked = [*settings.scales.get(question, [question]), *settings.known_questions]
    taken = {block.variable for name in asked for block in plan.blocks(name)}
    wanted = plan.party if is_auto or settings.party is not None else []
    return [name for name in wanted if taken.isdisjoint(x.variable for x in plan.blocks(name))]
