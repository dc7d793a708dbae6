"""Encodings, headers and notes, as other programs write them."""

import bz2
import csv
import gzip
import io
import lzma

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from poststrat.core.errors import DataError
from poststrat.io import archives
from poststrat.io.options import Reading
from poststrat.io.reading import read_labelled, read_table

ROWS = "Doña Ana,1,2.5\nCan\u2019t say,0,3.5\nOhio,1,1.5\n"
CLEAN = "area,y,w\n" + ROWS
EXPECTED = {"area": ["Doña Ana", "Can\u2019t say", "Ohio"], "y": [1, 0, 1], "w": [2.5, 3.5, 1.5]}


@pytest.fixture(params=[".csv", ".xlsx"])
def saved(request, tmp_path):
    def save(text):
        path = tmp_path / f"t{request.param}"
        if request.param == ".csv":
            path.write_text(text, encoding="utf-8")
            return path
        book = openpyxl.Workbook()
        for row in csv.reader(io.StringIO(text)):
            book.active.append([cell or None for cell in row])
        book.save(path)
        return path

    return save


def read(path, columns=tuple(EXPECTED), **how):
    return read_table(path, columns, reading=Reading(**how)).to_dict("list")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("separator", ",\t")
def test_usual_encodings_need_no_setting(tmp_path, encoding, separator):
    text = CLEAN.replace(",", separator).replace("\n", "\r\n")
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read(tmp_path / "t.csv") == EXPECTED


@given(st.text("abéñÜ\u2013\u2019£", min_size=1), st.sampled_from(["cp1252", "utf-8", "utf-16"]))
def test_any_western_label_comes_back(tmp_path_factory, label, encoding):
    path = tmp_path_factory.getbasetemp() / "label.csv"
    path.write_bytes(f"id,x\n1,a{label}z\n".encode(encoding))
    assert read(path, ["x"]) == {"x": [f"a{label}z"]}


def test_the_only_accent_may_come_late(tmp_path):
    rows = (b"a," + b"b" * 999 + b"\n") * 5000
    (tmp_path / "t.csv").write_bytes(b"x,y\n" + rows + b"Qu\xe9bec,b\n")
    assert read(tmp_path / "t.csv", ["x"])["x"][-1] == "Québec"


def test_the_setting_overrules_the_guess(tmp_path):
    (tmp_path / "t.csv").write_bytes("x,y\nЛяды,1\n".encode("cp1251"))
    assert read(tmp_path / "t.csv", ["x"], encoding="cp1251") == {"x": ["Ляды"]}
    with pytest.raises(DataError, match=r"t\.csv has no column 'z'"):
        read(tmp_path / "t.csv", ["z"], encoding="cp1251")
    with pytest.raises(ValueError, match="name an encoding"):
        Reading(encoding="base64")


