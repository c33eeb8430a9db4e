"""An item's values as text that any kind of sheet can hold."""

import json
import re
from dataclasses import dataclass
from typing import Any

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")
_TURN_KEYS = (("role", "content"), ("role", "parts"), ("role", "text"), ("from", "value"))
# Bookkeeping of the tools that log conversations. Any other key of a message is shown.
_PLUMBING = frozenset({"id", "source", "model", "type"})


@dataclass(frozen=True, slots=True)
class Turn:
    role: str
    text: str


def printable(text: str) -> str:
    """Control characters become their visible symbols, such as ␛, since XML and browsers drop them."""
    return _UNPRINTABLE.sub(lambda match: _symbol(match[0]), text.replace("\r\n", "\n"))


def _symbol(character: str) -> str:
    if character < " ":
        return chr(ord("␀") + ord(character))
    return "␡" if character == "\x7f" else "\N{REPLACEMENT CHARACTER}"


def plain_text(value: Any) -> str:
    """Any JSON value, laid out for a person to read."""
    if turns := chat_turns(value):
        return "\n\n".join(f"{turn.role}: {turn.text}" for turn in turns)
    if value is None:
        return ""
    return printable(value if isinstance(value, str) else json.dumps(value, indent=2, ensure_ascii=False))


def chat_turns(value: Any) -> list[Turn] | None:
    """The turns of a list of messages, or of such a list saved as JSON text, as a CSV source holds it."""
    if isinstance(value, str) and re.match(r'\s*\[\s*\{\s*"', value):
        try:
            value = json.loads(value)
        except ValueError, RecursionError:
            return None
    if not isinstance(value, list) or not value:
        return None
    turns = [turn for turn in map(_turn, value) if turn]
    return turns if len(turns) == len(value) else None


def _turn(message: Any) -> Turn | None:
    if not isinstance(message, dict):
        return None
    for role, body in _TURN_KEYS:
        if isinstance(message.get(role), str) and (body in message or "tool_calls" in message):
            content = message.get(body)
            parts = list(map(_part_text, content if isinstance(content, list) else [content]))
            parts += (
                f"{printable(key)}: {plain_text(value)}"
                for key, value in message.items()
                if key not in {role, body, *_PLUMBING} and value not in (None, "", [], {})
            )
            return Turn(printable(message[role]), "\n\n".join(filter(None, parts)))
    return None


def _part_text(part: Any) -> str:
    is_text = isinstance(part, dict) and part.get("type", "text") == "text" and "text" in part
    return plain_text(part["text"] if is_text else part)
