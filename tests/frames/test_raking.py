import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poststrat.core.errors import DataError
from poststrat.frames.checks import compare_shares
from poststrat.frames.raking import Margin, rake, rake_subpopulation, rake_towards

ROWS, COLUMNS = np.array([[30.0], [70.0]]), np.array([[10.0, 40.0, 50.0]])


def test_a_flat_seed_gives_independence():
    table = rake(np.ones((2, 3)), {"rows": Margin(ROWS), "columns": Margin(COLUMNS)})
    np.testing.assert_allclose(table, ROWS * COLUMNS / 100)


@given(st.integers(0, 10_000))
def test_a_table_is_recovered_from_its_odds_ratios_and_margins(seed):
    rng = np.random.default_rng(seed)
    truth = rng.lognormal(3, 1, (6, 3, 2))
    groups = rng.permutation([0, 0, 0, 1, 1, 2])
    by_group = np.stack([truth[groups == group].sum((0, 2)) for group in range(3)])
    distorted = truth * rng.lognormal(size=(3, 3, 1))[groups] * rng.lognormal(size=(6, 1, 2))
    margins = {
        "groups": Margin(by_group[:, :, None], groups),
        "rows": Margin(truth.sum(1, keepdims=True)),
    }
    np.testing.assert_allclose(rake(distorted, margins), truth, rtol=1e-5)


@pytest.mark.parametrize(
    ("seed", "columns", "message"),
    [
        (np.ones((2, 3)), COLUMNS * 2, r"'rows', 'columns'.*rows: 100.0, columns: 200.0"),
        (np.array([[0.0, 1, 1], [0, 1, 1]]), COLUMNS, "where the seed has none"),
        (np.ones((2, 3)), -COLUMNS, "'columns' holds a negative"),
    ],
)
def test_impossible_margins_are_named(seed, columns, message):
    with pytest.raises(DataError, match=message):
        rake(seed, {"rows": Margin(ROWS), "columns": Margin(columns)})


def test_a_margin_in_wider_bands_and_with_gaps():
    totals = np.array([[30.0, 5.0], [np.nan, 8.0]])
    fitted = rake_towards(
        np.array([[1.0, 2, 1], [3, 4, 1]]), [Margin(totals, bands={1: np.r_[0, 0, 1]})]
    )
    assert np.allclose(fitted, [[10, 20, 5], [3, 4, 8]])


@pytest.mark.parametrize("seed", range(5))
def test_a_part_meets_its_margins_and_keeps_its_odds_ratios(seed):
    rng = np.random.default_rng(seed)
    whole, odds = rng.lognormal(5, 1, (2, 6, 4)) / [[[1]], [[150]]]
    shifted = odds * rng.lognormal(0, 1, (6, 1)) * rng.lognormal(0, 1, (1, 4))
    truth = whole * shifted / (1 + shifted)
    margins = [Margin(truth.sum(axis, keepdims=True)) for axis in (0, 1)]
    assert np.allclose(rake_subpopulation(whole, odds, margins, rounds=60), truth, rtol=1e-4)


def test_a_share_that_is_missed_or_unknown_fails_its_check():
    margin = Margin(np.array([[50.0, 50.0]]))
    assert compare_shares("sex", np.array([[50.4, 49.6]]), margin)["gap"] == pytest.approx(0.004)
    for table in ([[50.6, 49.4]], [[np.nan, 50]]):
        with pytest.raises(DataError, match="'sex' failed"):
            compare_shares("sex", np.array(table), margin)
