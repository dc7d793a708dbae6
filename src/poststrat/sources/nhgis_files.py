"""Read NHGIS zips. The codebook beside each CSV says what its columns are."""

import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import pandas as pd

from poststrat.core.errors import DataError
from poststrat.io.archives import ZIP_ERRORS

_ENCODING = "latin-1"
_CODEBOOK = "_codebook.txt"


@dataclass(frozen=True)
class CodebookColumn:
    table: str
    label: str
    breakdown: tuple[str, ...]


@dataclass(frozen=True)
class Codebook:
    dataset: str
    level: str
    columns: dict[str, CodebookColumn]


@dataclass(frozen=True)
class DataFile:
    """`rows` has the context fields as text and the codebook's columns as numbers."""

    name: str
    codebook: Codebook
    rows: pd.DataFrame


def read_zip(path: Path, wanted: Callable[[Codebook], bool]) -> Iterator[DataFile]:
    """Yield an extract's wanted data files, but no time series, as those have no dataset."""
    if not is_sound(path):
        raise DataError(f"{path} is not a sound zip file. Download it again.")
    with zipfile.ZipFile(path) as archive:
        for member in sorted(archive.namelist()):
            name = PurePosixPath(member).name
            if not name.endswith(_CODEBOOK) or name.startswith("."):
                continue
            codebook = parse_codebook(archive.read(member).decode(_ENCODING))
            if codebook and wanted(codebook):
                yield _read_data(archive, member.removesuffix(_CODEBOOK) + ".csv", codebook)


def is_sound(path: Path) -> bool:
    """Say whether a file is a zip, all of whose members have their checksums."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return archive.testzip() is None
        except (*ZIP_ERRORS, UnicodeError):
            return False


def parse_codebook(text: str) -> Codebook | None:
    summary, _, dictionary = text.partition("\nData Dictionary")
    dataset = re.search(r"^Dataset:.*\s+NHGIS code: +(\S+)", summary, re.MULTILINE)
    level = re.search(r"^Geographic level: +(.*\S)", summary, re.MULTILINE)
    if not (dataset and level):
        return None
    columns = {}
    table = prefix = ""
    breakdown: list[str] = []
    for line in dictionary.partition("\nCitation and Use")[0].splitlines():
        key, _, value = (part.strip() for part in line.partition(":"))
        if line.startswith(("Breakdown", "Data Type")):
            breakdown, prefix = [], ""
        elif key == "Source code":
            table = value
        elif key == "NHGIS code":
            prefix = value
        elif prefix and re.fullmatch(rf"{re.escape(prefix)}[A-Z]*\d+", key):
            columns[key] = CodebookColumn(table, value, tuple(breakdown))
        elif not prefix and (named := re.fullmatch(r"(.*) \(\d+\)", value)):
            breakdown.append(named[1])
    return Codebook(dataset[1], level[1], columns)


def _read_data(archive: zipfile.ZipFile, member: str, codebook: Codebook) -> DataFile:
    name = f"{member} in {archive.filename}"
    if member not in archive.namelist():
        raise DataError(
            f"There is no {name}. Order the extract as comma-delimited, not fixed-width."
        )
    try:
        with archive.open(member) as file:
            rows = pd.read_csv(file, dtype=str, encoding=_ENCODING, keep_default_na=False)
    except (pd.errors.ParserError, pd.errors.EmptyDataError):
        raise DataError(
            f"{name} is not a comma-delimited table. Use the zip just as NHGIS sent it."
        ) from None
    if lacking := [column for column in ("GISJOIN", *codebook.columns) if column not in rows]:
        raise DataError(f"{name} lacks the column {lacking[0]}, which its codebook lists.")
    rows = rows[rows["GISJOIN"] != "GIS Join Match Code"]  # the optional descriptive header
    numbers = {}
    for column in codebook.columns:
        text = rows[column].str.strip()
        try:
            numbers[column] = text.mask(text.isin(["", "."])).astype(float)
        except ValueError as error:
            raise DataError(f"Column {column} of {name} must hold numbers: {error}.") from None
    context = rows.drop(columns=list(numbers))
    return DataFile(name, codebook, pd.concat([context, pd.DataFrame(numbers)], axis=1))
