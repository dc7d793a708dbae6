"""The page and a paper share one question's fits and views, with their titles and charts."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from poststrat.analysis.running.findings import About, Asked
from poststrat.charts import specs
from poststrat.charts.areas import plural
from poststrat.charts.measure import Measure
from poststrat.report.fits import FitSummary, series
from poststrat.report.views import EVERYONE, View, views

MOST_STATES_NAMED = 3


@dataclass(frozen=True)
class QuestionReport:
    name: str
    about: About
    asked: Asked
    fits: dict[str, FitSummary]  # the method to report first
    measure: Measure
    views: list[View]  # likewise

    @classmethod
    def all_of(cls, table: pd.DataFrame, about: About) -> Iterator["QuestionReport"]:
        for name, rows in table.groupby("question", sort=False):
            asked = about.questions[str(name)]
            fits = FitSummary.all_of(rows, about, asked)
            best = next(iter(fits.values()))
            measure = Measure.of(rows["estimate"], best.is_share, best.level)
            found = views(rows, about, fits, measure)
            found.sort(key=lambda view: list(fits).index(view.method))
            yield cls(str(name), about, asked, fits, measure, found)

    @property
    def best(self) -> FitSummary:
        return next(iter(self.fits.values()))

    @property
    def whole(self) -> str:
        """Name all the areas together, if they are not the nation."""
        states, names = self.best.first("states", []), self.about.areas.names
        if len(states) > MOST_STATES_NAMED:
            return f"All {len(states)} states"
        return series(names.get(code, code) for code in states)

    def title(self, view: View) -> str:
        return ": ".join(filter(None, [self.asked.wording or self.name, view.category]))

    def notes(self, view: View, over_time: bool = False) -> list[str]:
        """Write what a figure must say if it travels alone. The first line names the fit."""
        parts = [
            f"{self.measure.label} by {self.about.time if over_time else view.noun}",
            view.group * (view.is_by_area and view.group != EVERYONE),
            view.time * (not over_time),
            f"method: {view.method}",
        ]
        if view.is_by_area and (recorded := self.fits[view.method].first("projected_from")):
            parts.append(f"projected from {plural(recorded)}")
        polls = "; ".join(self.about.surveys.values())
        shown = [x for x in self.views if x.series == view.series] if over_time else [view]
        counts = [x.respondents for x in shown if x.respondents is not None]
        source = f"{polls}. {sum(counts):,} respondents." if counts else f"{polls}."
        return [
            " \u00b7 ".join(filter(None, parts)),
            f"{'Synthetic data. ' * bool(self.about.synthetic)}Source: {source}",
        ]

    def trend_chart(self, view: View) -> str:
        """Say which of `charts` shows a view over time."""
        is_crowded = not view.is_by_area and len(view.rows) > len(specs.SERIES)
        return "crowd" if is_crowded else "trend"

    def charts(self) -> dict[str, specs.Spec]:
        areas, measure, time = self.about.areas, self.measure, (self.about.time or "").capitalize()
        times = list(dict.fromkeys(view.time for view in self.views))
        return {
            **{outlines.kind: specs.area_map(measure, outlines) for outlines in areas.maps},
            "trend": specs.trend(measure, times, time),
            "crowd": specs.trend(measure, times, time, is_crowded=True),
        }

    @property
    def coverage(self) -> str:
        areas, sampled = self.about.areas, self.best.sampled
        if sampled is None:
            return f"The poll does not record the {areas.level}."
        return (
            f"There are respondents in {sampled:,} of {len(areas.names):,} {plural(areas.level)}."
        )
