"""The value labels of Stata, SPSS and R become levels here, in all of a call's tables at once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from poststrat.core.columns import level_name
from poststrat.core.errors import DataError, listing
from poststrat.core.levels import level_key, postal_code
from poststrat.core.missing_codes import NO_ANSWER
from poststrat.estimators.problem.evidence import CATEGORY
from poststrat.estimators.spec import TABLES, as_list
from poststrat.io.request import Contents
from poststrat.io.value_labels import LabelledColumn, goes_by_labels
from poststrat.multilevel.formula.parsing import parse

# The columns that these options name are numbers, whatever their labels.
_NUMERIC_OPTIONS = (
    "context",
    "coordinates",
    "time",
    "turnout",
    "weights",
    "count",
    "counts",
    "zip",
)


def labelled_tables(files: Mapping[str, Contents], options: Mapping[str, Any]) -> dict[str, Any]:
    """Return the tables with labels in place of codes, but for columns that are used as numbers.

    `files` and `options` go by the names of the call's arguments.
    """
    tables = {name: each.table.copy(deep=False) for name, each in files.items()}
    if not any(any(each.labels.values()) for each in files.values()):
        return tables
    answers, area, numeric = _roles(options)
    categories, recalled = options.get("categories"), as_list(options.get("recalled"))
    of_categories = _questions_of_categories(tables, answers, [area, *numeric])
    is_election = bool(of_categories.keys() - {"known"})
    family = options.get("family") or ("categorical" if is_election else None)
    numeric += [] if is_election else recalled
    if not (categories or family == "categorical") and "survey" in files:
        _refuse_no_answer(files["survey"], answers)
    if not (categories or family in ("ordinal", "categorical")):
        numeric += answers
    places = defaultdict(list)
    for name, table in tables.items():
        for place, column in enumerate(table):
            variable = of_categories.get(name, column) if column == CATEGORY else column
            variable = answers[0] if is_election and column in recalled else variable
            is_pair = place == 0 or (place == 1 and files[name].labels_of(str(column)))
            # The shares in `known` are named for their question, but are not its answers.
            if not (name == "known" and column in [*answers, of_categories.get(name)]):
                places[area if name == "neighbours" and is_pair else variable].append(
                    (name, column)
                )
    for variable, found in places.items():
        labels = [files[name].labels_of(str(column)) for name, column in found]
        if variable in numeric or not any(labels):
            continue
        columns = [
            LabelledColumn.of(tables[x][y], z) for (x, y), z in zip(found, labels, strict=True)
        ]
        is_answer = variable in answers
        listed = [LabelledColumn.of(pd.Series(categories), {})] if is_answer and categories else []
        by_labels = goes_by_labels(columns + listed)
        in_tables = [(name, each) for (name, _), each in zip(found, columns, strict=True)]
        refuse_crossed_codes(str(variable), in_tables, by_labels)
        if by_labels:
            for (name, column), each in zip(found, columns, strict=True):
                if each.labels:
                    tables[name][column] = each.levels(ordered=is_answer)
    return tables


def refuse_crossed_codes(
    name: str, columns: Sequence[tuple[str, LabelledColumn]], by_labels: bool
) -> None:
    """Refuse a table's codes if the labels of the named tables show two ways to read them."""
    for table, own in columns:
        if own.labels and by_labels:
            continue
        given = {level_key(level_name(x)) for x in own.names}
        first: dict[str, tuple[str, str]] = {}
        for source, label, code in _readings(table, given, columns):
            level = postal_code(label) or level_key(label)
            reading = f"{code} is {label!r} in the {source}"
            first_code, first_reading = first.setdefault(level, (code, reading))
            if code != first_code:
                raise DataError(
                    f"In column {name!r}, {first_reading}, but {reading}. So the codes of the "
                    f"{table} cannot be matched. Give every table the same labels, or the same "
                    "codes with no labels."
                )


def _readings(
    table: str, given: set[str], columns: Sequence[tuple[str, LabelledColumn]]
) -> Iterator[tuple[str, str, str]]:
    """Yield the source, label and code of each level that a table's `given` values could mean."""
    for source, each in columns:
        code_of = {label: level_name(code) for code, label in each.labels.items()}
        as_codes, as_labels = given & {*code_of.values()}, given & {*map(level_key, code_of)}
        # Stata's `encode` turns the texts 1, 10 and 2 into the codes 1, 2 and 3.
        if len(as_codes) == len(as_labels):
            yield from ((table, x, x) for x in sorted(as_labels))
        if as_codes and len(as_codes) >= len(as_labels):
            yield from ((source, label, code) for label, code in sorted(code_of.items()))


def _questions_of_categories(
    tables: Mapping[str, pd.DataFrame], answers: list[str], keys: list[str]
) -> dict[str, str]:
    """Name the question whose answers are in each table's `category`."""
    listing_them = [x for x in TABLES if CATEGORY in tables.get(x, ())]
    found = {name: question for name in listing_them for question in answers[:1]}
    if "known" in found:
        asked = (x for x in tables["known"] if x in tables["survey"] and x not in keys)
        found["known"] = str(next(asked, answers[0]))
    return found


def _roles(options: Mapping[str, Any]) -> tuple[list[str], str, list[str]]:
    """Return the columns of answers, the one that neighbours name, and those of other numbers."""
    numeric = [name for role in _NUMERIC_OPTIONS for name in as_list(options.get(role))]
    if not options.get("formula"):
        return as_list(options.get("outcome")), options.get("area", ""), numeric
    formula = parse(options["formula"])
    area = next((x.group[0] for x in formula.random if x.structure == "car"), "")
    return (
        [x for x in formula.columns if x not in formula.predictors],
        area,
        numeric + formula.times,
    )


def _refuse_no_answer(survey: Contents, answers: list[str]) -> None:
    for name in (x for x in answers if x in survey.table):
        labels, codes = survey.labels_of(name), survey.table[name].dropna().unique()
        found = [x for x in codes if NO_ANSWER.search(labels.get(x, ""))]
        if found and len(codes) > 2:
            named = listing(f"{level_name(x)}: {labels[x]}" for x in found)
            raise DataError(
                f"Column {name!r} of the survey has {named}, which is no point on a scale. Make "
                "it missing. If it is one, list all the answers in order as categories."
            )
