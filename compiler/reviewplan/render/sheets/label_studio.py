"""A sheet as a Label Studio project: its tasks and its labelling config."""

import json

from reviewplan.render.environment import render
from reviewplan.render.protocol import QUESTIONS
from reviewplan.render.sheets.grid import shown_texts, unused_name
from reviewplan.render.sheets.text import printable
from reviewplan.review.columns import DISPOSITIONS, meanings
from reviewplan.review.sheet import Sheet


def label_studio_project(sheet: Sheet) -> tuple[str, str]:
    """The tasks, and the config. Shown fields go under numbered keys, as `$key` takes few characters."""
    taken = set(meanings(sheet.plan.rubric))
    shown = {unused_name(f"shown_{n}", taken, "x"): column for n, column in enumerate(shown_texts(sheet), 1)}
    tasks = [
        {
            "data": {"item": item.item, "sheet": str(sheet.stamp)}
            | {key: texts[n] for key, (_, texts) in shown.items()}
        }
        for n, item in enumerate(sheet.items)
    ]
    config = render(
        "sheets/label-studio.xml.j2",
        sheet=sheet,
        question=QUESTIONS[sheet.plan.population.kind],
        titles={key: title for key, (title, _) in shown.items()},
        dispositions=DISPOSITIONS,
        literal=_literal,
    )
    return json.dumps(tasks, indent=1, ensure_ascii=False) + "\n", config


def _literal(text: str) -> str:
    """In a config, `$5` would stand for the task's key `5`, and there is no escape."""
    return printable(text).replace("$", "\N{FULLWIDTH DOLLAR SIGN}")
