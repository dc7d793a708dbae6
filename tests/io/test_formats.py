"""One synthetic table in each format that is not plain text."""

import datetime
import shutil
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import rdata

from poststrat.core.errors import DataError
from poststrat.io import archives, labelled
from poststrat.io.options import Reading
from poststrat.io.reading import read_labelled, read_table

TABLE = {"fips": ["01001", "36061"], "y": [1, 8], "w": [0.5, 1.25]}


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


WRITERS = {
    "t.xlsx": lambda table, path: table.to_excel(path, index=False),
    "offset.xlsx": lambda table, path: table.to_excel(path, startrow=300, startcol=2),
    "t.rds": lambda table, path: rdata.write_rds(path, table.astype({"fips": object})),
    "t.xls": lambda table, path: table.to_excel(path, index=False, engine="openpyxl"),
    "filtered.parquet": lambda table, path: table.set_axis([7, 3]).to_parquet(path, index=True),
    "t.sav": pyreadstat.write_sav,
    "t.dta": pyreadstat.write_dta,
    "t.csv": lambda table, path: table.to_csv(path, index=False),
    "t.por": lambda table, path: pyreadstat.write_por(table.rename(columns=str.upper), path),
    "t.sas7bdat": pyreadstat.write_sas7bdat,
    "t.xpt": pyreadstat.write_xport,
    "t.xlsm": lambda table, path: table.to_excel(path, index=False),
    "t.csv.gz": lambda table, path: table.to_csv(path, index=False),
    "t.zsav": lambda table, path: pyreadstat.write_sav(table, path, compress=True),
    "t.ZIP": lambda table, path: zipped(
        path, **{"a/t.csv": table.to_csv(), "a/codebook.txt": "", "__MACOSX/a/._t.csv": ""}
    ),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_gives_the_same_table(tmp_path, name):
    WRITERS[name](pd.DataFrame(TABLE), tmp_path / name)
    assert read_table(tmp_path / name, list(TABLE)).to_dict("list") == TABLE
    titles = read_labelled(tmp_path / name, []).titles
    assert [title.lower() for title in titles] == list(TABLE)


@pytest.mark.parametrize("name", WRITERS)
def test_a_path_is_only_a_path(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    WRITERS[name](pd.DataFrame(TABLE), tmp_path / name)
    for folder in map(Path, ["~", "http:", "été=1 [a]* {b}? %41#'"]):
        folder.mkdir()
        shutil.copy(name, folder)
        assert read_table(folder / name, list(TABLE)).to_dict("list") == TABLE


@pytest.mark.parametrize("name", ["synthetic.xls", "synthetic.ods", "synthetic.xlsb"])
def test_workbooks_written_by_xlwt_odfpy_and_pyxlsbwriter(name):
    table = read_table(Path(__file__).with_name(name))
    words = {"día": ["1980-11-02", "1980-11-03"], "answer": ["Sí", "No"]}
    assert table.to_dict("list") == TABLE | words


def test_the_sheet_with_the_columns_is_found_and_its_errors_show(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "t.xlsx"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("wave 1")
    for row in [["y", "w"], ["#N/A", "#DIV/0!"], [1, 2]]:
        sheet.append(row)
    book.save(path)
    table = read_table(path, ["y", "w"])
    assert table.fillna(-1).to_dict("list") == {"y": [-1, 1], "w": ["#DIV/0!", "2"]}
    book.create_sheet("wave 2").append(["y", "weight"])
    book.save(path)
    with pytest.raises(DataError, match="sheets 'wave 1', 'wave 2'"):
        read_table(path, ["y", "w"])


def test_what_pandas_keeps_in_parquet(tmp_path):
    path = tmp_path / "t.parquet"
    pd.DataFrame({"y": [4, 5, 6]}, index=[5, 2, 9]).to_parquet(path)
    assert read_table(path).to_dict("list") == {"y": [4, 5, 6]}
    pd.DataFrame({"y": [4, 5]}, index=pd.RangeIndex(1, 3, name="state")).to_parquet(path)
    assert read_table(path, ["state", "y"]).to_dict("list") == {"state": [1, 2], "y": [4, 5]}
    table = pa.table({"y": [4]}).replace_schema_metadata({"pandas": "{damaged"})
    pyarrow.parquet.write_table(table, path)
    with pytest.raises(DataError, match="Cannot read"):
        read_table(path)
    pd.DataFrame({"y": [[4], [5]]}).to_parquet(path)
    with pytest.raises(DataError, match="several values to a cell in 'y'"):
        read_table(path)


@pytest.mark.filterwarnings("ignore:Unknown file type", "ignore:Wrong extension")
@pytest.mark.parametrize("name", ["t.xlsx", "t.xls", "t.rds", "t.rda", "t.por", "t.zip"])
@pytest.mark.parametrize("content", [b"", b"a,b\n1,2\n"])
def test_a_file_that_is_not_what_its_ending_says(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"Cannot read .*{name}"):
        read_table(tmp_path / name)


def test_a_portable_file_keeps_its_user_missing_codes_and_labels(tmp_path):
    path = tmp_path / "t.por"
    pyreadstat.write_por(pd.DataFrame({"Y": [1.0, 8.0]}), path, column_labels=["Q"])
    # The writer has neither record: 8 declares a missing value, and D holds value labels.
    text = path.read_text().replace("\n", "").replace("C1/Q", "88/C1/Q")
    text = text.replace("F1/8/", "D1/1/Y2/1/5/Favor8/2/DKF1/8/") + "Z" * 80
    path.write_text("".join(text[at : at + 80] + "\n" for at in range(0, len(text) - 79, 80)))
    contents = read_labelled(path, ["y"], keep_missing_codes=True)
    assert contents.table["y"].tolist() == [1, 8]
    assert contents.labels_of("y") == {1: "Favor", 8: "DK"}
    assert read_table(path)["Y"].tolist() == [1]


def test_stata_in_chunks(tmp_path, monkeypatch):
    monkeypatch.setattr(labelled, "CELLS_AT_A_TIME", 6)
    table = pd.DataFrame({"id": range(5), "skip": "x", "y": [1, 2, "d", None, 3]})
    pyreadstat.write_dta(table, tmp_path / "t.dta", missing_user_values={"y": ["d"]})
    read = read_table(tmp_path / "t.dta", ["y", "id"], keep_missing_codes=True)
    assert read.fillna(-1).to_dict("list") == {"y": [1, 2, "d", -1, 3], "id": [0, 1, 2, 3, 4]}


def test_a_workbook_with_a_title_dates_and_a_second_sheet(tmp_path):
    path = tmp_path / "t.xlsx"
    rows = [
        ["A poll"],
        [],
        ["day", "y", "z"],
        [datetime.date(1980, 11, 2), 1, 2],
        [],
        [None, "NA", 3],
    ]
    with pd.ExcelWriter(path) as book:
        pd.DataFrame(map(pd.Series, rows)).to_excel(
            book, sheet_name="data", header=False, index=False
        )
        pd.DataFrame(TABLE).to_excel(book, sheet_name="notes")
    for sheet in (None, "other"):
        with pytest.raises(DataError, match="sheets 'data', 'notes'"):
            read_labelled(path, reading=Reading(sheet=sheet))
    table = read_labelled(path, reading=Reading(sheet="data")).table
    assert table["day"][0] == "1980-11-02"
    np.testing.assert_array_equal(table[["y", "z"]], [[1, 2], [np.nan, 3]])


def test_a_zip_with_several_tables_needs_a_member(tmp_path, monkeypatch):
    path = zipped(tmp_path / "t.zip", **{"d/a.csv": "x\n1\n" * 500, "b.csv": "x\n2\n"})
    with pytest.raises(DataError, match=r"holds 'd/a\.csv', 'b\.csv'"):
        read_table(path)
    assert read_labelled(path, member="b.csv").table["x"].tolist() == [2]
    with pytest.raises(DataError, match=r"t\.zip/d/a\.csv has no column 'y'"):
        read_labelled(path, ["y"], member="a.csv")
    monkeypatch.setattr(archives, "MOST_BYTES", 1000)
    with pytest.raises(DataError, match=r"a\.csv has 2,000 bytes"):
        read_labelled(path, member="a.csv")


def test_one_data_frame_is_chosen_from_an_r_file(tmp_path):
    table = pd.DataFrame({"y": [1.0]})
    rdata.write_rda(tmp_path / "t.rda", {"a": table, "note": np.array([1.0])})
    assert read_table(tmp_path / "t.rda")["y"].tolist() == [1]
    rdata.write_rda(tmp_path / "t.rda", {"a": table, "b": table})
    with pytest.raises(DataError, match=r"data frames 'a', 'b'. Name one as `sheet`"):
        read_table(tmp_path / "t.rda")
    rdata.write_rda(tmp_path / "t.rda", {"a": table, "b": table + 1, "c": table.add_prefix("x")})
    assert read_table(tmp_path / "t.rda", reading=Reading(sheet="b"))["y"].tolist() == [2]
    assert read_labelled(tmp_path / "t.rda", member="b").table["y"].tolist() == [2]
    assert read_table(tmp_path / "t.rda", ["xy"])["xy"].tolist() == [1]
