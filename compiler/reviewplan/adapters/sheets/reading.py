"""A returned file as rows of ratings."""

from collections.abc import Sequence
from pathlib import Path

from reviewplan.adapters.sheets.rows import CellError, Layout
from reviewplan.adapters.tables import WORKBOOKS, read_tables
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing
from reviewplan.plan.model import Criterion
from reviewplan.review.sheet import BadRow, Returned, ReturnedRow, Stamp

SUFFIXES = (".csv", ".tsv", *WORKBOOKS)


def read_stamp(path: Path) -> Stamp | None:
    """The first stamp in the file."""
    for table in read_tables(path, lambda cells: Layout(cells, ()).names_items):
        layout = Layout(table.header[1], ())
        if layout.own["sheet"] and (
            stamp := next(filter(None, (layout.stamp(c) for _, c in table.rows)), None)
        ):
            return stamp
    return None


def read_returned(path: Path, rubric: Sequence[Criterion]) -> Returned:
    rows: list[ReturnedRow] = []
    bad_rows: list[BadRow] = []
    holds_text = found = False
    for table in read_tables(path, lambda cells: Layout(cells, rubric).holds_ratings):
        found = True
        layout = Layout(table.header[1], rubric)
        for number, cells in table.rows:
            place = f"{table.name}, row {number}"
            holds_text = holds_text or layout.holds_text(cells)
            try:
                if row := layout.read(place, number, cells, layout.stamp(cells)):
                    rows.append(row)
            except CellError as error:
                bad_rows.append(BadRow(place, str(error)))
    if not found:
        raise ReviewplanError(
            f"{path.name} has no header that names the items and a criterion",
            f"it needs a column item or id, and columns {listing(c.name for c in rubric)}",
        )
    return Returned(tuple(rows), tuple(bad_rows), holds_text)
