"""What the readers of eval logs and test reports share."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewplan.adapters.sources.locations import Files

type Item = dict[str, Any]

ID = "uid"
"""The field in which each reader gives an id that is unique."""

_encode = json.JSONEncoder(ensure_ascii=False).encode
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True, slots=True)
class LogFormat:
    title: str
    read: Callable[[Path, Files], Iterator[Item]]
    """The items of one of the files."""
    fields: tuple[str, ...]
    """Those that a plan may name even if no item of this log has them."""
    show: tuple[str, ...]
    numbers_repeats: bool = False
    """True where items have no identity but their name, which they may share."""


def json_line(item: Item) -> bytes:
    """Half a surrogate pair, as is left where a reply was cut short, becomes a question mark."""
    return f"{_encode(item)}\n".encode(errors="replace")


def numbered(name: str, seen: Counter[str]) -> str:
    """`name` the first time, then `name#2` and so on."""
    seen[name] += 1
    return name if seen[name] == 1 else numbered(f"{name}#{seen[name]}", seen)


def at(value: Any, *path: str | int) -> Any:
    """What lies at a path, or None."""
    for step in path:
        try:
            value = value[step]
        except LookupError, TypeError:
            return None
    return value


def joined(*parts: Any, separator: str = "/") -> str:
    return separator.join(text for part in parts if part is not None and (text := str(part).strip()))


def without_colours(text: Any) -> str | None:
    return _COLOURS.sub("", text).strip("\n") if isinstance(text, str) and text.strip() else None


def turns(messages: Any) -> Any:
    """Chat messages as `role` and `content`, tool calls included. Anything else is returned as it is."""
    if not isinstance(messages, list) or not all(at(message, "role") for message in messages):
        return messages
    return [{"role": message["role"], "content": said(message)} for message in messages]


def said(message: Mapping[str, Any]) -> str:
    content = message.get("content")
    parts = [_part(part) for part in (content if isinstance(content, list) else [content]) if part]
    for call in message.get("tool_calls") or ():
        name = at(call, "function", "name") or at(call, "function")
        arguments = at(call, "function", "arguments") or json.dumps(at(call, "arguments"), ensure_ascii=False)
        parts.append(f"[calls {name}] {arguments}")
    if failure := at(message, "error", "message"):
        parts.append(f"[error] {failure}")
    return "\n\n".join(parts)


def _part(part: Any) -> str:
    match part:
        case str(text) | {"text": str(text)}:
            return text
        case {"type": "reasoning", "reasoning": str(text)} if not part.get("redacted"):
            return f"[reasoning] {text}"
        case {"type": "image" | "image_url" | "audio" | "video" | "document" | "reasoning" as kind}:
            return f"[{kind} not shown]"
    return json.dumps(part, ensure_ascii=False)
