"""The one Jinja environment. Users' text is only ever a value in it, and is escaped on the way out."""

from functools import cache, partial
from typing import Any

import jinja2

from reviewplan.base import wording
from reviewplan.base.resources import data_folder
from reviewplan.plan.model import field_name
from reviewplan.render.markdown import blank, markdown_code, markdown_text

PRECOMPILED = f"jinja_{jinja2.__version__.replace('.', '_')}"
"""The folder in which a wheel ships the hook's templates as modules. They suit only the Jinja that made them."""


@cache
def environment() -> jinja2.Environment:
    folder = data_folder("templates")
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.ModuleLoader(folder / PRECOMPILED), jinja2.FileSystemLoader(folder)]
        ),
        autoescape=jinja2.select_autoescape(("html.j2", "svg.j2", "xml.j2")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(
        md=markdown_text,
        # As a filter, a blank with a fixed name is worked out when its template is compiled.
        blank=blank,
        code=markdown_code,
        cell_code=partial(markdown_code, in_table=True),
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
