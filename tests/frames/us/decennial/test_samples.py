import numpy as np

from poststrat.frames.us.decennial.samples import smoothed_shares


def test_smoothing_fills_chance_zeros_and_nears_the_truth():
    rng = np.random.default_rng(0)
    truth = np.array([[0.4, 0.3, 0.2, 0.1], [0.6, 0.2, 0.15, 0.05]]) * rng.lognormal(
        0, 0.3, (50, 1, 4)
    )
    truth /= truth.sum(2, keepdims=True)
    counts = rng.multinomial([5_000, 6], truth).astype(float)
    raw = counts / counts.sum(2, keepdims=True)
    smoothed = smoothed_shares(counts, (2,), extra_adults=20)
    assert (raw == 0).any()
    assert (smoothed > 0).all()
    np.testing.assert_allclose(smoothed[:, 0], raw[:, 0], atol=1e-3)
    assert abs(smoothed - truth)[:, 1].mean() < abs(raw - truth)[:, 1].mean() / 3
