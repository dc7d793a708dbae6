"""Methods are compared here by cross-validation on one poll."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, require, totals
from poststrat.core.errors import ConfigError, listing
from poststrat.core.progress import progress
from poststrat.estimators.estimate import spec_of_call, warn_of_unused
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.dispatch import fit_method, net_weights
from poststrat.estimators.methods.fitted import Target
from poststrat.estimators.methods.folds import FOLDS, assign_folds
from poststrat.estimators.model_checks import observed_answers
from poststrat.estimators.problem.posing import pose
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.spec import ESTIMATE_OPTIONS, as_list, one
from poststrat.multilevel.design import Cells, find_cells
from poststrat.multilevel.fitting import one_thread
from poststrat.multilevel.ordering import in_data_order
from poststrat.multilevel.outcomes.response import Response

HoldOut = Literal["areas", "clusters", "respondents"]

DRAWS = 200  # only their mean is used
NOISE = 2.0  # standard errors


def compare(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    outcome: str,
    area: str,
    methods: Sequence[str] = ("mrp", "srp", "auto"),
    *,
    hold_out: HoldOut | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Score methods by how well each predicts a fifth of the poll from the rest.

    Args:
        survey: A row for each respondent.
        frame: The population's cells, as for `estimate`.
        outcome: The survey's column to predict.
        area: The column of areas.
        methods: Two or more of those that `estimate` takes.
        hold_out: What to keep whole: "areas", "clusters" or just "respondents". By default,
            clusters if the poll has them, and otherwise areas.
        **options: Any other arguments of `estimate`, but for `known`.

    Returns:
        A row for each `method`, best first. `area_error` is the mean squared error in the held-out
        respondents' area means, and `respondent_error` that in single answers. `difference` is the
        `area_error` less the best, with its standard error in `se`. The `verdict` is "best",
        "within noise" or "worse".

    Example:
        >>> poststrat.compare(survey, frame, "support", "state", demographics=["race", "sex"])
    """
    names = as_list(methods)
    if len(names) < 2:
        raise ConfigError("Give two or more methods to compare.")
    if options.get("known") is not None:
        raise ConfigError("known shifts an area's total, not its respondents: compare without it.")
    require(survey, [], "survey")
    survey, options = survey.reset_index(drop=True), {"draws": DRAWS} | options
    specs = [
        spec_of_call("compare", ESTIMATE_OPTIONS, options, outcome=outcome, area=area, method=name)
        for name in names
    ]
    if specs[0].items:
        raise ConfigError("A scale has no one answer to hold out. Compare on each of its items.")
    # A stack's draws only widen its own prediction.
    posed = [pose(x.changed(draws=0) if x.kind == "stack" else x, survey, frame) for x in specs]
    warn_of_unused(posed)
    problems = [each.problem for each in posed]
    responses = _of_the_same_people([each.response for each in problems])
    cells, whole = _cells(problems, responses), responses[0]
    column = _kept_whole(problems[0], hold_out)
    codes = None if column is None else cells.factors[column].codes[cells.of_row]
    order, dealt = assign_folds(
        whole, cells.of_row, problems[0].spec.seed, column, codes, "compare"
    )
    fold, place = dealt[order.argsort()], cells.factors[problems[0].recorded].codes[cells.of_row]
    pairs = progress(list(zip(problems, responses, strict=True)), "Comparing methods")
    errors = [_errors(*each, fold, place) for each in pairs]
    times = [cells.factors[x].codes[cells.of_row] for x in problems[0].spec.time]
    table = _scores(names, errors, whole.weight, place, distinct([place, fold, *times], len(fold)))
    table.attrs = {"held_out": column or "respondents", "folds": FOLDS, "respondents": len(fold)}
    return table


def _of_the_same_people(responses: list[Response]) -> list[Response]:
    """Keep the respondents that all methods can use, as some methods leave out more."""
    shared = sorted(set.intersection(*(set(each.rows.index) for each in responses)))
    return [each.where(each.rows.index.isin(shared)) for each in responses]


