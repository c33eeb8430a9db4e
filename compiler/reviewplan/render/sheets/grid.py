"""A sheet as rows and columns, for CSV and Excel alike."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reviewplan.base.wording import listing
from reviewplan.render.sheets.text import plain_text, printable
from reviewplan.review.columns import DISPOSITIONS, column_key, meanings
from reviewplan.review.sheet import Opinion, Sheet, SheetItem

CELL_LENGTH = 32_000
"""In UTF-16 units. Excel holds 32,767, and cuts or misplaces the rest even when it opens a CSV file."""

_FORMULA = re.compile(r"(?![-+]?[\d.]+\Z)'*\s*[-+=@]")


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    role: Literal["stamp", "item", "shown", "answer"]
    cells: Sequence[str]
    choices: tuple[str, ...] = ()
    question: str = ""


def columns(sheet: Sheet) -> list[Column]:
    """The stamp comes first, so that a byte-order mark sticks to a name that no script looks for."""
    blank = [""] * len(sheet.items)
    answers = [
        Column(c.name, "answer", blank, tuple(level.name for level in c.choices), c.question)
        for c in sheet.plan.rubric
    ]
    if sheet.is_adjudication:
        answers.append(Column("disposition", "answer", blank, DISPOSITIONS, "What became of the failure?"))
        answers.append(Column("ticket", "answer", blank))
    taken = set(meanings(sheet.plan.rubric))
    return [
        Column("sheet", "stamp", [str(sheet.stamp)] * len(sheet.items)),
        Column("item", "item", [item.item for item in sheet.items]),
        *(
            Column(unused_name(printable(name), taken, " (shown)"), "shown", cells)
            for title, texts in shown_texts(sheet)
            for name, cells in _continued(title, texts)
        ),
        *answers,
        Column("note", "answer", blank),
    ]


def shown_texts(sheet: Sheet) -> Iterator[tuple[str, list[str]]]:
    """Each thing that the reviewer reads, by name, with its text for every item."""
    items = sheet.items
    for name in dict.fromkeys(name for item in items for name in item.content.fields):
        yield name, [plain_text(item.content.fields.get(name)) for item in items]
    if any(item.content.attachments for item in items):
        yield "attachments", [printable("\n".join(item.content.attachments)) for item in items]
    if sheet.is_adjudication:
        yield "ratings", ["\n\n".join(map(_opinion_text, item.opinions)) for item in items]
        yield "needs", list(map(_needs, items))


def _opinion_text(opinion: Opinion) -> str:
    levels = ", ".join(f"{criterion} {level}" for criterion, level in opinion.levels.items())
    return printable(f"{opinion.reviewer}: {levels}\n{opinion.note}".strip())


def _needs(item: SheetItem) -> str:
    return listing(["decision"] * item.needs_decision + ["disposition"] * item.needs_disposition)


def unused_name(name: str, taken: set[str], suffix: str) -> str:
    """A shown field named like a criterion or like `id` would be read back as one."""
    while column_key(name) in taken:
        name += suffix
    taken.add(column_key(name))
    return name


def _continued(name: str, texts: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Text too long for a cell goes on in further columns."""
    pieces = [list(_pieces(text)) for text in texts]
    for index in range(max([1, *map(len, pieces)])):
        title = f"{name} (part {index + 1})" if index else name
        yield title, [parts[index] if index < len(parts) else "" for parts in pieces]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        units = text[start : start + CELL_LENGTH].encode("utf-16-le")[: 2 * CELL_LENGTH]
        piece = units.decode("utf-16-le", "ignore")  # Half a surrogate pair waits for the next piece.
        yield piece
        start += len(piece)


def as_text_cell(text: str) -> str:
    """An apostrophe in front keeps a spreadsheet from running a CSV cell as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def from_text_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_bytes(rows: Iterable[Iterable[str]]) -> bytes:
    """CSV that is safe to open in a spreadsheet. Excel reads UTF-8 only after a byte-order mark."""
    text = io.StringIO()
    csv.writer(text).writerows(map(as_text_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def csv_sheet(sheet: Sheet) -> bytes:
    return csv_bytes(zip(*([column.name, *column.cells] for column in columns(sheet)), strict=True))
