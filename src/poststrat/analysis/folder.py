"""A study folder's config and recipes decide which files each job reads."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import product
from os.path import normpath
from pathlib import Path
from typing import Any

from poststrat.analysis.config import OWN_CONFIG, Config
from poststrat.analysis.jobs import Job
from poststrat.analysis.planning.frame_jobs import has_places, require_source
from poststrat.analysis.planning.frames import PLACES, FrameChoice
from poststrat.analysis.planning.plan import Plan, plan_analysis
from poststrat.analysis.planning.public_tables import building, file_of, path_of, refusal
from poststrat.analysis.planning.shortfalls import shortfalls
from poststrat.core.errors import ConfigError, listing
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import demographic_levels
from poststrat.frames.us.requests import FrameRequest, TableRequest
from poststrat.layout import SOURCES
from poststrat.sources.registry import load_registry
from poststrat.surveys.catalogue import DEMO, DEMO_RECIPES, OWN_RECIPES, meaning, recipe_paths
from poststrat.surveys.clean import names_a_file
from poststrat.surveys.recipe import Recipe, load_recipe

SURVEY = "results/surveys/{survey}.parquet"
SURVEY_IN_SCHEME = "resources/surveys/{scheme}/{survey}.parquet"
STATE_CONTEXT = "resources/tables/state_context.parquet"
ELECTION_RESULTS = "resources/tables/election_results.parquet"

IsMade = Callable[[str | Path], bool]  # whether the workflow writes a file


class Folder:
    """A folder is the working directory, with its config, recipes and plans."""

    def __init__(self, config: Config, is_made: IsMade = lambda path: False) -> None:
        self.config = config
        self.is_made = cache(is_made)
        self.registry = load_registry()
        self.recipes = recipe_paths()
        self._load_recipe = cache(load_recipe)
        self.plan = cache(self._plan)
        self._for_studies: dict[str, TableRequest] = {}
        self.public_tables = cache(self._public_tables)
        # Snakemake may call an input function more than once.
        self.tell = cache(lambda message: print(message, file=sys.stderr))

    def source_files(self, name: str) -> list[str]:
        return [f"{SOURCES}/{path}" for path in self.registry.local_paths(name)]

    def is_at_hand(self, path: str | Path) -> bool:
        if re.search(r"\{.*\}", str(path)):
            raise ConfigError(f"Rename {path}: Snakemake takes braces in a path for a wildcard.")
        return Path(path).is_file() or self.is_made(normpath(path))

    def as_input(self, path: Path) -> str:
        """Spell a path as the rule that makes it does, or Snakemake would not find that rule."""
        return normpath(path) if self.is_made(normpath(path)) else str(path)

    def recipe_path(self, survey: str) -> Path:
        known = self.recipes | DEMO_RECIPES
        if survey not in known:
            raise ConfigError(
                f"There is no recipe {OWN_RECIPES}/{survey}.yaml. The surveys are "
                f"{listing(self.recipes)}."
            )
        return known[survey]

    def recipe(self, survey: str) -> Recipe:
        return self._load_recipe(self.recipe_path(survey))

    def raw_files(self, survey: str) -> list[str]:
        if survey in DEMO_RECIPES:
            return [f"{DEMO}/{survey}.csv"]
        if names_a_file(survey):
            return [self.as_input(Path(survey))]
        recipe = self.recipe(survey)
        if recipe.source:
            return [self.source_files(name)[0] for name in recipe.sources]
        return [*map(self.as_input, recipe.files)]

    def absence(self, survey: str) -> str | None:
        """Say which of a survey's files the user has yet to supply, and where to get them."""
        if survey in DEMO_RECIPES or names_a_file(survey):
            return None
        recipe = self.recipe(survey)
        absent = [normpath(file) for file in recipe.files if not self.is_at_hand(file)]
        if not absent:
            return None
        return f"The survey {survey!r} needs {', '.join(absent)}. {recipe.obtain or ''}".strip()

    def absences(self, surveys: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.absence, dict.fromkeys(surveys))))

    def standard_surveys(self) -> list[str]:
        """List the folder's own surveys, its analyses', and those that `fetch` downloads."""
        used = {survey for settings in self.config.estimates.values() for survey in settings.survey}
        return [
            name
            for name, path in self.recipes.items()
            if path.parent == OWN_RECIPES
            or name in used
            or self.recipe(name).source in self.registry.standard()
        ]

    def recipes_of(self, analyses: Iterable[str]) -> list[str]:
        return [x for name in analyses for x in self.plan(name).paths if not names_a_file(x)]

    def present(self, surveys: Iterable[str]) -> list[str]:
        """Return the surveys whose files are in place, and report the others as skipped."""
        surveys = list(surveys)
        for absence in self.absences(surveys):
            self.tell(f"Skipped: {absence}")
        return [survey for survey in surveys if not self.absence(survey)]

    def recoding(self, survey: str, scheme: str | None = None) -> Job:
        if absence := self.absence(survey):
            raise ConfigError(absence)
        tables = [] if survey in DEMO_RECIPES else self.recipe(survey).area_tables
        for table in [table for table in tables if not self.is_at_hand(table)]:
            raise ConfigError(f"The recipe {survey!r} names {table}, but there is no such file.")
        return Job(
            "surveys.recode.recode_named",
            {"raw": self.raw_files(survey)},
            {"name": survey, "scheme": scheme},
            also_reads=[*map(self.as_input, tables)],
            also_follows=meaning(self.recipe_path(survey), scheme),
        )

    def frame_for(self, survey: str, choice: FrameChoice) -> str:
        return choice.path(self.recipe(survey).scheme)

    def _plan(self, name: str) -> Plan:
        if name not in self.config.analyses:
            raise ConfigError(f"{OWN_CONFIG} has no {name!r} under 'estimates'.")
        settings = self.config.analyses[name]
        return plan_analysis(name, settings, self.recipe_path, self.config)

    def _public_tables(self) -> dict[str, TableRequest]:
        """Return the analyses' requests for public tables, by the file that holds each."""
        return {path_of(x): x for name in self.config.estimates for x in self.plan(name).requests}

    def table(self, request: TableRequest) -> str:
        """Register a public table that a study needs, and return its file."""
        self._for_studies[path := path_of(request)] = request
        return path

    def public_table(self, path: str, list_studies: Callable[[], object] = list) -> Job:
        """Return a table's job. A scheduler's node is asked for it before any study has been."""
        if path not in self.public_tables() and path not in self._for_studies:
            list_studies()
        if not (request := self.public_tables().get(path) or self._for_studies.get(path)):
            raise ConfigError(f"No analysis of {OWN_CONFIG} uses {path}.")
        return building(request, self.source_files)

    def framing(self, source: str, year: int, scheme: str) -> Job:
        """Return the job that builds a frame of the states' adults."""
        if not has_places(source, year):
            return building(FrameRequest.of(year=year, scheme=scheme), self.source_files)
        return Job(
            "frames.build.write_frame",
            {"place_table": PLACES.format(source=source, year=year)},
            {"scheme": scheme},
            also_follows=load_schemes().strata(scheme),
        )

    def frames(self) -> list[str]:
        """List the frames that are built for the analyses."""
        plans = map(self.plan, self.config.estimates)
        return [x for plan in plans if not plan.settings.frame.files for x in plan.frames.values()]

    def estimation(self, name: str) -> Job:
        plan = self.plan(name)
        recodings = [self.recoding(x, plan.scheme) for x in plan.paths if not names_a_file(x)]
        tables = [*map(file_of, plan.tables(*plan.questions))]
        for file in [*plan.settings.frame.files, *tables]:
            if not self.is_at_hand(file):
                raise ConfigError(f"estimates.{name} names {file}, but there is no such file.")
        sampling = self.config.sampling_for(plan.settings.methods)
        return Job(
            "pipeline.estimates.estimate",
            {
                "raw": {survey: self.raw_files(survey) for survey in plan.paths},
                "area_tables": [x for job in recodings for x in job.also_reads],
            },
            {"name": name, "settings": plan.settings, "sampling": sampling},
            also_reads=[*map(self.as_input, [*map(Path, plan.frames.values()), *tables])],
            also_follows=[demographic_levels(), *(job.also_follows for job in recodings)],
            snapshot=self.config.analysis_snapshot(name),
        )

    def mistakes(self, name: str) -> list[str]:
        """List what an analysis asks for that its recipes, methods or census cannot give."""
        return shortfalls(self.plan(name), self.config, self.config.frames)

    def unsupported_frames(self) -> Iterator[str]:
        for source, wanted in self.config.frames.items():
            for year, scheme in product(wanted.years, wanted.schemes):
                if gap := refusal(require_source, self.config.frames, source, year, scheme):
                    yield f"frames.{source}: {gap}"


def open_folder(
    model: type[Config],
    overrides: dict[str, Any] | None = None,
    config_files: Iterable[str | Path] = (),
    is_made: IsMade = lambda path: False,
    is_module: bool = False,
) -> Folder:
    """Return the folder if its settings are sound, or raise one error that lists their mistakes.

    A module has just the settings that it is given, since the folder's config is its host's.
    """
    if not is_module:
        model.refuse_stray_files(config_files)
    load_schemes()
    demographic_levels()
    folder = Folder(model.load(overrides, None if is_module else Path()), is_made)
    problems = list(folder.unsupported_frames())
    for name in folder.config.estimates:
        try:
            found = folder.mistakes(name)
        except ConfigError as error:
            found = [str(error)]
        problems += [f"estimates.{name}: {problem}" for problem in found]
    if problems:
        raise ConfigError("\n".join(problems))
    return folder
