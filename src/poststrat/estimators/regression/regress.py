"""A regression on estimates is put together here, and its coefficients are summarised."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from poststrat.core.columns import Floats
from poststrat.core.errors import ConfigError, DataError, listing, warn
from poststrat.core.limits import refuse_over
from poststrat.estimators.methods.catalogue import DIRECT
from poststrat.estimators.regression.instruments import instrumented
from poststrat.estimators.regression.opinion import Blocks, Opinion
from poststrat.estimators.regression.posterior import Regression
from poststrat.estimators.regression.rows import AREAS, Rows, read_rows
from poststrat.estimators.results.estimates import CATEGORY, Estimates
from poststrat.estimators.results.groups import Groups
from poststrat.estimators.results.intervals import summary_table
from poststrat.multilevel.design import MAX_FIXED_COLUMNS, column_name
from poststrat.multilevel.fitting import one_thread
from poststrat.multilevel.formula.parsing import parse

MOST_ROWS_OF_AN_AREA = 250
_MEAN_SHIFTS, _BANDWIDTH = 30, 0.3  # in interquartile ranges
PRIOR_SD = 2.5  # of a control's standardised coefficient, as in rstanarm


def regress(
    result: Estimates, formula: str, areas: pd.DataFrame, family: str | None, level: float
) -> pd.DataFrame:
    record = result.record
    if record.method == DIRECT:
        raise ConfigError(
            "Direct estimates are no posterior, so a slope on them would be too flat."
        )
    if record.categories:
        shares = {x: result.share([x]) for x in record.categories}
        return _stacked({x: regress(y, formula, areas, family, level) for x, y in shares.items()})
    keys = result.keys.reset_index(drop=True)
    keys = keys[result.table["estimate"].notna().to_numpy()]
    rows = read_rows(formula, areas, keys, family, record.roles.get("time", []), record.every)
    rows.refuse_circular(record.roles.get("context", []))
    used = _with_controls(result, rows)
    with one_thread():
        table = _fitted(rows, used.draws[rows.of_estimates].astype(float), result, level)
    covariates = used.record.roles.get("context", [])
    table.attrs |= {
        "formula": str(rows.formula),
        "family": "binomial" if rows.is_binary else "gaussian",
        "rows": len(rows.table),
        "level": level,
        "context": covariates,
    }
    return table


def _stacked(of_categories: dict[Any, pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(list(of_categories.values()), keys=list(of_categories), names=[CATEGORY])
    table = table.reset_index(CATEGORY).reset_index(drop=True)
    sds = {category: each.attrs["sd"] for category, each in of_categories.items()}
    table.attrs = next(iter(of_categories.values())).attrs | {"sd": sds}
    return table


def _with_controls(result: Estimates, rows: Rows) -> Estimates:
    """Return estimates whose model has the controls, unless it has an effect for each level."""
    model = parse(result.record.formula or "y ~ 1")
    grouped = {*result.keys, *(name for term in model.random for name in term.group)}
    controls = {
        column_name(column): values
        for column, values, has_opinion in zip(
            rows.columns, rows.design.T, rows.has_opinion, strict=True
        )
        if not has_opinion and not {name for name, _ in column} <= grouped
    }
    if result.refit:
        keys = rows.table[result.keys.columns]
        outcome = pd.Series(rows.outcome, name=rows.formula.outcome)
        return result.refit(keys, outcome, pd.DataFrame(controls, keys.index)) or result
    lacking = [x for x in rows.formula.slopes if x not in {*grouped, *model.slopes, "estimate"}]
    if controls and lacking:
        warn(
            f"The model of opinion lacks {listing(lacking)}, so opinion's slope may be too flat. "
            "Fit it again with every control, as regress does for estimate_draws's own results."
        )
    return result


def _fitted(rows: Rows, draws: Floats, result: Estimates, level: float) -> pd.DataFrame:
    """Standardise the design, so that the priors depend on neither its units nor its coding."""
    count, time = len(draws), result.record.roles.get("time", [])
    blocks = Blocks.of(_levels(rows, rows.area))
    refuse_over(blocks.rows.shape[1], MOST_ROWS_OF_AN_AREA, f"One area of the {AREAS}", "rows")
    controls, multipliers = rows.design[:, ~rows.has_opinion], rows.design[:, rows.has_opinion]
    basis, triangle = np.linalg.qr(controls)
    expected = multipliers * draws.mean(axis=1, keepdims=True)
    explained = np.linalg.solve(triangle, basis.T @ expected)
    expected -= controls @ explained
    squares = expected.T @ expected + multipliers.T * draws.var(axis=1) @ multipliers
    if np.trace(squares) < 1e-16 * (draws**2).sum():
        raise DataError("The estimates are exact, and follow from the controls. Drop a control.")
    to_slopes = np.linalg.inv(np.linalg.cholesky(squares / count)).T

    unit = 1.0 if rows.is_binary else rows.outcome.std()
    # The prior of the controls must reach a mean that is far from zero.
    reach = PRIOR_SD * (np.sqrt(count) if rows.is_binary else np.linalg.norm(rows.outcome) / unit)
    is_number = [all(label is None for _, label in column) for column in rows.columns]
    contrasts = np.column_stack([expected, basis[:, np.compress(~rows.has_opinion, is_number)]])
    kernels, indicators = _random_effects(rows, blocks, list(result.keys.columns), time)
    model = Regression(
        blocks.padded(rows.outcome / unit),
        blocks.padded(np.ones(count)),
        rows.is_binary,
        blocks.padded(basis * reach),
        blocks.padded(multipliers @ to_slopes),
        blocks.padded(expected @ to_slopes),
        Opinion.of(draws, contrasts, blocks),
        list(kernels.values()),
        list(indicators.values()),
        np.linalg.inv(triangle) * reach,
    )
    rng = np.random.default_rng(result.record.seed or 0)
    slopes, sds, coefficients = model.draws(rng)
    if not rows.is_binary:
        slopes, coefficients = instrumented(model, blocks.padded(draws), sds, rng)

    values = np.empty((len(rows.columns), len(slopes)))
    values[rows.has_opinion] = unit * to_slopes @ slopes.T
    values[~rows.has_opinion] = unit * coefficients.T - explained @ values[rows.has_opinion]
    terms = pd.DataFrame({"term": map(column_name, rows.columns)})
    point = values @ _near_mode(slopes) if rows.is_binary else np.median(values, axis=1)
    table = summary_table(terms, values, level, point)
    spreads = (unit * np.median(sds, axis=0)).tolist()
    table.attrs = {"sd": dict(zip([*kernels, *indicators, "residual"], spreads, strict=False))}
    return table


def _near_mode(slopes: Floats) -> Floats:
    """Weight the draws by a kernel at their mode, which mean shift finds.

    A logit on noisy opinion can seldom rule out a huge slope, so its median would be too steep.
    """
    low, centre, high = np.quantile(slopes, [0.25, 0.5, 0.75], axis=0)
    for _ in range(_MEAN_SHIFTS):
        weights = softmax(-(((slopes - centre) / (_BANDWIDTH * (high - low))) ** 2).sum(axis=1) / 2)
        centre = weights @ slopes
    return np.asarray(weights)


def _levels(rows: Rows, names: list[str]) -> np.ndarray:
    return Groups(rows.table[names].assign(n=1), names, 0).of_row


def _random_effects(
    rows: Rows, blocks: Blocks, keys: list[str], time: list[str]
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Return the effects within areas, and those across them, by name.

    Rows of one area, or of one year, are not independent. So each key that repeats gets an
    intercept, and each area's residuals may follow a random walk.
    """
    repeated = [
        (x,)
        for x in keys
        if x not in rows.factors and 1 < rows.table[x].nunique() < len(rows.table)
    ]
    kernels, indicators, is_row = {}, {}, blocks.padded(np.ones((len(rows.table), 1)))
    for group in dict.fromkeys([*repeated, *(term.group for term in rows.formula.random)]):
        name, codes = ":".join(group), _levels(rows, list(group))
        if set(rows.area) & set(group):
            padded = blocks.padded(codes[:, None])
            kernels[name] = (padded == padded.mT) * is_row * is_row.mT
        else:
            refuse_over(codes.max() + 1, MAX_FIXED_COLUMNS, f"The term (1 | {name})", "levels")
            indicators[name] = blocks.padded(np.eye(codes.max() + 1)[codes])
    if time and (steps := np.unique(codes := _levels(rows, time))).size > 2:
        # A walk that is centred on its own mean leaves the level to the intercepts.
        walk = np.tri(len(steps)) - np.tri(len(steps)).mean(axis=0)
        walk = blocks.padded(walk[codes] * np.sqrt(len(steps)) / np.linalg.norm(walk))
        kernels[f"rw({'|'.join([*time, *rows.area])})"] = walk @ walk.mT
    return kernels, indicators
