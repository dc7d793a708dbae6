"""This module decides which US states a poll can speak for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import pandas as pd

from poststrat.core.columns import as_numbers, factorized, level_name, require
from poststrat.core.errors import ConfigError, listing, warn
from poststrat.core.levels import postal_code, respelled
from poststrat.estimators.levels import by_level
from poststrat.estimators.spec import Names, Spec
from poststrat.frames.us.lines import state_of_area
from poststrat.frames.us.registry import us_level, us_levels
from poststrat.layout import CONFIG_DIR

ALL_STATES = "all"
# Fewer matches could be another country's codes: Brazil shares six with the United States.
FEWEST_US_STATES = 10
# Under this fraction of a state's share of the people, its respondents were reached by accident.
STRAY_FRACTION = 0.1
_OFTEN_LEFT_OUT = {"AK", "HI", "DC"}


class StatesWarning(UserWarning):
    """The estimates are for some of the frame's states, or of the survey's."""


@dataclass(frozen=True)
class FrameStates:
    """A frame's states are in its column `state`, or else are its areas."""

    frame: pd.DataFrame
    area: str

    @property
    def column(self) -> str:
        return "state" if "state" in self.frame else self.area

    @cached_property
    def of_cells(self) -> "pd.Series[str]":
        return _postal_codes(self.frame, self.column)

    @cached_property
    def codes(self) -> list[str]:
        return sorted(self.of_cells.dropna().unique())

    @property
    def short_of_nation(self) -> list[str] | None:
        """This lists the states, if the frame holds nothing else and is not of the whole nation."""
        is_short = set(_adults().index) - {*self.codes} - _OFTEN_LEFT_OUT
        return self.codes if is_short and self.of_cells.notna().all() else None

    def of_respondents(self, survey: pd.DataFrame) -> "pd.Series[str]":
        """Return each respondent's state, from their area if they give no state."""
        states = _postal_codes(survey, self.column)
        has_areas = all(list(x.columns).count(self.area) == 1 for x in (survey, self.frame))
        if states.notna().all() or self.area == self.column or not has_areas:
            return states
        pairs = pd.DataFrame({"area": self.frame[self.area], "state": self.of_cells})
        pairs = pairs.drop_duplicates().drop_duplicates("area", keep=False)
        state_of = dict(zip(map(level_name, pairs["area"]), pairs["state"], strict=True))

        def state(area: str) -> str | None:
            # A frame of a few states lacks the others' areas, whose codes may say where they are.
            is_other = self.codes and area not in state_of
            return state_of_area(self.area, area) if is_other else state_of.get(area)

        areas = respelled(survey[self.area], state_of, "survey")
        return states.fillna(by_level(areas, state, "survey"))

    def polled(
        self, survey: pd.DataFrame, cluster: Sequence[str] = (), weights: Sequence[str] = ()
    ) -> list[str] | None:
        """Return the states that a poll was taken in, or None if it stands for the whole frame.

        A sample of the whole misses small states, but reaches the states of most of the people.
        What a small or clustered one misses by chance counts as reached: by Good and Turing's
        estimate, that is the share of its sampling units that are alone in their state.
        """
        rows = survey.reset_index(drop=True)
        sample = pd.DataFrame({"state": self.of_respondents(rows), "unit": rows.index, "weight": 1})
        for name in rows.columns.drop_duplicates(keep=False):
            if name in weights:
                sample["weight"] = pd.to_numeric(rows[name], errors="coerce").fillna(1).abs()
            elif name in cluster and name not in (self.column, self.area):
                codes = factorized(rows[name], "survey")[0]
                sample["unit"] = sample["unit"].where(codes < 0, -1 - codes)
        states = sample[sample["state"].isin(self.codes)].groupby("state")
        people = _adults()[self.codes] / _adults()[self.codes].sum()
        weight, units = states["weight"].sum(), states["unit"].nunique()
        is_meant = weight > STRAY_FRACTION * people[weight.index] * weight.sum()
        reached = weight.index[is_meant & (states.size() > 1)]
        if reached.empty or people[reached].sum() + (units == 1).sum() / units.sum() > 1 / 2:
            return None
        return list(reached)

    def chosen(
        self,
        asked: Names,
        survey: pd.DataFrame,
        cluster: Sequence[str] = (),
        weights: Sequence[str] = (),
    ) -> list[str] | None:
        """Return the states that were `asked` for, or else those `polled`. None stands for all."""
        # A national poll reaches states that have no such areas, as Nebraska has no house.
        has_gaps = self.area in us_levels() and us_level(self.area).absent
        every = self.codes if has_gaps and self.codes else None
        if asked is None:
            is_us = len(self.codes) >= FEWEST_US_STATES
            if states := self.polled(survey, cluster, weights) if is_us else None:
                warn(
                    f"The poll was taken in {listing(states)}, so the estimates are for no other "
                    "state. To choose, give `states`: postal codes, or 'all'.",
                    StatesWarning,
                )
            return states or every
        names = [asked] if isinstance(asked, str) else list(map(str, asked))
        if names == [ALL_STATES]:
            return every
        unknown = [x for x in names if postal_code(x) not in self.codes]
        if unknown or not names:
            raise ConfigError(
                f"states names {listing(unknown) or 'no state'}, but column {self.column!r} of the "
                f"frame has {listing(self.codes) or 'no US postal codes'}."
            )
        return sorted({str(postal_code(name)) for name in names})

    def frame_in(self, states: list[str]) -> pd.DataFrame:
        return self.frame[self.of_cells.isin(states).to_numpy()].reset_index(drop=True)

    def survey_in(self, states: list[str], survey: pd.DataFrame) -> pd.DataFrame:
        """Leave out the respondents of other states, and say so."""
        own = self.of_respondents(survey)
        others = (own.notna() & ~own.isin(states)).to_numpy()
        if others.all():
            raise ConfigError(
                f"states names {listing(states)}, but the survey's respondents are all in "
                f"{listing(sorted(own.unique()))}."
            )
        if others.any():
            where = f"outside {listing(states)}"
            if len(states) > len(_adults()) / 2:
                where = f"of {listing(sorted(own[others].unique()))}"
            warn(f"{others.sum():,} respondents {where} are left out.", StatesWarning)
        return survey[~others]


def in_states(
    survey: pd.DataFrame, frame: pd.DataFrame, spec: Spec
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the survey and the frame, within the states that are to be estimated."""
    require(survey, [spec.outcome], "survey")
    require(frame, [spec.area], "frame")
    whole, answered = FrameStates(frame, spec.area), answering(survey, spec.outcome)
    if states := whole.chosen(spec.states, answered, spec.cluster, spec.weights):
        return whole.survey_in(states, survey), whole.frame_in(states)
    return survey, frame


def answering(survey: pd.DataFrame, outcome: str) -> pd.DataFrame:
    """Return the rows with an answer, since a question may have been asked in a few states."""
    return survey[as_numbers(survey[outcome], "survey").notna().to_numpy()]


def _postal_codes(table: pd.DataFrame, name: str) -> "pd.Series[str]":
    """Return the state that each row names, if it names one."""
    if list(table.columns).count(name) != 1:
        return pd.Series(None, table.index, "str")
    return by_level(table[name], postal_code, "table")


@cache
def _adults() -> "pd.Series[int]":
    """Return the states' adults in one census, so that `check` and a run decide alike."""
    ages = pd.read_csv(CONFIG_DIR / "state_ages.csv").drop_duplicates("state", keep="last")
    return ages.set_index("state")[["18-44", "45-64", "65+"]].sum(axis="columns")
