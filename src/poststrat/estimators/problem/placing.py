"""Respondents are placed in areas by their ZIP codes, or by any other unit that may be split.

A split unit's respondents are allotted to its areas at random, in proportion to its people. So each
counts once, and an area's answers vary as much as a sample's should. Fractions of respondents would
vary less, which a model would take to mean that areas are alike. The component `SplitUnits` adds
the doubt that is left.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from poststrat.core.columns import level_name, levels_present, require
from poststrat.core.errors import ConfigError, DataError, listing, warn
from poststrat.core.levels import respelled, zip_code
from poststrat.core.polls import MOST_LOST
from poststrat.estimators.levels import by_level, places_among
from poststrat.estimators.problem.matching import IncompleteRespondentsWarning
from poststrat.estimators.spec import Spec, as_list
from poststrat.frames.us.lines import county_lines
from poststrat.frames.us.loading import load_shares
from poststrat.frames.us.registry import Level, us_level, us_levels
from poststrat.frames.us.requests import LAST_YEAR

# For a respondent of a split unit, this column has a line of text for each area, with its share.
POSSIBLE = "(possible areas)"


def placed_by_zip_code(spec: Spec, survey: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
    """Give an area to the respondents who lack one, and drop the column of ZIP codes."""
    (column,), levels = spec.zip, [spec.area, *spec.region]
    offered = [name for name, level in us_levels().items() if "shares" in level.sources]
    if (level := next((x for x in levels if x in offered), None)) is None:
        raise ConfigError(f"zip places respondents in {listing(offered)}, not in {spec.area!r}.")
    if column in [spec.outcome, *(x for names in spec.roles.values() for x in names)]:
        raise ConfigError(f"Column {column!r} has the ZIP codes, and can play no other part.")
    require(survey, [column, spec.outcome], "survey")
    require(frame, [level], "frame")
    survey, areas = survey.reset_index(drop=True), levels_present(frame, level)
    own = survey.reindex(columns=[level, "state"][: 1 + (level != "state")])
    own[level] = respelled(own[level], areas, "survey").map(level_name, na_action="ignore")
    own = own.astype("str")
    is_given = ~own[level].fillna("").str.strip().isin(["", "NA"])

    shares = load_shares(level, _lines(us_level(level), spec, frame))
    shares[level] = respelled(shares[level], areas, "table of ZIP codes")
    codes = by_level(survey[column], zip_code, "survey").mask(is_given)
    is_known = is_given | codes.isin(shares["zip"])
    if note := unknown_note(is_known, f"a known ZIP code in column {column!r}"):
        warn(note, IncompleteRespondentsWarning)
    used = as_list([spec.outcome, *(x for names in spec.roles.values() for x in names)])
    found = allotted(
        codes, shares, survey.filter(used).drop(columns=levels, errors="ignore"), spec.seed
    )
    found[own.columns] = found[own.columns].mask(is_given, own, axis=0)

    is_outside = is_known & ~is_given & ~found[level].isin(areas)
    if not (kept := is_known & ~is_outside).any():
        raise DataError(f"No ZIP code in column {column!r} lies in any {level} of the frame.")
    if is_outside.any():
        warn(
            f"{is_outside.sum():,} respondents' ZIP codes lie in no {level} of the frame, so they "
            "are left out.",
            IncompleteRespondentsWarning,
        )
    # The frame says what lies around each area, and a code may cross the line of a state.
    around = [x for x in ["state", *levels[levels.index(level) :]] if x in frame]
    placed = [level, POSSIBLE, *["state"] * us_level(level).groups_counties]
    return survey.drop(columns=[column, *around], errors="ignore").join(found[placed])[kept]


def unknown_note(is_known: "pd.Series[bool]", what: str) -> str:
    """Count those who cannot be placed, and refuse if they are too many. No code is shown."""
    message = f"{(~is_known).sum():,} of {len(is_known):,} respondents lack {what}"
    if (~is_known).mean() > MOST_LOST:
        raise DataError(f"{message}. Check that column, or drop those rows yourself.")
    return "" if is_known.all() else f"{message} and are left out."


def allotted(
    units: pd.Series, shares: pd.DataFrame, traits: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """Return each respondent's row of `shares`, whose first columns are the unit and the area.

    The draw is systematic, so that each area gets its share of a unit to within one respondent.
    It follows the respondents' `traits`, and not the order of their rows.
    """
    shares = shares[shares.iloc[:, 0].isin(units)]
    shares = shares.sort_values(shares.columns[0], kind="stable", ignore_index=True)
    of_row, names = pd.factorize(shares.iloc[:, 0], sort=True)
    unit = pd.Index(names).get_indexer(pd.Index(units))
    order = np.lexsort([*(x for _, column in traits.items() for x in _ranks(column)), unit])
    order = order[unit[order] >= 0]
    unit, rng = unit[order], np.random.default_rng([seed, len(order)])
    turn = pd.Series(rng.random(len(order))).groupby(unit).rank().to_numpy() - 1
    point = (turn + rng.random(len(names))[unit]) / np.bincount(unit)[unit]
    ends = shares["share"].groupby(of_row).cumsum()
    ends = of_row + ends / ends.groupby(of_row).transform("last")
    lines = shares.iloc[:, 1].astype("str").fillna("") + "\t" + shares["share"].astype("str") + "\n"
    shares[POSSIBLE] = lines.groupby(of_row).transform("sum").where(np.bincount(of_row)[of_row] > 1)
    rows: pd.DataFrame = shares.iloc[np.searchsorted(ends, unit + point, side="right")]
    return rows.set_axis(units.index[order]).reindex(units.index)


def has_split_units(rows: pd.DataFrame) -> bool:
    return POSSIBLE in rows and bool(rows[POSSIBLE].count())


def misplacement(rows: pd.DataFrame, area: str, areas: list[str]) -> csr_array:
    """Return the chance that each respondent lives in each of `areas`, less one for their own."""
    unit, texts = pd.factorize(rows[POSSIBLE])
    lines = [(at, *x.split("\t")) for at, text in enumerate(texts) for x in text.splitlines()]
    parts = pd.DataFrame(lines, columns=["unit", "area", "share"]).astype({"share": float})
    parts["area"] = pd.Index(areas).get_indexer(pd.Index(respelled(parts["area"], areas, "survey")))
    parts = parts[parts["area"] >= 0]
    parts["share"] /= parts.groupby("unit")["share"].transform("sum")
    own, shape = places_among(rows, area, areas), (len(rows), len(areas))
    parts = pd.DataFrame({"row": range(len(rows)), "unit": unit})[own >= 0].merge(parts)
    row, other, share = (parts[name].to_numpy() for name in ("row", "area", "share"))
    return csr_array((share, (row, other)), shape) - csr_array((share, (row, own[row])), shape)


def _ranks(column: pd.Series) -> Sequence[np.ndarray]:
    """Order a column's levels by their sizes, and by their names only where those tie."""
    codes = pd.factorize(column.astype("str"), sort=True)[0] + 1
    if column.dtype.kind in "biuf":
        return [column.rank(method="dense").fillna(0).to_numpy()]
    return [codes, np.bincount(codes)[codes]]


def _lines(level: Level, spec: Spec, frame: pd.DataFrame) -> int:
    """Find the year of the frame's lines, which a merge may have taken from its `attrs`."""
    if not (level.lines and level.lines.changes):
        return int(frame.attrs.get("lines") or LAST_YEAR)
    if level.codes == "fips":
        return county_lines((x.zfill(5) for x in levels_present(frame, level.name)), LAST_YEAR)
    if (year := frame.attrs.get("lines") or spec.year) is None:
        raise ConfigError(f"zip needs year, as the frame does not say which {level.name}s it has.")
    return int(year)
