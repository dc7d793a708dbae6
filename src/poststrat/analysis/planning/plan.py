"""A plan is one entry of `estimates`, with its defaults filled in from the recipes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from poststrat.analysis.planning.public_coverage import gaps
from poststrat.analysis.planning.public_tables import path_of
from poststrat.analysis.planning.scope import Scope
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import BORDERS, ELECTIONS, OUTLINES, Estimation
from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import shipped_levels
from poststrat.estimators.context.request import OpinionRequest
from poststrat.estimators.limits import PROJECTED, unused_note
from poststrat.estimators.spec import ALL_KNOWN, KNOWN, LAST_VOTE, TABLES, SharedOptions, Spec
from poststrat.frames.us.registry import divides_states
from poststrat.frames.us.requests import (
    GROUPS_LEVEL,
    LAST_YEAR,
    SHARES,
    ContextRequest,
    NeighboursRequest,
    ResultsRequest,
    ShapesRequest,
    SharesRequest,
    StrataRequest,
    TableRequest,
)
from poststrat.surveys.catalogue import meaning
from poststrat.surveys.clean import Beside, CleanPoll, names_a_file
from poststrat.surveys.coarsening import common_scheme, load_in_scheme

OF_STATE = "state_"
_IN_WORDS = {"known": "known table", "neighbours": "table of neighbours"}

Table = TableRequest | Path  # a public table, or a user's file


def file_of(table: Table) -> Path:
    return table if isinstance(table, Path) else Path(path_of(table))


@dataclass(frozen=True)
class Covariates:
    """One table gives these covariates, for one year."""

    table: Table
    year: int
    columns: list[str]
    prefix: str = ""  # before each in the model


@dataclass(frozen=True)
class Plan(Scope):
    """A plan adds to a scope the other tables to read, and the specs of each question's fits."""

    kinds: list[str]  # of its methods

    @cached_property
    def context(self) -> list[str]:
        """These covariates go by their own names. The last vote is the default."""
        if self.settings.context is not None:
            return [name for name in self.settings.context if name != ALL_KNOWN]
        # Without the vote, most areas would differ by their demographics alone.
        if self.settings.context_file or not (self.has_us_frame and self.in_us):
            return []
        is_keyed = self.lines and self.settings.frame.source == "census_api"
        if is_keyed and any(gaps(ResultsRequest.of(**self._on_lines))):
            return []  # The Census API has areas whose votes are not known.
        tables = (ContextRequest(year=year, shares=False) for year in (self.year, *self.years))
        return [LAST_VOTE] if self.lines or not any(any(gaps(x)) for x in tables) else []

    def known_context(self, kind: str) -> OpinionRequest | None:
        """Return the table of all that is known of the areas, if a kind of method takes it.

        It is the first year's in every year, so that a new source cannot pass for a change.
        """
        settings = self.settings
        is_public = self.has_us_frame and settings.frame.source == "public"
        is_default = settings.context is None and not settings.context_file and is_public
        is_asked = ALL_KNOWN in (settings.context or [])
        if not (self.in_us and (is_asked or (is_default and kind == "auto"))):
            return None
        request = OpinionRequest.of(**self._areas_in(self.year))
        return request if is_asked or not any(gaps(request)) else None

    def context_for(self, kind: str) -> list[str]:
        if self.settings.context is None and self.known_context(kind):
            return [ALL_KNOWN]
        return self.settings.context or self.context

    @cached_property
    def covariates(self) -> dict[int, list[Covariates]]:
        """Each year's frame takes these covariates, or else must hold the columns itself."""
        requests = [*filter(None, map(self.known_context, self.kinds))][:1]
        known = [Covariates(x, x.year, x.columns(), KNOWN) for x in requests]
        time = self.settings.time
        return {x: [*self._covariates(x if time else self.year), *known] for x in self.years}

    @property
    def strata(self) -> StrataRequest | None:
        """This table gives a stratum to respondents whose recipe has only their county."""
        if not self.scheme or all(recipe.stratum for recipe in self.recipes.values()):
            return None
        year = self.frame_year(self.years[-1])
        recorded = filter(None, (recipe.lines("county") for recipe in self.recipes.values()))
        return StrataRequest.of(year=year, scheme=self.scheme, lines=max(recorded, default=None))

    def shares(self, survey: str) -> SharesRequest | None:
        """This table places the respondents of a poll that lacks the areas, or else the states."""
        recipe, level = self.recipes[survey], "state" if self.is_projected else self.area
        if level in recipe.levels or not (unit := self.unit(recipe)):
            return None
        # It is of the whole nation, so that a code of another state is not taken for unknown.
        areas = self._on_lines if level == self.area else {}
        return SharesRequest.of(**areas | {"states": None, "unit": unit})

    @property
    def map(self) -> Table | None:
        chosen = self.settings.map_file
        if chosen == OUTLINES or (not chosen and self.lines and self.has_us_frame):
            request = ShapesRequest.of(**self._on_lines)
            # Without the outlines of so many districts, dots make the better map.
            return request if chosen or not (any(gaps(request)) or request.provisional) else None
        return chosen

    def spec_tables(self, question: str) -> dict[str, Table]:
        """Return the public table or the file for each of a spec's tables that is asked for."""
        settings, tables = self.settings, dict[str, Table]()
        known = settings.known.results if settings.known else None
        standing = settings.standing.get(question)
        given = settings.history.get(question), known, settings.neighbours, standing
        for name, path in zip(TABLES, given, strict=True):
            if path == BORDERS:
                tables[name] = NeighboursRequest.of(**self._on_lines)
            elif path == ELECTIONS:
                categories = self.has_categories(self.described_by(name, question))
                tables[name] = ResultsRequest.of(**self._on_lines, categories=categories)
            elif path:
                tables[name] = path
        return tables

    def described_by(self, table: str, question: str) -> str:
        """Name the question whose results are in one of a question's tables."""
        known = self.settings.known
        return known.question if known and table == "known" else question

    def recalled_for(self, question: str) -> str | None:
        """A recalled vote goes with each history of its own kind: two sides, or categories."""
        name = self.settings.recalled
        is_alike = name and self.has_categories(name) == self.has_categories(question)
        return name if is_alike and question in self.settings.history else None

    def abstention_in(self, question: str) -> str | None:
        name = self.settings.abstention
        return name if any(name in block.answers for block in self.blocks(question)) else None

    def results(self, level: str) -> ResultsRequest:
        return ResultsRequest.of(**self._on_lines if level == self.area else {"level": level})

    @property
    def totals(self) -> list[Table]:
        """These tables hold the totals by which the frame is extended."""
        tables: list[Table] = []
        for each in self.settings.extend.values():
            tables += map(self.results, (self.area, "state")) if each.is_public else [each.totals]
        return tables

    @property
    def context_tables(self) -> list[Table]:
        return [x.table for of_year in self.covariates.values() for x in of_year]

    def tables(self, *questions: str) -> list[Table]:
        """List the tables that some questions' fits read, besides the polls and the frames."""
        own = [table for x in questions for table in self.spec_tables(x).values()]
        every = [*self.context_tables, *self.totals, self.strata, self.map, *own]
        every += [*self.settings.frame.files[1:], self.settings.county_groups, self.settings.seats]
        every += map(self.shares, self.recipes)
        every += [self.settings.regress.areas] if self.settings.regress else []
        return list(dict.fromkeys(filter(None, every)))

    @property
    def requests(self) -> list[TableRequest]:
        """The requests name every public table that the analysis reads."""
        every = [*map(self.frame_request, self.years), *self.tables(*self.questions)]
        return [x for x in every if isinstance(x, TableRequest)]

    @property
    def synthetic(self) -> list[str]:
        """These are the inputs whose names say that they are invented."""
        frame = self.settings.frame
        files = [file for recipe in self.recipes.values() for file in recipe.files]
        files += [file for file in (*frame.files, self.settings.context_file) if file]
        files += [extension.totals for extension in self.settings.extend.values()]
        names = [*(file.name for file in files), f"the {frame.source} frame"]
        return [name for name in names if "synthetic" in name.lower()]

    @property
    def notes(self) -> list[str]:
        """The notes say what was chosen for the user, and give the public tables' caveats."""
        notes = [caveat for request in self.requests for caveat in request.caveats()]
        if not (self.settings.frame.files or self.settings.frame.year):
            notes += [
                f"The frame of {self.frame_year(year)} stands in for {year}."
                for year in self.years
                if self.frame_year(year) != year
            ]
            if self.poll_years[1:] and not self.settings.time:
                notes.append(
                    f"The polls of {self.year} to {self.poll_years[-1]} are taken as one, on "
                    f"{self.frame_described}. `time: year` would estimate each year."
                )
        if arm := self.settings.treatment:
            notes.append(
                f"Estimates that name no {arm} are for {self.settings.control!r}. Every {arm}, "
                "with its effect, is among the subgroups."
            )
        for name in filter(names_a_file, self.recipes):
            recipe, asked = self.recipes[name], self.settings.demographics
            usual = shipped_levels() if asked is None and self.has_us_frame else []
            absent = [x for x in usual if x not in recipe.demographics] + ["weight"] * (
                not (recipe.weight or self.settings.rake)
            )
            if absent:
                notes.append(f"{name} has no column {listing(absent)}, so the models go without.")
        return list(dict.fromkeys(notes))

    def shares_clusters(self, survey: str) -> bool:
        return any(survey in group for group in self.settings.shared_clusters)

    @property
    def groupings(self) -> list[list[str]]:
        """The groupings start with the areas, and none of them has the time."""
        settings = self.settings
        asked = [
            [x for x in by if x not in (settings.time, settings.treatment)]
            for by in [[self.area], *settings.by, []]
        ]
        # A subgroup's areas are shown beside the same subgroup of the nation.
        national = [[x for x in by if x != self.area] for by in asked]
        asked += [by for by in national if set(by) not in map(set, asked)]
        asked += [[*by, settings.treatment] for by in asked if settings.treatment]
        return list({frozenset(by): by for by in asked}.values())

    @property
    def has_strata(self) -> bool:
        return bool(self.scheme) or all(recipe.stratum for recipe in self.recipes.values())

    def spec(self, question: str, method: str, sampling: Sampling) -> Spec:
        """Return a fit's spec, with its tables still as files and the design as in the recipes."""
        settings, recipes = self.settings, self.recipes.values()
        kind = sampling.definition(method).kind
        return sampling.spec(
            method,
            **settings.model_dump(
                include={*SharedOptions.model_fields, "time", "states", "sampling", "treatment"}
            ),
            **{name: file_of(table) for name, table in self.spec_tables(question).items()},
            outcome=question,
            items=settings.scales.get(question),
            area=self.area,
            year=self.year,
            by=self.groupings[0],
            also_by=self.groupings[1:],
            demographics=[*self.demographics, *settings.extend],
            context=self.context_for(kind),
            party=self.party_for(question, kind),
            recalled=self.recalled_for(question),
            turnout=None if question == settings.turnout else settings.turnout,
            abstention=self.abstention_in(question),
            family=next((x.type for x in self.blocks(question) if x.has_categories), None),
            stratum="stratum" if self.has_strata else None,
            cluster="psu" if any(recipe.cluster for recipe in recipes) else None,
        )

    def specs(self, question: str, sampling: Sampling) -> dict[str, Spec]:
        return {method: self.spec(question, method, sampling) for method in self.settings.methods}

    def unused(self, sampling: Sampling) -> list[str]:
        """Return a note on the settings that none of the methods uses, if there are any."""
        settings = self.settings
        given = {x for x in settings.model_fields_set if getattr(settings, x)}
        notes = []
        for question in self.questions:
            specs = self.specs(question, sampling).values()
            projected = {"neighbours": PROJECTED} if self.is_projected else {}
            notes.append(unused_note((projected | spec.unused for spec in specs), given))
        return sorted(filter(None, notes), key=len)[-1:]

    def origins(self, question: str) -> dict[str, Path | str]:
        """Say where each part of a question's fits comes from, for errors to name."""
        files: dict[str, Path | str] = {"survey": " + ".join(self.paths), "frame": self.frame}
        if self.context and self.context_tables:
            files["frame's context table"] = file_of(self.context_tables[0])
        tables = self.spec_tables(question).items()
        return files | {_IN_WORDS.get(name, name): file_of(table) for name, table in tables}

    def recoding(self, question: str) -> list[str]:
        """Digest the recipes, without what they say of other questions."""
        asked = self.questions_read(question)
        return [meaning(path, self.scheme, asked) for path in self.paths.values()]

    @property
    def _on_lines(self) -> dict[str, Any]:
        return self.public_areas | {"year": self.lines or LAST_YEAR}

    def _covariates(self, year: int) -> Iterator[Covariates]:
        """Yield a year's covariates. In the US, a table with none still gives coordinates."""
        if self.settings.context_file:
            yield Covariates(self.settings.context_file, year, self.context)
        if self.settings.context_file or not self.in_us:
            return
        wider = [x for x in self.context if x.startswith(OF_STATE) and divides_states(self.area)]
        own = [name for name in self.context if name not in wider]
        of_state = [name.removeprefix(OF_STATE) for name in wider]
        year = year if self.context else self.years[0]
        for areas, columns, prefix in [
            (self._areas_in(year), own, ""),
            *([({"year": year}, of_state, OF_STATE)] if wider else []),
        ]:
            request = ContextRequest.of(**areas, shares=not SHARES.keys().isdisjoint(columns))
            if columns or not any(gaps(request)):
                yield Covariates(request, year, columns, prefix)


