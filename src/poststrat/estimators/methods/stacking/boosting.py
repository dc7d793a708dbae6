"""LightGBM does the gradient boosting, with its rounds tuned by early stopping on inner folds."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from poststrat.core.columns import Floats
from poststrat.estimators.methods.folds import FOLDS
from poststrat.estimators.methods.stacking.training import (
    Features,
    Predictor,
    Sums,
    Training,
    near_best,
)
from poststrat.multilevel.design import Cells
from poststrat.multilevel.families import Family

MAX_ROUNDS, PATIENCE = 1000, 10
LEAST_RESPONDENTS_IN_A_LEAF = 20


class Boosting:
    def __init__(self, data: Training, features: Features) -> None:
        self.data, self.features = data, features
        self.points = features.dense(data.cells)

    def train(self, held_out: int | None) -> Predictor:
        # A fold's own booster affects only the stack's weights, so one inner fold will do for it.
        scored = range(FOLDS) if held_out is None else [(held_out + 1) % FOLDS]
        rounds = self._tuned_rounds(held_out, scored)
        booster = start_booster(self.points, self.data.without(held_out), self.data.family)
        for _ in range(rounds):
            booster.update()

        def predict(cells: Cells) -> Floats:
            points = self.points if cells is self.data.cells else self.features.dense(cells)
            return np.asarray(booster.predict(points, num_threads=1))

        return predict

    def _tuned_rounds(self, held_out: int | None, scored: Sequence[int]) -> int:
        """Boost without each `scored` fold, side by side, until their loss stops falling."""
        data, boosters = self.data, []
        for fold in scored:
            booster = start_booster(self.points, data.without(held_out, fold), data.family)
            shared = {"reference": booster.train_set, "params": booster.train_set.params}
            boosters.append(
                booster.add_valid(_dataset(self.points, data.only([fold]), **shared), "")
            )
        losses: list[float] = []
        while len(losses) < MAX_ROUNDS and len(losses) - _best(losses) < PATIENCE:
            for booster in boosters:
                booster.update()
            losses.append(sum(booster.eval_valid()[0][2] for booster in boosters))
        shares = near_best(np.array(losses), data.only(list(scored)).size.sum())
        return round(float(shares @ np.arange(1, len(losses) + 1)))


def _best(losses: list[float]) -> int:
    return losses.index(min(losses)) + 1 if losses else 0


def _dataset(points: np.ndarray, sums: Sums, **options: Any) -> lightgbm.Dataset:
    used = sums.size > 0
    return lightgbm.Dataset(points[used], sums.mean[used], weight=sums.size[used], **options)


def start_booster(points: np.ndarray, sums: Sums, family: Family) -> lightgbm.Booster:
    """Start a booster whose limits count respondents, so cells give the trees that rows would."""
    curvature = max(sums.overall * (1 - sums.overall), 1e-3) if family.are_shares else 1.0
    parameters = {
        "objective": "cross_entropy" if family.are_shares else "regression",
        "learning_rate": 0.12,
        "num_leaves": 7,
        "min_sum_hessian_in_leaf": LEAST_RESPONDENTS_IN_A_LEAF * curvature,
        "lambda_l2": LEAST_RESPONDENTS_IN_A_LEAF * curvature,
        "min_data_in_leaf": 0,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "force_row_wise": True,
        "deterministic": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    return lightgbm.Booster(parameters, _dataset(points, sums, params=parameters))
