"""An analysis's covariates are chosen here, with the table and the year that give each."""

from collections.abc import Iterator
from dataclasses import dataclass

from poststrat.analysis.planning.public_tables import Table, refusal
from poststrat.analysis.planning.scope import Scope
from poststrat.estimators.context.request import OpinionRequest
from poststrat.estimators.spec import ALL_KNOWN, KNOWN, LAST_VOTE
from poststrat.frames.us.registry import divides_states
from poststrat.frames.us.requests import SHARES, ContextRequest, ResultsRequest

OF_STATE = "state_"


@dataclass(frozen=True)
class Covariates:
    """One table gives these covariates, for one year."""

    table: Table
    year: int
    columns: list[str]
    prefix: str = ""  # before each in the model


def covariate_names(scope: Scope) -> list[str]:
    """List the covariates that go by their own names. The last vote is the default."""
    settings = scope.settings
    if settings.context is not None:
        return [name for name in settings.context if name != ALL_KNOWN]
    # Without the vote, most areas would differ by their demographics alone.
    if settings.context_file or not (scope.has_us_frame and scope.in_us):
        return []
    is_keyed = scope.lines and settings.frame.source == "census_api"
    if is_keyed and refusal(ResultsRequest.of(**scope.on_lines).sources):
        return []  # The Census API has areas whose votes are not known.
    tables = (ContextRequest(year=year, shares=False) for year in (scope.year, *scope.years))
    return [LAST_VOTE] if scope.lines or not any(refusal(x.sources) for x in tables) else []


def tables_by_year(scope: Scope, names: list[str], has_auto: bool) -> dict[int, list[Covariates]]:
    """Each year's frame takes these covariates, or else must hold the columns itself."""
    known, time = [*_all_known(scope, has_auto)], scope.settings.time
    return {x: [*_named(scope, names, x if time else scope.year), *known] for x in scope.years}


def _named(scope: Scope, names: list[str], year: int) -> Iterator[Covariates]:
    """Yield a year's covariates. In the US, a table with none still gives coordinates."""
    if file := scope.settings.context_file:
        yield Covariates(file, year, names)
    if file or not scope.in_us:
        return
    wider = [x for x in names if x.startswith(OF_STATE) and divides_states(scope.area)]
    year = year if names else scope.years[0]
    parts = {"": (scope.areas_in(year), [x for x in names if x not in wider])}
    if wider:
        parts[OF_STATE] = {"year": year}, [x.removeprefix(OF_STATE) for x in wider]
    for prefix, (areas, columns) in parts.items():
        request = ContextRequest.of(**areas, shares=not SHARES.keys().isdisjoint(columns))
        if columns or not refusal(request.sources):
            yield Covariates(request, year, columns, prefix)


def _all_known(scope: Scope, has_auto: bool) -> Iterator[Covariates]:
    """Yield all that is known of the areas, if it is asked for or is the default of `auto`.

    It is the first year's in every year, so that a new source cannot pass for a change.
    """
    settings = scope.settings
    is_public = scope.has_us_frame and settings.frame.source == "public"
    is_default = has_auto and is_public and settings.context is None and not settings.context_file
    is_asked = ALL_KNOWN in (settings.context or [])
    if scope.in_us and (is_asked or is_default):
        request = OpinionRequest.of(**scope.areas_in(scope.year))
        if is_asked or not refusal(request.sources):
            yield Covariates(request, request.year, request.columns(), KNOWN)
