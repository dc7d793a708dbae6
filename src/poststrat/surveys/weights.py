"""Decode a recipe's weights, in a file whose polls may not all have them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.core.errors import DataError, listing
from poststrat.core.polls import MOST_LOST, polls_lacking, refuse_lost_polls, weights_for_all_polls
from poststrat.surveys.account import GIVEN_ONES, Account
from poststrat.surveys.blocks import Measured
from poststrat.surveys.codes import BLANK, positive
from poststrat.surveys.decoder import Decoder
from poststrat.surveys.raw import Raw

# Fewer rows than this are no poll, whatever their share of a file.
FEWEST_LOST = 30
_NAME_THE_POLLS = (
    "If whole polls have no weights, tell the polls apart with `firm` or `date`, and they get "
    "weights of one."
)


def decode_weights(block: Measured, decoder: Decoder, polls: pd.DataFrame) -> "pd.Series[float]":
    """Decode the weights. Empty cells need no declaring where they make up whole polls."""
    blank, missing = decoder.rows[block.variable].isna().to_numpy(), block.missing
    if blank.any() and BLANK not in missing:
        found = polls_lacking(polls, blank)
        if found and (found[1] == blank).all() and not blank.all():
            missing = replace(missing, words=(*missing.words, BLANK))
        else:
            decoder.advice.append(_NAME_THE_POLLS)
    fault = "neither above zero nor declared missing"
    weights = decoder.decode("weight", block.variable, positive, missing, fault, measured=True)
    return weights.astype(float)


def for_all_polls(
    given: "pd.Series[float]", variable: str, polls: pd.DataFrame, raw: Raw
) -> tuple["pd.Series[float]", Account]:
    """Return weights under which no poll drops out, and an account of polls that had none."""
    if given.isna().all():
        return given, []
    # A weight of 0 says that its row is outside the sample; a gap says nothing.
    is_zero = pd.to_numeric(raw.rows.loc[given.index, variable], errors="coerce") == 0
    cause = f"its column {variable!r} of {raw.name} is 0"
    advice = "Leave its weights empty to give it ones. To leave it out, use a filter."
    refuse_lost_polls(polls, is_zero.to_numpy(bool, na_value=False), cause, advice)
    values, bare = weights_for_all_polls(polls, np.asarray(given), variable, f"file {raw.name}")
    weight = pd.Series(values, given.index)
    lost = int((weight.isna() & ~is_zero).sum())
    if lost > max(MOST_LOST * len(weight), FEWEST_LOST):
        raise DataError(
            f"{lost:,} of the {len(weight):,} rows of {raw.name} have no weight in column "
            f"{variable!r}, and would be dropped. {_NAME_THE_POLLS} To leave the rows out, use a "
            "filter."
        )
    ones = int((given.isna() & weight.notna()).sum())
    return weight, [("weight", GIVEN_ONES, ones, f"{listing(bare)} had none")] if bare else []