def _cells(problems: list[Problem], responses: list[Response]) -> Cells:
    spec, rows = problems[0].spec, pd.concat([each.rows for each in responses], axis=1)
    rows = rows.loc[:, ~rows.columns.duplicated()]
    used = {name for problem in problems for name in problem.columns} & {*spec.demographics}
    factors = as_list([spec.area, *spec.cluster, *spec.time, *sorted(used)])
    return in_data_order(find_cells(rows, factors, [], "survey"), responses[0])


def _kept_whole(problem: Problem, hold_out: HoldOut | None) -> str | None:
    cluster = one(problem.spec.cluster)
    if hold_out not in (None, *get_args(HoldOut)):
        raise ConfigError(f"hold_out is one of {listing(get_args(HoldOut))}, not {hold_out!r}.")
    if hold_out == "clusters" and cluster is None:
        raise ConfigError("To hold out clusters, name their column in cluster.")
    if hold_out == "respondents":
        return None
    return cluster if cluster and hold_out != "areas" else problem.recorded


def _errors(problem: Problem, response: Response, fold: Ints, place: Ints) -> Floats:
    """Return each answer less its out-of-fold prediction, with a column for each category."""
    has_categories = response.family.has_categories
    observed = observed_answers(response, response.family)
    errors = observed.copy()
    for each in range(FOLDS):
        held, training = fold == each, response.where(fold != each)
        if problem.spec.method == DIRECT:
            errors[held] -= _area_means(observed, response.weight * ~held, place)[held]
            continue
        columns = response.scores.searchsorted(training.scores) if has_categories else [0]
        errors[np.ix_(held, columns)] -= _predicted(problem, training, response.rows[held])
    return errors


def _area_means(answers: Floats, weight: Floats, place: Ints) -> Floats:
    """Return the mean of each row's area, or the nation's if the area has nobody left."""
    sizes = np.bincount(place, weight)[place, None]
    sums = np.column_stack([np.bincount(place, weight * x) for x in answers.T])[place]
    nation = weight @ answers / weight.sum()
    return np.asarray(np.where(sizes > 0, sums / sizes.clip(1e-300), nation))


def _predicted(problem: Problem, training: Response, rows: pd.DataFrame) -> Floats:
    target = Target(rows, problem.sample_only, problem.clusters, np.ones(len(rows)))
    predictions = fit_method(problem, net_weights(problem, training)).predict(target)
    with one_thread():
        point = predictions.plug_in()
        width = 1 if point else problem.spec.draws
        means = [x.reshape(len(x), -1, width).mean(axis=2) for _, x in point or predictions.draws()]
    return np.asarray(np.concatenate(means)[predictions.cell_of_row])


def _scores(
    names: list[str], errors: list[Floats], weight: Floats, place: Ints, groups: tuple[Ints, Ints]
) -> pd.DataFrame:
    """Score the methods on held-out `groups`, with standard errors clustered by area."""
    group, example = groups
    sizes = totals(group, weight, len(example))
    squares = [sum(np.bincount(group, weight * x) ** 2 for x in each.T) for each in errors]
    by_area = np.array([np.bincount(place[example], x / sizes) for x in squares]) / weight.sum()
    gaps = by_area - by_area[by_area.sum(axis=1).argmin()]
    share = np.bincount(place, weight) / weight.sum()
    difference = gaps.sum(axis=1)
    spread = ((gaps - np.outer(difference, share)) ** 2).sum(axis=1)
    se = np.sqrt(spread * len(share) / max(len(share) - 1, 1))
    table = pd.DataFrame(
        {
            "method": names,
            "area_error": by_area.sum(axis=1),
            "respondent_error": [np.average((x**2).sum(axis=1), weights=weight) for x in errors],
            "difference": difference,
            "se": se,
            "verdict": np.where(difference > NOISE * se, "worse", "within noise"),
        }
    ).sort_values("area_error", kind="stable", ignore_index=True)
    table.loc[0, "verdict"] = "best"
    return table
