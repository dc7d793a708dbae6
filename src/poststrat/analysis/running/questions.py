"""One question of an analysis is put to every method, for the areas and for each subgroup."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path

import pandas as pd

from poststrat.analysis.running.derived import of_control, reported
from poststrat.analysis.running.diagnostics import sample_diagnostics
from poststrat.analysis.running.disclosure import shareable, shareable_diagnostics
from poststrat.analysis.running.regressions import AreaRegressions
from poststrat.analysis.running.runs import answered, keyed, pose_recoded
from poststrat.core.columns import levels_present
from poststrat.core.geography import Geography
from poststrat.core.limits import SMALLEST_GROUP
from poststrat.estimators.elections.ballots import voters
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.problem import Posed
from poststrat.estimators.problem.states import ALL_STATES, FrameStates
from poststrat.estimators.regression.controls import refittable
from poststrat.estimators.results.estimates import Estimates
from poststrat.estimators.spec import Spec, one
from poststrat.surveys.recoded import Recoded

_ALONGSIDE = {"estimate": "direct", "lower": "direct_lower", "upper": "direct_upper"}
_OF_VOTERS = ("history", "standing", "turnout", "abstention")


@dataclass(frozen=True)
class Question:
    """A question gives estimates, plain means and diagnostics apart. `frame` has the covariates."""

    survey: Recoded
    frame: pd.DataFrame
    geography: Geography
    specs: Mapping[str, Spec]  # by the config's names of the methods
    smallest_group: int = SMALLEST_GROUP
    regressions: AreaRegressions | None = None
    control: str = ""  # the arm of any groupings that name none
    draws_format: str = "parquet"
    seats: pd.DataFrame | None = None  # what each area is worth in an election

    @property
    def _asked(self) -> Spec:
        """Any method's spec says what is asked, since the specs differ only in the method."""
        return next(iter(self.specs.values()))

    @property
    def groupings(self) -> list[list[str]]:
        """The groupings leave out the time."""
        spec = self._asked
        asked = [[spec.area] if spec.by is None else spec.by, *spec.also_by]
        return [[x for x in by if x not in spec.time] for by in asked]

    def posed(self, method: str) -> Posed:
        return self._posed(method, self.specs[method], self.geography.levels)

    def plain_posed(self) -> Posed | None:
        """Pose `direct`, weighted and not calibrated, for the groupings that the poll has."""
        levels = [name for name in self.geography.levels if name not in self._unrecorded]
        groupings = [by for by in self.groupings if self._unrecorded.isdisjoint(by)]
        if self._asked.items or not (levels and groupings):
            return None
        kept = self._asked.model_dump(
            include={"outcome", "time", "every", "treatment", "level", "draws", "seed"}
        )
        kept["party"] = [x for x in self._asked.party if any(x in by for by in groupings)]
        # Its tables go unused, but they show an election, whose plain means are of voters too.
        kept |= {x: getattr(self._asked, x) for x in _OF_VOTERS}
        spec = Spec.of(
            **kept, method=DIRECT, area=levels[0], by=groupings[0], also_by=groupings[1:]
        )
        return self._posed(DIRECT, spec, levels)

    def _posed(self, method: str, spec: Spec, levels: list[str]) -> Posed:
        survey = self.survey
        if "region" in self.frame and "region" not in self.survey.levels:
            # The frame or the context table may group the states in its own way.
            survey = survey.with_rows(survey.rows.drop(columns="region", errors="ignore"))
        regions = {"region": levels[1:]} if levels[1:] or "region" in self.frame else {}
        return pose_recoded(method, spec, survey, self.frame, states=self._states, **regions)

    def estimates(self, method: str, draws_in: Path | None = None) -> list[pd.DataFrame]:
        """Return a table for each grouping. The folder `draws_in` gets a file of draws for each."""
        posed, tables = self.posed(method), []
        results = answered(method, posed)
        if self.regressions and posed.problem.spec.method != DIRECT:
            results[0] = self.regressions.recorded(refittable(posed, results)[0])
        for by, result in zip(self.groupings, results, strict=True):
            result = self._shown(by, result)
            if draws_in:
                result.save_draws(
                    draws_file(draws_in, self._asked.outcome, method, by, self.draws_format)
                )
            tables.append(reported(method, posed, result, self.control, self.seats))
        return tables

    def plain_means(self) -> list[pd.DataFrame | None]:
        """Return a table for each grouping, unless the poll lacks its areas."""
        if (posed := self.plain_posed()) is None:
            return [None] * len(self.groupings)
        recorded = filter(self._unrecorded.isdisjoint, self.groupings)
        results = map(self._shown, recorded, answered(DIRECT, posed))
        tables = (reported(DIRECT, posed, result, self.control) for result in results)
        return [next(tables) if self._unrecorded.isdisjoint(x) else None for x in self.groupings]

    def _shown(self, by: list[str], result: Estimates) -> Estimates:
        if (arm := one(self._asked.treatment)) and arm not in by:
            result = of_control(result, arm, self.control)
        return shareable(result, self.smallest_group)

    def sample(self) -> pd.DataFrame:
        """Describe who answered. Strata count only if the frame has the poll's."""
        people = self.respondents
        ours, theirs = (
            levels_present(x, "stratum") if "stratum" in x else set() for x in (people, self.frame)
        )
        recorded = (x for x in self.geography.levels if x not in self._unrecorded)
        table = sample_diagnostics(
            people,
            self.frame,
            next(recorded, self.geography.area),
            cluster="psu" if "psu" in people else None,
            stratum="stratum" if ours and ours <= theirs else None,
        )
        return shareable_diagnostics(table, self.smallest_group)

    @cached_property
    def respondents(self) -> pd.DataFrame:
        """These are the rows of those who answered and, if that matters, who may vote."""
        spec, survey = self._asked, self.survey
        rows = survey.rows.assign(**{x: survey.answers(x) for x in (spec.outcome, *spec.party)})
        return voters(spec, rows.dropna(subset=spec.outcome))

    @cached_property
    def _states(self) -> list[str] | None:
        """These are the states to estimate, as a question may be for fewer than the poll has."""
        if self._asked.states:
            return [ALL_STATES]
        if self.frame.attrs.get("source") == "own":
            return None
        whole = FrameStates(self.frame, self.geography.area)
        return whole.polled(self.respondents, ["psu"], ["weight"]) or [ALL_STATES]

    @property
    def _unrecorded(self) -> set[str]:
        """These levels are finer than any that the poll has."""
        rows = self.survey.rows
        return set(takewhile(lambda x: x not in rows or not rows[x].count(), self.geography.levels))


