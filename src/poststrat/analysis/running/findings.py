"""What an analysis's page and a paper need besides the estimates is gathered for about.json."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from poststrat.analysis.planning.notes import synthetic_inputs
from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.running.cuts import cuts
from poststrat.analysis.running.run import Analysis
from poststrat.analysis.settings import ELECTIONS
from poststrat.analysis.tables.placing import in_frame_terms
from poststrat.charts.areas import Atlas
from poststrat.charts.words import usual_colour
from poststrat.core.columns import level_name
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.spec import as_list
from poststrat.io.dates import with_days
from poststrat.sources.registry import load_registry

NATION = "nation"
_DROPPED = "Dropped"
_RECORD = ["method", "record"]


@dataclass(frozen=True)
class Share:
    """Each level has a share of those who answered, and a share of the frame's people."""

    variable: str
    level: str
    sample: float
    weighted: float
    frame: float


@dataclass(frozen=True)
class Asked:
    """`Asked` describes one question. `lost` counts, by cause, the rows that gave no answer."""

    wording: str
    records: dict[str, dict[str, Any]]  # what each method said of its fit
    read: int
    lost: dict[str, int]
    answered: int
    unsure: dict[str, int] = field(default_factory=dict)  # don't-knows, by what they count as
    make_up: list[Share] = field(default_factory=list)
    is_weighted: bool = False
    sides: list[str] = field(default_factory=list)  # two parties, if yes is a vote for the first

    @property
    def cuts(self) -> dict[str, list[float]]:
        """Say what each answer counts for in each cut, if the answers are ordered."""
        record = next(iter(self.records.values()))
        return cuts(record["categories"], record["scores"]) if "scores" in record else {}

    def counted(self, answers: pd.Series, category: str) -> pd.Series:
        """Return what each answer counts for in a category or a cut. Without one, it is itself."""
        if counts := self.cuts.get(category):
            # The record lists just the categories that somebody chose.
            names = map(level_name, next(iter(self.records.values()))["categories"])
            return level_names(answers).map(dict(zip(names, counts, strict=True)))
        return (level_names(answers) == category if category else answers).astype(float)


@dataclass(frozen=True)
class Census:
    described: str
    population: str = "people"
    modelled: list[list[str]] | None = None  # None if the frame does not say
    citations: list[str] = field(default_factory=list)
    extended: list[str] = field(default_factory=list)  # by variables that no census has


@dataclass(frozen=True)
class About:
    name: str
    surveys: dict[str, str]  # titles, by name
    questions: dict[str, Asked]
    census: Census
    areas: Atlas
    draws: int
    time: str | None = None
    synthetic: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    citations: list[str] = field(default_factory=list)  # of the polls
    treatment: str | None = None
    control: str = ""  # the arm of any rows that name none

    @property
    def warning(self) -> str:
        files = ", ".join(self.synthetic)
        return files and f"Synthetic: these figures rest on invented data ({files})."


def gather(analysis: Analysis, fits: Sequence[pd.DataFrame]) -> tuple[About, pd.DataFrame]:
    """Return an `About`, and one table of all estimates with the unweighted means as `raw`."""
    plan, frame, questions, tables = analysis.plan, analysis.frame, {}, []
    people: dict[str, pd.Series] = {}
    for name, table in zip(plan.questions, fits, strict=True):
        question = analysis.question(name)
        survey, answers = question.survey, int(question.survey.answers(name).count())
        rows = in_frame_terms(question.respondents, frame, analysis.geography)
        if not people:
            cells = survey.matching(frame)
            described = (x for x in [*plan.demographics, "stratum"] if x in rows and x in frame)
            people = {x: _shares(cells["n"], cells[x]) for x in described}
        read, lost = _losses(analysis.accounts, name)
        if name in plan.settings.scales:
            lost = {cause: count for cause, count in lost.items() if cause.startswith(_DROPPED)}
            lost["No answer to any item"] = len(survey.rows) - answers
        if len(rows) < answers:
            lost["Did not vote"] = answers - len(rows)
        questions[name] = Asked(
            plan.wordings[name],
            {x: json.loads(y) for x, y in table.drop_duplicates("method")[_RECORD].to_numpy()},
            read,
            lost,
            answered=len(rows),
            unsure=_unsure(analysis.accounts, name),
            make_up=list(_make_up(rows, people)),
            is_weighted="weight" in rows,
            sides=_sides(plan, name),
        )
        # Where the weighted mean is withheld, so is the unweighted one.
        raw = _raw_means(plan, rows, name, questions[name], table)
        tables.append(table.assign(raw=raw.where(table["direct"].notna())))
    attrs, sources = frame.attrs, load_registry().sources
    used = {*attrs.get("sources", []), *(x for request in plan.requests for x in request.sources())}
    credits = [sources[name].citation for name in used if name in sources]
    about = About(
        plan.name,
        {name: recipe.title or name for name, recipe in plan.recipes.items()},
        questions,
        Census(
            f"the frame {'in' if plan.settings.frame.file else 'built from'} "
            + ", ".join(file.name for file in files)
            if (files := plan.settings.frame.files)
            else plan.frame_described,
            attrs.get("population", "people"),
            attrs.get("modelled"),
            sorted(set(credits)),
            list(plan.settings.extend),
        ),
        Atlas.of(analysis.geography),
        analysis.sampling.draws,
        plan.settings.time,
        synthetic_inputs(plan),
        analysis.notes,
        sorted({sources[x].citation for each in plan.recipes.values() for x in each.sources}),
        plan.settings.treatment,
        plan.settings.control,
    )
    return about, pd.concat(tables, ignore_index=True)


