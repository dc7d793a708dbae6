"""Who stands where is read here, and answers that no ballot allows are set aside."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from poststrat.core.columns import as_numbers, level_name, numbers, require
from poststrat.core.errors import DataError, listing, warn
from poststrat.core.levels import level_key, respelled
from poststrat.estimators.levels import places_among
from poststrat.estimators.problem.area_means import in_recorded_areas
from poststrat.estimators.problem.design import Design
from poststrat.estimators.problem.evidence import CATEGORY, Evidence, UnmatchedCategoryWarning
from poststrat.estimators.spec import DID_NOT_VOTE, Spec
from poststrat.multilevel.families import BINOMIAL, CATEGORICAL

VOTED = "(voted)"
_WHAT = "table of who stands"


def as_election(spec: Spec, survey: pd.DataFrame) -> tuple[Spec, pd.DataFrame]:
    """Take answers as categories if their results are, and move any abstentions to `turnout`."""
    survey = _with_known_votes(spec, survey)
    is_election = spec.standing is not None or CATEGORY in getattr(spec.history, "columns", ())
    if is_election and spec.family is None:
        spec = spec.changed(family=CATEGORICAL.name)
    if not (name := spec.abstention or is_election * DID_NOT_VOTE):
        return spec, survey
    require(survey, [spec.outcome, *spec.turnout], "survey")
    answers = survey[spec.outcome]
    if not (abstains := _is_named(answers, name)).any():
        if spec.abstention and spec.abstention not in (spec.categories or []):
            found = listing(map(level_name, answers.dropna().unique()))
            raise DataError(f"Column {spec.outcome!r} of the survey has {found}, and no {name!r}.")
        return spec, survey
    voted = (~abstains).astype(float).where(as_numbers(answers, "survey").notna())
    if spec.turnout:
        voted = ~abstains * numbers(survey, spec.turnout[0], "survey", gaps=True)
    survey = survey.assign(**{spec.outcome: _without(answers, abstains), VOTED: voted})
    return spec.changed(turnout=[VOTED]), survey


def _with_known_votes(spec: Spec, survey: pd.DataFrame) -> pd.DataFrame:
    """Another question's known results are of its voters, unless they list those who abstain."""
    columns = getattr(spec.known, "columns", ())
    if CATEGORY not in columns or _is_named(spec.known[CATEGORY], DID_NOT_VOTE).any():
        return survey
    others = (
        survey[x] for x in columns if x != spec.outcome and x in getattr(survey, "columns", ())
    )
    return survey.assign(**{str(x.name): _without(x, _is_named(x, DID_NOT_VOTE)) for x in others})


def _is_named(answers: pd.Series, name: str) -> "pd.Series[bool]":
    found = answers.dropna().unique()
    return answers.isin([x for x in found if level_key(level_name(x)) == level_key(name)])


def _without(answers: pd.Series, unwanted: "pd.Series[bool]") -> pd.Series:
    if isinstance(answers.dtype, pd.CategoricalDtype):
        return pd.Series(answers.cat.remove_categories(list(answers[unwanted].unique())))
    return answers.mask(unwanted)


def voters(spec: Spec, survey: pd.DataFrame) -> pd.DataFrame:
    """Leave out those who certainly do not vote, if the estimates are among voters."""
    spec, marked = as_election(spec, survey)
    if not spec.turnout:
        return survey
    return survey.iloc[np.flatnonzero(numbers(marked, spec.turnout[0], "survey", gaps=True) != 0)]


def read_ballots(design: Design, categories: list[str]) -> pd.DataFrame:
    """Return whether each of the poll's categories stands, with a row for each area by name."""
    table, area, areas = design.spec.standing, design.area, design.area_names
    require(table, [area, CATEGORY], _WHAT)
    table = table[[area, CATEGORY]].drop_duplicates().assign(value=1)
    table[CATEGORY] = respelled(table[CATEGORY], categories, _WHAT)
    listed = Evidence.read(table, [area, CATEGORY], "value", areas, BINOMIAL, _WHAT).wide()
    strangers, unlisted = listed.columns.difference(categories), {*categories} - {*listed}
    if len(strangers) and unlisted:
        raise DataError(
            f"Column {CATEGORY!r} of the {_WHAT} has {listing(strangers)}, and not the survey's "
            f"{listing(sorted(unlisted))}. Spell them alike, or drop those rows."
        )
    if len(strangers):
        message = f"No respondent chose {listing(strangers)}, so the estimates leave that out."
        warn(message, UnmatchedCategoryWarning)
    ballots = listed.reindex(index=areas, columns=categories).eq(1)
    if (is_empty := ~ballots.any(axis="columns")).any():
        raise DataError(f"The {_WHAT} has nobody in {area} {listing(ballots.index[is_empty])}.")
    return ballots


def on_the_ballot(
    design: Design, survey: pd.DataFrame, labels: Sequence[object] | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the respondents who chose someone who stood where they live, and the ballots."""
    answers = numbers(survey, design.spec.outcome, "survey")
    scores, chosen = np.unique(answers, return_inverse=True)
    names = [level_name(x if labels is None else labels[int(x) - 1]) for x in scores]
    ballots = read_ballots(design, names)
    near = np.array([in_recorded_areas(design, x) > 0 for x in ballots.to_numpy(float).T])
    is_allowed = near[chosen, places_among(survey, design.recorded, design.recorded_names)]
    if not is_allowed.all():
        strays = listing(np.array(names)[np.unique(chosen[~is_allowed])])
        warn(
            f"{(~is_allowed).sum():,} respondents chose {strays} where that did not stand, and are "
            "left out.",
            UnmatchedCategoryWarning,
        )
    return survey[is_allowed], ballots
