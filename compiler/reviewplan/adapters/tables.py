"""Tables as people save them: any encoding, any separator, a title above the header, several tabs."""

import csv
import datetime
import io
import itertools
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple
lazy import zipfile

lazy import chardet
lazy import openpyxl

from reviewplan.base.errors import ReviewplanError

FILE_BYTES = 2**29
"""The most that a file may hold, and that a workbook may expand to."""
TAB_CELLS = 30_000_000
HEADER_ROWS = 100
"""How far down a header is looked for."""
SEPARATORS = ",;\t|"
WORKBOOKS = (".xlsx", ".xlsm")

# Unicode, and the code pages that Excel saves in. The Baltic one is left out, as Danish is taken for it.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "big5hkscs"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1257))),
)
_LINE = re.compile(r"[^\r\n]+(?:\r*\n|\r)?|\r*\n|\r")

type Row = tuple[int, Sequence[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""
type Form = Literal["text", "workbook", "json"]
type HeaderTest = Callable[[Sequence[str]], bool]


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    """The file's name, and the tab's unless it is the first."""
    form: Form
    header: Row
    rows: Iterator[Row]
    is_guessed: bool = False


class Decoded(NamedTuple):
    text: str
    is_guessed: bool
    """True for a code page, where letters beyond ASCII can come out as others."""


def read_tables(path: Path, is_header: HeaderTest) -> Iterator[Table]:
    """Each table of the file that has a header. The separator is the one that yields a header."""
    if path.suffix.lower() in WORKBOOKS:
        tabs = workbook_tabs(path)
        for title, rows in tabs.items():
            name = path.name if title == next(iter(tabs)) else f"{path.name}, tab {title}"
            numbered = enumerate(rows, 1)
            if header := _header(numbered, is_header):
                yield Table(name, "workbook", header, numbered)
        return
    text, is_guessed = read_text(path)
    csv.field_size_limit(FILE_BYTES)
    for separator in SEPARATORS:
        lines = (line[0] for line in _LINE.finditer(text))
        above = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        if header := _header(enumerate(above, 1), is_header):
            below = _strict_rows(path, lines, separator, header[0] + 1)
            yield Table(path.name, "text", header, below, is_guessed)
            return


def workbook_tabs(path: Path) -> dict[str, Iterator[Sequence[str]]]:
    """Each visible tab's rows, streamed as text. An empty row has no cells, and a formula gives its value."""
    archive = io.BytesIO(_read_bytes(path))
    with _workbook_errors(path), warnings.catch_warnings(action="ignore"):
        _check_expansion(path, archive)
        workbook = openpyxl.load_workbook(archive, read_only=True, data_only=True, keep_links=False)
    return {tab.title: _tab_rows(path, tab) for tab in workbook.worksheets if tab.sheet_state == "visible"}


def decode(data: bytes) -> Decoded | None:
    """None if the bytes are not text."""
    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        return None
    return Decoded(data.decode(encoding, "replace"), not encoding.lower().startswith(("ascii", "utf")))


def read_text(path: Path) -> Decoded:
    decoded = decode(_read_bytes(path))
    if decoded is None:
        raise ReviewplanError(f"{path.name} is not text", 'save it as "CSV UTF-8" or as .xlsx')
    return decoded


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
            f"{path.name} holds {size >> 20:,} MiB of data, and the limit is {FILE_BYTES >> 20:,} MiB",
            "delete the columns that are not needed, or split the file",
        )


def _header(rows: Iterator[Row], is_header: HeaderTest) -> Row | None:
    return next((row for row in itertools.islice(rows, HEADER_ROWS) if is_header(row[1])), None)


def _strict_rows(path: Path, lines: Iterable[str], separator: str, first: int) -> Iterator[Row]:
    """Read leniently, a stray quotation mark would swallow the rows below it."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    for number in itertools.count(first):
        try:
            yield number, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise ReviewplanError(
                f"{path.name}, row {number}: a cell opens with a quotation mark and does not end with one",
                'put the whole cell in quotation marks, and write each one inside it as ""',
            ) from error


def _check_expansion(path: Path, archive: io.BytesIO) -> None:
    """`zipfile` unpacks no more than a member declares, so the declared sizes bound the work."""
    with zipfile.ZipFile(archive) as members:
        _check_size(path, sum(member.file_size for member in members.infolist()))


def _tab_rows(path: Path, tab: Any) -> Iterator[Sequence[str]]:
    tab.reset_dimensions()  # Programs misstate a tab's size, and openpyxl would cut or pad to it.
    cells = 0
    with _workbook_errors(path):
        for row in tab.iter_rows(values_only=True):
            # Gaps take no room in the file, so its size does not bound them. Empty rows count too.
            cells += max(len(row), 16)
            if cells > TAB_CELLS:
                raise ReviewplanError(
                    f"{path.name}: the tab {tab.title} spans more than {TAB_CELLS:,} cells",
                    "delete the empty rows and columns around the table, or save it as CSV",
                )
            yield ["" if value is None else _cell_text(value) for value in row]


def _cell_text(value: object) -> str:
    match value:
        case str():
            return value.replace("_x000D_", "")  # A carriage return, as Excel escapes it.
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
    return str(value)


@contextmanager
def _workbook_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except ReviewplanError:
        raise
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML parsers raise.
        raise ReviewplanError(
            f"{path.name} is not a workbook that can be read",
            "open it in a spreadsheet, and save it as .xlsx with no password",
        ) from error
