"""A scope says whom, where and when an analysis estimates, and so which frames it takes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from poststrat.analysis.planning.frames import KEYED
from poststrat.analysis.planning.public_tables import path_of
from poststrat.analysis.settings import Estimation
from poststrat.core.vocabulary import shipped_levels
from poststrat.frames.us.registry import divides_states, us_level, us_levels
from poststrat.frames.us.requests import (
    FIRST_FOUR_RACE_YEAR,
    GROUPS_LEVEL,
    LAST_CONTEXT_YEAR,
    LAST_YEAR,
    ApiFrameRequest,
    FrameRequest,
    TableRequest,
)
from poststrat.surveys.blocks import QuestionVariable
from poststrat.surveys.clean import CleanPoll, RecipeFile
from poststrat.surveys.recipe import Recipe

US_SOURCES = ("public", *KEYED)
# The nearest public frame may be this many years from a poll's and still serve unasked.
_MOST_YEARS_OFF = 4


@dataclass(frozen=True)
class Scope:
    name: str
    settings: Estimation
    paths: dict[str, RecipeFile]
    recipes: dict[str, Recipe]
    scheme: str | None

    @property
    def area(self) -> str:
        return self.settings.area

    @property
    def level(self) -> str:
        """This is the US level that the public tables are asked for, if it is one."""
        return GROUPS_LEVEL if self.settings.county_groups else self.area

    @property
    def groups_counties(self) -> bool:
        return self.in_us and us_level(self.level).groups_counties

    @property
    def states(self) -> tuple[str, ...] | None:
        """These are the postal codes of the states that are asked for, if it is not all."""
        return TableRequest.of(year=self.year, states=self.settings.states).states

    @property
    def _areas(self) -> dict[str, Any]:
        """These choices give the analysis's areas to a request for a public table."""
        groups = self.settings.county_groups
        own = {"groups": groups, "named": self.area} if groups else {}
        return {"level": self.level, "states": self.settings.states, **own}

    @property
    def on_lines(self) -> dict[str, Any]:
        """These choices ask for a table that is of the lines alone, such as a map."""
        return self._areas | {"year": self.lines or LAST_YEAR}

    def areas_in(self, year: int) -> dict[str, Any]:
        """Return a request's year and areas, without the lines if they are the year's own."""
        is_own = not self.lines or self.lines == year
        if self.lines and (level := us_level(self.level)).first_year <= year <= LAST_CONTEXT_YEAR:
            is_known = level.usual_lines(self.lines) == self.lines
            is_keyed = self.settings.frame.source == "census_api" and not level.codes
            if is_known and not is_keyed:
                is_own = is_own or not level.differing_states(level.usual_lines(year), self.lines)
        return {"year": year, **self._areas, "lines": None if is_own else self.lines}

    @property
    def enclosing(self) -> list[str]:
        """These levels enclose the areas. A frame need not have the usual ones."""
        usual = [name for name in ("state", "region") if name != self.area]
        usual = [] if self.groups_counties else usual  # They may cross state lines.
        return usual if self.settings.region is None else self.settings.region

    def blocks(self, question: str) -> list[QuestionVariable]:
        """Return a question's block from each recipe that has it."""
        return [x.questions[question] for x in self.recipes.values() if question in x.questions]

    def has_categories(self, question: str) -> bool:
        return any(block.has_categories for block in self.blocks(question))

    @property
    def questions(self) -> list[str]:
        """The questions end with any scales, which may be all that a clean poll is asked for."""
        settings = self.settings
        apart = [*settings.extend, settings.turnout, *settings.grouped_by & {*self.party}]
        is_clean = any(isinstance(x, CleanPoll) for x in self.paths.values())
        usual = [] if is_clean else [x for x in self.wordings if x not in apart]
        return list(dict.fromkeys([*(settings.questions or usual), *settings.scales]))

    @cached_property
    def party(self) -> list[str]:
        """This is the question on party, unless the frame is split by it anyway."""
        if (names := self.settings.party) is None:
            named = {
                (x.party, *sorted(x.questions[x.party].answers)) if x.party else ()
                for x in self.recipes.values()
            }
            names = [] if len(named) > 1 else list(named.pop()[:1])
        return [x for x in names if x not in [*self.demographics, *self.settings.extend]]

    def questions_read(self, question: str) -> list[str]:
        """List the only questions that one question's fits read."""
        return list(dict.fromkeys([*self.settings.questions_read(question), *self.party]))

    @property
    def wordings(self) -> dict[str, str]:
        """The wordings map every question of the recipes, and every scale, to its text."""
        texts: dict[str, str] = {}
        for recipe in self.recipes.values():
            texts |= {name: texts.get(name) or q.text for name, q in recipe.questions.items()}
        scales = self.settings.scales.items()
        return texts | {name: f"A scale of {', '.join(items)}" for name, items in scales}

    @cached_property
    def demographics(self) -> list[str]:
        """These are the demographics that the frame has before it is extended."""
        names = self.settings.demographics
        if names is None:
            first, *others = self.recipes.values()
            names = [x for x in first.demographics if all(x in y.demographics for y in others)]
            if self.has_us_frame:
                counted = [*shipped_levels(), *["income"] * self._may_have_income]
                names = [name for name in names if name in counted]
        return [
            name for name in names if name not in [*self.settings.extend, self.settings.treatment]
        ]

    @property
    def year(self) -> int:
        """The analysis's year is the first of the polls' years."""
        return self.poll_years[0]

    @cached_property
    def poll_years(self) -> list[int]:
        of_polls = (
            path.years() if isinstance(path, CleanPoll) else self.recipes[name].years
            for name, path in self.paths.items()
        )
        return sorted({year for years in of_polls for year in years})

    @property
    def years(self) -> list[int]:
        """These years are estimated. A pool without `time` stands for its middle year."""
        if self.settings.time:
            return sorted({*self.poll_years, *self.settings.years})
        return [(self.poll_years[0] + self.poll_years[-1]) // 2]

    @property
    def has_us_frame(self) -> bool:
        return not self.settings.frame.files and self.settings.frame.source in US_SOURCES

    @property
    def in_us(self) -> bool:
        """An analysis is in the US if the public tables describe its areas."""
        recorded = (x.in_us for x in self.recipes.values())
        if self.level not in us_levels():
            return False
        # A user's own frame of metros, say, has codes of its own, unless ours place the polls.
        is_standard = self.level == "state" or us_level(self.level).codes
        is_placed = self.settings.county_groups or any(x.zip for x in self.recipes.values())
        return self.has_us_frame or (any(recorded) and bool(is_standard or is_placed))

    @cached_property
    def lines(self) -> int | None:
        """The lines are the year whose districts or counties the analysis uses."""
        if not (self.in_us and divides_states(self.level)):
            return None
        recorded = filter(None, (recipe.lines(self.area) for recipe in self.recipes.values()))
        usual = self.settings.frame.year or self.frame_year(self.years[-1])
        if self.settings.frame.source != "census_api":
            usual = us_level(self.level).usual_lines(usual)
        return self.settings.lines or max(recorded, default=usual)

    @property
    def population(self) -> str:
        return self.settings.population or next(iter(self.recipes.values())).population

    @property
    def is_projected(self) -> bool:
        """Estimates are projected if some poll lacks the areas, and has just those around them."""
        return not all(self.area in x.levels or self.unit(x) for x in self.recipes.values())

    def unit(self, recipe: Recipe) -> Literal["county", "zip"] | None:
        """Name the column that can place a poll's respondents in areas that it lacks."""
        if self.groups_counties and recipe.county:
            return "county"
        return "zip" if self.in_us and recipe.zip else None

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

    def frame_year(self, year: int) -> int:
        """Return the year of the frame that serves for a given year."""
        if chosen := self.settings.frame.year:
            return chosen
        races = [x.demographics.get("race") for x in self.recipes.values() if not x.origin_by_year]
        has_four_races = any(race and "hispanic" in race.levels for race in races)
        nearest = max(year, FIRST_FOUR_RACE_YEAR * has_four_races)
        is_public = self.settings.frame.source == "public"
        return nearest if is_public and abs(nearest - year) <= _MOST_YEARS_OFF else year

    def frame_request(self, year: int) -> TableRequest | None:
        """Return the request for a year's public or Census API frame, or None for any other."""
        choice, year = self.settings.frame, self.frame_year(year)
        is_keyed = choice.source == "census_api" and divides_states(self.level)
        if choice.files or not (choice.source == "public" or is_keyed):
            return None
        return (ApiFrameRequest if is_keyed else FrameRequest).of(
            **self.areas_in(year),
            population=self.population,
            scheme=self.scheme or "none",
            income="income" in self.demographics,
            turnout=choice.turnout or "latest",
        )

    @cached_property
    def frames(self) -> dict[int, str]:
        """Each year's frame is in one of these files."""
        return {year: self._frame_file(year) for year in self.years}

    @property
    def frame(self) -> str:
        return self.frames[self.years[0]]

    @property
    def frame_described(self) -> str:
        choice = self.settings.frame
        if choice.files:
            return " + ".join(map(str, choice.files))
        years = dict.fromkeys(str(self.frame_year(self.years[end])) for end in (0, -1))
        whom = f"{self.population} by {self.area}"
        return f"the {choice.source} frame of {whom} in {' to '.join(years)}"

    @property
    def _may_have_income(self) -> bool:
        is_recent = self.frame_year(self.years[0]) >= FIRST_FOUR_RACE_YEAR
        is_public = self.settings.frame.source == "public" and self.area in us_levels()
        return is_recent and is_public and us_level(self.area).income

    def _frame_file(self, year: int) -> str:
        choice = self.settings.frame
        if request := self.frame_request(year):
            return path_of(request)
        if choice.files:
            return str(choice.files[0])
        return choice.model_copy(update={"year": self.frame_year(year)}).path(self.scheme)
