"""A solution's parameters and effects are labelled and summarised here, over all of its fits."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from poststrat.estimators.methods.fitted import FittedFraction
from poststrat.estimators.models.solution import Solution
from poststrat.estimators.results.intervals import summary_table
from poststrat.multilevel import summaries
from poststrat.multilevel.draws import Draws
from poststrat.multilevel.fitting import Fit

Labelled = tuple[pd.DataFrame, np.ndarray]  # names, and a row of draws for each
Part = Callable[[Fit, Draws], Labelled]


def _named(values_of: Callable[[Fit, Draws], summaries.Named], fit: Fit, values: Draws) -> Labelled:
    named = values_of(fit, values)
    keys = pd.DataFrame({"term": list(named)}, dtype="str")
    return keys, np.reshape(list(named.values()), (len(named), values.count))


def _effects(fit: Fit, values: Draws) -> Labelled:
    """Return each term's effects, with its levels sorted by name whatever the fit's order."""
    keys, rows = [], [np.empty((0, values.count), np.float32)]
    for index, grouping in enumerate(fit.groupings):
        order = sorted(range(grouping.count), key=grouping.labels.__getitem__)
        groups = [":".join(grouping.labels[place]) for place in order]
        keys += [(name, group) for name in grouping.names for group in groups]
        rows += list(summaries.effects(fit, values, index)[:, order])
    return pd.DataFrame(keys, columns=["term", "group"], dtype="str"), np.vstack(rows)


FIXED = partial(_named, summaries.coefficients)
DEVIATIONS = partial(_named, summaries.deviations)
PARAMETERS = partial(_named, summaries.parameters)
EFFECTS = _effects


def labelled(model: Solution, part: Part, at_maximum: bool = False) -> Labelled:
    """Return a part's posterior draws, or its values at the maximum of the likelihood."""
    keys, values = [], []
    for prefix, fit in model.fits.items():
        fit = fit if at_maximum else fit.posterior
        names, found = part(fit, fit.estimate if at_maximum else fit.draws)
        keys.append(names.assign(term=prefix + names["term"]))
        values.append(found)
    return pd.concat(keys, ignore_index=True), np.vstack(values)


def points(model: Solution, part: Part) -> "pd.Series[float]":
    keys, values = labelled(model, part, model.spec.is_ml)
    return pd.Series(values.mean(axis=1), list(keys["term"]), dtype=float)


def summarised(model: Solution, part: Part, level: float) -> pd.DataFrame:
    keys, values = labelled(model, part, model.spec.is_ml)
    if model.spec.is_ml:
        draws = labelled(model, part)[1] if model.spec.draws else np.empty((len(keys), 0))
        return summary_table(keys, draws, level, values[:, 0])
    table = summary_table(keys, values, level)
    if isinstance(model.fitted, FittedFraction):
        # A fractional logit's effects would be taken for the outcome's units.
        table["units"] = "logits of the range from {:g} to {:g}".format(*model.fitted.ends)
    return table
