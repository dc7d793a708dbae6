"""The random forest's node size is tuned on its out-of-bag error."""

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor

from poststrat.core.columns import Floats, Ints
from poststrat.estimators.methods.stacking.training import (
    Features,
    Predictor,
    Training,
    near_best,
    other_folds,
)
from poststrat.multilevel.design import Cells

# One tree puts a state about 7 points off in a poll of 1,500, so the final forest needs many.
# Larger polls give steadier trees, and a fold's forest is scored on respondents, who average out.
MOST_TREES, FEWEST_TREES, TREES_IN_A_FOLD = 240, 90, 15
RESPONDENTS_FOR_MOST_TREES = 1500
# Each tree leaves out one of this many parts, in turn, so that everyone is used equally often.
PARTS = 3
# The smallest node that may be split is one of these multiples of the smallest that is grown.
NODE_SIZES = (1, 2, 4, 8, 16)
MAX_LEAVES = 150


class Forest:
    """Trees are grown once and read at several depths, so tuning needs no refit."""

    def __init__(self, data: Training, features: Features) -> None:
        self.data, self.features = data, features
        self.points = features.dense(data.cells)

    def train(self, held_out: int | None) -> Predictor:
        sums, folds = self.data.by_fold, other_folds(held_out)
        # What is bagged is a cell's respondents in one fold.
        fold, cell = np.nonzero(sums.size[folds])
        size, mean = sums.size[folds][fold, cell], sums.mean[folds][fold, cell]
        smallest = max(5.0, (1 - 1 / PARTS) * size.sum() / MAX_LEAVES)
        state = np.random.RandomState([self.data.seed, len(folds), sum(folds)])

        trees, values = [], []
        out_of_bag = np.zeros((len(NODE_SIZES), len(cell)))
        rounds = (_trees(size.sum()) if held_out is None else TREES_IN_A_FOLD) // PARTS
        for _ in range(rounds):
            parts = state.permutation(len(cell)) % PARTS
            for part in range(PARTS):
                left_out = parts == part
                tree = self._grown(
                    cell[~left_out], size[~left_out], mean[~left_out], smallest, state
                )
                trees.append(tree.tree_)
                values.append(pruned_values(tree, smallest * np.array(NODE_SIZES)))
                leaves = tree.tree_.apply(self.points[cell[left_out]])
                out_of_bag[:, left_out] += values[-1][:, leaves] / rounds
        shares = near_best((out_of_bag - mean) ** 2 @ size, size.sum())

        def predict(cells: Cells) -> Floats:
            points = self.points if cells is self.data.cells else self.features.dense(cells)
            each = ((shares @ x)[tree.apply(points)] for x, tree in zip(values, trees, strict=True))
            return np.asarray(sum(each) / len(trees))

        return predict

    def _grown(
        self, cell: Ints, size: Floats, mean: Floats, smallest: float, state: np.random.RandomState
    ) -> DecisionTreeRegressor:
        weight = np.bincount(cell, size, len(self.points))
        total = np.bincount(cell, size * mean, len(self.points))
        tree = DecisionTreeRegressor(
            max_features=1 / 3,
            min_weight_fraction_leaf=min(smallest / 2 / weight.sum(), 0.5),
            random_state=state,
        )
        # Checking the settings would take a third of the time.
        with config_context(skip_parameter_validation=True):
            return tree.fit(
                self.points, total / np.maximum(weight, 1e-300), weight, check_input=False
            )


def _trees(respondents: float) -> int:
    wanted = MOST_TREES * np.sqrt(RESPONDENTS_FOR_MOST_TREES / respondents)
    return int(np.clip(wanted, FEWEST_TREES, MOST_TREES))


def pruned_values(tree: DecisionTreeRegressor, sizes: Floats) -> Floats:
    """Return, for each size, each node's prediction had no smaller node been split."""
    nodes = tree.tree_
    own = np.arange(nodes.node_count)
    parent = np.zeros(nodes.node_count + 1, dtype=np.intp)  # leaves' children are -1
    parent[nodes.children_left] = parent[nodes.children_right] = own
    parent = parent[:-1]
    ancestor = np.where(nodes.weighted_n_node_samples[parent] < sizes[:, None], parent, own)
    rows = np.arange(len(sizes))[:, None]
    for _ in range(int(nodes.max_depth).bit_length()):
        ancestor = ancestor[rows, ancestor]
    return np.asarray(nodes.value[:, 0, 0][ancestor])
