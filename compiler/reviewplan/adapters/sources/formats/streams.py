"""A source's bytes as text: unpacked, decoded and bounded."""

import codecs
import io
from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from reviewplan.adapters.sources.locations import display
from reviewplan.base.errors import ReviewplanError

ROW_BYTES = 2**24
"""The longest row of a CSV or JSON file."""
SAMPLE_BYTES = 2**28
"""The largest sample of an eval log, which may hold a whole agent's transcript."""
EXPANSION, SMALL_BYTES = 500, 2**25
"""How many times its own size a packed file may unpack to, and the size below which that does not matter."""

PACKED = {".gz": "gzip", ".zst": "zstd", ".bz2": "bz2", ".xz": "lzma"}
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def suffix_of(path: Path) -> str:
    """`.csv`, for `logs.CSV.gz`."""
    return (path.with_suffix("") if path.suffix.lower() in PACKED else path).suffix.lower()


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    if unpacked > max(SMALL_BYTES, EXPANSION * packed):
        raise ReviewplanError(
            f"{display(path)} unpacks to over {EXPANSION} times its size, which is the limit",
            "if you trust the file, unpack it and draw from that",
        )


def not_utf8(place: str) -> ReviewplanError:
    return ReviewplanError(
        f"{place} is not UTF-8",
        'save it as UTF-8, or name its encoding in the plan, as in `encoding "windows-1252"`',
    )


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader[Any]]:
    try:
        raw = path.open("rb", buffering=0)
    except OSError as error:
        raise ReviewplanError(f"cannot read {display(path)}: {error.strerror}") from error
    with raw, io.BufferedReader(_Unpacked(raw, path), 2**16) as stream:
        yield stream


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[io.TextIOWrapper[Any]]:
    """A byte-order mark outranks the plan's `encoding`, which is for files that do not say."""
    with open_bytes(path) as stream:
        start = stream.peek(3)
        encoding = next(
            (name for mark, name in _MARKS.items() if start.startswith(mark)), encoding or "utf-8"
        )
        try:
            text = io.TextIOWrapper(stream, encoding)
        except LookupError as error:
            raise ReviewplanError(
                f'"{encoding}" is not an encoding', 'try "windows-1252" or "utf-16"'
            ) from error
        try:
            yield text
        except UnicodeError as error:
            if encoding.startswith("utf-8"):
                raise not_utf8(display(path)) from error
            raise ReviewplanError(
                f"{display(path)} is not {encoding}", "correct the plan's `encoding`"
            ) from error


def is_plain_utf8(path: Path, encoding: str | None) -> bool:
    """Whether DuckDB can read the file as it lies. It would take half a Zstandard file for a whole one."""
    with open_text(path, encoding) as text:
        if codecs.lookup(text.encoding).name != "utf-8":
            return False
        # DuckDB unpacks gzip with no limit and no look at its checksum, so it is read through once here.
        while path.suffix == ".gz" and text.buffer.read(2**20):
            pass
    return path.suffix == ".gz" or path.suffix.lower() not in PACKED


def last_line(path: Path) -> bytes:
    """The end of a file's last line that holds more than separators. Of a packed file, it is noise."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 2**16))
        return file.read().rstrip(b" \t\r\n,;|").rpartition(b"\n")[2]


def lines_of(text: IO[str], path: Path, longest: int = ROW_BYTES) -> Iterator[str]:
    while line := text.readline(longest):
        if len(line) == longest:
            raise too_long(path, longest)
        yield line.removeprefix("\ufeff")  # Files that were joined keep their byte-order marks.


def too_long(path: Path, limit: int) -> ReviewplanError:
    return ReviewplanError(
        f"{display(path)} has an item over the limit of {limit >> 20} MiB",
        "export it without its largest field",
    )


class _Unpacked(io.RawIOBase):
    def __init__(self, raw: io.FileIO, path: Path) -> None:
        packing = PACKED.get(path.suffix.lower())
        self._file = import_module(f"compression.{packing}").open(raw) if packing else raw
        self._raw, self._path, self._read = raw, path, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Buffer) -> int:
        try:
            count: int = self._file.readinto(buffer) or 0
        except Exception as error:  # Each kind of packing has errors of its own.
            raise ReviewplanError(
                f"cannot read {display(self._path)}: {error}", "check that it is whole"
            ) from error
        self._read += count
        check_expansion(self._path, self._raw.tell(), self._read)
        return count
