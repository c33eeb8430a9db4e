"""Catches text that was meant as a placeholder or a date, and would silently be taken as it is written."""

import re
lazy import datetime

from reviewplan.base.names import closest
from reviewplan.base.wording import listing
from reviewplan.plan.reading import Reader
from reviewplan.syntax.tree import Token

IN_CONDITIONS = ("run", "start", "end")
IN_SOURCES = (*IN_CONDITIONS, "day")

ISO_TIME = r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?"
_ANY_DATE = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)(?![\d.])"


def parse_time(text: str) -> datetime.datetime:
    """Raises `ValueError` if text that matches `ISO_TIME` is no real time."""
    return datetime.datetime.fromisoformat(text.strip().replace(" UTC", "Z"))


def check_placeholders(reader: Reader, token: Token, allowed: tuple[str, ...], *, strict: bool) -> None:
    """Unless `strict`, a word in braces that is nothing like a placeholder is ordinary text."""
    for word in re.findall(r"\{\s*\w+\s*\}", token.text)[:100]:
        if word[1:-1] not in allowed and (strict or closest(word[1:-1], IN_SOURCES)):
            guess = closest(word[1:-1], allowed)
            choices = listing((f"`{{{name}}}`" for name in allowed), "or")
            hint = f"did you mean `{{{guess}}}`?" if guess else f"write {choices}"
            raise reader.refuse("syntax", token, f"`{word}` stands for nothing here", hint)


def check_date(reader: Reader, token: Token, text: str, *, ordered: bool) -> None:
    hint = 'write it as "2027-01-05" or "2027-01-05T09:30:00+01:00"'
    if re.fullmatch(ISO_TIME, text.strip()):
        try:
            parse_time(text)
        except ValueError:
            raise reader.refuse("syntax", token, f'"{text}" is not a real time', hint) from None
    elif ordered and re.match(_ANY_DATE, text.strip()):
        raise reader.refuse("syntax", token, f'"{text}" would be compared as text, and not as a date', hint)