def draws_file(folder: Path, question: str, method: str, by: Sequence[str], ending: str) -> Path:
    return folder / question / f"{method}.{'.'.join(by) or 'nation'}.{ending}"


def side_by_side(
    groupings: Sequence[list[str]],
    smallest_group: int,
    plain_means: Sequence[pd.DataFrame | None],
    of_methods: Sequence[Sequence[pd.DataFrame]],
) -> pd.DataFrame:
    """Return a row for each grouping, method, category and group, beside the direct estimate."""
    tables = []
    for by, direct, *estimates in zip(groupings, plain_means, *of_methods, strict=True):
        table = pd.concat(estimates, ignore_index=True)
        if "category" not in table:
            table.insert(2, "category", "")
        if direct is None:
            table = table.assign(**dict.fromkeys(_ALONGSIDE.values(), float("nan")))
        else:
            direct = direct if "category" in direct else direct.assign(category="")
            keys = list(table.columns[2 : list(table.columns).index("estimate")])
            direct = direct[[*keys, *_ALONGSIDE]].rename(columns=_ALONGSIDE)
            table = table.merge(direct, how="left", on=keys, validate="many_to_one")
            # A model may have left out some of those on whom the direct estimate rests.
            is_small = table["respondents"] < smallest_group
            table.loc[is_small, list(_ALONGSIDE.values())] = None
        tables.append(keyed(table, by=" x ".join(by) or "nation"))
    return pd.concat(tables, ignore_index=True)
