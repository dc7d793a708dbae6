"""The true results that an estimate is calibrated to are read and checked here."""

from typing import Any

import numpy as np
import pandas as pd

from poststrat.core.columns import numbers, require
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.estimators.problem.area_means import in_recorded_areas, poll_by_area
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.evidence import CATEGORY, Evidence
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.problem.reversal import refuse_reversed_known
from poststrat.estimators.spec import Spec, as_list
from poststrat.io.dates import with_days
from poststrat.multilevel.families import BINOMIAL, CATEGORICAL, GAUSSIAN, Family
from poststrat.multilevel.outcomes.response import Response, answered_rows

LEAST_PAIRED_ANSWERS = 50
_WHAT = "table of known results"


def calibrated_groupings(spec: Spec) -> list[list[str]]:
    """Return the areas, and then the finest groups within them that add up to all the others."""
    timeless = ([x for x in by if x not in spec.time] for by in spec.groupings)
    wanted = {frozenset(by): by for by in (as_list([*x, spec.area]) for x in timeless)}
    finest = [by for key, by in wanted.items() if by[1:] and not any(key < x for x in wanted)]
    return [[spec.area], *finest]


def read_known(design: Design, survey: pd.DataFrame, response: Response) -> Evidence:
    """Read and check the known results, which may be of another question than the response."""
    spec, keys, family = design.spec, [design.area, *design.spec.time], response.family
    advice = "Results belong to one time, so say in that column which."
    require(spec.known, keys[:1], _WHAT)
    require(spec.known, keys, _WHAT, advice)
    known = with_days(spec.known, spec.time, _WHAT, spec.every)
    known = known if "value" in survey else known.rename(columns={"value": spec.outcome})
    questions = [name for name in known.columns if name not in [*keys, CATEGORY]]
    if len(questions) != 1:
        raise ConfigError(
            f"known has {listing(keys)}, any {CATEGORY!r} and one more column, named as the "
            f"survey's question whose results it holds; it has {listing(known.columns)}."
        )
    (question,) = questions
    require(survey, [question], "survey")
    if question == spec.outcome:
        categories = response.categories
        if CATEGORY in known and not family.has_categories:
            raise ConfigError(f"known has a {CATEGORY!r}, so give family='categorical'.")
    else:
        traits = [*spec.demographics, *spec.stratum, *spec.nuisance]
        paired_answers(survey, [spec.outcome, question, *traits])
        categories = list(survey[question].dropna().unique())
        family = CATEGORICAL if CATEGORY in known else _family_of(survey, question)
    if not family.has_categories:
        _require_one_scale(known, survey, question)
    evidence = Evidence.read(known, keys, question, design.area_names, family, _WHAT, categories)
    found = evidence.wide().iloc[:, 0] if family.has_categories else evidence.values
    if np.isnan(Evidence(question, found).of_rows(design.frame)).all():
        raise DataError(f"No {' and '.join(keys)} of the {_WHAT} is one of the frame's.")
    return evidence


def _family_of(survey: pd.DataFrame, question: str) -> Family:
    return BINOMIAL if np.isin(answered_rows(survey, question)[1], [0, 1]).all() else GAUSSIAN


def _require_one_scale(known: pd.DataFrame, survey: pd.DataFrame, question: str) -> None:
    mean = pd.Series(numbers(known, question, _WHAT, gaps=True)).mean()
    _, answers = answered_rows(survey, question)
    if not answers.min() <= mean <= answers.max():
        raise DataError(
            f"The known results of {question!r} average {mean:g}, but the survey's answers run "
            f"from {answers.min():g} to {answers.max():g}. Put both on one scale."
        )


def other_question(problem: Problem) -> dict[str, Any]:
    """Return the changes that ask the same method for the question whose results are known."""
    assert problem.known is not None
    question, results = problem.known.question, problem.known.values
    family = CATEGORICAL.name if problem.known.has_categories else None
    # The question has no `family` of its own. Results that are no shares show it to be a scale.
    is_stated = problem.spec.family is not None or ((results < 0) | (results > 1)).any()
    if not family and is_stated and _family_of(problem.survey, question) is GAUSSIAN:
        family = GAUSSIAN.name
    return {"outcome": question, "family": family, "also_by": [], "history": None, "standing": None}


def paired_answers(survey: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Return the respondents who can show how two questions go together."""
    require(survey, names, "survey")
    both = survey[list(dict.fromkeys(names))].dropna()
    if len(both) < LEAST_PAIRED_ANSWERS:
        raise DataError(
            f"Only {len(both)} respondents have all of {listing(both.columns)}; "
            f"calibration needs {LEAST_PAIRED_ANSWERS}."
        )
    return both


def check_known_against_poll(problem: Problem, known: Evidence) -> None:
    """Refuse known results that run against the poll. The outcome must be the known question."""
    poll, leans = poll_by_area(problem)
    results = known.by_area(problem.area_names)
    refuse_reversed_known(poll, in_recorded_areas(problem, results), leans, known.question)
