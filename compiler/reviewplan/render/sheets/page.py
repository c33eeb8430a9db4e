"""The review page: one HTML file that holds its items, style and script, and may fetch nothing."""

import base64
import hashlib
import string
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from reviewplan.base.resources import data_folder
from reviewplan.plan.model import OUTCOMES, Criterion
from reviewplan.render.environment import render
from reviewplan.render.protocol import QUESTIONS
from reviewplan.render.sheets.content import attachment_html, content_html
from reviewplan.render.sheets.guide import instructions
from reviewplan.render.sheets.text import printable
from reviewplan.review.columns import DISPOSITIONS
from reviewplan.review.sheet import Attachment, Sheet, SheetItem

_STYLES = ("content.css", "page.css")
_SCRIPTS = ("store.js", "ratings-file.js", "questions.js", "view.js", "page.js", "input.js")
"""Joined into one module, so each sees the names of those before it."""
_DIGITS = tuple(string.digits)
_SPARE_KEYS = "wersxcvbhiy"
"""Letters that the page has no other use for."""


def review_page(sheet: Sheet, attachments: Mapping[str, Attachment], download_name: str) -> str:
    style, script = _inlined(_STYLES), _inlined(_SCRIPTS)
    numbers = {path: number for number, path in enumerate(attachments)}
    return render(
        "sheets/page.html.j2",
        sheet=sheet,
        plan=sheet.plan,
        question=QUESTIONS[sheet.plan.population.kind],
        instructions=instructions(sheet),
        keys=_choice_keys(sheet.plan.rubric),
        dispositions=DISPOSITIONS,
        contents=(content_html(item.content) for item in sheet.items),
        attachments=map(attachment_html, attachments.values()),
        data={
            "stamp": str(sheet.stamp),
            "downloadName": download_name,
            "isAdjudication": sheet.is_adjudication,
            "rubric": list(map(_criterion, sheet.plan.rubric)),
            "dispositions": DISPOSITIONS,
            "items": [_item(item, numbers) for item in sheet.items],
        },
        style=style,
        script=script,
        policy=(
            "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; media-src data:; "
            f"style-src {_source_hash(style)}; script-src {_source_hash(script)}"
        ),
    )


def _choice_keys(rubric: Sequence[Criterion]) -> list[list[str]]:
    """Choices are numbered from 1, unless the rubric has a scale: then a digit only ever means that level."""
    names = [[level.name for level in criterion.choices] for criterion in rubric]
    has_scale = any(name in _DIGITS for choices in names for name in choices)
    fixed = {name: name[0] for name in (*_DIGITS, *OUTCOMES)} if has_scale else {}
    keys = []
    for choices in names:
        spare = iter(_SPARE_KEYS if has_scale else "123456789" + _SPARE_KEYS)
        keys.append([fixed.get(name) or next(spare, "") for name in choices])
    return keys


def _criterion(criterion: Criterion) -> dict[str, Any]:
    choices = [{"name": level.name, "outcome": level.outcome} for level in criterion.choices]
    return {"name": criterion.name, "critical": criterion.critical, "choices": choices}


def _item(item: SheetItem, numbers: Mapping[str, int]) -> dict[str, Any]:
    facts = {
        "code": item.item,
        "attachments": [numbers[path] for path in item.content.attachments],
        "opinions": [
            {"reviewer": opinion.reviewer, "levels": opinion.levels, "note": printable(opinion.note)}
            for opinion in item.opinions
        ],
        "needsDecision": item.needs_decision,
    }
    return {name: fact for name, fact in facts.items() if fact}


def _inlined(names: Sequence[str]) -> Markup:
    folder = data_folder("templates") / "sheets"
    return Markup("\n".join((folder / name).read_text(encoding="utf-8") for name in names))


def _source_hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
