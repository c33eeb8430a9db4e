"""Places in a file, in the units that the editor counts."""

from collections.abc import Callable
from itertools import accumulate

from lsprotocol import types

from reviewplan.base.diagnostics import Span
from reviewplan.syntax.tree import SourceFile


class Positions:
    """pygls also breaks lines at form feeds and the like, which the protocol and the compiler do not."""

    def __init__(self, source: SourceFile, units: Callable[[str], int]) -> None:
        self.source = source
        self.units = units
        self._lines = source.text.split("\n")

    def at(self, line: int, column: int) -> types.Position:
        before = self._lines[line - 1][: column - 1] if line <= len(self._lines) else ""
        return types.Position(line - 1, len(before) if before.isascii() else self.units(before))

    def of_offset(self, offset: int) -> types.Position:
        return self.at(*self.source.position(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.at(span.line, span.column), self.at(span.end_line, span.end_column))

    def offset(self, position: types.Position) -> int:
        line = self._lines[position.line] if position.line < len(self._lines) else ""
        column = sum(used <= position.character for used in accumulate(map(self.units, line)))
        return sum(len(above) + 1 for above in self._lines[: position.line]) + column
