"""Keeps users' text from being read as Markdown, or as one of a skeleton's blanks."""

import re
from functools import lru_cache

# An underscore between letters starts no emphasis, so names such as non_english stay readable.
_MARKUP = re.compile(r"[\\`*\[\]|~$#<>&{}@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")

# `markdown_text` escapes backticks and braces, so no text of a plan's can come out as a blank.
BLANK = re.compile(r"`\{\{(\w+)\}\}`")


def blank(*name: object) -> str:
    return "`{{" + "_".join(map(str, name)) + "}}`"


@lru_cache(maxsize=1024, typed=True)
def markdown_text(text: str) -> str:
    """Text for one line or table cell of Markdown, in which nothing is markup."""
    escaped = _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), " ".join(str(text).split()))
    return _BLOCK_START.sub(r"\1\\\2", escaped)


def markdown_code(text: str, *, in_table: bool = False) -> str:
    """A code span, which needs no escapes to read well unrendered. Text that could end one is escaped instead."""
    line = " ".join(text.split())
    return markdown_text(line) if "`" in line or (in_table and "|" in line) else f"`{line}`"
