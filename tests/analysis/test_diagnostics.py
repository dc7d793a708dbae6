import numpy as np
import pandas as pd
import pytest

from poststrat import DataError
from poststrat.analysis.running.diagnostics import sample_diagnostics
from poststrat.analysis.running.disclosure import shareable_diagnostics

FRAME = pd.DataFrame(
    {
        "state": ["A", "A", "A", "B", "B", "C"],
        "stratum": ["city", "city", "rural", "city", "rural", "rural"],
        "n": [10, 20, 70, 50, 50, 5],
    }
)
SURVEY = pd.DataFrame(
    {
        "state": ["A", "A", "A", "A", "A", "B", None],
        "stratum": ["city", "city", "city", "rural", None, "city", "city"],
        "psu": [1, 1, 1, 2, 2, 1, 3],
    },
    index=[0] * 7,
)


def test_counts_and_mixes_match_a_count_by_hand():
    table = sample_diagnostics(SURVEY, FRAME).set_index("state")
    assert table["clusters"].tolist() == [2, 1, 0]
    assert table["respondents"].tolist() == [5, 1, 0]
    assert table["true_city"].tolist() == pytest.approx([0.3, 0.5, 0])
    assert table["sampled_rural"].tolist() == pytest.approx([0.25, 0, np.nan], nan_ok=True)
    assert table["mix_distance"].tolist() == pytest.approx([0.45, 0.5, np.nan], nan_ok=True)


def test_a_poll_without_a_design_still_has_its_respondents_counted():
    table = sample_diagnostics(SURVEY[["state"]], FRAME, cluster=None, stratum=None)
    assert table["respondents"].tolist() == [5, 1, 0]
    assert table["clusters"].isna().all()


def test_a_stratum_that_the_frame_lacks_is_named():
    with pytest.raises(DataError, match="suburb"):
        sample_diagnostics(SURVEY.replace("rural", "suburb"), FRAME)


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_rows_plays_no_part(make_poll, seed):
    survey, frame = make_poll(seed, sampled=9)
    shuffled = (table.sample(frac=1, random_state=seed) for table in (survey, frame))
    pd.testing.assert_frame_equal(sample_diagnostics(survey, frame), sample_diagnostics(*shuffled))


def test_the_strata_of_a_few_respondents_are_withheld():
    survey = pd.DataFrame({"state": ["a"] * 4 + ["b"] * 5, "stratum": "city"})
    frame = pd.DataFrame({"state": ["a", "b"], "stratum": "city", "n": 10})
    table = shareable_diagnostics(sample_diagnostics(survey, frame, cluster=None))
    assert table[["sampled_city", "mix_distance"]].isna().sum(axis=1).tolist() == [2, 0]
    assert table["true_city"].tolist() == [1, 1]
