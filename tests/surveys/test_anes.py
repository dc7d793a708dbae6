"""The shipped recipes against counts taken from the raw ANES files."""

import functools

import pyreadstat
import pytest

from poststrat.core.errors import ConfigError
from poststrat.io.reading import read_labelled
from poststrat.surveys.inheritance import SHIPPED_DIR
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode

YEARS = [1968, 1972, 1976, 1980, 1984, 2000]

# Rows, then intention and reported vote, each as Democrat, Republican and other candidates.
WHOLE_FILES = {
    1968: (1673, (519, 525, 161), (478, 492, 118)),
    1972: (2705, (597, 1293, 18), (566, 1021, 18)),
    1976: (2248, (740, 729, 18), (670, 652, 26)),
    1980: (1614, (630, 569, 152), (383, 494, 95)),
    1984: (2257, (814, 1136, 25), (575, 801, 13)),
    2000: (1807, (740, 604, 116), (590, 530, 42)),
}
SUBSAMPLES = {1968: (1557, (433, 523), (421, 490)), 2000: (1006, (428, 317), (329, 270))}

# The four respondents of 2000 who have no state are parked in one, so that all are counted.
EVERY_STATE = "state: {coding: null, missing: [], codes: {NY: 1..99}}"
EVERY_ROW = "filters: null\nstratum: {missing: 0}"


@pytest.fixture(scope="module")
def anes(mirror, tmp_path_factory):
    @functools.cache
    def recoded(year, changes=""):
        path = tmp_path_factory.mktemp("anes") / "recipe.yaml"
        path.write_text(f"format_version: 1\nextends: anes_{year}\n{changes}\n")
        (raw,) = mirror.glob(f"jamesmartherus/anesr/*/data/timeseries_{year}.rda")
        return recode(load_recipe(path), raw)

    return recoded


def split(answers):
    return (answers == 1).sum(), (answers == 0).sum()


@pytest.mark.parametrize("year", YEARS)
def test_counts_of_whole_files(anes, year):
    survey, _ = anes(year, f"{EVERY_STATE}\n{EVERY_ROW}" if year in SUBSAMPLES else "")
    rows, *votes = WHOLE_FILES[year]
    assert len(survey) == rows
    for question, (democrat, republican, other) in zip(
        ["vote_intention", "reported_vote"], votes, strict=True
    ):
        assert split(survey[question]) == (democrat, republican)
        assert split(survey[f"{question}_all"]) == (democrat, republican + other)


@pytest.mark.parametrize("year", SUBSAMPLES)
def test_counts_of_subsamples(anes, year):
    survey, _ = anes(year, EVERY_STATE if year == 2000 else "")
    counts = len(survey), split(survey["vote_intention"]), split(survey["reported_vote"])
    assert counts == SUBSAMPLES[year]


@pytest.mark.parametrize(
    ("year", "kept"), list(zip(YEARS, [1557, 2705, 2248, 1614, 2257, 1002], strict=True))
)
def test_columns_and_account(anes, year, kept):
    survey, account = anes(year)
    expected = ["state", "region", "stratum", "psu", "race", "sex", "age", "educ"]
    expected += ["weight"] * (year == 1976)
    assert list(survey.columns[: len(expected) + 1]) == [*expected, "vote_intention"]
    assert set(survey["race"].dropna()) == {"white", "black", "other"}
    assert set(survey["stratum"]) == {"city", "town", "rural"}
    assert set(survey["psu"]) == set(range(1, survey["psu"].nunique() + 1))
    assert (survey.groupby("psu")["state"].nunique() == 1).all()
    totals = account.groupby("status")["rows"].sum()
    assert totals["read"] - totals["dropped"] == totals["kept"] == len(survey) == kept
    assert (account.groupby("item")["rows"].sum()[list(survey.attrs["questions"])] == kept).all()


def test_hispanic_respondents_before_2000_are_white_unless_black(anes):
    assert (anes(1972)[0]["race"] == "white").sum() == 2397 + 4 + 17
    races = anes(1984)[0]["race"].value_counts().to_dict()
    assert races == {"white": 1946 + 7, "black": 250, "other": 49 - 4}


@pytest.mark.parametrize("year", YEARS)
def test_schemes_that_the_size_codes_allow(year):
    path = SHIPPED_DIR / f"anes_{year}.yaml"
    recipe = load_recipe(path, scheme="urban_rural")
    assert (recipe.source, recipe.year) == (f"anes_{year}", year)
    assert {level for level, _ in recipe.stratum.strata("urban_rural")} == {"urban", "rural"}
    with pytest.raises(ConfigError, match=r"(?s)'five'.*'city_1m'"):
        load_recipe(path, scheme="five")


@pytest.mark.parametrize("ending", ["dta", "sav"])
def test_the_same_study_as_stata_or_spss_in_lower_case(anes, mirror, recoded, tmp_path, ending):
    (raw,) = mirror.glob("jamesmartherus/anesr/*/data/timeseries_1980.rda")
    variables = [name.lower() for name in load_recipe(SHIPPED_DIR / "anes_1980.yaml").variables]
    contents = read_labelled(raw, variables)
    labels = {name: contents.labels_of(name) for name in variables}
    assert labels["v800720"][1].casefold().endswith(" male")
    labels = {name: {int(code): text for code, text in labels[name].items()} for name in labels}
    write = getattr(pyreadstat, f"write_{ending}")
    write(contents.table, tmp_path / f"nes.{ending}", variable_value_labels=labels)
    survey, _ = recoded(f"extends: anes_1980\nfile: nes.{ending}")
    assert survey.equals(anes(1980)[0])
