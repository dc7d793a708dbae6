"""An analysis's frame is split here by party, past vote or turnout."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.analysis.planning.public_tables import file_of
from poststrat.analysis.settings import TURNOUT, Extension
from poststrat.analysis.tables.area_results import read_by_area
from poststrat.core.columns import levels_present
from poststrat.core.errors import ConfigError, DataError, listing
from poststrat.frames.extension import extend_frame
from poststrat.surveys.recoded import Recoded

PARTIES = {"democrat", "republican"}
# Votes can exceed a small county's estimated adults.
MOST_TURNOUT = 0.98


def extended(
    plan: Plan, frame: pd.DataFrame, survey: Recoded, tell: Callable[[str], None]
) -> pd.DataFrame:
    """Extend the frame by each variable, learned from the demographics and earlier variables."""
    frame, rows = survey.matching(frame), survey.rows
    learned_from = [*plan.demographics, *["stratum"] * ("stratum" in rows and "stratum" in frame)]
    weights = "weight" if "weight" in rows else None
    # The frame may group the areas in its own way.
    rows = rows.drop(columns="region", errors="ignore")
    for name, extension in plan.settings.extend.items():
        if extension.is_public:
            election = extension.election or (plan.year - 1) // 4 * 4
            shares, lacking = _vote_shares(plan, frame, election)
            if lacking:
                tell(f"{lacking}, so the frame's {name} there is their state's.")
            totals = _of_election(plan, extension, shares, name, levels_present(rows, name))
        else:
            totals = read_by_area(
                extension.totals, frame, plan.area, plan.lines, polled=rows[[name]]
            )
        frame = extend_frame(
            frame, totals, name, survey=rows, demographics=learned_from, weights=weights
        )
        learned_from = [*learned_from, name]
    return frame


def _results(plan: Plan, frame: pd.DataFrame, level: str, election: int) -> pd.DataFrame:
    """Return by area the Democrats' `value`, and the two parties' share of people and of votes."""
    results = pd.read_parquet(file_of(plan.results(level)))
    results = results[results["year"] == election].set_index(level)
    people = frame.groupby(level)["n"].sum()
    table = results[["value"]].reindex(people.index)
    return table.assign(voting=results["n"] / people, major=results["n"] / results["total"])


def _of_election(
    plan: Plan, extension: Extension, shares: pd.DataFrame, name: str, levels: set[str]
) -> pd.DataFrame:
    """Return each area's `share` of each level, from an election's results."""
    turnout = shares.pop("turnout").clip(upper=MOST_TURNOUT)
    of_voters = plan.has_us_frame and plan.population == "voters"
    if extension.totals == TURNOUT:
        if levels != {"yes", "no"} or of_voters:
            raise ConfigError(
                f"`turnout` needs a binary question and a frame of adults or citizens, but "
                f"{name!r} has {listing(sorted(levels))}, and the frame counts {plan.population}."
            )
        shares = pd.DataFrame({"yes": turnout, "no": 1 - turnout})
    elif not PARTIES <= levels <= {*PARTIES, "other", "none"}:
        raise ConfigError(
            f"`elections` needs {name!r} to have the levels 'democrat', 'republican' and perhaps "
            f"'other' and 'none', but it has {listing(sorted(levels))}."
        )
    elif "none" not in levels and not of_voters:
        raise ConfigError(
            f"Not everyone in the frame voted, so {name!r} needs the level 'none'. Or set "
            "`population: voters`."
        )
    else:
        if "other" not in levels:
            shares = shares.drop(columns="other").div(1 - shares["other"], axis=0)
        if "none" in levels:
            shares = shares.mul(turnout, axis=0).assign(none=1 - turnout)
    return shares.melt(var_name=name, value_name="share", ignore_index=False).reset_index()


def _vote_shares(plan: Plan, frame: pd.DataFrame, election: int) -> tuple[pd.DataFrame, str]:
    """Return by area the parties' shares and the turnout, and say which areas have no results."""
    own = _results(plan, frame, plan.area, election)
    states = own.index if plan.area == "state" else frame.groupby(plan.area)["state"].first()
    filled = own.fillna(
        _results(plan, frame, "state", election).loc[list(states)].set_axis(own.index)
    )
    lacking = own.index[own["value"].isna()]
    said = f"There are no results of {election} for {plan.area} {listing(lacking)}"
    if len(lacking) > len(own) / 2 or filled.isna().any(axis=None):
        raise DataError(f"{said}.")
    major = np.minimum(filled["major"], 1)
    parts = {"democrat": filled["value"] * major, "republican": (1 - filled["value"]) * major}
    shares = pd.DataFrame(parts | {"other": 1 - major, "turnout": filled["voting"] / major})
    return shares, said if len(lacking) else ""
