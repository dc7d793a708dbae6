"""Apply a recipe to its raw files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from poststrat.core.errors import ConfigError, DataError, listing, warn
from poststrat.core.polls import divisions, refuse_lost_polls
from poststrat.core.vocabulary import us_states
from poststrat.surveys.account import Account
from poststrat.surveys.answers import (
    decode_answers,
    outcome_columns,
    question_account,
    refuse_doubtful_values,
)
from poststrat.surveys.areas import area_lookup, decode_areas
from poststrat.surveys.blocks import Clusters, Coded, Dates, Demographic
from poststrat.surveys.catalogue import recipe_for_job
from poststrat.surveys.coarsening import load_in_scheme
from poststrat.surveys.codes import as_code, not_negative, positive, present, show
from poststrat.surveys.dates import decode_dates
from poststrat.surveys.decoder import Decoder, among
from poststrat.surveys.local_areas import decode_local_areas, decode_zip_codes
from poststrat.surveys.raw import Raw, RawFiles, read_dataset, read_joined
from poststrat.surveys.recipe import Recipe
from poststrat.surveys.recoded import CLUSTER_CODES, Recoded, renumbered
from poststrat.surveys.weights import decode_weights, for_all_polls


def recode(
    recipe: Recipe, raw_paths: str | Path | Sequence[str | Path] = ()
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the survey in the shared vocabulary, and an account of the raw rows."""
    paths = [raw_paths] if isinstance(raw_paths, str | Path) else raw_paths
    survey, account = recode_for_pool(recipe, paths)
    return survey.as_table(), account


def recode_for_pool(
    recipe: Recipe, paths: Sequence[str | Path], shares_clusters: bool = False
) -> tuple[Recoded, pd.DataFrame]:
    """Recode a survey. If its clusters are shared, keep their raw codes, in memory alone."""
    if problem := recipe.origin_problem(recipe.year):
        warn(problem)
    raw = _read(recipe, paths)
    decoder = Decoder(raw, recipe.cluster.variable if recipe.cluster else None)
    read = len(raw.rows) + raw.faulty
    account: Account = [("rows", "read", read, "")]
    if recipe.cards and recipe.cards.faulty == "drop":
        account.append(("cards", "dropped", raw.faulty, "a card is missing or doubled"))
    years = _years(recipe, decoder)
    if recipe.year_variable or recipe.last_year:
        decoder.rows = decoder.rows[years.isin(recipe.years)]
        account.append(("year", "dropped", len(raw.rows) - len(decoder.rows), "of other years"))

    for name, rule in recipe.filters.items():
        verdict_of, fault = among(rule.meanings()), "in neither keep nor drop"
        kept = decoder.decode(f"filter {name}", rule.variable, verdict_of, fault=fault) == "keep"
        decoder.rows = decoder.rows[kept]
        account.append((name, "dropped", int((~kept).sum()), f"filter on {rule.variable}"))

    survey = _background(recipe, decoder, years[decoder.rows.index].astype(int))
    file = pd.Series(np.take(raw.file_names, raw.origins[survey.index]), survey.index, "str")
    polls = survey.filter(["firm", "date"]).assign(**{"poll": file} if raw.file_names[1:] else {})
    if recipe.weight:
        position = len(survey.columns.drop(["firm", "date"], errors="ignore"))
        survey.insert(position, "weight", decode_weights(recipe.weight, decoder, polls))
    answers = {
        name: decode_answers(name, block, decoder) for name, block in recipe.questions.items()
    }
    shared = _shared(recipe.cluster, decoder) if shares_clusters and recipe.cluster else {}
    decoder.raise_problems()

    for name, question in recipe.questions.items():
        refuse_doubtful_values(name, question, answers[name][0], raw)
    if recipe.state:
        cause = f"its column {recipe.state.variable!r} of {raw.name} gives no state"
        advice = "To leave a poll out, use a filter."
        refuse_lost_polls(polls, survey["state"].isna().to_numpy(), cause, advice)
    if recipe.weight:
        survey["weight"], given_ones = for_all_polls(
            survey["weight"], recipe.weight.variable, polls, raw
        )
        account += given_ones
    for column in survey.columns.intersection(["state", "weight"]):
        account.append((column, "dropped", int(survey[column].isna().sum()), f"no {column}"))
        survey = survey.dropna(subset=column)
    if survey.empty:
        losses = ", ".join(f"{item} drops {rows:,}" for item, _, rows, _ in account[1:])
        raise DataError(f"The recipe keeps none of the {read:,} rows of {raw.name}: {losses}.")
    account.append(("rows", "kept", len(survey), ""))
    for column in survey.columns.drop(["state", "region", "weight", "year"], errors="ignore"):
        note = "these rows are kept, since a model may not use this column"
        account.append((column, "missing", int(survey[column].isna().sum()), note))

    if "poll" not in [*survey, *recipe.outcomes] and _a_file_lacks_a_column(survey, polls):
        survey["poll"] = file  # so that a model which needs that column cannot lose the file
    for name, question in recipe.questions.items():
        values, unsure = (column[survey.index] for column in answers[name])
        account += question_account(name, question, values, unsure)
        survey = survey.join(outcome_columns(name, question, values))

    survey = renumbered(survey.assign(**shared), [*recipe.outcomes, *shared], recipe.levels)
    table = pd.DataFrame(account, columns=["item", "status", "rows", "note"])
    return Recoded.by_recipe(survey, recipe), table


