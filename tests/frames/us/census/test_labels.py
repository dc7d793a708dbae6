import pytest
import rdata

from poststrat.core.errors import DataError
from poststrat.frames.us.census.choices import load_choices
from poststrat.frames.us.census.labels import Cell, leaves, read_label, tidy
from poststrat.sources.nhgis_files import read_zip

CHOICES = load_choices()


def read(label):
    return read_label(tidy(label), CHOICES.wording, "a table")


@pytest.mark.parametrize(
    ("label", "cell"),
    [
        ("Negro >> Male >> 15-24", Cell("black", "male", None, 15, 25)),
        ("Female: 18 and 19 years", Cell(None, "female", None, 18, 20)),
        ("Under 1 year", Cell(until=1)),
        ("25 years and over >> 18 to 29 years", Cell(youngest=25, until=30)),
        ("Asian and Pacific Islander: Asian Indian", Cell("other")),
        ("No school years completed (includes nursery and kindergarten)", Cell(educ="no_hs")),
        ("Elementary: 5-6 years", Cell(educ="no_hs")),
        ("High school: 1-3 years", Cell(educ="no_hs")),
        ("High school: 4 years", Cell(educ="hs")),
        ("College: 1-3 years", Cell(educ="some_college")),
        ("College: 4", Cell(educ="college")),
        ("College: 4 or more years", Cell(educ="college")),
        ("High School: 1 to 3 years", Cell(educ="no_hs")),
        ("12th grade, no diploma", Cell(educ="no_hs")),
        ("High school graduate, GED, or alternative", Cell(educ="hs")),
        ("Associate degree in college (academic program)", Cell(educ="some_college")),
        ("Professional school degree", Cell(educ="college")),
        ("Some college or associate's degree", Cell(educ="some_college")),
        (
            "Estimate!!Total:!!Male:!!18 to 24 years:!!Bachelor's degree",
            Cell(None, "male", "college", 18, 25),
        ),
    ],
)
def test_published_wording_is_read(label, cell):
    assert read(label) == cell


@pytest.mark.parametrize(
    "label", ["High school: 4 years or more", "Nonwhite", "College: 1 or more"]
)
def test_a_cell_that_spans_levels_is_refused(label):
    with pytest.raises(DataError, match="Cannot tell who"):
        read(label)


def test_the_real_sex_by_age_table_adds_up(mirror):
    (path,) = mirror.rglob("nhgis0731_csv.zip")
    (file,) = read_zip(path, lambda _: True)
    columns = file.codebook.columns
    codes = {tidy(c.label): code for code, c in columns.items() if code.startswith("AJWBE")}
    cells = {codes[label]: read(label) for label in leaves(codes)}
    assert file.rows[list(cells)].to_numpy().sum() == 322_903_030
    for sex in ("male", "female"):
        bands = [(cell.youngest, cell.until) for cell in cells.values() if cell.sex == sex]
        assert [age for band in bands for age in range(*band)] == list(range(120))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_every_table_is_in_the_real_catalogue(mirror):
    (path,) = mirror.glob("ipums/**/sysdata.rda")
    catalogue = rdata.read_rda(path)["table_metadata"]
    wanted = {table for census in CHOICES.nhgis.values() for table in census.tables()}
    assert wanted <= set(catalogue["dataset"] + "/" + catalogue["name"])
