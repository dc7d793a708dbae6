"""One call for every method."""

from collections.abc import Callable, Mapping, Sequence
from inspect import Parameter, Signature, signature
from typing import Any, ParamSpec, TypeVar

import pandas as pd

from poststrat.core.errors import listing
from poststrat.core.roles import ROLES
from poststrat.core.settings import validate
from poststrat.estimators.components.known import run_calibrated
from poststrat.estimators.methods.catalogue import DIRECT, Method, resolve
from poststrat.estimators.methods.dispatch import run
from poststrat.estimators.methods.terms import Roles
from poststrat.estimators.options import (
    DEFAULT_DRAWS,
    Names,
    as_list,
    check_poll_error,
    check_sampling,
)
from poststrat.estimators.problem.categories import numbered_answers
from poststrat.estimators.problem.completion import completed
from poststrat.estimators.problem.matching import counted_for
from poststrat.estimators.problem.problem import Request
from poststrat.estimators.problem.states import in_states
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.results.intervals import DEFAULT_LEVEL
from poststrat.multilevel.families import family_named
from poststrat.multilevel.fitting import Inference

Options = ParamSpec("Options")
Part = TypeVar("Part")


def make_request(
    survey: pd.DataFrame,
    frame: pd.DataFrame,
    outcome: str,
    area: str,
    method: str,
    *,
    history: pd.DataFrame | None = None,
    year: int | None = None,
    known: pd.DataFrame | None = None,
    count: str = "n",
    add_up: bool = False,
    by: Names = None,
    states: Names = None,
    family: str | None = None,
    categories: Sequence[object] | None = None,
    terms: Names = None,
    neighbours: pd.DataFrame | None = None,
    priors: Mapping[str, str] | None = None,
    poll_error: float | None = None,
    level: float = DEFAULT_LEVEL,
    inference: Inference = "posterior",
    variants: Mapping[str, Method | Mapping[str, list[str]]] | None = None,
    learners: Sequence[Any] | Mapping[str, Any] | None = None,
    as_published: bool = False,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
    **columns: Names,
) -> Request:
    """Estimate a question's mean, or its answers' shares, in each area of a frame.

    You say what part each column plays, and the method builds its model from those that it can
    use. Columns that describe areas need only be in the frame.

    Args:
        survey: A row for each respondent. Those with no outcome are left out.
        frame: A row for each kind of person in each area, with their number in `n`.
        outcome: The survey's column to estimate.
        area: The column of areas. If the survey lacks it but has one of `region`, the estimates
            are projections from the areas' people, covariates and history.
        method: "auto", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "direct", or a variant.
        demographics: Columns of both tables. Their order decides the interactions.
        context: Numeric columns that describe the areas.
        region: Columns of the larger areas that enclose them, finest first. US states have
            regions by default.
        time: A column of years or dates, to estimate each and let them inform each other.
        stratum: The column of sampling strata, which "cmrp" and "deep_cmrp" need.
        cluster: The survey's column of sampling clusters.
        coordinates: For "srp", numeric columns that locate the areas.
        recalled: For "auto", the survey's column of votes at the history's last election: 1 for
            the side that the history counts, 0 for the other, and missing for anyone else.
        weights: The survey's column of weights. Their scale does not matter.
        nuisance: Survey columns, such as the firm, that are fitted but that the frame lacks.
        history: For "auto", earlier results: the area, `year` and `value`.
        year: The survey's year. A history that reaches it is an error.
        known: One question's true results to calibrate to: the area, and a column that is named
            as that question is in the survey.
        count: The frame's column of counts or person weights.
        add_up: Whether to add up the frame's rows that the model cannot tell apart.
        by: The groups to estimate. By default they are the areas, at each `time`. `[]` is the
            nation.
        states: The postal codes of the US states to estimate, or "all". Respondents of others are
            left out. By default a poll of a few states is for those, and a national poll for all.
        family: "binomial" for 0 and 1, "gaussian" for any number, "ordinal" or "categorical" for
            each category's share, or "scale" for the mean of ordered answers.
        categories: The answers from lowest to highest, if they are words.
        terms: Further random terms, such as "(0 + income | race)".
        neighbours: Areas that touch, and so share an effect: pairs, weighted pairs or a matrix.
        priors: By term, such as `{"sd(state)": "exponential(4)"}`.
        poll_error: The standard deviation of the poll's own national error, as a share, which
            each `time` has anew. By default it is that of a typical poll for "auto", and otherwise
            0, which gives sampling error alone.
        level: Of the intervals.
        inference: "posterior", or for the MRP family "ml", for maximum likelihood.
        variants: Your own methods, as in `{"mine": {"extends": ["mrp"], "terms": ["sex:area"]}}`.
        learners: For "srp", what to stack: the names of ours, or scikit-learn estimators.
        as_published: Whether to keep a paper's exact model, and the weights as they are.
        draws: How many joint draws to make. With "ml" or "srp", 0 gives point estimates alone.
        seed: Of every random step.

    Returns:
        From `estimate`, a table of the `by` columns, any `category`, `estimate`, `sd`, `lower`,
        `upper` and `respondents`. Its `attrs` record the model. From `estimate_draws`, an
        `Estimates`, which has that table and the joint draws.

    Example:
        >>> roles = {"demographics": ["race", "sex"], "context": "income", "region": "region"}
        >>> table = poststrat.estimate(survey, frame, "support", "state", "auto", **roles)
        >>> result = poststrat.estimate_draws(survey, frame, "support", "state", "mrp", **roles)
        >>> result.probability(above=0.5)
    """
    check_sampling(draws, seed)
    check_poll_error(poll_error)
    if unknown := [name for name in columns if name not in ROLES]:
        raise TypeError(f"estimate() has no argument {listing(unknown)}.")
    given = {role: as_list(columns.get(role)) for role in ROLES}
    roles = Roles(outcome, {"area": as_list(area), **given})
    survey, frame = in_states(survey, frame, roles, states)
    frame = counted_for(frame, roles, as_list(by), count, add_up)
    defined = {
        name: validate(Method, content, f"The method {name!r}")
        for name, content in (variants or {}).items()
    }
    chosen = Method() if method == DIRECT else resolve(method, defined)
    if added := validate(Method, {"terms": as_list(terms)}, "terms").terms:
        chosen = chosen.model_copy(update={"terms": [*chosen.terms, *added]})
    stated = family_named(family)
    survey, labels = numbered_answers(survey, outcome, stated, categories)
    request = Request(
        survey=survey,
        frame=frame,
        roles=roles,
        name=method,
        method=chosen,
        groupings=[as_list([*(roles["area"] if by is None else as_list(by)), *roles["time"]])],
        history=history,
        year=year,
        known=known,
        family=stated,
        may_be_scale=stated is None,
        inference=inference,
        learners=learners,
        as_published=as_published,
        draws=draws,
        seed=seed,
        level=level,
        labels=labels,
        priors=priors,
        poll_error=poll_error,
    )
    return completed(request, neighbours)


def answer(request: Request) -> list[Estimates]:
    """The estimates for each of a request's groupings."""
    return run(request) if request.known is None else run_calibrated(request, request.known)


def _public(
    make: Callable[Options, Request], name: str, part: Callable[[Estimates], Part], returns: type
) -> Callable[Options, Part]:
    """The same arguments and help, written once."""

    def call(*args: Options.args, **options: Options.kwargs) -> Part:
        return part(answer(make(*args, **options))[0])

    call.__doc__ = make.__doc__
    call.__qualname__ = call.__name__ = name
    *named, _ = signature(make).parameters.values()
    roles = [Parameter(x, Parameter.KEYWORD_ONLY, default=None, annotation=Names) for x in ROLES]
    parameters = sorted([*roles, *named], key=lambda parameter: parameter.kind)
    vars(call)["__signature__"] = Signature(parameters, return_annotation=returns)
    return call


estimate_draws = _public(make_request, "estimate_draws", lambda result: result, Estimates)
estimate = _public(make_request, "estimate", lambda result: result.table, pd.DataFrame)