@pytest.mark.parametrize(("ending", "packing"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
def test_compressed_text(tmp_path, monkeypatch, ending, packing):
    path = tmp_path / f"usa_00001.csv.{ending}"
    path.write_bytes(packing.compress((CLEAN + "\n" * 5000).encode()))
    assert read(path) == EXPECTED
    with monkeypatch.context() as patch:
        patch.setattr(archives, "MOST_BYTES", 1000)
        with pytest.raises(DataError, match="more than the limit of 1,000"):
            read(path)
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(DataError, match=r"Cannot read .*usa_00001"):
        read(path)


def with_first(header, second, first):
    return f"{header},area,y,w\n{second}\n" + "".join(f"{first},{x}\n" for x in ROWS.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        with_first("StartDate", "Start Date,Where?,Yes?,Weight", "2020-01-01"),
        with_first("id", 'ID,Where?,"Yes,\nor no?",W\n"{""ImportId"":""id""}",,,', "R_1"),
        with_first("Respondent ID", ",Response,Response,", "10"),
        with_first("IP", ",Open-Ended Response,Response,", "10"),
        with_first("GEO_ID", "Geography,Name,Estimate!!Total:,Estimate!!Other", "0400000US01"),
        CLEAN + "Source: Census Bureau\n",
        CLEAN + "Source: Census Bureau, 2020, table 1\n",
        CLEAN + ',,\n"Note: counts are rounded, twice.",,\nSee the manual,,\n,,\n',
        CLEAN + "\n* Counts are rounded\n",
        "A title\n\n" + CLEAN + "\nPrepared by the office\n\nPage 1 of 1",
    ],
)
def test_extra_header_rows_and_notes(saved, text):
    assert read(saved(text)) == EXPECTED


def test_questions_become_titles_and_a_grids_items_get_names(saved):
    path = saved("Respondent ID,Rate these,,\n,Tax,Guns,Trade\n1,a,b,c\n2,d,e,f\n")
    contents = read_labelled(path)
    assert contents.titles["Rate these"] == "Tax"
    assert contents.table["Rate these - Trade"].tolist() == ["c", "f"]


def test_a_last_row_with_gaps_is_no_note(saved):
    table = read(saved(CLEAN + "District of Columbia,,\n"))
    assert table["area"][-1] == "District of Columbia"
    assert len(read(saved(CLEAN + "Note: no idea,1,2\n"))["y"]) == 4
    assert len(read(saved("Respondent ID,y\n,1\n7,0\n8,1\n"), ["y"])["y"]) == 3
    assert len(read(saved(CLEAN + 'x,1,"One line\n\nand one more"\n'))["y"]) == 4


def test_a_last_row_that_is_cut_short_is_no_note(tmp_path):
    (tmp_path / "t.csv").write_text(CLEAN + "New York", encoding="utf-8")
    with pytest.raises(DataError, match="row 5 has 1 cells"):
        read(tmp_path / "t.csv")


def test_a_download_from_the_census_bureau(tmp_path):
    rows = [
        ["GEO_ID", "NAME", "B01003_001E", "B01003_001M"],
        ["Geography", "Geographic Area Name", "Estimate!!Total", "Margin of Error!!Total"],
        ["0500000US35013", "Doña Ana County, New Mexico", "219870", "*****"],
    ]
    text = "".join("".join(f'"{cell}",' for cell in row) + "\r\n" for row in rows)
    (tmp_path / "t.csv").write_bytes(text.encode("utf-8-sig"))
    assert read_table(tmp_path / "t.csv").iloc[0].tolist() == [*rows[2][:2], 219870, "*****"]


def test_an_unknown_second_header_row_points_to_its_setting(saved):
    path = saved(CLEAN.replace("\n", "\nWhere?,Yes?,Weight\n", 1))
    with pytest.warns(UserWarning, match="Row 2 of .* set `header_rows` to 2"):
        assert len(read(path)["y"]) == 4
    assert read(path, header_rows=2) == EXPECTED


@pytest.mark.parametrize(("name", "pack"), [("t.csv", bytes), ("t.csv.gz", gzip.compress)])
def test_a_warning_names_the_users_file_and_no_copy(tmp_path, name, pack):
    text = CLEAN.replace("\n", "\nWhere?,Sí?,Weight\n", 1)
    (tmp_path / name).write_bytes(pack(text.encode("cp1252")))
    with pytest.warns(UserWarning, match=f"Row 2 of .*{name} has words"):
        read_table(tmp_path / name)


def test_a_header_that_is_missed_points_to_skip(saved):
    path = saved("Poll,of,1980\n\n" + CLEAN)
    with pytest.raises(DataError, match="set `skip`"):
        read(path, ["y"])
    for skip in (1, 2):
        assert read(path, ["y"], skip=skip) == {"y": EXPECTED["y"]}
    assert read(saved("x\n" * 300 + CLEAN), skip=300) == EXPECTED


@pytest.mark.parametrize(("decimal", "numbers"), [(".", [12.345, 950]), (",", [12345, 950])])
def test_decimal_settles_a_doubt(saved, decimal, numbers):
    path = saved("a,n\nx,12.345\ny,950\n")
    with pytest.raises(DataError, match="Set `decimal`"):
        read(path, ["n"])
    assert read(path, ["n"], decimal=decimal) == {"n": numbers}


def test_decimal_leaves_a_workbooks_real_numbers_be(tmp_path):
    pd.DataFrame({"n": [1.125, 2.5], "m": ["1,4", "1"]}).to_excel(tmp_path / "t.xlsx", index=False)
    assert read(tmp_path / "t.xlsx", ["n", "m"], decimal=",") == {"n": [1.125, 2.5], "m": [1.4, 1]}
