"""Syntax errors in words."""

import re
import unicodedata
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic, Fix
from reviewplan.base.wording import decimal, listing
from reviewplan.syntax.forms import FORMS, POPULATION_LINES, RUBRIC_LINES
from reviewplan.syntax.lexer import NEWLINE, keywords
from reviewplan.syntax.tree import Node, SourceFile, Token

_IN_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "STRING": "text in quotes",
    NEWLINE: "the end of the line",
}


def misspelt(source: SourceFile, found: Token, guess: str) -> Diagnostic:
    span = source.span(found)
    return Diagnostic(
        "syntax",
        f"{_shown(found)} is not a word that can stand here",
        span,
        f"did you mean `{guess}`?",
        fix=Fix(f"Change to {guess}", span, guess),
    )


def unclosed(source: SourceFile, brace: Node | Token, before: Token) -> Diagnostic:
    where = "at the end" if before.kind == "END" else f"before line {source.position(before.start)[0]}"
    return Diagnostic("syntax", "this block is never closed", source.span(brace), f"add a `}}` {where}")


def last_comma(source: SourceFile, comma: Token) -> Diagnostic:
    span = source.span(comma)
    return Diagnostic(
        "syntax", "nothing follows this comma", span, "remove it", fix=Fix("Remove this", span, "")
    )


def too_deep(source: SourceFile, place: Node | Token) -> Diagnostic:
    return Diagnostic(
        "out-of-range",
        f"this condition passes the limit of {limits.CONDITION_DEPTH} levels deep",
        source.span(place),
        "use fewer parentheses, or list values with `in [...]`",
    )


def unexpected(source: SourceFile, line: list[Token], found: Token, expected: set[str]) -> Diagnostic:
    """`line` runs from the statement's first token to the one after `found`."""
    span = source.between(found.start, found.start if found.kind == NEWLINE else found.end)
    if found.text == '"':
        quotes = '"""' if source.text.startswith('"""', found.start) else '"'
        hint = f'end it with {quotes}. Text of several lines, or with quotes in it, goes between """ and """'
        return Diagnostic("syntax", "this text is never closed", span, hint)
    message = f"expected {_choices(expected)}, but found {_shown(found)}"
    hint = _quoting_advice(source, line, found, expected) or _advice(line, found, expected)
    return Diagnostic("syntax", message, span, hint)


def _shown(token: Token) -> str:
    if token.kind == "END":
        return "the end of the file"
    if token.kind in {NEWLINE, "STRING"}:
        return _IN_WORDS[token.kind]
    if token.kind == "STRAY" and not token.text.isprintable():
        return f"the invisible character U+{ord(token.text):04X} {unicodedata.name(token.text, '')}".strip()
    return f"`{token.text[:40]}`"


def _choices(expected: set[str]) -> str:
    if "plan" in expected:
        return "a statement"
    hidden = {"BROKEN", "END", "+/-"}
    if NEWLINE in expected or "BROKEN" in expected:
        hidden.add("}")
    if "BROKEN" in expected:
        hidden.add(NEWLINE)
    if "NAME" in expected:
        hidden.add("STRING")
    shown = expected - hidden
    words = [f"`{text}`" for text in sorted(shown - _IN_WORDS.keys())]
    return listing(words + [phrase for kind, phrase in _IN_WORDS.items() if kind in shown], "or")


def _quoting_advice(source: SourceFile, line: list[Token], found: Token, expected: set[str]) -> str | None:
    at = line.index(found)
    if at == 0 or (found.kind == "STRAY" and not found.text.isascii()):
        return None
    before = line[at - 1]
    if before.kind == "STRING" and before.text.endswith('\\"'):
        return 'text has no escapes: put text that holds quotes between """ and """'
    if before.kind == "STRING" and "STRING" in expected and line[at - 2].text == "criterion":
        return f"a short name goes before the question: `{FORMS['criterion']}`"
    rest = re.match(r'[^\n#{},"]*', source.text[found.start : found.start + 80])
    bare = rest[0].strip() if rest else ""
    if found.kind in {"NAME", "NUMBER"} and "STRING" in expected and not {"NAME", "true"} & expected:
        return f'text goes in quotes: "{bare}"'
    runs_on = before.end == found.start and found.text not in {",", ";", "%", "=", "{", "}"} and bare
    if (
        runs_on
        and before.kind in {"NAME", "NUMBER"}
        and before.text not in keywords()
        and "%" not in expected
    ):
        return f'what is not one word or number goes in quotes: "{before.text}{bare.split()[0]}"'
    if found.kind == before.kind == "NAME" and "," in expected:
        return f'put a comma between two names, or quotes around one: "{before.text} {found.text}"'
    return None


def _advice(line: list[Token], found: Token, expected: set[str]) -> str:
    at = line.index(found)
    before = line[at - 1] if at else found
    after = line[-1]
    if found.text in {"“", "”", "'", "‘", "’"}:
        return 'put text between straight double quotes: "like this"'
    if found.text == "," and before.kind == after.kind == "NUMBER":
        return f"write {before.text}{'_' if len(after.text) == 3 else '.'}{after.text}, without a comma"
    if found.text == "=" and "==" in expected:
        return "compare with `==`"
    if found.text == "%" and "pp" in expected:
        return f"a half-width is in percentage points: write ±{before.text}pp"
    if expected == {"%"} and re.fullmatch(r"0\.\d{1,13}", before.text):
        return (
            f"rates are percentages: write {decimal(Fraction(before.text) * 100)}% if you mean that fraction"
        )
    if found.kind == "NUMBER" and "share" in expected:
        return f"say what the number is: `share {found.text}%`, `items {found.text}` or `min {found.text}`"
    if found.kind == "NUMBER" and "NAME" in expected:
        return "a name that starts with a digit goes in quotes"
    if found.kind == "NAME" and "true" in expected:
        return f'text goes in quotes: "{found.text[:40]}"'
    if found.text in {"/", ";"} and after.text in {"/", "*", "\n"}:
        return "a comment starts with #, and nothing ends a statement but its line"
    if "BROKEN" in expected:
        return _line_advice(found, expected)
    if any(token.text in {"where", "when"} for token in line[:at]):
        return f"a condition reads like `{FORMS['where']}`"
    if line[0].text in FORMS and "share" not in expected:
        return f"it reads like `{FORMS[line[0].text]}`"
    return 'a stratum reads like `"open chat" share 8% min 100`, in quotes if its name is not one word'


def _line_advice(found: Token, expected: set[str]) -> str:
    if found.text == "{":
        return "move `{` to the end of the line before"
    if found.text == "}":
        return "no block is open here: remove it"
    if found.text in {"and", "or"}:
        return "keep a condition on one line; only a list may go on, after a comma"
    if found.text in POPULATION_LINES:
        return f"`{found.text}` belongs between the braces of `population`"
    if found.text in RUBRIC_LINES:
        return f"`{found.text}` belongs between the braces of `{RUBRIC_LINES[found.text]}`"
    if found.text in FORMS:
        return f"`{found.text}` belongs at the top level of a plan, outside all braces"
    starts = [f"`{word}`" for word in sorted(expected & keywords())]
    return f"a line here starts with {listing(['a name'] * ('NAME' in expected) + starts, 'or')}"
