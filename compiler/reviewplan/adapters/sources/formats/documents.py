"""Reading the items of a large JSON document one at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from reviewplan.adapters.sources.formats.streams import SAMPLE_BYTES, open_text, too_long
from reviewplan.adapters.sources.locations import display
from reviewplan.base.errors import ReviewplanError

type Place = tuple[str, ...]

# Python's tools write NaN for a score that is missing, which stricter streaming parsers refuse.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_SPACE = re.compile(r"[\s\ufeff]*")  # Files that were joined keep their byte-order marks.


def read_document(path: Path, encoding: str | None, items: Place) -> Iterator[tuple[Place, Any]]:
    """Each element of the list at `items`, and each other member on the way to it, with its place."""
    with open_text(path, encoding) as text:
        cursor = Cursor(text, path)
        try:
            yield from _walk(cursor, (), items)
            if cursor.peek():
                raise ValueError("more follows its end")
        except UnicodeError:
            raise
        except (ValueError, RecursionError) as error:
            raise ReviewplanError(
                f"{display(path)} is broken near line {cursor.line:,}: {getattr(error, 'msg', error)}",
                "check that the tool that wrote it had finished",
            ) from error


def outline(head: str) -> set[Place]:
    """The names in the first two levels of the object that `head` begins, as far as it goes."""
    places: set[Place] = set()
    depth, top = 0, ""
    for token in re.finditer(r'"((?:[^"\\]++|\\.)*+)"(\s*:)?|[{}\[\]]', head):
        if token[2] and depth <= 2:
            top = token[1] if depth == 1 else top
            places.add((top,) if depth == 1 else (top, token[1]))
        elif token[1] is None and (depth := depth + (1 if token[0] in "{[" else -1)) == 0:
            break
    return places


def _walk(cursor: Cursor, place: Place, items: Place) -> Iterator[tuple[Place, Any]]:
    if place == items:
        if cursor.peek() != "[":
            cursor.value()
            return
        for _ in cursor.members("]"):
            yield place, cursor.value()
    elif place == items[: len(place)] and cursor.peek() == "{":
        for _ in cursor.members("}"):
            name = cursor.value()
            cursor.take(":")
            yield from _walk(cursor, (*place, name), items)
    else:
        yield place, cursor.value()


class Cursor:
    def __init__(self, text: IO[str], path: Path, decoder: json.JSONDecoder = DECODER) -> None:
        self._text, self._path, self._decoder = text, path, decoder
        self._buffer, self._at, self._lines_dropped = "", 0, 0

    @property
    def line(self) -> int:
        return self._lines_dropped + self._buffer.count("\n", 0, self._at) + 1

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._buffer, self._at)) else self._at
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def take(self, character: str) -> None:
        if self.peek() != character:
            raise ValueError(f"expected {character}")
        self._at += 1

    def members(self, closer: str) -> Iterator[None]:
        """Stops before each member of the list or object that opens here."""
        self._at += 1
        if self.peek() != closer:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self.take(closer)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                may_go_on = error.pos > len(self._buffer) - 16 or error.msg.startswith("Unterminated string")
                if not (may_go_on and self._read_more()):
                    raise
            else:
                # A number that ends with the buffer may go on beyond it.
                if end < len(self._buffer) - 2 or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long value is not parsed over and over."""
        held = len(self._buffer) - self._at
        if held >= SAMPLE_BYTES:
            raise too_long(self._path, SAMPLE_BYTES)
        if more := self._text.read(max(2**20, held)):
            self._lines_dropped = self.line - 1
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)
