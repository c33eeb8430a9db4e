"""Writes names and text so that a plan reads them back."""

import re

_WORD = re.compile(r"[^\W\d][\w-]*")
_KEYWORDS_AMONG_NAMES = {"each", "otherwise", "not", "row"}


def is_writable(text: str) -> bool:
    """Strings have no escapes, so not every text can be one."""
    return bool(text.strip()) and text.isprintable() and '"""' not in text


def string(text: str) -> str:
    return f'"""{text}"""' if '"' in text else f'"{text}"'


def name(text: str) -> str:
    return text if _WORD.fullmatch(text) and text not in _KEYWORDS_AMONG_NAMES else string(text)
