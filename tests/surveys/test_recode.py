import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from poststrat.core.errors import DataError, PoststratError
from poststrat.io.storage import write_parquet
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


def test_survey_and_account(run, tmp_path):
    survey, account = run()
    assert {name: cells(column) for name, column in survey.items()} == {
        "state": ["CA", "CA", "NY", "VT"],
        "region": ["pacific", "pacific", "middle_atlantic", "new_england"],
        "stratum": ["city", "city", "town", "rural"],
        "psu": [1, 1, 2, 3],
        "age": ["18-29", "30-44", "65+", None],
        "vote": [1, 0, None, None],
    }
    assert account.query("rows > 0")[["item", "status", "rows"]].to_numpy().tolist() == [
        ["rows", "read", 5],
        ["state", "dropped", 1],
        ["rows", "kept", 4],
        ["age", "missing", 1],
        ["vote", "answered", 2],
        ["vote", "dont_know", 1],
        ["vote", "missing", 1],
    ]
    write_parquet(survey, tmp_path / "survey.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "survey.parquet"), survey)


def test_every_unknown_code_is_reported_at_once(run):
    with pytest.raises(DataError, match=r"poll\.csv") as caught:
        run(
            "weight: {variable: w}",
            st=[3, 6, 6, 6, 6],
            county=[1, 1, 1, 1, ""],
            age=[17, 17, "", 20, 29.5],
            q=[10, "x", 2, 2, 2],
            w=[1, 0, -1, 1, 1],
        )
    lines = str(caught.value).splitlines()[1:-1]
    assert [(line.split("'")[1], line.split(": ")[1]) for line in lines] == [
        ("st", "3 (1 row)"),
        ("county", "blank (1 row)"),
        ("age", "17 (2 rows), 29.5 (1 row), blank (1 row)"),
        ("w", "-1 (1 row), 0 (1 row)"),
        ("q", "x (1 row)"),
    ]


def test_filters_come_first_and_must_know_every_code(run):
    changes = "filters: {form_a: {variable: form, keep: a, drop: b}}"
    survey, account = run(changes, form="AbAAb", q=[10, 77, 2, 2, 77])
    assert cells(survey["vote"]) == [1, 0, 0]
    assert account.set_index("item").loc["form_a", "rows"] == 2
    with pytest.raises(DataError, match=r"neither keep nor drop: c \(5 rows\)"):
        run(changes, form="ccccc")
    with pytest.raises(DataError, match=r"keeps none of the 5 rows.*form_a drops 5"):
        run(changes, form="bbbbb")


@pytest.mark.parametrize(
    ("block", "codes"),
    [
        ("coding: icpsr", [71, 71, 13, 6]),
        ("coding: postal", ["ca", "CA", " NY", "VT"]),
        ("coding: name", ["California", "CALIFORNIA", "New York", "Vermont"]),
        ("coding: null, codes: {CA: 1..2, NY: 3, VT: 4}", [1, 2, 3, 4]),
        ("coding: code, table: codes.csv", [1, 2, 3, 4]),
    ],
)
def test_ways_to_give_states_agree(run, tmp_path, block, codes):
    (tmp_path / "codes.csv").write_text("code,state\n01,CA\n02,CA\n03,NY\n04,VT\n")
    pd.testing.assert_frame_equal(run(f"state: {{{block}}}", st=[*codes, 99])[0], run()[0])


def test_another_country(run, tmp_path):
    changes = "state: {table: areas.csv, coding: code}"
    (tmp_path / "areas.csv").write_text("code,state,region\n6,NA,None\n36,WA,west\n50,Ys,west\n")
    survey, _ = run(changes)
    assert cells(survey["state"] + "/" + survey["region"])[1:] == ["NA/None", "WA/west", "Ys/west"]
    (tmp_path / "areas.csv").write_text("code,state\n6,NA\n36,WA\n50,Ys\n")
    assert "region" not in run(changes)[0]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("6,A,x\n06,B,x", "'A', 'B' the same 'code'"),
        ("6,A,x\n7,A,y", "'A' in more than one region"),
        ("6,A,x\n7,B,", "empty cells in column 'region'"),
        ("6,A,x\n99,B,x", "'B' missing, so it is mapped twice"),
    ],
)
def test_a_faulty_area_table(run, tmp_path, rows, message):
    (tmp_path / "areas.csv").write_text(f"code,state,region\n{rows}\n")
    with pytest.raises(PoststratError, match=message):
        run("state: {table: areas.csv, coding: code}")


@pytest.mark.parametrize(
    ("changes", "strata"),
    [
        ("scheme: five", ["city_1m", "town", "rural"]),
        ("scheme: urban_rural", ["urban", "urban", "rural"]),
        ("stratum: {sizes: null, codes: {city: 1..2}, missing: 3}", ["city", "city", None]),
        (
            "scheme: null\nstratum: {sizes: null, codes: {hill: 1, dale: 2..3}}",
            ["hill", "dale", "dale"],
        ),
    ],
)
def test_strata(run, changes, strata):
    assert cells(run(changes)[0]["stratum"])[1:] == strata


