"""Putting `auto`'s model together, from whatever it is given."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.columns import numbers
from poststrat.estimators.components.history.anchor import Anchor
from poststrat.estimators.components.history.bias import add_poll_error
from poststrat.estimators.components.poll_error import poll_error_of
from poststrat.estimators.methods.areas import Places
from poststrat.estimators.methods.builder import COMPOSITION, Blueprint, Scale, Slopes
from poststrat.estimators.methods.composition import Composition
from poststrat.estimators.methods.fitted import FittedMultilevel, unseen_in
from poststrat.estimators.problem.problem import Request
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT
from poststrat.multilevel.priors.distributions import COEFFICIENT_SD
from poststrat.multilevel.priors.stated import with_stated_priors
from poststrat.multilevel.weighting import Weighted

SIZE = "area size"


def fit_auto(request: Request, weighted: Weighted) -> FittedMultilevel:
    # The whole model is laid out first, so that one past the limits is refused before any fit.
    replace(request, priors=None).fit(replace(request.formula, scaled=False), weighted.response)
    model = Blueprint(request, weighted.response)
    composition = Composition.of(model.of_people, request.frame, model.areas, model.sample_only)
    if CLUSTER_WEIGHT in weighted.formula.predictors:
        model.slopes.append(Slopes([CLUSTER_WEIGHT], 0.0, COEFFICIENT_SD))
    context = {x: _mean_and_sd(x, request.frame, model.areas) for x in request.roles["context"]}
    for name, (mean, sd) in context.items():
        model.of_respondents[name] = (numbers(model.response.rows, name, "survey") - mean) / sd

    if request.history is None:
        _add_usual_slopes(model, composition)
        fit = with_stated_priors(model.fit(), request.priors)
        unseen = unseen_in(request, fit)
    else:
        anchor = Anchor(model, composition)
        unseen = add_poll_error(model, anchor)
        anchor.aim(poll_error_of(request))
        fit = with_stated_priors(model.fit(), request.priors)
    context = {name: x for name, x in context.items() if name not in model.areas.columns}
    return FittedMultilevel(request, fit, unseen, model.areas.added_to, context, model.notes)


def _add_usual_slopes(model: Blueprint, composition: Composition) -> None:
    held = model.beliefs
    if context := model.request.roles["context"]:
        scale = Scale(held.context_scale / np.sqrt(len(context)), held.firm_spread)
        model.slopes.append(Slopes(context, 0.0, scale))
    if model.has_many_areas:
        # Most of them are small, and most respondents live in the large ones.
        people = model.areas.population
        sizes = np.log(people.clip(people[people > 0].min()))
        model.add_column(SIZE, sizes - np.average(sizes, weights=people))
        model.slopes.append(Slopes([SIZE], 0.0, held.size_sd * model.family.logit_unit))
    if model.has_traits:
        leans = composition.leans(composition.linear(model.of_people.at_peak()))
        model.add_column(COMPOSITION, model.areas.less_nation(leans) / model.unit)
        model.slopes.append(Slopes([COMPOSITION], held.composition_slope, held.composition_sd))


def _mean_and_sd(name: str, frame: pd.DataFrame, areas: Places) -> tuple[float, float]:
    """Over the frame's areas rather than the respondents, who may be in only a few."""
    values = numbers(frame, name, "frame")
    mean = areas.means(values).mean()
    sd = np.sqrt(areas.means((values - mean) ** 2).mean())
    return float(mean), float(sd) if np.ptp(values) else 1.0
