"""Users' own names and values, in every method."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import poststrat
from poststrat.multilevel.formula.parsing import parse

METHODS = ["direct", "mrp", "cmrp", "deep_mrp", "deep_cmrp", "srp", "auto"]
ODD = """ "é" `a`:b + (1|c), <b>{d}</b> [l'été]"""


def estimate(survey, frame, method, end=""):
    return poststrat.estimate(
        survey,
        frame,
        "y" + end,
        "state" + end,
        method,
        demographics=["race" + end, "sex" + end],
        context="x" + end,
        coordinates="x" + end,
        region="region" + end,
        stratum="stratum" + end,
        cluster="psu" + end,
        weights="w" + end,
        inference="ml",
        draws=100,
    )


@pytest.mark.parametrize("method", METHODS)
def test_odd_names_and_labels_give_the_numbers_of_plain_ones(make_poll, method):
    def odd(table):
        labels = {name: table[name] + ODD for name in table.select_dtypes("str")}
        return table.assign(**labels).rename(columns=lambda x: x if x == "n" else x + ODD)

    # Every level is sampled, since the draws of one that is not are seeded by its name.
    poll = make_poll(areas=6)
    plain, renamed = estimate(*poll, method), estimate(*map(odd, poll), method, ODD)
    assert renamed["state" + ODD].tolist() == (plain["state"] + ODD).tolist()
    np.testing.assert_array_equal(renamed.iloc[:, 1:], plain.iloc[:, 1:])
    if method != "direct":
        assert "race" + ODD in parse(renamed.attrs["formula"]).predictors


@pytest.mark.parametrize("name", ["self", "row", "area composition", "0"])
def test_names_that_the_code_uses_are_free(poll, name):
    def run(survey, frame, sex):
        known = pd.DataFrame({"state": frame["state"].unique(), "y": 0.5})
        options = {"demographics": sex, "by": sex, "known": known, "draws": 400}
        return poststrat.estimate(survey, frame, "y", "state", "auto", **options)["estimate"]

    renamed = (table.rename(columns={"sex": name}) for table in poll)
    np.testing.assert_allclose(run(*renamed, name), run(*poll, "sex"), atol=0.005)


@pytest.mark.parametrize("arrow", [False, True])
@pytest.mark.parametrize(
    ("table", "name"),
    [(1, "unused"), (1, "state"), (1, "n"), (0, "y"), (0, "race"), (0, "x"), (0, "region")],
)
def test_a_column_of_lists_gets_a_clear_error(poll, table, name, arrow):
    lists = pd.Series([[1, 2]] * len(poll[table]))
    poll[table][name] = lists.astype(pd.ArrowDtype(pa.list_(pa.int64()))) if arrow else lists
    with pytest.raises(poststrat.DataError, match=f"Column '{name}'"):
        estimate(*poll, "mrp")
