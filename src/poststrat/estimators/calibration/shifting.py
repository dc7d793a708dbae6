"""Estimates are shifted here to agree with results that are known by area."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from poststrat.core.columns import Floats, Ints, distinct, factor, require
from poststrat.core.errors import ConfigError
from poststrat.estimators.methods.logit_shift import TOLERANCE, logit_shifts
from poststrat.estimators.problem.area_means import Means
from poststrat.estimators.problem.evidence import CATEGORY, Evidence
from poststrat.estimators.problem.reversal import refuse_reversed_known
from poststrat.estimators.results.estimates import Estimates, with_all_intervals
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import SUMMARIES, summarise
from poststrat.estimators.results.poststratification import group_means
from poststrat.io.dates import with_days
from poststrat.multilevel.families import Family

MOST_SWEEPS = 500


def calibrate(estimates: Estimates, known: pd.DataFrame, area: str) -> Estimates:
    """Shift each area's groups, on the logit scale for shares, to average to its known result.

    Every draw is shifted, so groups keep their uncertainty about how they differ, and an area
    has none left. Areas that `known` lacks stay as they are.

    Args:
        estimates: From `estimate_draws` or `Model.poststratify_draws`, by area and any subgroups.
        known: A row for each area, with its true result in `value`, or one for each `category`.
        area: The column of areas.

    Returns:
        The new estimates. The table's column `uncalibrated` keeps the old ones.

    Example:
        >>> model = poststrat.fit("vote ~ income + (1 | race) + (1 | state)", survey)
        >>> votes = model.poststratify_draws(frame, by=["state", "race"])
        >>> known = poststrat.example("results").query("year == 2024")
        >>> poststrat.calibrate(votes, known, "state").table
    """
    if not isinstance(estimates, Estimates):
        raise ConfigError("calibrate needs draws: use estimate_draws or poststratify_draws.")
    if "treatment" in estimates.record.roles:
        raise ConfigError("No true result belongs to an arm, so an experiment is not calibrated.")
    family, what = estimates.record.family, "table of known results"
    require(estimates.table, [area], "table of estimates")
    require(known, [area], what)
    keys = [area, *(name for name in estimates.record.roles.get("time", []) if name in known)]
    known = with_days(known, keys[1:], what, estimates.record.every)
    areas = factor(estimates.table, area, "estimates").labels
    categories = estimates.record.categories or []
    evidence = Evidence.read(known, keys, "value", areas, family, what, categories)
    target = evidence.of_rows(estimates.table)
    if estimates.answers is not None:
        _refuse_reversed(estimates, estimates.answers, keys, target)
    result = shifted_to(estimates, keys, target[:, None])
    if estimates.sampling_draws is not None:
        alone = shifted_to(for_sampling_alone(estimates), keys, target[:, None])
        result = replace(result, sampling_draws=alone.draws)
    return with_all_intervals(result)


def for_sampling_alone(estimates: Estimates) -> Estimates:
    draws = estimates.draws if estimates.sampling_draws is None else estimates.sampling_draws
    return replace(estimates, draws=draws, sampling_draws=None)


def _units(estimates: Estimates, keys: list[str]) -> Ints:
    """Number each row's area, at its time if that is among the keys."""
    table = estimates.table
    return distinct([factor(table, name, "estimates").codes for name in keys], len(table))[0]


def _refuse_reversed(estimates: Estimates, answers: Means, keys: list[str], target: Floats) -> None:
    """Refuse results that run against the poll's own means or against the estimates."""
    codes = _units(estimates, keys)
    results = target[np.unique(codes, return_index=True)[1]]
    point = estimates.table["estimate"].to_numpy(float)
    modelled = replace(answers, mean=np.where(np.isnan(point), answers.mean, point))
    for means in (answers, modelled):
        refuse_reversed_known(means.added_up(codes), results)


def matched_to(estimates: Estimates, areas: Estimates, keys: list[str]) -> Estimates:
    """Shift each area's groups to average, draw by draw, to its calibrated estimate."""
    full = [*keys, *[CATEGORY] * bool(areas.record.categories)]
    row = _units(areas, full).argsort()[_units(estimates, full)]
    targets = np.column_stack([areas.table["estimate"], areas.draws])
    return shifted_to(estimates, keys, targets[row])


