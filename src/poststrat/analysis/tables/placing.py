"""An analysis's respondents are given the areas and strata that their own codes imply."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.core.errors import DataError, listing
from poststrat.core.geography import Geography
from poststrat.core.levels import spelled_like
from poststrat.estimators.problem.placing import POSSIBLE, allotted, unknown_note
from poststrat.frames.us.codes import county_pieces
from poststrat.frames.us.lines import counties_on_other_lines, require_same_lines
from poststrat.frames.us.requests import SharesRequest
from poststrat.surveys.recoded import Recoded


def placed(plan: Plan, name: str, survey: Recoded, tell: Callable[[str], None]) -> Recoded:
    """Check that a poll is on the frame's lines, and add the strata and states that it implies."""
    if plan.lines and plan.area in survey.lines:
        _require_frame_lines(plan, name, survey, plan.lines)
    if plan.strata and "stratum" not in survey.rows:
        strata = pd.read_parquet(file_of(plan.strata)).set_index("county")["stratum"]
        survey = survey.in_scheme(plan.strata.scheme, _of_counties(strata, survey.rows, name))
    request = plan.shares(name)
    if not (request and request.unit == "zip"):
        survey = survey.with_rows(survey.rows.drop(columns="zip", errors="ignore"))
    if not request:
        return survey
    states = _in_main_states(request).groupby(request.unit)["state"].first()
    rows = survey.rows.assign(state=survey.rows[request.unit].map(states))
    known = f"a known {'ZIP code' if request.unit == 'zip' else request.unit} in {name}"
    if note := unknown_note(rows["state"].notna(), known):
        tell(note)
    rows = rows.dropna(subset="state").drop(columns="region", errors="ignore")
    return replace(survey, rows=rows, levels=list(dict.fromkeys([*survey.levels, "state"])))


def in_areas(plan: Plan, name: str, survey: Recoded, seed: int) -> Recoded:
    """Allot a placed poll's respondents to the areas, and drop their ZIP codes."""
    if not (request := plan.shares(name)):
        return survey
    # The rows are in an order that follows from their contents, so no traits need settle it.
    found = allotted(survey.rows[request.unit], _in_main_states(request), pd.DataFrame(), seed)
    rows = survey.rows.assign(**{name: found[name] for name in (request.area, POSSIBLE)})
    rows = rows.dropna(subset=request.area).drop(columns="zip", errors="ignore")
    return replace(survey, rows=rows, levels=list(dict.fromkeys([request.area, *survey.levels])))


def in_frame_terms(rows: pd.DataFrame, frame: pd.DataFrame, geography: Geography) -> pd.DataFrame:
    """Spell the levels as the frame does, and let it place the areas, as it does for the models."""
    rows, area = spelled_like(rows, frame, "survey"), geography.area
    if area not in rows:
        return rows
    around = geography.areas.set_index(area).reindex(rows[area]).set_axis(rows.index)
    return rows.assign(**around.fillna(rows))


def _in_main_states(request: SharesRequest) -> pd.DataFrame:
    """Keep a code that crosses a state's line on its larger side, as states are chosen first."""
    shares, unit = pd.read_parquet(file_of(request)), request.unit
    sides = shares.groupby([unit, "state"], as_index=False)[["share"]].sum()
    main = sides.sort_values("share", kind="stable").drop_duplicates(unit, keep="last")
    return shares.merge(main[[unit, "state"]])


def _require_frame_lines(plan: Plan, name: str, survey: Recoded, lines: int) -> None:
    rows, own = survey.rows, survey.lines[plan.area]
    rows = rows[rows["state"].isin(plan.states or rows["state"])]
    other = counties_on_other_lines(own) if plan.area == "county" else {}
    if absent := sorted(set(rows[plan.area].dropna()) & set(other)):
        raise DataError(
            f"The poll {name!r} has the county {listing(absent)}, which did not exist in {own}. If "
            f"its codes follow another year's counties, say so with `lines: {other[absent[0]]}` "
            "beside the county's variable in a recipe."
        )
    require_same_lines(plan.area, {f"the poll {name!r}": own, "the frame": lines}, rows)


def _of_counties(values: pd.Series, rows: pd.DataFrame, name: str) -> pd.Series:
    """Look up each respondent's county. One of other lines is the county that has most of it."""
    pieces, counties = county_pieces().sort_values("people"), rows["county"]
    most = dict(pieces[["old", "new"]].to_numpy()) | dict(pieces[["new", "old"]].to_numpy())
    found = counties.map(values).fillna(counties.map(most).map(values))
    if unknown := sorted(set(counties[found.isna()].dropna())):
        raise DataError(f"The poll {name!r} has the county {listing(unknown)}, which is not known.")
    return found
