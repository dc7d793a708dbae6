"""`poststrat check`: all that can be known to be wrong without a fit or a download."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from poststrat.columns import require
from poststrat.errors import ConfigError, DataError, PoststratError, listing
from poststrat.estimators.matching import complete_respondents
from poststrat.frames.own import read_own_frame
from poststrat.frames.schemes import load_schemes
from poststrat.multilevel.prediction import require_levels
from poststrat.pipeline.analyses import ELECTION_SHARES, STATE_CONTEXT, Plan
from poststrat.pipeline.config import (
    CONFIG_FILE,
    Config,
    config_content,
    load_config,
    refuse_stray_config,
)
from poststrat.pipeline.estimation import Estimation
from poststrat.pipeline.recipes import OWN_RECIPES
from poststrat.pipeline.study import Study
from poststrat.settings import validate
from poststrat.studies.area_results import read_history, read_known, refuse_reversed
from poststrat.studies.context import with_context
from poststrat.studies.tiles import map_tiles
from poststrat.surveys.pooling import pool, recode_for_pool
from poststrat.surveys.recipe import Recipe
from poststrat.vocabulary import shipped_levels, us_states


@dataclass
class Findings:
    problems: dict[str, str] = field(default_factory=dict)  # where each was first met
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def noting(self, where: str = "") -> Iterator[None]:
        """Record a problem or a warning of the block, and go on."""
        with warnings.catch_warnings():
            warnings.showwarning = lambda text, *_, **__: self.notes.append(f"{where}{text}")
            try:
                yield
            except (PoststratError, OSError) as error:
                self.problems.setdefault(str(error), where)


def check_study() -> Findings:
    """Check the study in the working directory."""
    found, config = Findings(), None
    with found.noting():
        refuse_stray_config()
    with found.noting():
        config = load_config()
    study = Study(config or _usable_part(found))
    found.problems |= dict.fromkeys(study.unsupported_frames(), "")
    own = [name for name, path in study.recipes.items() if path.parent == OWN_RECIPES]
    surveys: dict[str, pd.DataFrame] = {}
    for name in dict.fromkeys([*own, *study.config.elections.polls]):
        with found.noting():
            if absence := study.absence(name):
                found.notes.append(absence)
            elif name in own and not study.recipe(name).source:
                recipe = study.recipe(name)
                surveys[name] = recode_for_pool(recipe, study.raw_files(name), False)
    if not study.config.estimates and config:
        found.notes.append("config/config.yaml names nothing under 'estimates'.")
    for name in study.config.estimates:
        with found.noting(f"estimates.{name}: "):
            _check_analysis(study, study.plan(name), surveys, found)
    return found


def _usable_part(found: Findings) -> Config:
    """The defaults with each analysis that can be read, so that one mistake hides no others."""
    content: dict[str, Any] = {}
    with found.noting():
        content = config_content()
    usable = config_content(None)
    analyses = content.get("estimates")
    parts = [{"variants": content.get("variants")}, {"frames": content.get("frames")}]
    for name, entry in analyses.items() if isinstance(analyses, dict) else []:
        if isinstance(entry, dict):
            known = {key: entry[key] for key in entry.keys() & Estimation.model_fields}
            parts.append({"estimates": {name: known}})
    for part in parts:
        trial = usable | part
        if "estimates" in part:
            trial["estimates"] = usable.get("estimates", {}) | part["estimates"]
        try:
            validate(Config, trial, "")
        except ConfigError:
            continue
        usable = trial
    return validate(Config, usable, CONFIG_FILE)


def _check_analysis(
    study: Study, plan: Plan, recoded: dict[str, pd.DataFrame], found: Findings
) -> None:
    where, settings = f"estimates.{plan.name}: ", plan.settings
    for problem in study.mistakes(plan.name):
        found.problems.setdefault(problem, where)
    frame, sample, surveys = None, None, {}
    with found.noting(where):
        frame = _frame_levels(plan)
        if frame is None:
            found.notes.append(
                f"{where}{plan.frame} is not built yet, so its levels are unchecked."
            )
    for name, recipe in plan.recipes.items():
        with found.noting(where):
            raw, shares = study.raw_files(name), any(name in g for g in settings.shared_clusters)
            if absence := study.absence(name):
                raise DataError(absence)
            if name in recoded and not shares and recoded[name].attrs["scheme"] == recipe.scheme:
                surveys[name] = recoded[name]
            elif all(Path(file).is_file() for file in raw):
                surveys[name] = recode_for_pool(recipe, raw, shares)
            else:
                found.notes.append(
                    f"{where}{name} is not downloaded yet, so its codes are unchecked."
                )
        if frame is not None:
            _match_levels(plan, name, recipe, surveys.get(name), frame, found)
    if frame is not None:
        _check_area_tables(plan, frame, found)
    if len(surveys) == len(plan.recipes):
        with found.noting(where):
            sample = pool(surveys, settings.shared_clusters)
    _check_results(plan, frame["state"] if frame else [], sample, found)
    if sample is not None:
        for question in plan.questions:
            for column in sample.attrs["questions"].get(question, []):
                with found.noting(f"{where}{column}: "):
                    needed = [name for name in plan.demographics if name in sample]
                    if complete_respondents(sample, column, needed)[0][column].nunique() < 2:
                        raise DataError(f"Every answer in column {column!r} is the same.")


def _check_results(
    plan: Plan, areas: list[str], sample: pd.DataFrame | None, found: Findings
) -> None:
    """Read the files of `history` and `known` as a run would."""
    where, recipes = f"estimates.{plan.name}: ", plan.recipes.values()
    year = min(recipe.year for recipe in recipes)
    types = {name: block.type for recipe in recipes for name, block in recipe.questions.items()}

    def at_hand(path: Path) -> bool:
        if path.is_file():
            return True
        if path != Path(ELECTION_SHARES):
            raise ConfigError(f"There is no file {path}.")
        found.notes.append(f"{where}{path} is not built yet, so it is unchecked.")
        return False

    for question in plan.settings.history:
        with found.noting(where):
            if (path := plan.fits(question).history) and at_hand(path):
                read_history(path, year, areas, types.get(question) == "binary")
    with found.noting(where):
        known = plan.settings.known and plan.fits(plan.settings.known.question).known
        if known and at_hand(known.results):
            table = read_known(known.results, year, areas, types.get(known.question) == "binary")
            if sample is not None and known.question in sample:
                refuse_reversed(sample, known.question, table, known.results)


def _frame_levels(plan: Plan) -> dict[str, list[str]] | None:
    choice = plan.settings.frame
    if choice.file:
        frame = read_own_frame(choice.file, choice.columns, choice.levels)
    elif Path(plan.frame).is_file():
        frame = pd.read_parquet(plan.frame)
    elif choice.source == "public":
        levels = shipped_levels()
        # The public frames count Hispanic people within the three races.
        levels["race"] = [race for race in levels["race"] if race != "hispanic"]
        strata = [stratum.name for stratum in load_schemes().strata(plan.scheme or "none")]
        return levels | {"state": list(us_states()["state"]), "region": [], "stratum": strata}
    else:
        return None
    return {name: sorted(map(str, frame[name].unique())) for name in frame.columns.drop("n")}


def _match_levels(
    plan: Plan,
    name: str,
    recipe: Recipe,
    survey: pd.DataFrame | None,
    frame: dict[str, list[str]],
    found: Findings,
) -> None:
    """Set the levels in the data, or failing that those in the recipe, against the frame's."""
    where = f"estimates.{plan.name}, survey {name}: "
    declared = {
        x: block.levels for x, block in recipe.demographics.items() if x in plan.demographics
    }
    if recipe.stratum and "stratum" in frame:
        declared["stratum"] = [level for level, _ in recipe.stratum.strata(recipe.scheme)]
    for column, levels in {"state": [], **declared}.items():
        with found.noting(where):
            require(pd.DataFrame([dict.fromkeys(frame)]), [column], "frame")
            given = levels if survey is None else list(survey[column].dropna().unique())
            require_levels(column, sorted(set(given)), frame[column])
            if levels and (unused := sorted(set(frame[column]) - set(levels))):
                found.notes.append(
                    f"{where}The frame has {column} {listing(unused)}, which the recipe gives to "
                    "nobody. Make sure that both define the levels alike."
                )


def _check_area_tables(plan: Plan, frame: dict[str, list[str]], found: Findings) -> None:
    where, settings = f"estimates.{plan.name}: ", plan.settings
    with found.noting(where):
        map_tiles(frame["state"], settings.map_file)
    with found.noting(where):
        if plan.context_file != STATE_CONTEXT or Path(STATE_CONTEXT).is_file():
            areas = pd.DataFrame({**dict.fromkeys(frame, ""), "state": frame["state"]})
            year = min(recipe.year for recipe in plan.recipes.values())
            with_context(areas, plan.context_file, settings.context, year)
