"""Any scikit-learn estimator can serve as a learner."""

from importlib import import_module
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils.validation import has_fit_parameter

from poststrat.core.columns import Floats
from poststrat.core.errors import ConfigError, FitError
from poststrat.estimators.methods.stacking.training import Features, Predictor, Training
from poststrat.multilevel.design import Cells, check_design


def named_estimator(path: str) -> Any:
    """Instantiate a class such as sklearn.ensemble.ExtraTreesRegressor, with its defaults."""
    module, _, name = path.rpartition(".")
    try:
        found = getattr(import_module(module), name)
        if isinstance(found, type) and issubclass(found, BaseEstimator):
            return found()
    except (ImportError, AttributeError, TypeError) as error:
        raise ConfigError(f"Cannot make the learner {path!r}: {error}") from None
    raise ConfigError(f"The learner {path!r} is not a scikit-learn estimator.")


class Custom:
    """A user's learner gets a row for each respondent, since its settings and tuning count rows."""

    def __init__(self, data: Training, features: Features, name: str, estimator: Any) -> None:
        if isinstance(estimator, type):
            raise ConfigError(f"Give the learner {estimator.__name__} as an instance, with ().")
        if not isinstance(estimator, BaseEstimator):
            raise ConfigError(f"The learner {name!r} is not a scikit-learn estimator.")
        if is_classifier(estimator) and not (
            data.family.are_shares and hasattr(estimator, "predict_proba")
        ):
            raise ConfigError(f"The classifier {name!r} needs a 0/1 outcome and predict_proba.")
        self.weighted = bool((data.weight != 1).any())
        # A search, such as GridSearchCV, passes its `params` on.
        takes_weights = any(has_fit_parameter(estimator, x) for x in ("sample_weight", "params"))
        if self.weighted and not takes_weights:
            raise ConfigError(f"The learner {name!r} cannot apply weights. Drop it or them.")
        check_design(len(data.cell), features.width, "columns for the learners")
        self.data, self.features, self.name = data, features, name
        unseeded = [
            key
            for key, value in estimator.get_params().items()
            if key.endswith("random_state") and value is None
        ]
        self.estimator = clone(estimator).set_params(**dict.fromkeys(unseeded, data.seed))

    def train(self, held_out: int | None) -> Predictor:
        data = self.data
        # The rows are shuffled, or a learner's own folds would each be a run of like cells.
        rows = np.random.default_rng(data.seed).permutation(np.flatnonzero(data.fold != held_out))
        weights = {"sample_weight": data.weight[rows]} if self.weighted else {}
        points = self.features.dense(data.cells)[data.cell[rows]]
        try:
            fitted = clone(self.estimator).fit(points, data.outcome[rows], **weights)
        except (ValueError, TypeError) as error:
            raise FitError(f"The learner {self.name!r} failed: {error}") from None

        def predict(cells: Cells) -> Floats:
            points = self.features.dense(cells)
            if is_classifier(fitted):
                return np.asarray(fitted.predict_proba(points) @ fitted.classes_)
            return np.asarray(fitted.predict(points), dtype=np.float64)

        return predict
