"""Lays out a plan or rubric. It changes white space and nothing else."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

from reviewplan.base.names import display_width
from reviewplan.syntax.tree import Node, Parsed, Token

INDENT = "  "

_TIGHT_BEFORE = {",", "%", "pp", ".", ")", "]"}
_TIGHT_AFTER = {"±", "+/-", ".", "(", "["}
_COLUMNS = {"share": 1, "count": 1, "when": 3}
_EFFORT_COLUMN = 2


def format_text(parsed: Parsed) -> str:
    """`parsed` must have no syntax errors."""
    text, tokens = parsed.source.text, list(parsed.tree.leaves())
    padding = dict(pad for strata in parsed.tree.nodes("strata") for pad in _aligned(strata))
    tall = _braces_of_tall_blocks(text, tokens)
    pieces, depth = [], 0
    for before, token in pairwise([Token("START", "", 0), *tokens, Token("END", "", len(text))]):
        gap = "\n" * (before.kind == "START") + text[before.end : token.start] + "\n" * (token.kind == "END")
        outer = depth - (token.kind == "}")
        if "\n" in gap or (before.kind == "{" and before in tall) or (token.kind == "}" and token in tall):
            goes_on = before.kind in {",", "["}
            pieces.append(_line_break(before, gap, token, INDENT * (depth + goes_on)))
            pieces.append(INDENT * (outer + goes_on))
        else:
            pieces.append(padding.get(token.start, _space(before, token)))
        pieces.append(_spelling(token, outer))
        depth = outer + (token.kind == "{")
    return "".join(pieces).lstrip("\n")


def _line_break(before: Token, gap: str, token: Token, indent: str) -> str:
    """The end of a line and the comments after it, with single blank lines, and none just inside a block."""
    trailing, *rest = (line.strip() for line in gap.split("\n"))
    above = "" if before.kind == "{" else "code"
    lines = [line for previous, line in pairwise([above, *rest[:-1]]) if line or previous]
    while lines and not lines[-1] and token.kind in {"}", "END"}:
        lines.pop()
    return "\n".join([trailing and INDENT + trailing, *(line and indent + line for line in lines), ""])


def _braces_of_tall_blocks(text: str, tokens: list[Token]) -> set[Token]:
    """A block stays on one line only if all of it is written on one."""
    tall, opened = set(), []
    for token in tokens:
        if token.kind == "{":
            opened.append(token)
        elif token.kind == "}" and text.find("\n", (brace := opened.pop()).start, token.start) >= 0:
            tall |= {brace, token}
    return tall


def _space(before: Token, token: Token) -> str:
    indexes = token.kind == "[" and before.kind != "in"
    return "" if indexes or token.kind in _TIGHT_BEFORE or before.kind in _TIGHT_AFTER else " "


def _spelling(token: Token, depth: int) -> str:
    """Text that starts on the line after its quotes moves with its block, as its indent means nothing."""
    if not re.match(r'"""[ \t]*\n', token.text) or not token.text[3:-3].strip():
        return token.text
    lines = [line.rstrip() for line in textwrap.dedent(token.text[3:-3]).split("\n")]
    body = "\n".join(line and INDENT * (depth + 1) + line for line in lines).strip("\n")
    return f'"""\n{body}\n{INDENT * depth}"""'


def _aligned(strata: Node) -> Iterator[tuple[int, str]]:
    """The spaces before each option of each row, by its offset, that line the rows up in columns."""
    rows = [_cells(row) for row in strata.nodes()]
    ends = [_width(row[0][1]) for row in rows]
    for column in range(1, max((row[-1][0] for row in rows), default=0) + 1):
        present = [(i, cell) for i, row in enumerate(rows) for at, cell in row if at == column]
        start = max((ends[i] for i, _ in present), default=0) + len(INDENT)
        for i, cell in present:
            yield cell[0].start, " " * (start - ends[i])
            ends[i] = start + _width(cell)


def _cells(row: Node) -> list[tuple[int, list[Token]]]:
    cells = [(0, row.tokens("NAME", "STRING", "each", "otherwise"))]
    for option in row.nodes():
        cells.append(
            (max(_COLUMNS.get(option.kind, _EFFORT_COLUMN), cells[-1][0] + 1), list(option.leaves()))
        )
    return cells


def _width(tokens: list[Token]) -> int:
    spaces = sum(len(_space(before, token)) for before, token in pairwise(tokens))
    return spaces + sum(display_width(token.text) for token in tokens if "\n" not in token.text)