def plan_analysis(
    name: str, settings: Estimation, recipe_path: Callable[[str], Path], sampling: Sampling
) -> Plan:
    paths = {
        x: _clean_poll(x, settings) if names_a_file(x) else recipe_path(x) for x in settings.survey
    }
    if settings.year and not any(map(names_a_file, paths)):
        raise ConfigError("year is for a clean poll's file. To choose a frame's, put it in frame.")
    if settings.zip and not any(map(names_a_file, paths)):
        raise ConfigError("zip is for a clean poll's file. A recipe has a zip of its own.")
    scheme = settings.scheme or common_scheme(paths)
    recipes = {survey: load_in_scheme(path, scheme) for survey, path in paths.items()}
    of_counties = bool(scheme and load_schemes().of_counties(scheme))
    lacking = [x for x, y in recipes.items() if not (y.stratum or (of_counties and y.county))]
    if settings.scheme and lacking:
        block = "stratum or county" if of_counties else "stratum"
        raise ConfigError(f"A scheme needs a {block} block in every recipe: {listing(lacking)}.")
    plan = Plan(name, settings, paths, recipes, scheme, _kinds(settings.methods, sampling))
    if not plan.has_us_frame:
        return plan
    frames = {x: plan.frame_year(x if settings.time else plan.years[0]) for x in plan.poll_years}
    return replace(plan, recipes={x: recipe.on_frames(frames) for x, recipe in recipes.items()})


def _kinds(methods: list[str], sampling: Sampling) -> list[str]:
    kinds: list[str] = []
    for method in methods:
        with suppress(ConfigError):  # A method that does not exist is among the shortfalls.
            kinds.append(sampling.definition(method).kind)
    return kinds


def _clean_poll(file: str, settings: Estimation) -> CleanPoll:
    if not (asked := [*(settings.questions or []), *settings.scales]):
        raise ConfigError(f"Name the columns of {file} to estimate, under questions.")
    questions = tuple(settings.questions_read(*asked))
    is_grouped = settings.county_groups or settings.area == GROUPS_LEVEL
    levels = (settings.area, *(settings.region or []), *["county"] * bool(is_grouped))
    demographics = None if settings.demographics is None else tuple(settings.demographics)
    return CleanPoll(
        Path(file),
        settings.year,
        questions,
        demographics,
        levels,
        settings.time,
        settings.zip,
        settings.treatment,
        tuple(x for x in (*settings.extend, *(settings.party or [])) if x not in asked),
        Beside(
            tuple(Path(x) for x in settings.survey if names_a_file(x) and x != file),
            tuple(settings.frame.files),
            settings.frame.model_dump_json(),
            settings.frame.read_levels,
        ),
    )