def shifted_to(estimates: Estimates, keys: list[str], targets: Floats) -> Estimates:
    """Shift groups to `targets`, which has one column, or one for the estimate and each draw."""
    family, width = estimates.record.family, estimates.record.width
    values = np.column_stack([estimates.table["estimate"], estimates.draws])
    values, targets = (x.reshape(-1, width, x.shape[1]) for x in (values, targets))
    codes, has_target = _units(estimates, keys)[::width], ~np.isnan(targets[..., 0]).all(axis=1)
    weights = np.where(np.isnan(values[:, 0, 0]), 0, estimates.population[::width])
    shifted = np.flatnonzero(has_target & (weights > 0))
    for places in pd.Series(shifted).groupby(codes[shifted]).indices.values():
        rows, target = shifted[places], targets[shifted[places[0]]]
        if family.has_categories:
            values[rows] = _raked(values[rows], weights[rows], target)
        else:
            values[rows, 0] = _shifted(values[rows, 0], weights[rows], target[0], family)
    return with_values(estimates, values.reshape(-1, values.shape[2]), has_target.repeat(width))


def _raked(values: Floats, weights: Floats, target: Floats) -> Floats:
    """Shift each category's log-odds in groups x categories x draws, until the shares are met.

    The categories that have no target divide the rest as they did before.
    """
    values, is_open = values.clip(1e-12), np.isnan(target)
    others = np.average(values, 0, weights) * is_open
    rest = (1 - np.nansum(target, axis=0)).clip(0) / others.sum(axis=0).clip(1e-300)
    wanted = np.where(is_open, others * rest, target)
    wanted = wanted / wanted.sum(axis=0)
    for _ in range(MOST_SWEEPS):
        means = np.average(values, 0, weights)
        if np.abs(means - wanted).max() < TOLERANCE:
            break
        values = values * (wanted / means.clip(1e-300))
        values /= values.sum(axis=1, keepdims=True)
    return np.asarray(values * (wanted > 0))


def _shifted(values: Floats, weights: Floats, target: Floats, family: Family) -> Floats:
    if not family.are_shares or len(values) == 1:
        return np.asarray(values - np.average(values, 0, weights) + target)
    logits, group = family.link(values), np.zeros(len(values), int)
    average = partial(np.average, axis=0, weights=weights, keepdims=True)
    return family.inverse(logits + logit_shifts(logits, group, average, target[None], family))


def added_up(estimates: Estimates, by: list[str]) -> Estimates:
    """Aggregate calibrated estimates to coarser groups."""
    width = estimates.record.width
    table, first = estimates.table, estimates.table.iloc[::width].reset_index(drop=True)
    known = first["estimate"].notna()
    added = {"n": estimates.population[::width] * known, "row of the estimates": range(len(first))}
    groups = Groups(pd.concat([first[by], pd.DataFrame(added)], axis=1), by, 0)
    values = np.column_stack([table["uncalibrated"], table["estimate"], estimates.draws])
    whole = [(slice(0, len(first)), np.nan_to_num(values).reshape(len(first), -1))]
    means = group_means(np.arange(len(first)), groups, whole).reshape(-1, values.shape[1])
    respondents = first["respondents"].groupby(groups.of_row).sum(min_count=1).array
    points = {"estimate": means[:, 1], "uncalibrated": means[:, 0]}
    return groups.estimates(estimates.record, means[:, 2:], respondents, **points)


def with_values(estimates: Estimates, values: Floats, changed: np.ndarray) -> Estimates:
    """Update the `changed` rows from `values`, which has the estimate and then the draws."""
    table = estimates.table.assign(uncalibrated=estimates.table["estimate"])
    summaries = summarise(values[:, 1:], estimates.record.level)
    summaries[:, 0] = values[:, 0]
    table.loc[changed, list(SUMMARIES)] = summaries[changed]
    draws = np.where(changed[:, None], values[:, 1:], estimates.draws)
    return replace(
        estimates, table=table, draws=draws, answers=None, sampling_draws=None, refit=None
    )
