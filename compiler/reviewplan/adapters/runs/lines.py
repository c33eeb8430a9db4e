"""A run's JSON and JSONL files, checked against their types as they are read."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from reviewplan.base.errors import ReviewplanError

RESTORE = "undo the change, or restore the file from git"


def read_record[T](path: Path, kind: type[T]) -> T:
    return _decode(msgspec.json.Decoder(kind), path.read_bytes(), str(path))


def read_lines[T](path: Path, kind: type[T]) -> list[T]:
    """A missing file has no lines."""
    decoder = msgspec.json.Decoder(kind)
    data = path.read_bytes() if path.exists() else b""
    try:
        return decoder.decode_lines(data)
    except ValueError:
        # Slower, and finds the line.
        lines = enumerate(data.splitlines(), 1)
        return [_decode(decoder, line, f"{path}, line {number}") for number, line in lines if line.strip()]


def as_lines(records: Iterable[object]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)


def _decode[T](decoder: msgspec.json.Decoder[T], data: bytes, place: str) -> T:
    try:
        return decoder.decode(data)
    except ValueError as error:
        if data.startswith(b"<<<<<<<") or b"\n<<<<<<<" in data:
            raise ReviewplanError(
                f"{place} holds a merge conflict",
                "keep both sides' lines in ratings.jsonl, and one side's whole file anywhere else",
            ) from error
        raise ReviewplanError(f"{place} is not valid: {error}", RESTORE) from error
