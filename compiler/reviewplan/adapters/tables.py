"""Tables as people save them: any encoding, any separator, a title above the header, several tabs."""

import csv
import io
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
lazy import zipfile

lazy import charset_normalizer
lazy import openpyxl

from reviewplan.base.errors import ReviewplanError

FILE_BYTES = 2**30
"""The most that a file may hold, and that a workbook may expand to."""
HEADER_ROWS = 100
"""How far down a header is looked for."""
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm")

type Row = tuple[int, Sequence[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""
type HeaderTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """The file's name, with the tab's if there are several."""
    header: Row
    rows: Iterator[Row]


def read_tables(path: Path, is_header: HeaderTest) -> Iterator[Table]:
    """Each table of the file that has a header. Read one's rows before asking for the next."""
    if path.suffix.lower() in WORKBOOKS:
        tabs = _tabs(path)
        yield from filter(None, (_table(name, rows, is_header) for name, rows in tabs))
        return
    text = read_text(path)
    for separator in SEPARATORS:
        if _table(path.name, _records(path, text, separator, strict=False), is_header) and (
            table := _table(path.name, _records(path, text, separator, strict=True), is_header)
        ):
            yield table
            return


def read_text(path: Path) -> str:
    decoded = charset_normalizer.from_bytes(_read_bytes(path)).best()
    if decoded is None:
        raise ReviewplanError(f"{path.name} is not text", 'save it as "CSV UTF-8" or as .xlsx')
    return str(decoded)


def column_letters(index: int) -> str:
    """A, B, … Z, AA, for 0, 1, … 25, 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def _read_bytes(path: Path) -> bytes:
    try:
        _check_size(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise ReviewplanError(f"cannot read {path}: {error.strerror}") from error


def _check_size(path: Path, size: int) -> None:
    if size > FILE_BYTES:
        raise ReviewplanError(
            f"{path.name} holds {size >> 20:,} MiB, and the limit is {FILE_BYTES >> 20:,} MiB",
            "delete the columns with the items' text, or split the file",
        )


def _table(name: str, rows: Iterable[Sequence[str]], is_header: HeaderTest) -> Table | None:
    numbered = enumerate(rows, 1)
    header = next((row for row in itertools.islice(numbered, HEADER_ROWS) if is_header(row[1])), None)
    return Table(name, header, numbered) if header else None


def _records(path: Path, text: str, separator: str, *, strict: bool) -> Iterator[Sequence[str]]:
    """Strict reading keeps a stray quotation mark from swallowing the rows below it."""
    csv.field_size_limit(FILE_BYTES)
    lines = io.StringIO(text, newline="")
    number = 1
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            yield cells
            number += 1
    except csv.Error as error:
        raise ReviewplanError(
            f"{path.name}, row {number}: a cell opens with a quotation mark and does not end with one",
            'put the whole cell in quotation marks, and write each one inside it as ""',
        ) from error


def _tabs(path: Path) -> Iterator[tuple[str, Iterator[Sequence[str]]]]:
    archive = io.BytesIO(_read_bytes(path))
    _check_size(path, sum(member.file_size for member in zipfile.ZipFile(archive).infolist()))
    workbook = openpyxl.load_workbook(archive, read_only=True, data_only=True)
    for tab in workbook.worksheets:
        yield (
            path.name,
            (["" if v is None else str(v) for v in row] for row in tab.iter_rows(values_only=True)),
        )
