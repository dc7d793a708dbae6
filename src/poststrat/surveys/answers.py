"""Decode the answers to a recipe's questions."""

from decimal import Decimal

import pandas as pd

from poststrat.core.errors import DataError, listing
from poststrat.core.missing_codes import NO_ANSWER, likely_answer_codes
from poststrat.surveys.account import Account
from poststrat.surveys.blocks import QuestionVariable
from poststrat.surveys.codes import Code, as_code, show
from poststrat.surveys.decoder import Decoder, among
from poststrat.surveys.raw import Raw


def decode_answers(
    name: str, question: QuestionVariable, decoder: Decoder
) -> tuple["pd.Series", "pd.Series"]:
    """Return each row's answer, if it has one, and whether the code was a "don't know"."""
    answer_of, rule = among(question.codes.items()), question.dont_know
    does_not_know = object()

    def meaning(code: Code) -> object | None:
        if rule and code in rule.codes:
            return does_not_know
        return code if code in question.values else answer_of(code)

    answers = decoder.decode(name, question.variable, meaning, question.missing)
    unsure = answers.isin([does_not_know])
    answers[unsure] = rule.counts_as if rule and rule.counts_as != "missing" else None
    return answers, unsure


def refuse_doubtful_values(
    name: str, question: QuestionVariable, answers: "pd.Series", raw: Raw
) -> None:
    """Refuse values that look like codes or are labelled so, unless each is listed alone."""
    given = answers.dropna()
    kept = {code for code in given.unique() if isinstance(code, Decimal)}
    if not kept:
        return
    labels = (pair for file in raw.labels for pair in file[question.variable].items())
    by_shape = {as_code(value) for value in likely_answer_codes(given.to_numpy(float))}
    by_label = {code for code, text in labels if NO_ANSWER.search(text)}
    vouched = {span.low for span in question.values.spans if span.low == span.high}
    if codes := sorted(((by_shape | by_label) & kept) - vouched):
        raise DataError(
            f"Column {question.variable!r} of {raw.name} has {listing(map(show, codes))}, which "
            f"look like codes for no answer, but the question {name!r} takes them as values. Move "
            "them to missing or dont_know. If they are real, list each by itself in values, as "
            "in [1..7, 8, 9]."
        )


def outcome_columns(name: str, question: QuestionVariable, answers: "pd.Series") -> pd.DataFrame:
    if question.is_numeric:
        return answers.map(as_code, na_action="ignore").astype(float).to_frame(name)
    if question.type == "ordinal":
        return answers.astype(pd.CategoricalDtype(question.answers, ordered=True)).to_frame(name)
    counted = ["yes"] if question.type == "binary" else question.answers
    return pd.DataFrame(
        {
            column: (answers == answer).astype(float).where(answers.notna())
            for column, answer in zip(question.columns(name), counted, strict=True)
        }
    )


def question_account(
    name: str, question: QuestionVariable, answers: "pd.Series", unsure: "pd.Series"
) -> Account:
    rule = f"counted as {question.dont_know.counts_as}" if question.dont_know else ""
    return [
        (name, "answered", int((answers.notna() & ~unsure).sum()), ""),
        (name, "dont_know", int(unsure.sum()), rule),
        (name, "missing", int((answers.isna() & ~unsure).sum()), ""),
    ]
