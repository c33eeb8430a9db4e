"""A returned file as rows of ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from reviewplan.adapters.sheets.label_studio import export_table
from reviewplan.adapters.sheets.rows import CellError, Layout
from reviewplan.adapters.tables import HEADER_ROWS, WORKBOOKS, HeaderTest, Row, Table, read_tables
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.base.wording import listing
from reviewplan.plan.model import Criterion
from reviewplan.review.sheet import BadRow, Returned, ReturnedRow, Stamp

SUFFIXES = (".csv", ".tsv", ".json", *WORKBOOKS)


def read_stamp(path: Path) -> Stamp | None:
    """The first stamp in the file."""
    for table in _tables(path, lambda cells: Layout(cells, ()).is_stamped):
        layout = Layout(table.header[1], ())
        for _, cells in table.rows:
            if stamp := layout.stamp(cells):
                return stamp
    return None


def read_returned(path: Path, rubric: Sequence[Criterion]) -> Returned:
    # A file of tasks has no column for a criterion until someone has rated one.
    is_json = path.suffix.lower() == ".json"

    def is_header(cells: Sequence[str]) -> bool:
        layout = Layout(cells, rubric)
        return layout.holds_ratings or (is_json and (layout.is_stamped or not cells))

    parts = [_read_table(table, rubric) for table in _tables(path, is_header)]
    if not parts:
        names = listing(criterion.name for criterion in rubric)
        lacks = "keys for ratings" if is_json else f"header for ratings in its first {HEADER_ROWS} rows"
        saved = "" if is_json or names.isascii() else ', and save the file as "CSV UTF-8" or .xlsx'
        raise ReviewplanError(
            f"{path.name} has no {lacks}", f"name one column item or id, and others {names}{saved}"
        )
    rows, clashes = _without_clashes([row for part in parts for row in part.rows])
    bad_rows = [bad_row for part in parts for bad_row in part.bad_rows]
    holds_text = any(part.holds_text for part in parts)
    return Returned(tuple(rows), (*bad_rows, *clashes), holds_text, parts[0].is_guessed)


def _tables(path: Path, is_header: HeaderTest) -> Iterator[Table]:
    match path.suffix.lower():
        case ".json":
            table = export_table(path)
            return iter([table] if is_header(table.header[1]) else [])
        case ".html" | ".htm":
            raise ReviewplanError(
                f"{path.name} is the review page, which holds no ratings",
                "ask the reviewer to open it in the same browser, press Download, and send that file",
            )
        case ".xls" | ".xlsb" | ".ods" | ".numbers":
            raise ReviewplanError(f"{path.name} is in a format that is not read", "save it as .xlsx or .csv")
    return read_tables(path, is_header)


def _read_table(table: Table, rubric: Sequence[Criterion]) -> Returned:
    prefix = f"{table.name}, {'task' if table.form == 'json' else 'row'}"
    rows, bad_rows, holds_text = [], [], False
    for layout, header_number, lines in _sections(table, rubric):
        bad_rows += [BadRow(f"{prefix} {header_number}", text) for text in layout.misspellings(header_number)]
        stamps = [layout.stamp(cells) for _, cells in lines]
        # A row that someone typed into their own sheet has no stamp, and is theirs all the same.
        owners = set(filter(None, stamps))
        owner = owners.pop() if len(owners) == 1 else None
        for (number, cells), stamp in zip(lines, stamps, strict=True):
            holds_text = holds_text or layout.holds_text(cells)
            try:
                if row := layout.read(f"{prefix} {number}", number, cells, stamp or owner):
                    rows.append(row)
            except CellError as error:
                bad_rows.append(BadRow(f"{prefix} {number}", str(error)))
    return Returned(tuple(rows), tuple(bad_rows), holds_text, table.is_guessed)


def _sections(table: Table, rubric: Sequence[Criterion]) -> Iterator[tuple[Layout, int, list[Row]]]:
    """Each header, its row's number and the rows below it. Files joined end to end have several."""
    header_number, header = table.header
    layout_of = partial(Layout, rubric=rubric, form=table.form, is_guessed=table.is_guessed)
    layout = layout_of(header)
    names = frozenset(filter(None, header))
    lines: list[Row] = []
    for number, cells in table.rows:
        if not names.isdisjoint(cells) and (other := layout_of(cells)).holds_ratings:
            yield layout, header_number, lines
            layout, header_number, lines = other, number, []
        else:
            lines.append((number, cells))
    yield layout, header_number, lines


def _without_clashes(rows: Sequence[ReturnedRow]) -> tuple[list[ReturnedRow], list[BadRow]]:
    """Where one person rates an item twice and differently, the order of rows must not pick the winner."""
    groups: defaultdict[object, list[ReturnedRow]] = defaultdict(list)
    for row in rows:
        groups[row.stamp, name_key(row.item or ""), row.id, name_key(row.reviewer or "")].append(row)
    kept, clashes = [], []
    for group in groups.values():
        if len(group) > 1 and (problem := _clash(group)):
            clashes += [BadRow(place, problem) for place in dict.fromkeys(row.place for row in group)]
        else:
            kept += group
    return kept, clashes


def _clash(rows: Sequence[ReturnedRow]) -> str | None:
    said: dict[str, str] = {}
    for row in rows:
        for name, answer in (*row.levels.items(), ("disposition", row.disposition)):
            if answer and said.setdefault(name, answer) != answer:
                return (
                    f"{row.item or row.id} is rated more than once for {row.reviewer or 'one reviewer'}, "
                    f"with {name} both {said[name]} and {answer}; delete the wrong rating"
                )
    return None
