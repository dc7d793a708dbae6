"""An election is a sequence of contests: each party in turn against all the larger ones.

Each contest is a yes/no model of its own, over the areas where both sides stand, and with its own
history. Their product is one model of the whole answer, so shares sum to one in every draw.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.columns import factor, level_name
from poststrat.estimators.levels import places_among
from poststrat.estimators.methods.areas import AreaColumns, DerivedColumns, Lookup
from poststrat.estimators.methods.builder import without_flat_slopes
from poststrat.estimators.methods.fitted import Fitted, FittedSteps
from poststrat.estimators.problem.area_means import in_recorded_areas
from poststrat.estimators.problem.evidence import Evidence
from poststrat.estimators.problem.placing import has_split_units, misplacement
from poststrat.estimators.problem.problem import Problem
from poststrat.estimators.results.groups import Groups
from poststrat.multilevel.outcomes.response import Response
from poststrat.multilevel.outcomes.sequential import Split, splits
from poststrat.multilevel.weighting import Weighted

LAST_SHARE = "last share: {}"


def fit_contests(
    problem: Problem, whole: Weighted, fit: Callable[[Problem, Weighted], Fitted]
) -> FittedSteps:
    names = [*map(level_name, whole.response.categories)]
    ballots = problem.ballots
    ballots = pd.DataFrame(True, problem.area_names, names) if ballots is None else ballots[names]
    derived = _last_shares(problem)
    problem = replace(problem, frame=derived.added_to(problem.frame))
    # The last shares are not blended here, as each contest blends all its covariates.
    rows, lookup = whole.response.rows, derived.of_respondents
    response = replace(whole.response, rows=lookup.added_to(rows) if lookup else rows)
    last_shares = list(derived.of_areas.values.columns) if derived.of_areas else []
    found, parts, fixed = splits(response), [], {}
    for number, split in enumerate(found):
        has_yes, has_no = (ballots.iloc[:, x].any(axis="columns") for x in (split.yes, split.no))
        fixed[f"(step {number})"] = has_yes.astype(float).mask(has_yes & has_no)
        # Sides that never meet need no model, so one of any areas will do.
        is_contested = has_yes & has_no if (has_yes & has_no).any() else has_yes | has_no
        contest = _contest(problem, is_contested, _history(problem, names, split), last_shares)
        parts.append(fit(contest, _answers(problem, contest, whole, response, split, is_contested)))
    keys = Groups(problem.frame, problem.area, 0).keys
    order = factor(keys, problem.area, "frame").codes
    settled = Lookup(keys, pd.DataFrame(fixed).iloc[order].reset_index(drop=True))
    return FittedSteps(whole.response, found, parts, derived, settled)


def _last_shares(problem: Problem) -> DerivedColumns:
    """Return the last result as covariates. So a new party can inherit a vanished one's map."""
    if problem.history is None:
        return DerivedColumns()
    areas = AreaColumns(problem)
    last = problem.history.latest().reindex(areas.names)
    # The shares sum to one, so the largest adds nothing.
    for name, shares in last.drop(columns=last.mean().idxmax()).fillna(last.mean()).items():
        areas.add(LAST_SHARE.format(name), shares.to_numpy())
    return DerivedColumns({}, {}, *areas.lookups())


def _history(problem: Problem, names: list[str], split: Split) -> Evidence | None:
    """Return the first side's share of the two, wherever both stood."""
    if problem.history is None:
        return None
    results = problem.history.wide().reindex(columns=names, fill_value=0)
    yes, no = (results.iloc[:, side].sum(axis="columns") for side in (split.yes, split.no))
    return Evidence("value", (yes / (yes + no))[(yes > 0) & (no > 0)])


def _contest(
    problem: Problem, is_contested: "pd.Series[bool]", history: Evidence | None, added: list[str]
) -> Problem:
    """Narrow the problem to the contested areas, and to the covariates that differ among them."""
    frame = problem.frame[
        is_contested.to_numpy()[factor(problem.frame, problem.area, "frame").codes]
    ]
    if history is not None:
        results = history.values
        results = results[results.index.isin(is_contested.index[is_contested], level=0)]
        is_known = results.groupby(level=1).size().gt(1).any()
        history = replace(history, values=results) if is_known else None
    context = [x for x in [*problem.spec.context, *added] if frame[x].nunique() > 1]
    return replace(
        problem, spec=problem.spec.changed(context=context), frame=frame, history=history
    )


def _answers(
    problem: Problem,
    contest: Problem,
    whole: Weighted,
    response: Response,
    split: Split,
    is_contested: "pd.Series[bool]",
) -> Weighted:
    """Return the yes/no answers of those who had the choice."""
    binary, across = split.response(response), whole.across_clusters[split.concerns(response)]
    home = places_among(binary.rows, problem.recorded, problem.recorded_names)
    reach = in_recorded_areas(problem, np.asarray(is_contested, float))
    people = binary.weight * binary.respondents
    # Where the poll places people only in a region, some who said no never had the choice.
    everyone, yes = (np.bincount(home, x, len(reach)) for x in (people, people * binary.answers))
    if has_split_units(binary.rows):
        # Nor had some who were allotted to a contested area, but live in another.
        moves = misplacement(binary.rows, problem.recorded, problem.recorded_names)
        shift = np.bincount(home, people * (moves @ reach), len(reach)) / everyone.clip(1e-9)
        reach = np.where(reach > 0, reach + shift, 0)
    offered = np.maximum((reach * everyone - yes) / (everyone - yes).clip(1e-9), reach / 2)
    counted = np.where(binary.answers == 1, reach[home] > 0, offered.clip(0, 1)[home])
    binary = replace(binary, weight=binary.weight * counted).where(counted > 0)

    formula, context = whole.formula, contest.spec.context
    own = [x for x in formula.fixed if x[0] not in problem.spec.context]
    varying = [(x,) for x in context if binary.rows[x].nunique() > 1]
    formula = without_flat_slopes(replace(formula, fixed=(*varying, *own)), binary.rows)
    return Weighted(formula, binary, (across * counted)[counted > 0])
