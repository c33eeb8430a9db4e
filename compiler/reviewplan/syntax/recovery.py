"""Carries the parser past syntax errors, so that each mistake gives one message and hides no other."""

import bisect
from operator import itemgetter

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.names import closest
from reviewplan.syntax import messages
from reviewplan.syntax.lexer import NEWLINE, keywords
from reviewplan.syntax.machine import DEEPEST, Machine
from reviewplan.syntax.tree import SourceFile, Token

_OPENERS = {"population", "strata", "rubric", "criterion", "critical"}


class Recovery:
    def __init__(self, source: SourceFile, machine: Machine) -> None:
        self.source = source
        self.machine = machine
        self.lexemes = machine.lexemes
        self.problems: list[Diagnostic] = []
        self.complete = True
        braces = [(start, kind) for kind, _, start in self.lexemes if kind in {"{", "}"}]
        self._brace_starts = [start for start, _ in braces]
        self._closable = [0]
        for _, kind in reversed(braces):
            self._closable.append(max(0, self._closable[-1] + (1 if kind == "}" else -1)))
        self._closable.reverse()

    def finish(self) -> None:
        """Runs the machine to the end of the file, or to a CURSOR that stands in a line without errors."""
        while not self.machine.run() and self.lexemes[self.machine.position][0] != "CURSOR":
            self._recover()

    def _recover(self) -> None:
        machine = self.machine
        at = machine.position
        found = self._token(at)
        expected = machine.accepts()
        too_deep = len(machine.states) > DEEPEST
        guess = closest(found.text, sorted(expected & keywords())) if found.kind == "NAME" else None
        if guess and not too_deep and not self._misplaced(found) and len(self.problems) < limits.PROBLEMS:
            self._report(messages.misspelt(self.source, found, guess))
            self.lexemes[at] = (guess, found.text, found.start)
            return

        first = bisect.bisect_left(self.lexemes, machine.abandon_line(), key=itemgetter(2))
        opening = self._token(first)
        blocks = [part for part in machine.parts if part.kind == "{"]
        spare = self._closable[bisect.bisect_left(self._brace_starts, opening.start)] - len(blocks)
        *outer, inner = machine.line_choices()
        if (comma := self._last_comma(first, at, [*outer, inner])) and len(self.problems) < limits.PROBLEMS:
            self._report(messages.last_comma(self.source, self._token(comma)))
            del self.lexemes[comma]
            machine.position = first
            return
        outer_line = opening.text not in inner and any(opening.text in choices for choices in outer)
        if spare < 0 and (outer_line or opening.kind == "END"):
            if self.complete:
                self._report(messages.unclosed(self.source, blocks[-1], opening))
            self.lexemes[first:first] = [("}", "", opening.start - 1), (NEWLINE, "", opening.start - 1)]
            machine.position = first
            return

        line = [self._token(position) for position in range(first, min(at + 2, len(self.lexemes)))]
        self._report(
            messages.too_deep(self.source, found)
            if too_deep
            else messages.unexpected(self.source, line, found, expected)
        )
        # A block whose opening brace is missing is passed over whole.
        indented = self.source.position(opening.start)[1] > 1 and not blocks
        unopened = spare > 0 and opening.kind != "}" and (opening.text in _OPENERS or indented)
        hopeless = self.source.text.startswith('"""', found.start) and found.kind == "STRAY"
        if hopeless or len(self.problems) >= limits.PROBLEMS:
            self.complete = False
            machine.position = len(self.lexemes) - 1
        else:
            machine.position = self._next_line(first, at, depth=int(unopened), nested=bool(blocks))
        if (end := self.lexemes[machine.position])[0] == "END":
            # Without a line end, a block that is still open would send the parser back to this statement.
            self.lexemes.insert(machine.position, (NEWLINE, "", end[2] - 1))
        machine.shift_broken(Token("BROKEN", opening.text, opening.start))

    def _token(self, position: int) -> Token:
        """A misspelt keyword reads as the one that it was taken for."""
        kind, text, start = self.lexemes[position]
        return Token(kind, kind if kind in keywords() else text, start)

    def _last_comma(self, first: int, error: int, line_choices: list[dict[str, int]]) -> int | None:
        """The position of a comma that ends a list, and so has drawn the next statement into it."""
        for comma in range(error - 2, max(error - 4, first), -1):
            mark, line_end, (kind, text, _) = self.lexemes[comma : comma + 3]
            starts_line = kind in {"END", "}"} or any(text in choices for choices in line_choices)
            if (mark[0], line_end[0]) == (",", NEWLINE) and starts_line:
                return comma
        return None

    def _misplaced(self, found: Token) -> bool:
        """A keyword that starts a line belongs to another block, however like one of this block's it is."""
        position = self.machine.position
        return found.text in keywords() and (position == 0 or self.lexemes[position - 1][0] == NEWLINE)

    def _report(self, problem: Diagnostic) -> None:
        if not self.problems or self.problems[-1].span.line != problem.span.line:
            self.problems.append(problem)

    def _next_line(self, first: int, error: int, depth: int, nested: bool) -> int:
        """The position of the token that ends the broken statement, and any block that it opens."""
        position = first
        while (kind := self.lexemes[position][0]) != "END":
            if kind == "}" and depth == 0 and nested:
                return position
            depth = max(0, depth + (kind == "{") - (kind == "}"))
            goes_on = kind == NEWLINE and (
                self.lexemes[position - 1][0] == "," or self.lexemes[position + 1][0] == "{"
            )
            if kind == NEWLINE and depth == 0 and position >= error and not goes_on:
                return position
            position += 1
        self.complete &= depth == 0
        return position
