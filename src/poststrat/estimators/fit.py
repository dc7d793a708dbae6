"""`fit` and `load`: the two ways to a model of your own formula."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from poststrat.core.columns import levels_present
from poststrat.core.errors import ConfigError
from poststrat.estimators.models.model import Model
from poststrat.estimators.models.saving import read_model
from poststrat.estimators.options import DEFAULT_DRAWS, check_sampling
from poststrat.estimators.problem.categories import numbered_answers
from poststrat.estimators.problem.checks import admit_survey
from poststrat.estimators.results.intervals import DEFAULT_LEVEL, interval_ends
from poststrat.estimators.specification import Specification
from poststrat.io.dates import with_days
from poststrat.multilevel.families import family_named
from poststrat.multilevel.fitting import Inference
from poststrat.multilevel.formula.parsing import Formula, parse
from poststrat.multilevel.structures.neighbours import Neighbours


def fit(
    formula: str,
    survey: pd.DataFrame,
    *,
    inference: Inference = "posterior",
    family: str | None = None,
    categories: Sequence[object] | None = None,
    weights: str | None = None,
    counts: str | None = None,
    neighbours: pd.DataFrame | None = None,
    priors: Mapping[str, str] | None = None,
    as_published: bool = False,
    level: float = DEFAULT_LEVEL,
    draws: int = DEFAULT_DRAWS,
    seed: int = 0,
) -> Model:
    """Fit a multilevel model, written as for lme4.

    Args:
        formula: Such as `y ~ x + (1 | race) + (1 + x | state)`. `rw(year)` and `rw(year | state)`
            are random walks, and `car(county)` is an effect that neighbours share.
        survey: A row for each respondent. Those with no outcome are left out.
        inference: "posterior", or "ml" for the maximum likelihood that lme4 and `clmm` find.
        family: "binomial" for 0 and 1, "gaussian" for any number, "ordinal" or "categorical" for
            each category's share, or "scale" for the mean of ordered answers. By default, one of
            the first two.
        categories: The answers from lowest to highest, if they are words.
        weights: The column of survey weights.
        counts: A column that says how many respondents each row stands for.
        neighbours: For `car`, the areas that touch, as pairs, weighted pairs or a matrix.
        priors: By term, such as `{"x": "normal(0, 1)", "sd(state)": "exponential(4)"}`.
        as_published: Whether to apply the weights as they are, rather than net of the predictors.
        level: Of the intervals.
        draws: How many joint draws to make.
        seed: Of every random step.

    Example:
        >>> model = poststrat.fit("support ~ income + (1 | race) + (1 | state)", survey)
        >>> model.summary()
        >>> model.poststratify(frame, by="state")
    """
    check_sampling(draws, seed)
    interval_ends(level)
    parsed, stated = parse(formula), family_named(family)
    survey = with_days(survey, parsed.times, "survey")
    survey, labels = numbered_answers(survey, parsed.outcome, stated, categories)
    response, inputs = admit_survey(parsed, survey, stated, weights, counts)
    touching = None if neighbours is None else _neighbours(neighbours, parsed, response.rows)
    nets_weights = weights is not None and not as_published
    options = inference, nets_weights, draws, seed, level
    return Model(
        Specification(parsed, replace(response, labels=labels), inputs, touching, priors, *options)
    )


def _neighbours(table: pd.DataFrame, formula: Formula, survey: pd.DataFrame) -> Neighbours:
    columns = [term.group[0] for term in formula.random if term.structure == "car"]
    if len(columns) != 1:
        raise ConfigError("neighbours serve one term such as car(county), which names their areas.")
    return Neighbours.read(table, sorted(levels_present(survey, columns[0])), keeps_others=True)


def load(path: str | Path) -> Model:
    """Open a model that `Model.save` wrote, with the very draws that it had.

    Args:
        path: The file. It is no pickle, and opening it runs no code.

    Example:
        >>> poststrat.fit("support ~ (1 | state)", survey).save("support.model")
        >>> poststrat.load("support.model").poststratify(frame, by="state")
    """
    return Model(read_model(path))
