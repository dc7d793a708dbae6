"""`poststrat check` gets an analysis's frames here, with nothing downloaded or kept."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from poststrat.analysis.planning.frame_jobs import plain_places
from poststrat.analysis.planning.frames import FrameSets
from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.core.strata import load_schemes
from poststrat.core.vocabulary import shipped_levels, us_states
from poststrat.frames.build import build_frame
from poststrat.frames.plain_tables import harmonise_plain_tables
from poststrat.frames.us.assumptions import load_assumptions
from poststrat.frames.us.registry import postal_by_fips, us_level
from poststrat.frames.us.requests import FIRST_FOUR_RACE_YEAR
from poststrat.surveys.recoded import Recoded


def plain_frame(plan: Plan, sources: FrameSets) -> pd.DataFrame | None:
    """Return the frame from a user's plain tables as they are now, if those are its source."""
    source = plan.settings.frame.source
    if not (source in sources and sources[source].areas):
        return None
    job = plain_places(sources, source, sources[source].years[0])
    with TemporaryDirectory() as folder:
        places = Path(folder, "places.parquet")
        harmonise_plain_tables(**job.inputs, **job.arguments, output=places)
        return build_frame(places, plan.scheme or "none")


def public_stand_in(plan: Plan, surveys: Iterable[Recoded]) -> pd.DataFrame:
    """Return the cells of a public frame that is not built yet, with one person in each."""
    levels = shipped_levels()
    if plan.frame_year(plan.years[-1]) < FIRST_FOUR_RACE_YEAR:
        # The earlier frames count Hispanic people within the three races.
        levels["race"] = [race for race in levels["race"] if race != "hispanic"]
    if "income" in plan.demographics:
        levels["income"] = list(load_assumptions().incomes.values())
    levels["stratum"] = load_schemes().names(plan.scheme or "none")
    cells = pd.MultiIndex.from_product([*levels.values()], names=[*levels]).to_frame(index=False)
    return _areas(plan, surveys).merge(cells, how="cross").assign(n=1)


def _areas(plan: Plan, surveys: Iterable[Recoded]) -> pd.DataFrame:
    """List the areas with no download. An unlisted level has the polls' own, and one per state."""
    level, states = us_level(plan.level), us_states()[["state", "region"]]
    if not level.divides_states:
        return states
    if level.is_listed:
        pairs = [(code, code[:2]) for code in level.seat_codes(plan.lines or 0)]
    else:
        pairs = [(f"{code}000", state) for code, state in postal_by_fips().items()]
        pairs = [pair for pair in pairs if pair[1] not in level.absent]
        shares = [file_of(x) for x in map(plan.shares, plan.recipes) if x]
        tables = [*(x.rows for x in surveys), *map(pd.read_parquet, filter(Path.is_file, shares))]
        for rows in (table.reindex(columns=[plan.area, "state"]) for table in tables):
            # An area whose state is not said is put in one that is estimated.
            rows = rows.astype("str").fillna({"state": (plan.states or ("AL",))[0]})
            pairs += rows.dropna().drop_duplicates().itertuples(index=False, name=None)
    return pd.DataFrame(sorted(set(pairs)), columns=[plan.area, "state"]).merge(states)
