"""The learners are chosen here, with the columns that each may see."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from poststrat.core.columns import Floats
from poststrat.core.errors import ConfigError, PoststratError, listing
from poststrat.core.openmp import NO_OPENMP
from poststrat.estimators.methods.stacking.custom import Custom, named_estimator
from poststrat.estimators.methods.stacking.forest import Forest
from poststrat.estimators.methods.stacking.lasso import Lasso
from poststrat.estimators.methods.stacking.neighbours import NearestNeighbours
from poststrat.estimators.methods.stacking.training import Features, Learner, Predictor, Training
from poststrat.estimators.spec import Spec
from poststrat.multilevel.fitting import Fit
from poststrat.multilevel.formula.parsing import CLUSTER_WEIGHT
from poststrat.multilevel.outcomes.rows import Rows
from poststrat.multilevel.prediction.cells import flattening

Learners = Sequence[Any] | Mapping[str, Any]

MULTILEVEL = "multilevel"
# These weights were chosen on subsamples of ten items. Any other learner has the least of them.
USUAL_WEIGHTS = {MULTILEVEL: 0.48, "lasso": 0.08, "knn": 0.08, "forest": 0.2, "boosting": 0.16}
FIRMNESS = 50.0
DESIGN_EFFECT = 2.0  # a cluster sample tells about half as much as its size suggests


def _boosting(data: Training, features: Features) -> Learner:
    try:
        from poststrat.estimators.methods.stacking.boosting import Boosting
    except OSError as error:
        raise PoststratError(f"{NO_OPENMP} Or leave 'boosting' out of learners.") from error
    return Boosting(data, features)


_ON_LOCATIONS: dict[str, Callable[[Training, Features], Learner]] = {
    "knn": NearestNeighbours,
    "forest": Forest,
    "boosting": _boosting,
}


class Multilevel:
    """This learner is the multilevel model at its posterior mode, which exists in every fold."""

    def __init__(self, data: Training, fit: Fit, clusters: set[str]) -> None:
        self.data, self.fit = data, fit
        self.own_cell = np.empty(data.cells.count, dtype=np.intp)
        self.own_cell[data.cells.of_row] = fit.cells.of_row
        self.of_clusters = fit.terms_with(clusters)

    def train(self, held_out: int | None) -> Predictor:
        fit, data = self.fit, self.data
        weight = fit.response.weight.copy()
        weight[data.order[data.fold == held_out]] = 0
        response = replace(fit.response, weight=weight)
        likelihood = Rows.of(response, fit.cells.of_row, np.zeros(fit.cells.count), True).likelihood
        peak = fit.peak_of(likelihood)
        # A prediction is for someone in a new cluster.
        effects = peak.mean.copy()
        for term in self.of_clusters:
            effects[fit.prior.slots[term]] = 0
        effects[fit.system.fixed_slots] *= [name != CLUSTER_WEIGHT for name in fit.fixed.names]
        linear = (fit.system.design @ effects + fit.offset_of_priors)[self.own_cell]
        if data.family.are_shares:
            variance = fit.at_peak(peak).variances(self.of_clusters).sum(axis=0)
            fitted = expit(linear * flattening(variance))
        else:
            fitted = (likelihood.center + likelihood.scale * linear - data.center) / data.scale
        return lambda cells: fitted


def by_name(learners: Learners) -> dict[str, Any]:
    if not isinstance(learners, Mapping):
        listed = (
            [learners] if isinstance(learners, str) or hasattr(learners, "fit") else list(learners)
        )
        learners = {x if isinstance(x, str) else type(x).__name__: x for x in listed}
        if len(learners) < len(listed):
            raise ConfigError("Two learners have one name. Pass a dict that names each.")
    if not learners:
        raise ConfigError("Stacking needs at least one learner.")
    return dict(learners)


def usual_weights(learners: dict[str, Any], is_clustered: bool) -> Floats:
    """Return the learners' usual weights, as the counts of a Dirichlet prior."""
    least = min(USUAL_WEIGHTS.values())
    shares = [
        USUAL_WEIGHTS.get(x, least) if isinstance(x, str) else least for x in learners.values()
    ]
    return np.asarray(np.array(shares) * FIRMNESS * (DESIGN_EFFECT if is_clustered else 1))


def make_learners(
    learners: dict[str, Any], data: Training, fit: Fit, spec: Spec
) -> dict[str, Learner]:
    # Coordinates stand in for areas and regions; clusters are for folds alone.
    hidden = [spec.area] + spec.cluster + (spec.region if spec.coordinates else [])
    numeric = list(data.cells.numeric)
    located = Features(data.cells, [(x,) for x in data.cells.factors if x not in hidden], numeric)

    def make(name: str, learner: Any) -> Learner:
        if (name == MULTILEVEL) != (learner == MULTILEVEL) or name == "stack":
            raise ConfigError(f"The learner {name!r} needs another name.")
        if not isinstance(learner, str):
            return Custom(data, located, name, learner)
        if learner == MULTILEVEL:
            return Multilevel(data, fit, set(spec.cluster) - {spec.area})
        if learner == "lasso":
            groups = dict.fromkeys(term.group for term in fit.formula.random)
            terms = [group for group in groups if set(group) <= set(data.cells.factors)]
            return Lasso(data, Features(data.cells, terms, spec.context))
        if learner in _ON_LOCATIONS:
            return _ON_LOCATIONS[learner](data, located)
        if learner.startswith("sklearn."):
            return Custom(data, located, name, named_estimator(learner))
        raise ConfigError(
            f"Unknown learner {learner!r}. Choose from "
            f"{listing([MULTILEVEL, 'lasso', *_ON_LOCATIONS])}, or give a scikit-learn estimator."
        )

    return {name: make(name, learner) for name, learner in learners.items()}
