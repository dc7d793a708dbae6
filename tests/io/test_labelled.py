"""Dates and text in SPSS, Stata, SAS and R files."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from rdata.conversion import convert_python_to_r_data, convert_python_to_r_object
from rdata.conversion.to_r import ConverterFromPythonToR, build_r_list
from rdata.unparser import unparse_file

from poststrat.core.errors import DataError
from poststrat.io.options import Reading
from poststrat.io.reading import read_labelled, read_table
from poststrat.surveys.recipe import load_recipe
from poststrat.surveys.recode import recode

MOMENT = datetime.datetime(2020, 11, 3, 23, 30)


def dates(path, missing="blank"):
    recipe = path.with_name("recipe.yaml")
    recipe.write_text(
        f"format_version: 1\nyear: 2020\nfile: {path.name}\nstate: {{variable: st, coding: fips}}\n"
        f"date: {{variable: d, missing: {missing}}}\n"
        "questions: {q: {type: binary, variable: st, codes: {yes: 1, no: 2..}, dont_know: none}}"
    )
    return recode(load_recipe(recipe), path)[0]["date"].astype("str").fillna("").tolist()


def poll(*stored):
    return pd.DataFrame({"st": [2.0, 1.0, 5.0][: len(stored)], "d": stored})


@pytest.mark.parametrize(
    ("unit", "day"),
    [
        ("tc", "2020-11-03"),
        ("td", "2020-11-03"),
        ("tw", "2020-10-28"),
        ("tm", "2020-11-01"),
        ("tq", "2020-10-01"),
        ("th", "2020-07-01"),
        ("ty", "2020-01-01"),
    ],
)
def test_each_stata_date_as_pandas_writes_it(tmp_path, unit, day):
    poll(MOMENT, pd.NaT).to_stata(tmp_path / "t.dta", convert_dates={"d": unit})
    assert dates(tmp_path / "t.dta") == [day, ""]


@pytest.mark.parametrize("form", ["%d", "%dD_m_Y", "%tdnn/dd/CCYY", "%-td"])
def test_stata_days_in_any_display_and_with_lettered_gaps(tmp_path, form):
    options = {"variable_format": {"d": form}, "missing_user_values": {"d": ["a"]}}
    pyreadstat.write_dta(poll(22222, "a", None), tmp_path / "t.dta", **options)
    assert dates(tmp_path / "t.dta") == ["2020-11-03", "", ""]


@pytest.mark.parametrize("form", ["DATE11", "ADATE10", "DATETIME20", "SDATE10"])
def test_spss_dates_that_are_no_dates(tmp_path, form):
    path, seconds = tmp_path / "t.sav", (MOMENT - datetime.datetime(1582, 10, 14)).total_seconds()
    table = poll(seconds, 99.0, 9e12)
    pyreadstat.write_sav(table, path, variable_format={"d": form})
    with pytest.raises(DataError, match=r"'d'.* 99 \(1 row\), 9000000000000"):
        dates(path)
    assert dates(path, "[99, 9000000000000]") == ["2020-11-03", "", ""]
    declared = {"d": [99, {"lo": 1e12, "hi": 1e13}]}
    pyreadstat.write_sav(table, path, variable_format={"d": form}, missing_ranges=declared)
    assert dates(path) == ["2020-11-03", "", ""]
    assert dates(path, "2020-11-03") == ["", "", ""]


@pytest.mark.parametrize("ending", [".sas7bdat", ".xpt"])
@pytest.mark.parametrize("stored", [MOMENT, MOMENT.date()])
def test_sas_dates(tmp_path, ending, stored):
    write = pyreadstat.write_xport if ending == ".xpt" else pyreadstat.write_sas7bdat
    write(poll(stored, None), tmp_path / f"t{ending}")
    assert dates(tmp_path / f"t{ending}") == ["2020-11-03", ""]


def write_r(path, values, **attributes):
    data = convert_python_to_r_data(poll(*values), file_type="rds")
    column = data.object.value[1]
    column.info.object = column.info.attributes = True
    symbol = ConverterFromPythonToR().convert_to_r_sym
    column.attributes = build_r_list(
        [(symbol(k), convert_python_to_r_object(np.array(v))) for k, v in attributes.items()]
    )
    unparse_file(path, data, file_type="rds")


@pytest.mark.parametrize(("zone", "day"), [("", "2020-11-04"), ("America/New_York", "2020-11-03")])
def test_r_date_times_keep_the_day_of_their_zone(tmp_path, zone, day):
    seconds = pd.Timestamp(MOMENT, tz="America/New_York").timestamp()
    attributes = {"class": ["POSIXct", "POSIXt"], "tzone": [zone]}
    write_r(tmp_path / "t.rds", [seconds, np.nan], **attributes)
    assert dates(tmp_path / "t.rds") == [day, ""]


def test_r_long_integers_and_ordered_factors(tmp_path):
    write_r(tmp_path / "t.rds", np.array([3 * 10**9, 7]).view(float), **{"class": ["integer64"]})
    assert read_table(tmp_path / "t.rds")["d"].tolist() == [3 * 10**9, 7]
    attributes = {"class": ["ordered", "factor"], "levels": ["low", "high"]}
    write_r(tmp_path / "t.rds", np.array([2, 1], "int32"), **attributes)
    column = read_table(tmp_path / "t.rds")["d"]
    assert (column.tolist(), column.max()) == (["high", "low"], "high")


def replaced(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new))


@pytest.mark.parametrize("ending", [".sav", ".dta"])
@pytest.mark.parametrize("byte", [b"\xe9", b"\x81"])
def test_a_bad_byte_spoils_no_other_text(tmp_path, ending, byte):
    write = pyreadstat.write_sav if ending == ".sav" else pyreadstat.write_dta
    table = pd.DataFrame({"año": [1], "z": [1], "said": ["Sí"], "note": ["spoil#d"]})
    labels = {"año": {1: "Can\u2019t say"}, "z": {1: "spoil#d"}}
    path = tmp_path / f"t{ending}"
    write(table, path, variable_value_labels=labels, column_labels={"z": "spoil#d"})
    replaced(path, b"spoil#", b"spoil" + byte)
    contents = read_labelled(path)
    assert contents.table[["año", "said"]].to_dict("list") == {"año": [1], "said": ["Sí"]}
    assert contents.labels_of("año") == labels["año"]


@pytest.mark.parametrize("version", [114, 117])
@pytest.mark.parametrize(
    ("text", "encoding", "setting"),
    [("Can\u2019t", "cp1252", None), ("Can\u2019t", "utf-8", None), ("Нет", "cp1251", "cp1251")],
)
def test_old_stata_text(tmp_path, version, text, encoding, setting):
    path, stored = tmp_path / "t.dta", text.encode(encoding)
    table = pd.DataFrame({"said": ["#" * len(stored)], "y": np.array([1], "int8")})
    table.to_stata(path, version=version, value_labels={"y": {1: "#" * len(stored)}})
    replaced(path, b"#" * len(stored), stored)
    contents = read_labelled(path, reading=Reading(encoding=setting))
    assert (contents.table["said"][0], contents.labels_of("y")) == (text, {1: text})


def test_a_spreadsheets_day_numbers_point_to_their_format(tmp_path):
    poll(44138.75, None).to_csv(tmp_path / "t.csv")
    with pytest.raises(DataError, match="`format: excel`"):
        dates(tmp_path / "t.csv")
    assert dates(tmp_path / "t.csv", "blank, format: excel") == ["2020-11-03", ""]
