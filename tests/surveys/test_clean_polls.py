"""Synthetic polls that need no recipe."""

import pandas as pd
import pyreadstat
import pytest

from poststrat.surveys.clean import CleanPoll
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode

POLL = pd.DataFrame(
    {"state": "GA", "psu": [1, 1, 2, 2], "age": [20, 40, 50, 70], "y": [0, 1, 1, 0]}
)


def recoded(path):
    return recode(load_recipe(CleanPoll(path, 2020, ("y",), None, ("state",))), path)[0]


@pytest.mark.parametrize(
    ("ending", "column", "values"),
    [
        (".sav", "y", [0, 1, 1, 9]),
        (".sav", "y", [0, 30, 100, 98]),
        (".sav", "age", [20, 40, 70, 99]),
        (".sav", "psu", [1, 1, 2, 999]),
        (".dta", "y", [0, 1, 1, "d"]),
    ],
)
def test_what_a_file_declares_missing_is_as_a_blank(tmp_path, ending, column, values):
    *given, code = values
    poll, path = POLL.assign(**{column: values}), tmp_path / f"poll{ending}"
    if ending == ".sav":
        pyreadstat.write_sav(poll, path, missing_ranges={column: [code]})
    else:
        pyreadstat.write_dta(poll, path, missing_user_values={column: [code]})
    POLL.assign(**{column: [*given, None]}).to_csv(tmp_path / "blank.csv", index=False)
    pd.testing.assert_frame_equal(recoded(path), recoded(tmp_path / "blank.csv"))


def test_a_weight_of_zero_leaves_its_row_out(tmp_path):
    POLL.assign(weight=[1.5, 0, 0.5, 1]).to_csv(tmp_path / "poll.csv", index=False)
    assert sorted(recoded(tmp_path / "poll.csv")["weight"]) == [0.5, 1, 1.5]
