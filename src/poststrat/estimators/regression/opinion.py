"""True opinion's prior is a normal distribution, fitted to the estimates' joint draws.

There may be more areas than draws, so the draws' own covariance would be singular and mostly noise.
This one has a few factors that all areas share, and a block for each area's own rows.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse.linalg import svds

from poststrat.core.columns import Floats, Ints

_MOST_FACTORS, _ROUNDS = 20, 5


@dataclass(frozen=True)
class Blocks:
    """Rows are laid out by area, and each is padded with zeros to the length of the longest."""

    rows: Ints  # by area and place, with -1 as the padding

    @classmethod
    def of(cls, area: Ints) -> "Blocks":
        order, sizes = area.argsort(kind="stable"), np.bincount(area)
        rows = np.full((len(sizes), sizes.max()), -1)
        rows[np.arange(sizes.max()) < sizes[:, None]] = order
        return cls(rows)

    def padded(self, values: np.ndarray) -> Floats:
        return np.asarray(np.concatenate([values, np.zeros_like(values[:1])])[self.rows], float)


@dataclass(frozen=True)
class Opinion:
    """The covariance is the sum of three parts, which are laid out in `Blocks`."""

    loadings: Floats  # on the factors
    within: Floats  # a matrix for each area
    own: Floats  # a variance for each row

    @classmethod
    def of(cls, draws: Floats, contrasts: Floats, blocks: Blocks) -> "Opinion":
        """The columns of `contrasts` are directions whose variance matters, even if it is small."""
        count = draws.shape[1]
        errors = (draws - draws.mean(axis=1, keepdims=True)) / np.sqrt(count - 1)
        sd = np.linalg.norm(errors, axis=1, keepdims=True)
        errors /= np.where(sd > 0, sd, 1)
        # Half of the draws, in their mirrored pairs, find the factors, and the other half measure
        # them. Otherwise a factor would hold the draws' noise, which the outcome would refute.
        is_first = np.arange(count) // 2 % 2 == 0
        first, second = (errors[:, x] / np.sqrt(x.mean()) for x in (is_first, ~is_first))
        directions = np.column_stack([_principal(first), contrasts * sd])
        basis = np.linalg.svd(directions, full_matrices=False)[0]
        scores, basis, errors = basis.T @ second, blocks.padded(basis), blocks.padded(errors)
        within = whole = errors @ errors.mT
        # As in factor analysis, the factors take what the blocks leave, and the reverse.
        for _ in range(_ROUNDS):
            of_blocks = (basis.mT @ within @ basis).sum(axis=0)
            loadings = basis @ _root(scores @ scores.T - of_blocks)
            root = _root(whole - loadings @ loadings.mT)
            within = root @ root.mT
        is_row, sds = blocks.rows >= 0, blocks.padded(sd)
        identity = np.eye(blocks.rows.shape[1])
        own = np.linalg.eigvalsh(within + identity * ~is_row[..., None])[:, :1].clip(0) * is_row
        within = (within - identity * own[..., None]) * sds * sds.mT
        loadings = (loadings * sds)[..., loadings.any(axis=(0, 1))]
        return cls(loadings, within, own * sds[..., 0] ** 2)


def _principal(errors: Floats) -> Floats:
    """Return the principal components that are larger than independent errors would give."""
    rows, count = errors.shape
    vectors, sizes, _ = svds(errors, min(_MOST_FACTORS, rows - 1), tol=1e-3, rng=0)
    # This is Marchenko and Pastur's bound. Draws come in mirrored pairs, so half of them count.
    return np.asarray(vectors[:, sizes > 1 + np.sqrt(2 * rows / count)])


def _root(symmetric: Floats) -> Floats:
    """Return a square root of the nearest matrix that has no negative variance."""
    variances, directions = np.linalg.eigh(symmetric)
    return np.asarray(directions * np.sqrt(variances.clip(0))[..., None, :])
