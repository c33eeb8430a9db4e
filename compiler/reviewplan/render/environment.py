"""The one Jinja environment. Users' text is only ever a value in it, and is escaped on the way out."""

import re
from functools import cache
from typing import Any

import jinja2

from reviewplan.base import wording
from reviewplan.base.resources import data_folder
from reviewplan.plan.model import field_name

# An underscore between letters starts no emphasis, so names such as non_english stay readable.
_MARKUP = re.compile(r"[\\`*\[\]|~$#<>&{}@]|(?<![^\W_])_|_(?![^\W_])|:(?=//|\w+:)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_BLOCK_START = re.compile(r"^(\d*)([-+=.)])(?=\s|$|[-=])")


def markdown_text(text: object) -> str:
    """Text for one line or table cell of Markdown, in which nothing is markup."""
    escaped = _MARKUP.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), " ".join(str(text).split()))
    return _BLOCK_START.sub(r"\1\\\2", escaped)


@cache
def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        autoescape=jinja2.select_autoescape(("html.j2", "svg.j2", "xml.j2")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        md=markdown_text,
        field_name=field_name,
        number="{:,}".format,
        plural=wording.plural,
        listing=wording.listing,
        percent=wording.percent,
        points=wording.points,
        stated_percent=wording.stated_percent,
        stated_points=wording.stated_points,
    )
    return templates


def render(template: str, /, **values: Any) -> str:
    return environment().get_template(template).render(values)
