"""Every study scores its estimates against the truth in this one way."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import ndtri

from poststrat.core.columns import Ints
from poststrat.estimators.methods.catalogue import DIRECT

REFERENCE_METHOD = "mrp"
PREVIOUS = "previous_election"  # the baseline that uses no poll


def score(
    estimates: pd.DataFrame, keys: list[str], area: str, compare: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Score each method within `keys`, from a row for each area that has `truth` too.

    With a `relative_truth`, errors are net of the nation's, and absolute ones stand beside them.
    Each method is compared with `mrp`, or with what `compare` names, on the areas that both have.
    A column `truth_se` widens the intervals for coverage by the truth's own sampling error,
    and the scores then say which were `widened`.
    """
    relative = "relative_truth" in estimates
    # A simulation has thousands of fits, so all are scored at once, each known by a number.
    run = estimates.groupby(keys, sort=False, dropna=False).ngroup().to_numpy()
    order = np.argsort(run, kind="stable")
    estimates, run = estimates.iloc[order].reset_index(drop=True), run[order]
    fit = estimates.groupby([run, "method"], sort=False).ngroup()
    first = ~fit.duplicated().to_numpy()
    scores = estimates.loc[first, [*keys, "method"]].reset_index(drop=True)
    methods = scores["method"] = scores["method"].astype("str")
    fits = pd.MultiIndex.from_arrays([run[first], methods])
    place = estimates[area].factorize()[0]
    errors = _errors(estimates, relative).set_axis(pd.MultiIndex.from_arrays([fit, place]))
    errors = errors.dropna(subset="error")

    def fit_of(others: "pd.Series[str]") -> Ints:
        """Find, for each fit, that of another method in the same run, or -1."""
        return fits.get_indexer(pd.MultiIndex.from_arrays([run[first], others]))

    scores = scores.join(_accuracy(errors)).fillna({"areas": 0}).astype({"areas": int})
    if "truth_se" in estimates:
        scores["widened"] = (estimates["truth_se"] > 0).groupby(fit).any()
    if relative:
        scores["mae_absolute"], scores["rmse_absolute"] = _mae_and_rmse(errors["absolute_error"])
        scores["coverage_absolute"] = _mean(errors["absolute_covered"])
    if (methods == PREVIOUS).any():
        previous = fit_of(pd.Series(PREVIOUS, methods.index))
        scores["mae_previous"] = scores["mae"].reindex(previous).to_numpy()
    if (methods == DIRECT).any():
        sampled, _ = _common(errors, fit_of(pd.Series(DIRECT, methods.index)))
        scores["mae_sampled"] = _mean(sampled["error"].abs())
    references = methods.map(lambda method: (compare or {}).get(method, REFERENCE_METHOD))
    reference = np.where(references == methods, -1, fit_of(references))
    if (reference >= 0).any():
        scores["compared_with"] = references.where(reference >= 0)
        scores = scores.join(_change(*_common(errors, reference)))
    return scores


def _errors(table: pd.DataFrame, relative: bool) -> pd.DataFrame:
    prefix = "relative_" if relative else ""
    estimate = table["relative" if relative else "estimate"]
    truth = table[f"{prefix}truth"]
    error = estimate - truth
    noise = ndtri(0.95) * (table["truth_se"].fillna(0) if "truth_se" in table else 0)
    reach = (estimate - table[f"{prefix}lower"]).where(
        error > 0, table[f"{prefix}upper"] - estimate
    )
    is_inside = table["truth"].between(table["lower"], table["upper"])
    columns = {
        "estimate": estimate,
        "truth": truth,
        "error": error,
        "absolute_error": table["estimate"] - table["truth"],
        "absolute_covered": is_inside.astype(float).where(table["lower"].notna()),
        "variance": table[f"{prefix}sd"] ** 2,
        "covered": (error**2 <= reach**2 + noise**2).astype(float).where(reach.notna()),
    }
    return pd.DataFrame(columns)


