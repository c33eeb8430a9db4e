"""How names of strata, criteria, levels and reviewers are compared."""

import unicodedata
from collections.abc import Iterable
lazy import difflib


def name_key(name: str) -> str:
    """Names with one key are one name: letter case, outer spaces and Unicode form do not count."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a misspelling of."""
    by_key = {name_key(candidate): candidate for candidate in candidates}
    matches = difflib.get_close_matches(name_key(word)[:100], by_key, n=1, cutoff=0.65)
    return by_key[matches[0]] if matches else None


def display_width(text: str) -> int:
    """The columns that this text takes in a fixed-width font."""
    return sum(
        0 if unicodedata.category(c) in {"Mn", "Me", "Cf"} else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )
