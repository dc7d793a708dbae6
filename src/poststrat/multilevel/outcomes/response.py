"""A survey's outcome is read here: which rows answered, what they said and how much each counts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from poststrat.core.columns import Floats, Ints, amounts, numbers, require
from poststrat.core.errors import ConfigError, DataError
from poststrat.core.missing_codes import is_short_scale, likely_answer_codes, written
from poststrat.multilevel.families import BINOMIAL, GAUSSIAN, Family
from poststrat.multilevel.formula.parsing import Formula

LONGEST_SCALE = 12


@dataclass(frozen=True)
class Response:
    """A response has an entry for each of `rows`, the survey's rows that carry information."""

    rows: pd.DataFrame
    family: Family
    total: Floats  # the sum of the outcome over the row's respondents
    respondents: Floats
    weight: Floats  # for each respondent; they sum to the effective sample size
    log_constant: float  # the binomial coefficients of cbind() counts, which lme4 includes
    labels: Sequence[object] | None = None  # for the answers 1, 2, ..., if those stand for words
    loading: Floats | None = None  # multiplies each row's linear predictor; alike within a cell

    @cached_property
    def answers(self) -> Floats:
        return (self.total / self.respondents).round(12)

    @cached_property
    def scores(self) -> Floats:
        """These are the distinct answers that were given, in order."""
        return np.unique(self.answers)

    @property
    def category(self) -> Ints:
        return self.scores.searchsorted(self.answers)

    @property
    def categories(self) -> list[Any]:
        """These are the names of the `scores`."""
        if self.labels is not None:
            return [self.labels[int(score) - 1] for score in self.scores]
        return list(
            self.scores.tolist() if (self.scores % 1).any() else self.scores.astype(int).tolist()
        )

    def reported(self, above: np.ndarray) -> np.ndarray:
        """Turn cells x cuts x draws of the chance to lie above each cut into the mean score, or
        into the draws of each category's share in turn."""
        if not self.family.has_categories:
            return np.asarray(
                np.diff(self.scores).astype(above.dtype) @ above + float(self.scores[0])
            )
        one = np.ones_like(above[:, :1])
        return -np.diff(above, axis=1, prepend=one, append=0 * one).reshape(len(above), -1)

    def where(self, kept: np.ndarray) -> "Response":
        parts = {
            name: getattr(self, name)[kept] for name in ("rows", "total", "respondents", "weight")
        }
        return replace(self, **parts)


def is_scale(values: Floats) -> bool:
    """Say whether distinct answers, in order, are three or more of a few whole numbers."""
    is_short = len(values) > 2 and np.ptp(values) <= LONGEST_SCALE and np.diff(values).max() <= 2
    return bool(is_short and not (values % 1).any())


def read_response(
    formula: Formula,
    survey: pd.DataFrame,
    family: Family | None = None,
    weights: str | None = None,
    counts: str | None = None,
) -> Response:
    """Check the outcome, and leave out the rows with no answer or no weight."""
    require(survey, formula.columns + [x for x in (weights, counts) if x is not None], "survey")
    name = formula.outcome
    rows, outcome = answered_rows(survey, name)

    copies = _whole_counts(rows, counts) if counts else np.ones(len(rows))
    weight = _weights(rows, weights) if weights else np.ones(len(rows))
    trials = _trials(formula, rows)
    total, respondents = outcome * copies, copies if trials is None else copies * trials
    used = respondents * weight > 0
    if not used.any():
        raise DataError(f"No answer in column {name!r} has a weight and a count above zero.")

    log_constant = 0.0
    if trials is None:
        values = np.unique(outcome[used])
        for column, sizes in ((weights, weight), (counts, copies)):
            if column and family is None:
                _refuse_shares_of_trials(name, column, outcome, sizes)
        family = family or _usual_family(name, outcome[used], values)
        family.check(name, outcome[used], values)
    else:
        if family not in (None, BINOMIAL):
            raise ConfigError("cbind() counts are binomial; for collapsed rows use counts=.")
        family, values = BINOMIAL, np.unique(total[used] / respondents[used])
        ways = gammaln(trials + 1) - gammaln(outcome + 1) - gammaln(trials - outcome + 1)
        log_constant = float(np.sort(ways * copies).sum())
    if len(values) == 1 and (trials is None or values[0] in (0, 1)):
        raise DataError(f"Every answer in column {name!r} is {values[0]:g}: nothing to estimate.")

    if not used.all():
        rows, total, respondents, weight = rows[used], total[used], respondents[used], weight[used]
    if weights:
        # With Kish's scaling, unequal weights cost the precision that they cost in the design.
        weight = weight / weight.max()
        weight *= np.sort(weight * respondents).sum() / np.sort(weight**2 * respondents).sum()
    return Response(rows, family, total, respondents, weight, log_constant)


def answered_rows(survey: pd.DataFrame, name: str) -> tuple[pd.DataFrame, Floats]:
    """Return the rows that answered a question, and their answers."""
    outcome = numbers(survey, name, "survey", gaps=True)
    answered = ~np.isnan(outcome)
    if not answered.any():
        raise DataError(f"Column {name!r} of the survey has no answers.")
    return (survey, outcome) if answered.all() else (survey[answered], outcome[answered])


def _weights(rows: pd.DataFrame, name: str) -> Floats:
    if gaps := int(rows[name].isna().sum()):
        raise DataError(
            f"Column {name!r} of the survey has no value in {gaps:,} of {len(rows):,} rows. If "
            "those are whole polls, tell the polls apart in a column called 'poll', and they get "
            "weights of one. Otherwise fill or drop those rows."
        )
    return amounts(rows, name, "survey")


def _whole_counts(rows: pd.DataFrame, name: str) -> Floats:
    values = amounts(rows, name, "survey")
    fractions = values[values != np.rint(values)]
    if len(fractions):
        raise DataError(
            f"Column {name!r} of the survey must hold whole counts, but has {fractions[0]:g}. "
            "Survey weights go in weights=."
        )
    return values


def _trials(formula: Formula, rows: pd.DataFrame) -> Floats | None:
    if formula.failures is not None:
        return _whole_counts(rows, formula.outcome) + _whole_counts(rows, formula.failures)
    if formula.trials is None:
        return None
    successes, trials = _whole_counts(rows, formula.outcome), _whole_counts(rows, formula.trials)
    row = np.argmax(successes - trials)
    if successes[row] > trials[row]:
        raise DataError(
            f"Column {formula.outcome!r} of the survey has {successes[row]:g} where "
            f"{formula.trials!r} is only {trials[row]:g}."
        )
    return trials


def _refuse_shares_of_trials(name: str, column: str, outcome: Floats, sizes: Floats) -> None:
    """Refuse shares with weights that look like trials, as in glmer; ours are survey weights."""
    successes = outcome * sizes
    is_share = outcome.min() >= 0 and outcome.max() <= 1 and (outcome % 1).any()
    if is_share and np.allclose(successes, np.rint(successes)):
        raise DataError(
            f"Column {name!r} looks like shares of {column!r} trials. Write the counts as "
            "cbind(yes, no), or pass family='gaussian' if each is one respondent's answer."
        )


def _usual_family(name: str, answers: Floats, values: Floats) -> Family:
    if np.isin(values, [0, 1]).all():
        return BINOMIAL
    _refuse_possible_codes(name, answers, values)
    return GAUSSIAN


def _refuse_possible_codes(name: str, answers: Floats, values: Floats) -> None:
    """Refuse answers such as 1/2, 0/1/9 or 8 for "don't know", whose mean would be nonsense."""
    codes = values if len(values) == 2 else likely_answer_codes(answers)
    if len(codes):
        problem = f"has {written(codes)}, which look like answer codes"
    elif len(values) > 2 and is_short_scale(values):
        problem = f"has just {written(values)}, among which answer codes cannot be told apart"
    else:
        return
    raise DataError(
        f"Column {name!r} of the survey {problem}. Recode it to 0, 1 and missing, or to a scale "
        "and missing. If every value is a point on a scale, set family to 'scale' for its mean, "
        "'ordinal' for each point's share, or 'gaussian' to take it as any other number."
    )