def _common(errors: pd.DataFrame, other: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows of each fit, and those of its `other`, for the areas that both have."""
    fit, place = (errors.index.get_level_values(level) for level in (0, 1))
    theirs = errors.index.get_indexer(pd.MultiIndex.from_arrays([other[fit], place]))
    ours = errors[theirs >= 0]
    return ours, errors.iloc[theirs[theirs >= 0]].set_axis(ours.index)


def _mean(values: pd.Series) -> pd.Series:
    """Average over the areas of each fit."""
    return values.groupby(level=0).mean()


def _mae_and_rmse(error: pd.Series) -> tuple[pd.Series, pd.Series]:
    return _mean(error.abs()), _mean(error**2) ** 0.5


def _accuracy(errors: pd.DataFrame) -> pd.DataFrame:
    mae, rmse = _mae_and_rmse(errors["error"])
    values = errors[["estimate", "truth", "error"]]
    by_fit = values.groupby(level=0)
    centred = values - by_fit.transform("mean")
    spread = by_fit.std(ddof=0)
    spread = spread.where(spread > 1e-12)
    covariance = _mean(centred["estimate"] * centred["truth"])
    columns = {
        "mae": mae,
        "rmse": rmse,
        "correlation": (covariance / spread["estimate"] / spread["truth"]).clip(-1, 1),
        "areas": by_fit.size(),
        "coverage": _mean(errors["covered"]),
        # Two wordings of a question differ in level, so this is net of the mean error.
        "mae_centred": _mean(centred["error"].abs()),
    }
    return pd.DataFrame(columns)


def _change(errors: pd.DataFrame, reference: pd.DataFrame) -> pd.DataFrame:
    ours, theirs = errors["error"].abs(), reference["error"].abs()
    rise = (errors["variance"] - reference["variance"]).dropna()
    columns = {
        "mae_change": _mean(ours) - _mean(theirs),
        "mae_change_share": _mean(ours) / _mean(theirs) - 1,
        "states_improved": _mean(ours < theirs),
        "variance_change": _mean(rise),
        "variances_raised": _mean(rise > 0),
    }
    return pd.DataFrame(columns)


def summary_table(
    scores: pd.DataFrame, by: list[str], scale: int = 100, bases: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Write mean scores for people, with errors in points and shares in per cent.

    Each MAE, as it is shown, is set against that of `mrp`. With `bases`, it is set against the one
    that they name for its level of the last of `by`.
    """
    formats = {
        "mae": ("MAE", "{:.2f}"),
        "rmse": ("RMSE", "{:.2f}"),
        "correlation": ("correlation", "{:.2f}"),
        "coverage": (coverage_heading(scores), "{:.0%}"),
        "mae_change_share": ("MAE vs base" if bases else "MAE vs MRP", "{:+.1%}"),
        "areas": ("areas", "{:.0f}"),
    }
    shown = [name for name in formats if name in scores]
    means = scores.groupby(by, sort=False, as_index=False)[shown].mean()
    errors = means.columns.intersection(["mae", "rmse"])
    means[errors] = (scale * means[errors]).round(2)
    if "mae_change_share" in shown:
        own = means[by[-1]]
        base = own.map(bases) if bases else own.map(lambda _: REFERENCE_METHOD)
        theirs = means[by].assign(**{by[-1]: base}).merge(means, how="left", on=by)["mae"]
        means["mae_change_share"] = (means["mae"] / theirs - 1).where(own != base)
    return written(means, by, formats)


def written(
    table: pd.DataFrame, by: list[str], formats: Mapping[str, tuple[str, str]]
) -> pd.DataFrame:
    """Write scores as text beside the columns `by`. `formats` has each one's heading and format."""
    texts = {
        heading: table[name].map(form.format, na_action="ignore")
        for name, (heading, form) in formats.items()
        if name in table
    }
    return table[by].join(pd.DataFrame(texts).fillna("-"))


def coverage_heading(scores: pd.DataFrame) -> str:
    return "90% coverage (widened)" if is_widened(scores) else "90% coverage"


def is_widened(scores: pd.DataFrame) -> bool:
    """Say whether any coverage was counted on intervals widened by the truth's own error."""
    return "widened" in scores and bool(scores["widened"].any())
