"""A plan is one entry of `estimates`, with its defaults filled in from the recipes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from poststrat.analysis.planning.covariates import Covariates, covariate_names, tables_by_year
from poststrat.analysis.planning.public_tables import Table, file_of, refusal
from poststrat.analysis.planning.scope import Scope
from poststrat.analysis.sampling import Sampling
from poststrat.analysis.settings import BORDERS, ELECTIONS, OUTLINES, Estimation
from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.estimators.spec import TABLES
from poststrat.frames.us.requests import (
    GROUPS_LEVEL,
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

_IN_WORDS = {"known": "known table", "neighbours": "table of neighbours"}


@dataclass(frozen=True)
class Plan(Scope):
    """A plan adds to a scope the other tables to read."""

    has_auto: bool  # whether some method is of that kind

    @cached_property
    def context(self) -> list[str]:
        return covariate_names(self)

    @cached_property
    def covariates(self) -> dict[int, list[Covariates]]:
        return tables_by_year(self, self.context, self.has_auto)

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
        areas = self.on_lines if level == self.area else {}
        return SharesRequest.of(**areas | {"states": None, "unit": unit})

    @property
    def map(self) -> Table | None:
        chosen = self.settings.map_file
        if chosen == OUTLINES or (not chosen and self.lines and self.has_us_frame):
            request = ShapesRequest.of(**self.on_lines)
            # Without the outlines of so many districts, dots make the better map.
            is_offered = not (refusal(request.sources) or request.provisional)
            return request if chosen or is_offered else None
        return chosen

    def spec_tables(self, question: str) -> dict[str, Table]:
        """Return the public table or the file for each of a spec's tables that is asked for."""
        settings, tables = self.settings, dict[str, Table]()
        known = settings.known.results if settings.known else None
        standing = settings.standing.get(question)
        given = settings.history.get(question), known, settings.neighbours, standing
        for name, path in zip(TABLES, given, strict=True):
            if path == BORDERS:
                tables[name] = NeighboursRequest.of(**self.on_lines)
            elif path == ELECTIONS:
                categories = self.has_categories(self.described_by(name, question))
                tables[name] = ResultsRequest.of(**self.on_lines, categories=categories)
            elif path:
                tables[name] = path
        return tables

    def described_by(self, table: str, question: str) -> str:
        """Name the question whose results are in one of a question's tables."""
        known = self.settings.known
        return known.question if known and table == "known" else question

    def results(self, level: str) -> ResultsRequest:
        return ResultsRequest.of(**self.on_lines if level == self.area else {"level": level})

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
    # A method that does not exist is among the shortfalls.
    methods = [x for x in settings.methods if not refusal(sampling.definition, x)]
    has_auto = any(sampling.definition(x).kind == "auto" for x in methods)
    plan = Plan(name, settings, paths, recipes, scheme, has_auto)
    if not plan.has_us_frame:
        return plan
    frames = {x: plan.frame_year(x if settings.time else plan.years[0]) for x in plan.poll_years}
    return replace(plan, recipes={x: recipe.on_frames(frames) for x, recipe in recipes.items()})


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