@pytest.mark.parametrize(
    ("block", "expected"),
    [
        ("dont_know: {as: no}", {"vote": [1, 0, 0, None]}),
        ("dont_know: none, missing: [8, blank]", {"vote": [1, 0, None, None]}),
        (
            "type: categorical, codes: {left: 10, right: 2}, dont_know: {as: unsure}",
            {
                "vote_left": [1, 0, 0, None],
                "vote_right": [0, 1, 0, None],
                "vote_unsure": [0, 0, 1, None],
            },
        ),
        (
            "type: continuous, values: 0..7, codes: {-1.5: 10}, dont_know: {as: 0}",
            {"vote": [-1.5, 2, 0, None]},
        ),
    ],
)
def test_question_types(run, block, expected):
    survey, _ = run(f"questions: {{vote: {{{block}}}}}")
    answers = survey[survey.attrs["questions"]["vote"]]
    assert {name: cells(column) for name, column in answers.items()} == expected
    assert (answers.dtypes == "float64").all()


def test_an_override_replaces_levels_but_spares_its_exceptions(run):
    changes = """
demographics:
  race:
    variable: r
    codes: {white: 1, black: 2, other: 3}
    missing: 9
    overrides: [{variable: h, codes: {hispanic: 1}, unchanged: 5, unless: [black]}]
"""
    survey, _ = run(changes, r=[1, 2, 3, 9, 1], h=[1, 1, 5, 1, 5])
    assert cells(survey["race"]) == ["hispanic", "black", "other", "hispanic"]


def test_weight_firm_and_date(run):
    survey, account = run(
        "weight: {variable: w, missing: 0}\nfirm: Acme\ndate: 1980-11-02", w=[0.5, 0, 2, 1, 1]
    )
    assert cells(survey["weight"]) == [0.5, 2, 1]
    assert account.set_index("item").loc["weight", "rows"] == 1
    assert (set(survey["firm"]), set(survey["date"])) == ({"Acme"}, {pd.Timestamp("1980-11-02")})

    changes = (
        "firm: {variable: size, codes: {Acme: 1, Best: 2..3}}\n"
        "date: {variable: d, format: '%m%d%Y', missing: 0}"
    )
    survey, _ = run(changes, d=[1121980, 11021980, 0, 0, 0])
    assert cells(survey["firm"]) == ["Acme", "Acme", "Best", "Best"]
    assert cells(survey["date"].dt.strftime("%F")) == ["1980-01-12", "1980-11-02", None, None]
    with pytest.raises(DataError, match=r"'d' \(date\).*13131980"):
        run(changes, d=[13131980] * 5)


def test_spss_missing_codes_and_dates_reach_the_recipe(recipe_path, tmp_path):
    day = datetime.date(1980, 11, 2)
    raw = pd.DataFrame({"ST": 6, "county": 1, "size": 1, "age": 20, "q": [10, 8], "d": day})
    pyreadstat.write_sav(raw, tmp_path / "poll.sav", missing_ranges={"q": [8]})
    recipe = load_recipe(
        recipe_path("date: {variable: d}\nquestions: {vote: {dont_know: {as: no}}}")
    )
    survey, _ = recode(recipe, tmp_path / "poll.sav")
    assert cells(survey["vote"]) == [0, 1]
    assert set(survey["date"]) == {pd.Timestamp(day)}


def test_statas_lettered_missing_values_are_codes(recipe_path, tmp_path):
    raw = pd.DataFrame({"st": 6, "county": 1, "size": 1, "age": 20, "q": [10, "d", None]})
    pyreadstat.write_dta(raw, tmp_path / "poll.dta", missing_user_values={"q": ["d"]})
    recipe = load_recipe(recipe_path("questions: {vote: {dont_know: {codes: d, as: no}}}"))
    assert cells(recode(recipe, tmp_path / "poll.dta")[0]["vote"]) == [0, 1, None]


@pytest.mark.parametrize("seed", range(3))
def test_neither_cluster_codes_nor_row_order_show_in_the_result(run, seed):
    random = np.random.default_rng(seed)
    raw = pd.DataFrame(
        {
            "st": random.choice([6, 36], 120),
            "county": random.integers(40, size=120),
            "size": 1,
            "age": random.choice([0, 20, 70], 120),
            "q": random.choice([10, 2, 8], 120),
        }
    )
    disguised = raw.assign(county=random.permutation(40)[raw["county"]] + 77000)
    disguised = disguised.sample(frac=1, axis=0, random_state=seed).iloc[:, ::-1]
    results = [run(poll=table.to_csv(index=False)) for table in (raw, disguised)]
    for one, other in zip(*results, strict=True):
        pd.testing.assert_frame_equal(one, other)
    assert sorted(results[0][0].value_counts("psu")) == sorted(raw.value_counts(["st", "county"]))


def test_errors_do_not_show_cluster_codes(run):
    with pytest.raises(DataError, match=r"3 cluster codes, not shown \(5 rows\)") as caught:
        run("state: {variable: County}")
    assert "7700" not in str(caught.value)


def test_a_poll_whose_weights_are_zero_does_not_get_ones(run):
    changes = "weight: {variable: w, missing: 0}\nfirm: {variable: f, codes: {A: 1, B: 2}}"
    with pytest.raises(DataError, match=r"whole poll of 'firm A'.*'w'.* is 0"):
        run(changes, w=[0, 0, 1, 2, 1], f=[1, 1, 2, 2, 2])
