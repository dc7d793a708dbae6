"""An analysis's frames are read, cut to its states and stacked here, for `check` as for a run."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from poststrat.analysis.planning.plan import Plan
from poststrat.core.columns import levels_present, numbers
from poststrat.core.errors import DataError, MissingColumnError, listing
from poststrat.core.geography import Geography
from poststrat.core.limits import MOST_CELLS, refuse_over
from poststrat.estimators.problem.states import FrameStates
from poststrat.frames.own import frame_from_files, read_own_frame
from poststrat.frames.us.lines import require_recorded_lines
from poststrat.io.dates import as_days, in_periods
from poststrat.surveys.pooling import pool
from poststrat.surveys.recoded import Recoded

Frames = Mapping[int, pd.DataFrame]  # by the year that each serves


def read_frames(plan: Plan, surveys: Mapping[str, Recoded]) -> Frames:
    """Read the built frames, or a user's own from its file, which spares the workflow a job."""
    choice = plan.settings.frame
    if choice.margins:
        return dict.fromkeys(plan.years, _from_margins(plan, surveys))
    if choice.file:
        polls = [x.rows for x in surveys.values()]
        own = read_own_frame(
            choice.file, area=plan.area, time=plan.settings.time, polls=polls, **choice.file_options
        )
        return dict.fromkeys(plan.years, own)
    tables = {file: pd.read_parquet(file) for file in set(plan.frames.values())}
    return {year: tables[file] for year, file in plan.frames.items()}


def _from_margins(plan: Plan, surveys: Mapping[str, Recoded]) -> pd.DataFrame:
    """Learn from all the polls. Until one can be read, `check` builds the frame without."""
    choice, learning = plan.settings.frame, {}
    polls = [x.rows for x in surveys.values()]
    if surveys:
        rows = pool({name: x.only([]) for name, x in surveys.items()}, []).rows
        learning = {"survey": rows, "weights": "weight" if "weight" in rows else None}
    try:
        return frame_from_files(
            choice.margins, choice.national, choice, plan.area, choice.columns, polls, **learning
        )
    except MissingColumnError as error:
        if error.table != "survey":
            raise
        raise DataError(
            f"The margins have {error.column!r}, which is not among the poll's demographics. List "
            "it there, or leave that margin out."
        ) from None


def within_states(
    plan: Plan, surveys: Mapping[str, Recoded], frames: Frames
) -> tuple[dict[str, Recoded], Frames]:
    """Return the polls and the frames, within the states that are to be estimated."""
    wholes = {year: FrameStates(frame, plan.area) for year, frame in frames.items()}
    first = wholes[plan.years[0]]
    everyone = pd.concat([pd.DataFrame(), *(survey.rows for survey in surveys.values())])
    if not (states := first.chosen(plan.settings.states, everyone, ["psu"], ["weight"])):
        return dict(surveys), frames
    kept = {name: x.with_rows(first.survey_in(states, x.rows)) for name, x in surveys.items()}
    return kept, {year: whole.frame_in(states) for year, whole in wholes.items()}


def _of_year(plan: Plan, frame: pd.DataFrame, year: int, days: "pd.Series[str]") -> pd.DataFrame:
    """Return a year's rows, with their time. A user's frame may have times of its own."""
    if (time := plan.settings.time) != "date":
        frame = frame if time in frame else frame.assign(year=year)
        years = numbers(frame, "year", "frame")
        frame = frame.assign(year=years.astype(int))
    else:
        if time not in frame:
            days = days[days.str.startswith(str(year))]
            refuse_over(len(days) * len(frame), MOST_CELLS, "The frame of all days", "rows")
            return frame.merge(days.rename(time), how="cross")
        frame = frame.assign(date=as_days(frame["date"], "frame"))
        years = pd.to_numeric(frame["date"].str[:4], errors="coerce").to_numpy()
    if not (chosen := years == year).any():
        held = listing(sorted(levels_present(frame, str(time))))
        raise DataError(f"The frame has no rows of {year}, only of {held}.")
    return frame.loc[np.asarray(chosen, bool)]


def stacked(plan: Plan, frames: Frames, surveys: Mapping[str, Recoded]) -> pd.DataFrame:
    """Return one frame, with a column of years or days if the analysis tells them apart."""
    first, *_ = frames.values()
    require_recorded_lines(plan.area, plan.lines, first.attrs.get("lines"), "the frame", first)
    if plan.lines:
        first.attrs.setdefault("lines", plan.lines)
    if not plan.settings.time:
        return first
    dated = [x.rows for x in surveys.values() if "date" in x.rows]
    polled = {day for rows in dated for day in levels_present(rows, "date")}
    # Until a poll can be read, a day of each year stands in for `check`.
    days = pd.Series(sorted(polled) or [f"{year}-01-01" for year in frames], dtype="str")
    # A period's first day of interviews stands for it, so a week at New Year has a frame.
    days = days[~in_periods(days, plan.settings.every, "poll").duplicated()]
    years = [_of_year(plan, frame, year, days) for year, frame in frames.items()]
    frame = pd.concat(years, ignore_index=True)
    frame.attrs = first.attrs
    return frame


def geography_of(plan: Plan, frame: pd.DataFrame) -> Geography:
    enclosing = [x for x in plan.enclosing if plan.settings.region or x in frame]
    return Geography.of_frame(frame, [plan.area, *enclosing])