def _sides(plan: Plan, question: str) -> list[str]:
    """Name a vote's two sides, as recipes word it. Any question that has a history has two."""
    if plan.has_categories(question):
        return []
    history = plan.settings.history.get(question)
    sides = plan.wordings[question].split(" rather than ")
    if len(sides) == 2 and all(map(usual_colour, sides)):
        return sides
    return ["Democrat", "Republican"] if history == ELECTIONS else ["", ""] if history else []


def _raw_means(
    plan: Plan, answered: pd.DataFrame, question: str, asked: Asked, table: pd.DataFrame
) -> pd.Series:
    """Return the unweighted mean for each row of estimates, or NaN if the poll lacks the group."""
    settings, means = plan.settings, pd.Series(float("nan"), table.index)
    if settings.every:
        answered = with_days(answered, ["date"], "survey", settings.every)
    for (_, rows), grouping in zip(table.groupby("by", sort=False), plan.groupings, strict=True):
        if not set(by := [*grouping, *as_list(settings.time)]) <= set(answered):
            continue
        people = answered
        if settings.treatment and settings.treatment not in by:
            people = people[level_names(people[settings.treatment]) == settings.control]
        groups = Groups(rows.assign(n=1), by, 0)
        ours, theirs = groups.of_respondents(people), pd.Series(groups.of_row, rows.index)
        for category, own in theirs.groupby(rows["category"]):
            values = asked.counted(people[question], str(category))
            means[own.index] = own.map(values.groupby(ours).mean())
    return means


def level_names(column: pd.Series) -> pd.Series:
    codes, values = column.factorize()
    names = pd.array([*map(level_name, values)], "str").take(codes, allow_fill=True)
    return pd.Series(names, column.index)


def _shares(weights: pd.Series, levels: pd.Series) -> pd.Series:
    totals = weights.groupby(level_names(levels), sort=False).sum()
    return totals.div(totals.sum())


def _make_up(rows: pd.DataFrame, people: Mapping[str, pd.Series]) -> Iterator[Share]:
    ones = pd.Series(1.0, rows.index)
    for variable, in_frame in people.items():
        sample, weighted = (_shares(x, rows[variable]) for x in (ones, rows.get("weight", ones)))
        # Strata that no method uses may follow another scheme than the frame's.
        if len(in_frame) > 1 and set(sample.index) <= set(in_frame.index):
            for level, share in in_frame.items():
                yield Share(
                    variable, str(level), sample.get(level, 0), weighted.get(level, 0), share
                )


def _losses(accounts: Mapping[str, pd.DataFrame], question: str) -> tuple[int, dict[str, int]]:
    read = 0
    lost: dict[str, int] = {}
    for survey, account in accounts.items():
        is_asked = ((account["item"] == question) & (account["status"] == "answered")).any()
        for item, status, rows, note in account.to_numpy():
            cause = ""
            if status == "read":
                read += rows
            elif status == "dropped":
                cause = f"{_DROPPED}: {note}"
            elif status == "kept" and not is_asked:
                cause = f"Not asked in {survey}"
            elif item == question and status == "missing":
                cause = "No answer, or not asked"
            elif item == question and note == "counted as missing":
                cause = "Did not know"
            if cause and rows:
                lost[cause] = lost.get(cause, 0) + rows
    return read, lost


def _unsure(accounts: Mapping[str, pd.DataFrame], question: str) -> dict[str, int]:
    account = pd.concat(accounts.values())
    unsure = account[(account["item"] == question) & (account["status"] == "dont_know")]
    counts = unsure[unsure["note"] != "counted as missing"].groupby("note")["rows"].sum()
    return {str(note): int(rows) for note, rows in counts.items() if rows}
