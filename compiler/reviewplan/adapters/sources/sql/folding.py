"""Comparing text without regard to letter case or Unicode form, alike on every engine.

Engines disagree on the lower case of `İ` and `Σ`, none folds `ß`, and not all can normalise. But a value is
only ever compared with words from the plan. So the few characters that could make it equal one of those
words are replaced by name, and the engine's own `lower` is trusted with ASCII alone.
"""

import functools
import string
import unicodedata
from collections.abc import Iterable

from reviewplan.adapters.sources.sql.dialects import Dialect

_CASED_OR_COMPOSED = (
    range(0x80, 0x3400),
    range(0xA640, 0xD800),
    range(0xF900, 0x1F000),
    range(0x2F800, 0x2FA20),
)


def fold(word: str) -> str:
    return _fold(word.strip())


def folded(dialect: Dialect, text: str, words: Iterable[str], *, ordered: bool = False) -> str:
    """An expression that equals `fold(word)` just when the trimmed `text` is that word, however written."""
    targets = "\0".join(map(fold, words))
    replacements = {
        character: replacement
        for letter in sorted(set(targets))
        for character, replacement in _foldings().get(letter, ())
        if replacement in targets
    }
    # This is the one character that `lower` turns into ASCII where folding does not.
    for character, replacement in (replacements | {"İ": _fold("İ")}).items():
        text = f"replace({text}, {dialect.literal(character)}, {dialect.literal(replacement)})"
    if ordered:
        # Order depends on every character, so `lower` may not touch even those that no word has.
        return f"translate({text}, '{string.ascii_uppercase}', '{string.ascii_lowercase}')"
    return f"lower({text})"


def _fold(text: str) -> str:
    # Cherokee folds to upper case, which `lower` would then undo.
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", text).casefold().lower())


@functools.cache
def _foldings() -> dict[str, list[tuple[str, str]]]:
    """Each character that folding changes, with what it becomes, under the first letter of that."""
    characters = [chr(code) for codes in _CASED_OR_COMPOSED for code in codes]
    foldings: dict[str, list[tuple[str, str]]] = {}
    for character, replacement in zip(characters, _fold("\0".join(characters)).split("\0"), strict=True):
        if character != replacement:
            foldings.setdefault(replacement[0], []).append((character, replacement))
    return foldings
