"""The dates, regions and recorded level that a survey and frame leave unsaid are filled in here."""

import pandas as pd

from poststrat.core.columns import factor, require
from poststrat.core.errors import DataError
from poststrat.core.levels import postal_code
from poststrat.core.vocabulary import us_states
from poststrat.estimators.components import Tables
from poststrat.estimators.components.time import frame_by_period
from poststrat.estimators.levels import by_level
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.methods.terms import terms_of
from poststrat.estimators.problem.evidence import CATEGORY
from poststrat.estimators.problem.matching import in_frame_terms
from poststrat.estimators.problem.states import FEWEST_US_STATES
from poststrat.estimators.spec import as_list, one
from poststrat.io.dates import as_days, in_periods

US_REGION = "us_region"


def completed(tables: Tables) -> tuple[Tables, list[str]]:
    """Return the completed tables, and the levels of area finer than any that the survey has."""
    spec, survey, frame = _with_days(tables)
    known = list(spec.known.columns) if isinstance(spec.known, pd.DataFrame) else []
    questions = [
        spec.outcome,
        *(name for name in known if name not in [spec.area, *spec.time, CATEGORY]),
    ]
    survey = in_frame_terms(survey, frame, questions, spec.cluster)
    levels = as_list([spec.area, *spec.region])
    is_recorded = [name in survey.columns and bool(survey[name].notna().any()) for name in levels]
    first = is_recorded.index(True) if any(is_recorded) and spec.method != DIRECT else 0
    if first:
        spec = spec.changed(area=levels[first], region=levels[first + 1 :])
        survey = survey.drop(columns=levels[:first], errors="ignore")
    tables = _with_regions(Tables(spec, survey, frame))
    in_terms = [x for text in spec.terms for term in terms_of(spec, text) for x in term.columns]
    for names in [*tables.spec.roles.values(), in_terms]:
        # A column that is misspelled is an error even where the method would not read it.
        absent = [x for x in names if x not in tables.frame and x not in tables.survey]
        is_of_areas = names in (spec.context, spec.coordinates, spec.region)
        require(frame if is_of_areas else survey, absent, "frame" if is_of_areas else "survey")
    return tables, levels[:first]


def _with_days(tables: Tables) -> Tables:
    """Parse the dates. Each table may settle whether the other puts the day or the month first."""
    spec, survey, frame = tables
    if (name := one(spec.time)) is None:
        return tables
    require(survey, [name], "survey")
    in_frame = [x for x in frame.columns if x == name]
    require(frame, in_frame, "frame")
    days = as_days(survey[name], "survey", frame[name].unique() if in_frame else [])
    if in_frame:
        frame = frame.assign(**{name: as_days(frame[name], "frame", survey[name].unique())})
    survey = survey.assign(**{name: in_periods(days, spec.every, "survey")})
    return Tables(spec, survey, frame_by_period(frame, spec))


def _with_regions(tables: Tables) -> Tables:
    """Fill in regions, or neighbours' shared errors would pass for noise that cancels."""
    spec, survey, frame = tables
    name = one(spec.region)
    if len(spec.region) > 1 or name in frame.columns or (not name and spec.keeps_published_model):
        return tables
    areas = factor(frame, spec.area, "frame")
    region_of = dict(us_states()[["state", "region"]].to_numpy())
    shipped = pd.Series([region_of.get(postal_code(x)) for x in areas.labels], areas.labels)
    is_us = shipped.notna().all() and len(shipped) >= FEWEST_US_STATES
    if name is not None and name in survey.columns:
        regions = _of_survey(survey, spec.area, name).reindex(areas.labels)
        if is_us and (regions == shipped)[regions.notna()].all():
            regions = shipped
        # An area that nobody placed stands in a region of its own, with all the doubt of one.
        regions = regions.fillna("unknown: " + regions.index.to_series())
        survey = survey.drop(columns=name)
    elif is_us:
        regions, name = shipped, name or US_REGION
    else:
        return tables
    column = regions.astype("str").array.take(areas.codes)
    return Tables(spec.changed(region=[name]), survey, frame.assign(**{name: column}))


def _of_survey(survey: pd.DataFrame, area: str, name: str) -> "pd.Series[str]":
    require(survey, [area, name], "survey")
    texts = {x: by_level(survey[x], str, "survey") for x in (area, name)}
    pairs = pd.DataFrame(texts).drop_duplicates().replace({"": None, " ": None}).dropna()
    result = pairs.sort_values([area, name]).set_index(area)[name]
    if result.index.has_duplicates:
        twice = result.index[result.index.duplicated()][0]
        raise DataError(
            f"Column {name!r} of the survey puts {area} {twice!r} in both "
            f"{result[twice].iloc[0]!r} and {result[twice].iloc[1]!r}. Give each area one region."
        )
    return result
