"""A regression's formula and table are matched to the estimates here, before any draw is read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from poststrat.core.columns import (
    Floats,
    Ints,
    as_numbers,
    level_name,
    numbers,
    require,
)
from poststrat.core.errors import ConfigError, DataError, FormulaError, abridged, listing, warn
from poststrat.core.levels import spelled_like
from poststrat.core.missing_codes import refuse_missing_codes
from poststrat.estimators.regression.circular import circular
from poststrat.frames.refusals import described
from poststrat.io.dates import in_periods
from poststrat.multilevel.design import Column, column_name, expand, raw_matrix, survey_cells
from poststrat.multilevel.formula.parsing import Formula, parse

ESTIMATE, AREAS = "estimate", "table of areas"
# With an intercept for each area, a logit's slope is too steep: by half at 4 rows, a tenth at 20.
FEWEST_ROWS_OF_AN_INTERCEPT = 20


@dataclass(frozen=True)
class Rows:
    """Each column of the design is a control, or else multiplies the row's true opinion."""

    formula: Formula
    table: pd.DataFrame  # with the estimates' own keys
    area: list[str]  # of those keys besides the time, any that has most levels
    of_estimates: Ints
    outcome: Floats
    is_binary: bool
    columns: list[Column]
    design: Floats

    @property
    def has_opinion(self) -> np.ndarray:
        return np.array([(ESTIMATE, None) in column for column in self.columns])

    @property
    def factors(self) -> set[str]:
        """Each level of these columns has an intercept of its own."""
        return {column[0][0] for column in self.columns if len(column) == 1 and column[0][1]}

    def refuse_circular(self, context: list[str]) -> None:
        if self.formula.outcome in context:
            raise circular(self.formula.outcome, "that part of the context")


def read_formula(text: str) -> Formula:
    formula = parse(text)
    if ESTIMATE not in {name for term in formula.fixed for name in term} - formula.factors:
        raise FormulaError(f"The formula needs the term {ESTIMATE!r}, as in 'policy ~ estimate'.")
    is_plain = all(x.is_plain and ESTIMATE not in x.group for x in formula.random)
    if formula.failures or formula.trials or formula.offsets or not is_plain:
        raise FormulaError(
            "A regression on estimates takes one outcome, fixed terms and random intercepts, such "
            f"as (1 | region), and {text!r} has more."
        )
    return formula


def read_rows(
    text: str,
    areas: pd.DataFrame,
    keys: pd.DataFrame,
    family: str | None,
    time: list[str],
    every: str | None,
) -> Rows:
    """Match each row of `areas` to the row of `keys` that has its levels. `keys` may skip rows.

    With `every`, a row belongs to the period of its date.
    """
    formula, by = read_formula(text), list(keys.columns)
    if family not in (None, "binomial", "gaussian"):
        raise ConfigError(f"family is 'binomial' or 'gaussian', not {family!r}.")
    if not by:
        raise ConfigError("A regression needs estimates by area, and these are of the whole.")
    require(areas, [], AREAS)
    areas = areas.reset_index([x for x in areas.index.names if x in by and x not in areas])
    own = [x for x in formula.columns if x not in [ESTIMATE, *by]]
    require(areas, [*by, *own], AREAS)
    periods = {x: in_periods(areas[x], every, AREAS) for x in time if x in by}
    table = spelled_like(areas[by].assign(**periods), keys, AREAS).reset_index(drop=True)
    place = _index(keys).get_indexer(_index(table))
    if (place < 0).any():
        unknown = [described(row) for _, row in table[place < 0].drop_duplicates().iterrows()]
        problem = f"There is no estimate for {abridged(unknown, 5, '; ')}"
        if (place < 0).all():
            raise DataError(f"{problem}. The first is for {described(keys.iloc[0])}.")
        warn(f"{problem}, so those rows of the {AREAS} are left out.")

    table = keys.iloc[place].reset_index(drop=True)
    for name in own:
        is_factor = name in formula.factors or areas[name].dtype == "category"
        is_kept = is_factor and name != formula.outcome
        table[name] = (areas[name] if is_kept else as_numbers(areas[name], AREAS)).array
    is_lacking = table[place >= 0].isna()
    if count := int(is_lacking.any(axis=1).sum()):
        names = listing(table.columns[is_lacking.any()])
        warn(f"Rows of the {AREAS} that lack {names} are left out: {count:,} in all.")
    table.index = keys.index[place]
    table = table[(place >= 0) & table.notna().all(axis=1)].sort_values(own, kind="stable")
    area = sorted((x for x in by if x not in time), key=lambda name: table[name].nunique())[-1:]
    rows = _designed(formula, table.sort_index(kind="stable"), area, family)
    for name in rows.factors & set(area) if rows.is_binary else ():
        if len(table) < FEWEST_ROWS_OF_AN_INTERCEPT * table[name].nunique():
            raise ConfigError(
                f"A logit with an intercept for each {name} overstates the slope, unless they have "
                f"{FEWEST_ROWS_OF_AN_INTERCEPT} rows each. Drop that term, or fit a linear model "
                "with family='gaussian', --linear or `linear: true`."
            )
    return rows


def _index(table: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(table.astype(object).map(level_name))


def _designed(formula: Formula, table: pd.DataFrame, area: list[str], family: str | None) -> Rows:
    require(table, [], f"{AREAS}, once incomplete rows are left out,")
    outcome = numbers(table, formula.outcome, AREAS)
    cells = survey_cells(formula, table.assign(**{ESTIMATE: 1.0}), AREAS)
    cells = cells.take(cells.of_row)
    for name, values in {**cells.numeric, formula.outcome: outcome}.items():
        refuse_missing_codes(values, name, AREAS)
    is_binary = bool(np.isin(outcome, (0, 1)).all())
    if not np.ptp(outcome) or (family == "binomial" and not is_binary):
        wanted = "both 0 and 1, and no other value" if family == "binomial" else "several values"
        raise DataError(f"Column {formula.outcome!r} of the {AREAS} must have {wanted}.")
    columns = expand(formula.intercept, formula.fixed, cells)
    if len(table) <= len(columns):
        raise DataError(f"{len(table):,} rows are too few for {len(columns):,} coefficients.")
    rows = Rows(
        formula,
        table.reset_index(drop=True),
        area,
        table.index.to_numpy(),
        outcome,
        is_binary and family != "gaussian",
        columns,
        raw_matrix(columns, cells),
    )
    # Factors go first, so that a control which is constant within their levels is the one named.
    order = np.argsort([any(label is None for _, label in x) for x in columns], kind="stable")
    for part in (order[rows.has_opinion[order]], order[~rows.has_opinion[order]]):
        if not (is_new := independent_columns(rows.design[:, part], 1e-8)).all():
            name = column_name(columns[part[is_new.argmin()]])
            raise DataError(f"In the {AREAS}, {name!r} follows from the other terms. Drop one.")
    return rows


def independent_columns(matrix: Floats, tolerance: float) -> np.ndarray:
    """Say which columns keep over this share of their length, net of the columns before them."""
    basis, is_new = np.empty((len(matrix), 0)), np.zeros(matrix.shape[1], bool)
    for place, column in enumerate(matrix.T):
        rest = column - basis @ (basis.T @ column)
        rest -= basis @ (basis.T @ rest)
        if (length := np.linalg.norm(rest)) > tolerance * np.linalg.norm(column):
            basis, is_new[place] = np.column_stack([basis, rest / length]), True
    return is_new
