"""What each stretch of a file is, for colouring it."""

import re
from collections.abc import Iterator

from reviewplan.syntax.lexer import NEWLINE, keywords, lex
from reviewplan.syntax.tree import Node, Parsed, Token

ROLES = ("keyword", "string", "number", "operator", "comment", "property", "variable")

_BY_KIND = {"STRING": "string", "NUMBER": "number", "%": "number", "±": "number", "+/-": "number"}
_OPERATORS = {"==", "!=", "<", "<=", ">", ">="}


def highlights(parsed: Parsed) -> Iterator[tuple[int, int, str]]:
    """Start, end and role, in order. None crosses a line end."""
    text, roles, end = parsed.source.text, dict(_word_roles(parsed.tree)), 0
    for kind, spelling, start in lex(text):
        if kind == NEWLINE:
            continue
        for comment in re.finditer(r"#.*", text[end:start]):
            yield end + comment.start(), end + comment.end(), "comment"
        end = start + len(spelling)
        if role := roles.get(start) or _BY_KIND.get(kind) or ("operator" if kind in _OPERATORS else None):
            for line in re.finditer(r".+", spelling):
                yield start + line.start(), start + line.end(), role


def _word_roles(node: Node) -> Iterator[tuple[int, str]]:
    """Only the tree knows whether a word is a keyword where it stands."""
    for child in node.children:
        if not isinstance(child, Token):
            yield from _word_roles(child)
        elif child.kind == "NAME":
            yield child.start, "property" if node.kind == "field" else "variable"
        elif child.kind != "STRING" and child.text in keywords():
            yield child.start, "number" if child.kind == "pp" else "keyword"