def recode_named(name: str, raw: list[str], scheme: str | None) -> dict[str, pd.DataFrame]:
    """Do the workflow's job that recodes a survey. No ZIP code is read, so none is written."""
    recipe = load_in_scheme(recipe_for_job(name), scheme)
    survey, account = recode(recipe.model_copy(update={"zip": None}), raw)
    return {"survey": survey, "account": account}


def _read(recipe: Recipe, paths: Sequence[str | Path]) -> Raw:
    if recipe.dataset and not paths:
        return read_dataset(recipe.dataset, recipe.variables)
    if recipe.join:
        return read_joined(list(map(Path, paths)), recipe.join, recipe.variables)
    background = recipe.background_variables
    files = RawFiles(
        list(map(Path, paths)), recipe.members, recipe, recipe.cards, recipe.keeps_missing_codes
    )
    return files.read(background, [name for name in recipe.variables if name not in background])


def _years(recipe: Recipe, decoder: Decoder) -> "pd.Series":
    """Return each raw row's year, where it has one."""
    if variable := recipe.year_variable:
        years = decoder.decode("year", variable, positive, fault="not a year", measured=True)
        years = years.astype(float)
    elif recipe.last_year and isinstance(recipe.date, Dates):
        variable = recipe.date.variable
        years = decode_dates(recipe.date, decoder).astype("datetime64[ms]").dt.year
    else:
        return pd.Series(recipe.year, decoder.rows.index)
    if not years.isin(recipe.years).any():
        wanted = " to ".join(map(str, filter(None, (recipe.year, recipe.last_year))))
        held = listing([show(as_code(x)) for x in sorted(years.dropna().unique())], most=50)
        raise DataError(
            f"{decoder.origin} has no rows of {wanted}. Its column {variable!r} holds "
            f"{held or 'no years'}."
        )
    return years


def _areas(recipe: Recipe, decoder: Decoder) -> pd.DataFrame:
    """Return the columns of areas, finest first."""
    survey = pd.DataFrame(index=decoder.rows.index)
    for level, areas in recipe.areas.items():
        survey[level] = decode_areas(level, areas, decoder)
    if "state" not in recipe.levels:
        return survey
    states = pd.Series(None, survey.index, "str")
    regions = dict(us_states()[["state", "region"]].to_numpy())
    if block := recipe.state:
        state_of, regions = area_lookup(block)
        states = decoder.decode("state", block.variable, state_of, block.missing).astype("str")
    for level, local in recipe.local_areas.items():
        found = decode_local_areas(level, local, local.lines or recipe.year, states, decoder)
        survey[level], states = found[level], found["state"]
    survey["state"] = states
    if regions and "region" not in survey:
        survey["region"] = states.map(regions)
    return survey


