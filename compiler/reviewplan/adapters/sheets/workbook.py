"""A sheet as an Excel workbook: the ratings on one tab, and the rubric on another."""

import datetime
import io
import math
import textwrap
from typing import Any

lazy import xlsxwriter

from reviewplan.render.protocol import QUESTIONS
from reviewplan.render.sheets.grid import Column, columns
from reviewplan.render.sheets.guide import instructions
from reviewplan.render.sheets.text import printable
from reviewplan.review.sheet import Sheet

_WRAPPED = {"text_wrap": True, "valign": "top"}
_STYLES: dict[str, dict[str, Any]] = {
    "header": _WRAPPED | {"bold": True, "bg_color": "#E4E8F0", "bottom": 1},
    "title": {"bold": True, "font_size": 14},
    # The quote prefix keeps a cell text even when someone edits it.
    "text": _WRAPPED | {"quote_prefix": True},
    # The text format keeps a level such as 1-2 from turning into a date.
    "answer": _WRAPPED | {"num_format": "@", "bg_color": "#FFFBE6", "border": 1, "border_color": "#D9D9D9"},
}
_PROMPT_LENGTH = 250
_LINE_HEIGHT = 15
_MOST_LINES = 27
"""Excel's rows are at most 409 points tall."""
_TOO_TALL = "This text goes on below the row's edge. Select the cell, and read it all in the formula bar."


def workbook_bytes(sheet: Sheet) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        # With a fixed date, the same sheet is the same bytes, and an edited one can be told from it.
        workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})
        styles = {name: workbook.add_format(style) for name, style in _STYLES.items()}
        ratings = workbook.add_worksheet("Ratings")
        ranges = _write_rubric(workbook.add_worksheet("Rubric"), sheet, styles)
        grid = columns(sheet)
        lines = [_write_column(ratings, index, column, styles) for index, column in enumerate(grid)]
        # LibreOffice does not fit rows to their text on opening, so heights are set here.
        for row, counts in enumerate(zip(*lines, strict=True), 1):
            ratings.set_row(row, _LINE_HEIGHT * min(max(2, *counts), _MOST_LINES))
        for index, column in enumerate(grid):
            if column.choices and sheet.items:
                drop_down = {
                    "validate": "list",
                    "source": ranges.get(column.name, list(column.choices)),
                    "input_message": textwrap.shorten(printable(column.question), _PROMPT_LENGTH),
                }
                ratings.data_validation(1, index, len(sheet.items), index, drop_down)
        ratings.freeze_panes(1, 2)
        ratings.autofilter(0, 0, len(sheet.items), len(grid) - 1)
    return output.getvalue()


def _write_column(tab: Any, index: int, column: Column, styles: dict[str, Any]) -> list[int]:
    """Returns the number of lines that each cell takes."""
    width = _width(column)
    lines = [_line_count(text, width) for text in column.cells]
    tab.set_column(index, index, width, None, {"hidden": column.role == "stamp"})
    tab.write_string(0, index, column.name, styles["header"])
    for row, text in enumerate(column.cells, 1):
        if column.role == "answer":
            tab.write_blank(row, index, None, styles["answer"])
        else:
            tab.write_string(row, index, text, styles["text"])
        if lines[row - 1] > _MOST_LINES:
            tab.write_comment(row, index, _TOO_TALL)
    return lines


def _line_count(text: str, width: int) -> int:
    """An estimate on the high side. Scripts that take more bytes tend to be wider."""
    widths = ((len(line) + len(line.encode())) / 2 for line in text.split("\n"))
    return sum(max(1, math.ceil(each / (width - 3))) for each in widths)


def _width(column: Column) -> int:
    if column.role == "answer" and not column.choices:
        return 30
    lines = (line for text in (column.name, *column.choices, *column.cells) for line in text.split("\n"))
    return min(max(map(len, lines)) + 4, 70)


def _write_rubric(tab: Any, sheet: Sheet, styles: dict[str, Any]) -> dict[str, str]:
    """Returns the range that lists each criterion's choices. A list in the drop-down itself must be short."""
    widths = (22, 50, 16, 12, 60)
    for index, width in enumerate(widths):
        tab.set_column(index, index, width)
    tab.write_string(0, 0, printable(sheet.plan.title), styles["title"])
    lines = (QUESTIONS[sheet.plan.population.kind], *instructions(sheet))
    for row, line in enumerate(lines, 1):
        tab.write_string(row, 0, line)
    row = len(lines) + 2
    tab.write_row(row, 0, ("Criterion", "Question", "Rating", "Counts as", "Meaning"), styles["header"])
    ranges = {}
    for criterion in sheet.plan.rubric:
        ranges[criterion.name] = f"=Rubric!$C${row + 2}:$C${row + 1 + len(criterion.choices)}"
        lead = (criterion.name + " (critical)" * criterion.critical, criterion.question)
        for level in criterion.choices:
            row += 1
            texts = list(map(printable, (*lead, level.name, level.outcome, level.description)))
            tab.set_row(row, _LINE_HEIGHT * max(map(_line_count, texts, widths, strict=True)))
            for index, text in enumerate(texts):
                tab.write_string(row, index, text, styles["text"])
            lead = ("", "")
    return ranges
