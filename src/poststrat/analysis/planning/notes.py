"""Notes say what was chosen for the user, and give the public tables' caveats."""

from collections.abc import Iterator

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.specs import specs_of
from poststrat.analysis.sampling import Sampling
from poststrat.core.errors import listing
from poststrat.core.vocabulary import shipped_levels
from poststrat.estimators.limits import PROJECTED, unused_note
from poststrat.surveys.clean import names_a_file


def notes_on(plan: Plan) -> Iterator[str]:
    settings = plan.settings
    yield from dict.fromkeys(caveat for request in plan.requests for caveat in request.caveats())
    if not (settings.frame.files or settings.frame.year):
        for year in plan.years:
            if plan.frame_year(year) != year:
                yield f"The frame of {plan.frame_year(year)} stands in for {year}."
        if plan.poll_years[1:] and not settings.time:
            yield (
                f"The polls of {plan.year} to {plan.poll_years[-1]} are taken as one, on "
                f"{plan.frame_described}. `time: year` would estimate each year."
            )
    if arm := settings.treatment:
        yield (
            f"Estimates that name no {arm} are for {settings.control!r}. Every {arm}, "
            "with its effect, is among the subgroups."
        )
    usual = shipped_levels() if settings.demographics is None and plan.has_us_frame else []
    for name in filter(names_a_file, plan.recipes):
        absent = [x for x in usual if x not in plan.recipes[name].demographics]
        absent += [] if plan.recipes[name].weight or settings.rake else ["weight"]
        if absent:
            yield f"{name} has no column {listing(absent)}, so the models go without."


def unused_settings(plan: Plan, sampling: Sampling) -> list[str]:
    """Return a note on the settings that none of the methods uses, if there are any."""
    given = {x for x in plan.settings.model_fields_set if getattr(plan.settings, x)}
    projected = {"neighbours": PROJECTED} if plan.is_projected else {}
    notes = (
        unused_note((projected | x.unused for x in specs_of(plan, name, sampling).values()), given)
        for name in plan.questions
    )
    return sorted(filter(None, notes), key=len)[-1:]


def synthetic_inputs(plan: Plan) -> list[str]:
    """List the inputs whose names say that they are invented."""
    frame = plan.settings.frame
    files = [file for recipe in plan.recipes.values() for file in recipe.files]
    files += [file for file in (*frame.files, plan.settings.context_file) if file]
    files += [extension.totals for extension in plan.settings.extend.values()]
    names = [*(file.name for file in files), f"the {frame.source} frame"]
    return [name for name in names if "synthetic" in name.lower()]
