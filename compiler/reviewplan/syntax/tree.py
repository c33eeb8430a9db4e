"""A file's text, and the tokens and nodes that point into it."""

import bisect
import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from reviewplan.base.diagnostics import Diagnostic, Span


class Token(NamedTuple):
    kind: str
    """NAME, NUMBER, STRING, or the text of a keyword or mark. BROKEN has its line's keyword as text."""
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Node(NamedTuple):
    kind: str
    """The name of a rule of the grammar."""
    children: list[Node | Token]

    @property
    def start(self) -> int:
        return self.children[0].start

    @property
    def end(self) -> int:
        return self.children[-1].end

    def tokens(self, *kinds: str) -> list[Token]:
        """The children that are tokens of these kinds."""
        return [child for child in self.children if child.kind in kinds and isinstance(child, Token)]

    def nodes(self, *kinds: str) -> list[Node]:
        """The children that are nodes, of these kinds if any are given."""
        return [c for c in self.children if isinstance(c, Node) and (not kinds or c.kind in kinds)]

    def leaves(self) -> Iterator[Token]:
        for child in self.children:
            if isinstance(child, Token):
                yield child
            else:
                yield from child.leaves()

    def first_line(self) -> Node:
        """This statement without its block."""
        kinds = [child.kind for child in self.children]
        return Node(self.kind, self.children[: kinds.index("{")]) if "{" in kinds else self


class SourceFile:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect.bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def between(self, start: int, end: int) -> Span:
        return Span(self.name, *self.position(start), *self.position(end))

    def span(self, place: Node | Token) -> Span:
        return self.between(place.start, place.end)


class Parsed(NamedTuple):
    source: SourceFile
    tree: Node
    problems: list[Diagnostic]
    complete: bool
    """False if errors kept the parser from the end, so that nothing can be called missing."""
