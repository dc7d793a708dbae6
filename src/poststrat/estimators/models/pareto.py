"""Importance weights are Pareto-smoothed here, for many rows at once."""

import numpy as np
from scipy.special import log_softmax, softmax

from poststrat.core.columns import Floats


def smoothed(log_ratios: Floats) -> tuple[Floats, Floats]:
    """Return the logs of each row's weights, which sum to one, and the shape of their tail.

    The largest weights are replaced by the quantiles of a generalised Pareto curve fitted to them.
    """
    count = log_ratios.shape[1]
    length = int(np.ceil(min(count / 5, 3 * np.sqrt(count))))
    logs = log_ratios - log_ratios.max(axis=1, keepdims=True)
    top = logs.argpartition(-length - 1, axis=1)[:, -length - 1 :]
    top = np.take_along_axis(top, np.take_along_axis(logs, top, 1).argsort(axis=1), 1)
    largest = np.exp(np.take_along_axis(logs, top, 1))
    floor = largest[:, :1]
    shape, scale = _pareto((largest[:, 1:] - floor).clip(1e-300))
    above = 1 - (np.arange(length) + 0.5) / length
    tail = floor + scale * np.expm1(-shape * np.log(above)) / shape
    np.put_along_axis(logs, top[:, 1:], np.log(tail.clip(1e-300, 1)), 1)
    return np.asarray(log_softmax(logs, axis=1)), shape[:, 0]


def _pareto(excess: Floats) -> tuple[Floats, Floats]:
    """Fit sorted rows by Zhang and Stephens's method, shrinking the shape a little to 1/2."""
    count = excess.shape[1]
    points = 30 + int(np.sqrt(count))
    steps = 1 - np.sqrt(points / (np.arange(points) + 0.5))
    rates = 1 / excess[:, -1:] + steps / (3 * excess[:, int(count / 4 + 0.5) - 1, None])
    shapes = np.log1p(-rates[..., None] * excess[:, None]).mean(axis=2)
    chances = softmax(count * (np.log(-rates / shapes) - shapes), axis=1)
    rate = (chances * rates).sum(axis=1, keepdims=True)
    shape = np.log1p(-rate * excess).mean(axis=1, keepdims=True)
    return (count * shape + 5) / (count + 10), -shape / rate
