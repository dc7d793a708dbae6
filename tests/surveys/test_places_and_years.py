"""Districts, counties, other countries' areas, years and ordered answers in a recipe."""

import pandas as pd
import pytest

from poststrat.core.errors import ConfigError, DataError
from poststrat.frames.us.registry import us_level
from poststrat.surveys.pooling import pool
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode
from poststrat.surveys.recoded import Recoded

STATE = "state: {variable: st, coding: postal}\n"
ROW = "questions: {row: {variable: row, type: continuous, values: 0.., dont_know: none}}"


@pytest.fixture
def read(tmp_path):
    """A `Recoded` of these columns, with its rows in their first order."""

    def read(lines, year=2024, **columns):
        pd.DataFrame(columns).rename_axis("row").to_csv(tmp_path / "raw.csv")
        text = f"format_version: 1\nfile: raw.csv\nyear: {year}\n{ROW}\n{lines}"
        (tmp_path / "own.yaml").write_text(text)
        recipe = load_recipe(tmp_path / "own.yaml")
        rows = recode(recipe, recipe.files)[0].sort_values("row", ignore_index=True)
        return Recoded.by_recipe(rows, recipe)

    return read


@pytest.mark.parametrize(
    ("state", "codes"),
    [
        (STATE, [5, 0, 98]),
        (STATE, ["05", "AL", "1"]),
        ("", ["GA-5", "AK-AL", "DC-01"]),
        ("", ["1305", "0200", "1198"]),
        (STATE, ["Georgia 5th", "Alaska at large", "dc01"]),
    ],
)
def test_districts_as_people_write_them(read, state, codes):
    rows = read(state + "district: {variable: cd}", st=["GA", "AK", "DC"], cd=codes).rows
    assert rows["district"].tolist() == ["GA-05", "AK-01", "DC-01"]
    assert rows["state"].tolist() == ["GA", "AK", "DC"]


@pytest.mark.parametrize(
    ("state", "codes"),
    [(STATE, [1, 113, 1]), ("", [1001, 46113, 11001]), ("", ["0500000US01001", "46102", "11001"])],
)
def test_counties_get_todays_five_digits(read, state, codes):
    rows = read(state + "county: {variable: co}", st=["AL", "SD", "DC"], co=codes).rows
    assert rows["county"].tolist() == ["01001", "46102", "11001"]
    assert rows["region"].notna().all()


@pytest.mark.parametrize(
    ("lines", "code", "problem"),
    [
        (STATE + "district: {variable: x}", 6, "'CT-06', which did not exist in 2024"),
        (STATE + "district: {variable: x}", 0, "'CT-00', which did not exist"),
        (STATE + "district: {variable: x}", "NY-01", "one of CT in NY"),
        (STATE + "district: {variable: x}", -1, "nor declared missing: -1"),
        (STATE + "district: {variable: x}", 1.5, "nor declared missing: 1.5"),
        ("district: {variable: x}", 1, "needs a state"),
        ("county: {variable: x}", 72001, "nor declared missing: 72001"),
        ("county: {variable: x}", "Hartford", "nor declared missing: hartford"),
    ],
)
def test_areas_that_cannot_be_are_refused(read, lines, code, problem):
    with pytest.raises(DataError, match=problem):
        read(lines, st=["CT"], x=[code])


def test_local_areas_beside_states_that_go_by_their_own_names(read, tmp_path):
    (tmp_path / "states.csv").write_text("code,state\n1,Georgia\n")
    state = "state: {variable: st, table: states.csv, coding: code}\n"
    rows = read(state + "district: {variable: x}", st=[1], x=[5]).rows
    assert rows["district"].tolist() == ["Georgia-05"]
    with pytest.raises(DataError, match=r"counties in 'Georgia'.*postal codes"):
        read(state + "county: {variable: x}", st=[1], x=[5])


def test_zip_codes_get_five_digits_and_a_mistyped_one_is_a_gap(read):
    rows = read("zip: {variable: z, missing: 99999}", z=["3442", "30303-1234", "n/a", "99999"]).rows
    assert rows["zip"].fillna("").tolist() == ["03442", "30303", "", ""]


def test_each_apportionment_has_435_seats_and_dcs():
    assert [
        sum(us_level("district").seats_in(year).values()) for year in (2010, 2012, 2021, 2024)
    ] == [0, 436, 436, 436]


def test_another_countrys_areas(read, tmp_path):
    (tmp_path / "lands.csv").write_text("land,number\nBayern,9\nBerlin,11\n")
    lines = (
        "areas: {kreis: {variable: k, missing: blank}, land: {variable: l, table: lands.csv, "
        "coding: number}}\ncluster: {variable: l}"
    )
    survey = read(lines, k=["München", "Mitte", None], l=[9, 11, 9])
    assert survey.rows["kreis"].fillna("").tolist() == ["München", "Mitte", ""]
    assert survey.rows["land"].tolist() == ["Bayern", "Berlin", "Bayern"]
    assert (survey.levels, "state" in survey.rows) == (["kreis", "land"], False)


@pytest.mark.parametrize("source", ["year_variable: y", "date: {variable: d}"])
def test_a_range_of_years_keeps_each_rows_and_dates_its_ages(read, source):
    age = "{age: {variable: b, from_birth_year: true, codes: {18-29: 18..29, 30-44: 30..44}}}"
    years = [2019, 2020, 2021]
    columns = {"st": "VT", "y": years, "d": [f"{x}-06-30" for x in years], "b": 1990}
    rows = read(f"{STATE}{source}\ndemographics: {age}", "2019..2020", **columns).rows
    assert rows[["year", "age"]].to_numpy().tolist() == [[2019, "18-29"], [2020, "30-44"]]


def test_years_on_different_districts_are_refused(read):
    with pytest.raises(ConfigError, match="districts were redrawn in those years"):
        read("district: {variable: x}\nyear_variable: y", "2020..2022", x=["GA-01"], y=[2020])


def test_pooled_polls_keep_their_years_and_share_the_coarser_levels(read):
    fine = "demographics: {educ: {variable: e, codes: {hs: 1, college: 2}}}"
    coarse = fine.replace("hs:", "low:").replace("}}}", "}, combines: {low: [no_hs, hs]}}}")
    polls = {
        "a": read(STATE + fine + "\ndistrict: {variable: e}", 2020, st="NH", e=[1, 2]),
        "b": read(STATE + coarse, 2024, st="NH", e=[1, 2]),
    }
    rows = pool(polls).rows
    assert rows["educ"].tolist() == ["low", "college"] * 2
    assert (rows["year"].tolist(), "district" in rows) == ([2020, 2020, 2024, 2024], False)


def test_ordered_answers_keep_the_recipes_order(run, tmp_path):
    question = "{type: ordinal, codes: {low: 2, high: 10}}"
    survey, _ = run(f"questions: {{vote: {question}}}")
    survey.to_parquet(tmp_path / "stored.parquet")
    answers = Recoded.read(tmp_path / "stored.parquet").rows["vote"]
    assert (list(answers.cat.categories), answers.cat.ordered) == (["low", "high"], True)
    with pytest.raises(ConfigError, match="no place in the order"):
        run(f"questions: {{vote: {question[:-1]}, dont_know: {{as: unsure}}}}}}")
