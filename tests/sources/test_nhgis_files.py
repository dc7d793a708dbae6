import zipfile

import pytest

from poststrat.core.errors import DataError
from poststrat.sources.nhgis_files import CodebookColumn, read_zip


def files_of(mirror, name):
    (path,) = mirror.rglob(name)
    return list(read_zip(path, lambda _: True))


def test_a_real_extract_with_one_header_row(mirror):
    first, second = files_of(mirror, "nhgis0712_csv.zip")
    assert (first.codebook.dataset, second.codebook.dataset) == ("1990_SSTF09", "1990_SSTF10")
    assert first.codebook.columns == {"ECI001": CodebookColumn("NP001", "Total", ("Total area",))}
    assert first.rows.set_index("PMSAA")["ECI001"]["0080"] == 657_575


def test_a_real_extract_with_a_descriptive_header_row(mirror):
    (file,) = files_of(mirror, "nhgis0972_csv.zip")
    assert file.codebook.columns["D6Z008"].label == "1939 or earlier"
    assert file.rows["D6Z008"].iloc[0] == 62_933
    assert len(file.rows) == len(files_of(mirror, "nhgis0712_csv.zip")[0].rows)


def test_a_file_that_is_no_zip_is_named(tmp_path):
    (tmp_path / "half.zip").write_bytes(b"PK\x03\x04")
    with pytest.raises(DataError, match=r"half\.zip is not a sound zip"):
        list(read_zip(tmp_path / "half.zip", lambda _: True))


@pytest.mark.parametrize("text", ["", "GISJOIN;NAME\nG1;a\nG2;a, b, c\n"])
def test_a_csv_that_was_saved_anew_is_named(text, tmp_path):
    with zipfile.ZipFile(tmp_path / "own.zip", "w") as archive:
        archive.writestr("a_codebook.txt", "Geographic level: State\nDataset: A\n NHGIS code: A")
        archive.writestr("a.csv", text)
    with pytest.raises(DataError, match=r"a\.csv in .*own\.zip is not a comma-delimited"):
        list(read_zip(tmp_path / "own.zip", lambda _: True))


def test_no_spoiled_byte_gives_another_count_or_a_traceback(tmp_path):
    path = tmp_path / "own.zip"
    codebook = "Geographic level: State\nDataset: A\n NHGIS code: A\nData Dictionary\n"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a_codebook.txt", codebook + "NHGIS code: X\nX001: Total")
        archive.writestr("a.csv", "GISJOIN,X001\nG1,1234\n")
    sound, refused = path.read_bytes(), 0
    for at, byte in enumerate(sound):
        path.write_bytes(sound[:at] + bytes([byte ^ 0x81]) + sound[at + 1 :])
        try:
            counts = [file.rows["X001"].tolist() for file in read_zip(path, lambda _: True)]
        except DataError:
            refused += 1
        else:
            assert counts == [[1234]]
    assert refused > len(sound) / 2
