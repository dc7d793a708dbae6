"""A random forest whose node size is tuned on its out-of-bag error."""

from collections.abc import Iterable

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from poststrat.columns import Floats
from poststrat.estimators.stacking.training import Features, Predictor, Training, other_folds
from poststrat.multilevel.design import Cells

# Estimates average many cells, so they need far fewer trees than one cell's prediction would.
TREES, TREES_IN_A_FOLD = 60, 24
IN_BAG = 0.63
# The smallest node that may be split, as multiples of the smallest that is grown.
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
        smallest = max(5.0, IN_BAG * size.sum() / MAX_LEAVES)
        state = np.random.RandomState([self.data.seed, len(folds), sum(folds)])

        trees, values, bags = [], [], []
        for _ in range(TREES if held_out is None else TREES_IN_A_FOLD):
            bag = state.random_sample(len(cell)) < IN_BAG
            bag[state.randint(len(bag))] = True
            weight = np.bincount(cell, size * bag, len(self.points))
            total = np.bincount(cell, size * mean * bag, len(self.points))
            tree = DecisionTreeRegressor(
                max_features=1 / 3,
                min_weight_fraction_leaf=min(smallest / 2 / weight.sum(), 0.5),
                random_state=state,
            )
            tree.fit(self.points, total / np.maximum(weight, 1e-300), weight, check_input=False)
            trees.append(tree.tree_)
            values.append(pruned_values(tree, smallest * np.array(NODE_SIZES)))
            bags.append(bag)

        leaves = [tree.apply(self.points).astype(np.int16) for tree in trees]
        out_of_bag = sum(
            value.take(leaf[cell], axis=1) * ~bag
            for value, leaf, bag in zip(values, leaves, bags, strict=True)
        )
        votes = (~np.array(bags)).sum(axis=0)
        errors = (out_of_bag / np.maximum(votes, 1) - mean) ** 2 @ (size * (votes > 0))
        best = int(errors.argmin())

        def predict(cells: Cells) -> Floats:
            found: Iterable[np.ndarray] = leaves
            if cells is not self.data.cells:
                points = self.features.dense(cells)
                found = (tree.apply(points) for tree in trees)
            each = (value[best, leaf] for value, leaf in zip(values, found, strict=True))
            return np.asarray(sum(each) / len(trees))

        return predict


def pruned_values(tree: DecisionTreeRegressor, sizes: Floats) -> Floats:
    """For each size, each node's prediction had no smaller node been split."""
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
