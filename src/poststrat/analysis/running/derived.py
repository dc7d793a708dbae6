"""What readers ask of a fit beyond its estimates is worked out here, from its draws."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from poststrat.analysis.running.cuts import MEAN, cuts
from poststrat.analysis.running.runs import keyed, tidy
from poststrat.charts.measure import CHANGE, EFFECT, GAP, GAP_IN_GROUP
from poststrat.core.columns import level_name
from poststrat.core.errors import DataError
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.problem.problem import Posed, Problem
from poststrat.estimators.results.estimates import CATEGORY, Estimates, with_gaps_between_areas
from poststrat.estimators.results.intervals import summary_table
from poststrat.multilevel.families import CATEGORICAL


def reported(
    method: str, posed: Posed, result: Estimates, control: str, worth: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return the tidy estimates, and then the rows that are a further `cut` of ordered answers."""
    problem, spec = posed.problem, posed.problem.spec
    if _is_election(problem, result):
        result = _with_winners(result, worth)
    tables = [tidy(method, posed, _compared(result, problem, control)).assign(cut=False)]
    for name, cut in _cuts(result):
        table = _compared(cut, problem, control).table.assign(cut=True)
        table.attrs = {}
        tables.append(keyed(table, question=spec.outcome, method=method, category=name))
    return pd.concat(tables, ignore_index=True)


def _is_election(problem: Problem, result: Estimates) -> bool:
    spec = problem.spec
    is_contest = spec.history is not None or spec.standing is not None
    is_by_area = set(result.keys) == {problem.area, CATEGORY, *spec.time}
    return (
        is_contest and is_by_area and result.record.family is CATEGORICAL and spec.method != DIRECT
    )


def _with_winners(result: Estimates, worth: pd.DataFrame | None) -> Estimates:
    """Add each row's chance of `winning`, and put the seats in the record."""
    chances = result.keys.merge(result.winners(), how="left")["probability"].to_numpy()
    seats = result.seats(worth)
    named = {str(name): seats[name].map(level_name) for name in result.keys if name in seats}
    details = result.record.details | {"seats": seats.assign(**named).to_dict("records")}
    table = result.table.assign(winning=chances)
    return replace(result, table=table, record=replace(result.record, details=details))


def _cuts(result: Estimates) -> Iterator[tuple[str, Estimates]]:
    categories, scores = result.record.categories, result.record.scores
    if not (categories and scores):
        return
    for name, counts in cuts(categories, scores).items():
        if name not in map(level_name, categories):
            run = [x for x, counted in zip(categories, counts, strict=True) if counted]
            yield name, result.mean() if name.startswith(MEAN) else result.share(run)


def _compared(result: Estimates, problem: Problem, control: str) -> Estimates:
    """Add each row's change over time, its arm's effect, and its gap to its subgroup's nation."""
    table, spec = result.table, problem.spec
    if problem.area in table and set(result.keys) - {problem.area, CATEGORY, *spec.time}:
        table = table.join(
            with_gaps_between_areas(result).table[GAP].set_axis(GAP_IN_GROUP, axis=1)
        )
    for time in spec.time:
        # The rows of a group are in order of time.
        table = table.join(_differences(result, time, np.ones(len(table), bool), CHANGE))
    for arm in set(spec.treatment) & set(table):
        table = table.join(_differences(result, arm, _is_control(result, arm, control), EFFECT))
    return replace(result, table=table)


def _differences(
    result: Estimates, column: str, may_be_base: np.ndarray, names: list[str]
) -> pd.DataFrame:
    """Take from each row the first that may be its base, of those alike but for one column."""
    keys = result.keys
    others = [keys[name] for name in keys if name != column] or np.zeros(len(keys))
    rows = pd.Series(range(len(keys)), keys.index).where(may_be_base)
    first = rows.groupby(others).transform("first").to_numpy(int)
    point, level = result.table["estimate"].to_numpy(), result.record.level
    found = summary_table(keys[[]], result.draws - result.draws[first], level, point - point[first])
    return found[["estimate", "lower", "upper"]].set_axis(names, axis=1)


def _is_control(result: Estimates, arm: str, control: str) -> np.ndarray:
    if not (rows := (result.table[arm].map(level_name) == control).to_numpy()).any():
        raise DataError(f"Nobody whose {arm} is {control!r} answered, so there is no control.")
    return rows


def of_control(result: Estimates, arm: str, control: str) -> Estimates:
    """Return the control arm's estimates, as if there had been no experiment."""
    rows, alone = _is_control(result, arm, control), result.sampling_draws
    return Estimates(
        result.table[rows].drop(columns=arm).reset_index(drop=True),
        result.draws[rows],
        result.population[rows],
        result.record,
        sampling_draws=None if alone is None else alone[rows],
    )
