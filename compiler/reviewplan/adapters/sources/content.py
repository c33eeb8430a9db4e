"""The text of a few items, as reviewers get it and as a fingerprint takes it."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from reviewplan.adapters.sources.faults import quoted
from reviewplan.adapters.sources.opening import Opened
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.records import digest
from reviewplan.plan.model import Field, field_name
from reviewplan.review.sheet import Content

type Values = dict[Field, Any]

DEEPEST = 100
"""JSON nested deeper than this is shown as text."""

_BOOLEANS = {"true": "true", "t": "true", "false": "false", "f": "false"}


def fetch(source: Opened, ids: Mapping[str, int | None], *, trim: bool = True) -> dict[str, Values]:
    """A list or an object is itself, and any other value is its text, which every format agrees on."""
    frame, fields = source.frame, source.show + source.attach
    found: dict[str, Values] = {}
    for item, *forms in source.engine.rows(frame.texts(ids, fields, trim=trim), "Fetching the drawn items"):
        if item in found:
            raise ReviewplanError(
                f"the id {quoted([item])} is repeated in {frame.table.name}", "keep one row for each id"
            )
        values = (_container(as_json, text) for text, as_json in zip(forms[::2], forms[1::2], strict=True))
        found[item] = dict(
            zip(fields, (_mapped(value, _with_plain_line_ends) for value in values), strict=True)
        )
    return found


def content_of(values: Mapping[Field, Any], show: Sequence[Field], attach: Sequence[Field]) -> Content:
    paths = [path for field in attach for path in _paths(values[field])]
    return Content({field_name(field): values[field] for field in show}, tuple(dict.fromkeys(paths)))


def meaning(value: Any) -> Any:
    """A value without what a change of format changes: how numbers, times, nulls and nesting are written."""
    return _without_nulls(_mapped(_container(value, value) if isinstance(value, str) else value, _meaning))


def content_digest(contents: Mapping[str, Content]) -> str:
    """Equal for the same text from any format or engine."""
    return digest(
        {
            item: ([*map(meaning, shown.fields.values())], shown.attachments)
            for item, shown in contents.items()
        }
    )


def _container(text: str | None, otherwise: Any) -> Any:
    if text and text.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(text, parse_constant=str)
            if _is_shallow(value, DEEPEST):
                return value
    return otherwise


def _is_shallow(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    members = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(member, depth - 1) for member in members)


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {name: _mapped(member, change) for name, member in value.items()}
    return [_mapped(member, change) for member in value] if isinstance(value, list) else change(value)


def _with_plain_line_ends(value: Any) -> Any:
    return (value.replace("\r\n", "\n").replace("\r", "\n") or None) if isinstance(value, str) else value


def _meaning(value: Any) -> str | None:
    text = "" if value is None else str(value).strip()
    with suppress(ValueError):
        return repr(float(text))
    with suppress(ValueError, OverflowError):
        time = datetime.fromisoformat(text)
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC).isoformat()
    return _BOOLEANS.get(text.lower(), text or None)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nulls(member) for name, member in value.items() if member is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value


def _paths(value: Any) -> list[str]:
    """A field of evidence holds a path, an object with a `path`, or a list of either."""
    match _container(value, value) if isinstance(value, str) else value:
        case str(path) | {"path": str(path)} if path.strip():
            return [path.strip()]
        case list(members):
            return [path for member in members for path in _paths(member)]
    return []
