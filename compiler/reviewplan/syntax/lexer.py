"""Text to tokens, by the grammar's terminals. Every word is a NAME until the parser expects it as a keyword."""

import re
from functools import cache

from reviewplan.syntax.tables import tables

type Lexeme = tuple[str, str, int]
"""A token's kind, text and start. STRAY is a character that starts no token, and END is the last."""

NEWLINE = "_NEWLINE"


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(tables().token_pattern)


@cache
def keywords() -> frozenset[str]:
    return frozenset(tables().keywords)


def lex(text: str) -> list[Lexeme]:
    return [
        (match[kind] if kind == "MARK" else kind, match[kind], match.start(kind))
        for match in _pattern().finditer(text)
        if (kind := match.lastgroup)
    ]
