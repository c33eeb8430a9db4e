"""An item's fields and attachments as HTML, styled by templates/sheets/content.css.

Text is shown as it was written. Markdown is not rendered, as that would hide what is under review.
"""

import base64
import itertools
import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any

from markupsafe import Markup

from reviewplan.render.sheets.text import Turn, chat_turns, plain_text, printable
from reviewplan.review.sheet import Attachment, Content

_FENCE = re.compile(r"^[ \t]*(`{3,}|~{3,})([^`\n]*)$")
# Indented lines that are not list items: source code or a stack trace.
_INDENTED = re.compile(r"^(?:\t| {2,})(?![-*•] |\d+[.)] )\S", re.MULTILINE)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
)
_ASKING_ROLES = ("user", "human", "customer")
_SHORT = 40
_DEEPEST = 4
_LINES_A_BLOCK = 200

_EMPTY = Markup('<p class="empty">empty</p>')
_FIELD = Markup('<div class="field{}"><dt>{}</dt><dd>{}</dd></div>')
_TURN = Markup('<li class="turn{}"><span class="role">{}</span>{}</li>')
_FIGURE = Markup('<figure class="attachment"><figcaption>{}</figcaption>{}</figure>')


def content_html(content: Content) -> Markup:
    return _fields(content.fields, 0)


def attachment_html(attachment: Attachment) -> Markup:
    path = printable(attachment.path)
    return _FIGURE.format(path, _attachment_body(attachment, path))


def _joined(parts: Iterable[Markup]) -> Markup:
    return Markup().join(parts)


def _fields(fields: Mapping[str, Any], depth: int) -> Markup:
    if not fields:
        return _EMPTY
    return Markup('<dl class="fields">{}</dl>').format(
        _joined(
            _FIELD.format(" short" * _is_short(value), printable(name), _value(value, depth))
            for name, value in fields.items()
        )
    )


def _is_short(value: Any) -> bool:
    return not isinstance(value, list | dict) and len(text := str(value)) <= _SHORT and "\n" not in text


def _value(value: Any, depth: int) -> Markup:
    if turns := chat_turns(value):
        return Markup('<ol class="chat">{}</ol>').format(_joined(map(_turn, turns)))
    if isinstance(value, dict) and depth < _DEEPEST:
        return _fields(value, depth + 1)
    if isinstance(value, list) and value and depth < _DEEPEST:
        entries = (Markup("<li>{}</li>").format(_value(entry, depth + 1)) for entry in value)
        return Markup('<ul class="entries">{}</ul>').format(_joined(entries))
    return _text(plain_text(value))


def _turn(turn: Turn) -> Markup:
    role = turn.role.lower()
    side = " asking" if role in _ASKING_ROLES else " aside" if role in {"system", "developer", "tool"} else ""
    return _TURN.format(side, turn.role, _text(turn.text))


def _text(text: str) -> Markup:
    """Prose, with its fenced code set apart."""
    if not text.strip():
        return _EMPTY
    blocks: list[Markup] = []
    lines: list[str] = []
    fence = ""
    for line in text.split("\n"):
        marker = _FENCE.match(line)
        if marker and not fence:
            blocks.append(_prose("\n".join(lines)))
            lines, fence = [line], marker[1]
            continue
        lines.append(line)
        if marker and marker[1].startswith(fence) and not marker[2].strip():
            blocks.append(_code("\n".join(lines)))
            lines, fence = [], ""
    return _joined([*blocks, (_code if fence else _prose)("\n".join(lines))])


def _prose(text: str) -> Markup:
    if len(_INDENTED.findall(text)) >= 2:
        return _code(text)
    if not text.strip():
        return Markup()
    # Finding each line's direction takes a browser seconds on very long text, so ask only when needed.
    direction = "auto" if _RIGHT_TO_LEFT.search(text) else "ltr"
    return Markup('<p class="prose" dir="{}">{}</p>').format(direction, text.strip("\n"))


def _code(text: str) -> Markup:
    return Markup('<pre class="code">{}</pre>').format(text)


def _attachment_body(attachment: Attachment, path: str) -> Markup:
    if attachment.left_out:
        return Markup('<p class="left-out">Not in this page: {}.</p>').format(attachment.left_out)
    if isinstance(attachment.body, str):
        return _log(attachment.body, path)
    address = f"data:{attachment.media_type};base64,{base64.b64encode(attachment.body).decode()}"
    match attachment.media_type.partition("/")[0]:
        case "image":
            return Markup('<img src="{}" alt="Attached image">').format(address)
        case "video" | "audio" as player:
            return Markup('<{0} controls src="{1}"></{0}>').format(player, address)
    return Markup('<a download="{}" href="{}">Save this file</a>').format(PurePosixPath(path).name, address)


def _log(text: str, path: str) -> Markup:
    """In blocks, so that the browser lays out only those in view."""
    lines = printable(_TERMINAL_COLOUR.sub("", text)).splitlines(keepends=True)
    blocks = ("".join(block) for block in itertools.batched(lines, _LINES_A_BLOCK, strict=False))
    return Markup('<pre class="code log" tabindex="0" role="group" aria-label="{}">{}</pre>').format(
        path, _joined(map(Markup("<span>{}</span>").format, blocks))
    )
