"""Runs the grammar's tables over a file's tokens, as far as they are right."""

from reviewplan.base import limits
from reviewplan.syntax.lexer import NEWLINE, Lexeme, keywords
from reviewplan.syntax.tables import Start, tables
from reviewplan.syntax.tree import Node, Token

# Each level of a condition holds at most five entries, so no plan within the limit comes near this.
DEEPEST = 8 * limits.CONDITION_DEPTH


class Machine:
    """An LR parser's state. Finished parts lie in one flat list, and each stack entry marks where its own begin."""

    def __init__(self, lexemes: list[Lexeme], start: Start) -> None:
        self.lexemes = lexemes
        self.position = 0
        self.states = [tables().starts[start]]
        self.marks = [0]
        self.parts: list[Node | Token] = []
        self._final = tables().ends[start]

    def run(self) -> bool:
        """True at the end of the file. False at a token that cannot follow, or that nests too deeply."""
        actions, gotos, rules, *_ = tables()
        lexemes, states, marks, parts, words = self.lexemes, self.states, self.marks, self.parts, keywords()
        new = tuple.__new__  # Twice as fast as a named tuple's own constructor, in the hottest loop.
        position, state = self.position, states[-1]
        kind, text, start = lexemes[position]
        while state != self._final:
            choices = actions[state]
            terminal = text if text in choices and text in words else kind
            action = choices.get(terminal)
            if action is None or len(states) > DEEPEST:
                self.position = position
                return False
            if action >= 0:
                state, mark = action, len(parts)
                if kind != NEWLINE:
                    parts.append(new(Token, (terminal, text, start)))
                position += 1
                kind, text, start = lexemes[position]
            else:
                name, length, fewest = rules[~action]
                mark = marks[-length] if length else len(parts)
                if length:
                    del states[-length:], marks[-length:]
                if fewest is not None and len(parts) - mark >= fewest:
                    parts[mark:] = [new(Node, (name, parts[mark:]))]
                state = gotos[states[-1]][name]
            states.append(state)
            marks.append(mark)
        return True

    def accepts(self) -> set[str]:
        """The terminals that could come next. A state alone allows more, as LALR merges its contexts."""
        return {terminal for terminal in tables().actions[self.states[-1]] if self._shifts(terminal)}

    def _shifts(self, terminal: str) -> bool:
        actions, gotos, rules, *_ = tables()
        states = self.states.copy()
        while (action := actions[states[-1]].get(terminal)) is not None and action < 0:
            name, length, _ = rules[~action]
            del states[len(states) - length :]
            states.append(gotos[states[-1]][name])
        return action is not None or states[-1] == self._final

    def line_choices(self) -> list[dict[str, int]]:
        """What may start a line in the open blocks, from the outermost in."""
        return [choices for state in self.states if "BROKEN" in (choices := tables().actions[state])]

    def abandon_line(self) -> int:
        """Forgets the statement being read, and gives the offset at which it began."""
        mark = len(self.parts)
        # After a closing brace, the statement is the one that opened the block.
        in_block = bool(self.parts) and self.parts[-1].kind == "}"
        while in_block or "BROKEN" not in tables().actions[self.states[-1]]:
            self.states.pop()
            mark = self.marks.pop()
            in_block = in_block and (mark == len(self.parts) or self.parts[mark].kind != "{")
        offset = self.parts[mark].start if mark < len(self.parts) else self.lexemes[self.position][2]
        del self.parts[mark:]
        return offset

    def shift_broken(self, token: Token) -> None:
        self.states.append(tables().actions[self.states[-1]]["BROKEN"])
        self.marks.append(len(self.parts))
        self.parts.append(token)