def _clusters(block: Clusters, decoder: Decoder) -> "pd.Series":
    parts = [
        decoder.decode("cluster", part.variable, present, part.missing, measured=True)
        for part in filter(None, (block, block.within))
    ]
    return parts[0] if len(parts) == 1 else parts[0].groupby(parts, sort=False).ngroup()


def _shared(block: Clusters, decoder: Decoder) -> dict[str, "pd.Series[float]"]:
    """Return the column of raw codes by which a pool matches clusters across surveys."""
    if block.within:
        raise ConfigError("Clusters that are numbered within another variable cannot be shared.")
    fault = "shared clusters need numeric codes from 0 up, alike in each survey, but it has"
    codes = decoder.decode("cluster", block.variable, not_negative, block.missing, fault, True)
    return {CLUSTER_CODES: codes.astype(float)}


def _background(recipe: Recipe, decoder: Decoder, years: "pd.Series[int]") -> pd.DataFrame:
    """Decode every column but the weights and answers. `psu` still holds the raw clusters."""
    survey = _areas(recipe, decoder)
    if recipe.zip:
        survey["zip"] = decode_zip_codes(recipe.zip, decoder)
    if block := recipe.stratum:
        stratum_of = among(block.strata(recipe.scheme))
        survey["stratum"] = decoder.decode(
            "stratum", block.variable, stratum_of, block.missing
        ).astype("str")
    if recipe.cluster:
        survey["psu"] = _clusters(recipe.cluster, decoder)
    for name, demographic in recipe.demographics.items():
        survey[name] = demographic_of(name, demographic, decoder, years)
    if firm := recipe.firm:
        survey["firm"] = firm if isinstance(firm, str) else _levels("firm", firm, decoder)
    if date := recipe.date:
        survey["date"] = decode_dates(date, decoder) if isinstance(date, Dates) else date
        survey["date"] = survey["date"].astype("datetime64[ms]")
    if recipe.last_year:
        survey["year"] = years
    return survey


def _a_file_lacks_a_column(survey: pd.DataFrame, polls: pd.DataFrame) -> bool:
    for files in divisions(polls.loc[survey.index].filter(["poll"])):
        gaps = survey.drop(columns=["psu", "firm", "date"], errors="ignore").isna()
        if any(files.wholly(gap.to_numpy()).any() for _, gap in gaps.items()):
            return True
    return False


def _levels(name: str, block: Coded, decoder: Decoder) -> "pd.Series[str]":
    level_of = among(block.codes.items())
    return decoder.decode(name, block.variable, level_of, block.missing).astype("str")


def _from_birth_years(
    name: str, block: Coded, decoder: Decoder, years: "pd.Series[int]"
) -> "pd.Series[str]":
    everyone, levels = decoder.rows, pd.Series(None, years.index, "str")
    for year in years.unique().tolist():
        born = {level: codes.subtracted_from(year) for level, codes in block.codes.items()}
        decoder.rows = everyone[years == year]
        levels[years == year] = _levels(name, block.model_copy(update={"codes": born}), decoder)
    decoder.rows = everyone
    return levels


def demographic_of(
    name: str, block: Demographic, decoder: Decoder, year: "int | pd.Series[int]"
) -> "pd.Series[str]":
    if block.from_birth_year:
        levels = _from_birth_years(name, block, decoder, pd.Series(year, decoder.rows.index))
    else:
        levels = _levels(name, block, decoder)
    for override in block.overrides:
        level_of, fault = among(override.codes.items()), "neither mapped nor declared unchanged"
        new = decoder.decode(name, override.variable, level_of, override.unchanged, fault)
        open_to_change = levels.isin(override.only) if override.only else True
        replaced = new.notna() & ~levels.isin(override.unless) & open_to_change
        levels = levels.mask(replaced, new.astype("str"))
    return levels
