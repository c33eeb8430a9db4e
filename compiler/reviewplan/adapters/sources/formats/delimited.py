"""Rows and columns as people save them: finding the separator and the header, and writing a clean copy."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from reviewplan.adapters.sources.formats.streams import ROW_BYTES, last_line, lines_of, not_utf8, open_text
from reviewplan.adapters.sources.locations import display
from reviewplan.adapters.sources.sql.tables import Wanted
from reviewplan.adapters.tables import HEADER_ROWS, SEPARATORS, workbook_tabs
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.base.wording import listing, plural

type Rows = Iterable[Sequence[str]]

_TOTALS = re.compile(r"(?i)(grand )?totals?:?")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


@dataclass(frozen=True, slots=True)
class Layout:
    header: tuple[str, ...]
    titles: int = 0
    """Rows above the header."""
    separator: str = ","


def layout_of(path: Path, encoding: str | None, wanted: Wanted) -> Layout | None:
    """None for a file with nothing in it."""
    csv.field_size_limit(ROW_BYTES)
    with open_text(path, encoding) as text:
        head = text.read(2**16)
        head += text.readline(2**20)
    if head.count("\0") > len(head) // 4:  # UTF-16 with no byte-order mark.
        raise not_utf8(display(path))
    guesses = [
        _best_header(
            csv.reader(io.StringIO(head), delimiter=separator, skipinitialspace=True), wanted, separator
        )
        for separator in SEPARATORS
    ]
    return max(guesses, key=lambda guess: guess[0])[1]


def may_end_with_totals(path: Path) -> bool:
    return bool(_TOTALS.match(last_line(path).decode(errors="replace").lstrip(f' "{SEPARATORS}')))


def copy_text(path: Path, encoding: str | None, layout: Layout, copy: Path) -> None:
    quote = None if _is_unquoted(path, encoding, layout) else '"'
    with open_text(path, encoding) as text:
        rows = _strict_rows(lines_of(text, path), layout, display(path), quote)
        _write(rows, layout, copy, display(path), ragged=False)


def copy_workbook(path: Path, wanted: Wanted, copy: Path) -> Layout | None:
    """Of the one tab that holds the plan's fields."""
    found = {}
    for title, rows in workbook_tabs(path).items():
        head = list(itertools.islice(rows, HEADER_ROWS))
        (matches, *_), layout = _best_header(head, wanted, ",", ragged=True)
        if layout:
            found[title] = matches, layout, itertools.chain(head[layout.titles + 1 :], rows)
    if not found:
        return None
    most = max(matches for matches, _, _ in found.values())
    best = [title for title, (matches, _, _) in found.items() if matches == most]
    if len(best) > 1 and most == len(wanted.heads) > 0:
        raise ReviewplanError(
            f"{display(path)} has the plan's fields on the tabs {listing(best, most=5)}",
            "hide those that are not the population, or save each tab as a file of its own",
        )
    _, layout, below = found[best[0]]
    _write(below, layout, copy, display(path), ragged=True)
    return layout


def _best_header(
    rows: Rows, wanted: Wanted, separator: str, *, ragged: bool = False
) -> tuple[tuple[int, ...], Layout | None]:
    """The row with most of the plan's fields; failing that, the first that is as wide as the rows are."""
    head = list(itertools.islice(rows, HEADER_ROWS))
    filled = {
        number: count for number, row in enumerate(head) if (count := sum(map(bool, map(str.strip, row))))
    }
    if not filled:
        return (-1,), None
    widths = Counter(len(head[number]) for number in filled)
    width, even = max(widths.items(), key=lambda pair: (pair[1], pair[0]))
    heads, fullest = wanted.heads, max(filled.values())

    def merit(number: int) -> tuple[int, bool]:
        names = {name_key(cell) for cell in head[number]}
        is_whole = (ragged or len(head[number]) == width) and 2 * filled[number] > min(fullest, width)
        return sum(not keys.isdisjoint(names) for keys in heads), is_whole

    number = max(filled, key=merit)
    score = merit(number)[0], width > 1, 100 * even // len(filled), width
    return score, Layout(tuple(head[number]), number, separator)


def _is_unquoted(path: Path, encoding: str | None, layout: Layout) -> bool:
    """Whether it is TSV as databases and scripts write it, in which a quotation mark is text like any other.

    Each line is then a whole row, and some cell opens with a mark that it does not close.
    """
    if layout.separator != "\t":
        return False
    has_stray_mark = False
    with open_text(path, encoding) as text:
        for line in filter(str.strip, itertools.islice(lines_of(text, path), layout.titles, None)):
            cells = line.removesuffix("\n").split("\t")
            if len(cells) != len(layout.header):
                return False
            has_stray_mark |= any(cell.startswith('"') and not _QUOTED.fullmatch(cell) for cell in cells)
    return has_stray_mark


def _strict_rows(
    lines: Iterator[str], layout: Layout, name: str, quote: str | None
) -> Iterator[Sequence[str]]:
    """Below the header a stray quotation mark is refused, as it would swallow the rows after it."""
    *_, header = itertools.islice(csv.reader(lines, delimiter=layout.separator), layout.titles + 1)
    # A space after each separator is layout if the header has it too. Otherwise it is the item's own.
    padded = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    number = layout.titles + 2
    try:
        for row in csv.reader(
            lines, delimiter=layout.separator, quotechar=quote, skipinitialspace=padded, strict=True
        ):
            yield row
            number += 1
    except csv.Error as error:
        raise ReviewplanError(
            f"{name} row {number}: a cell opens with a quotation mark and does not end with one",
            'put the whole cell in quotation marks, and write each one inside it as ""',
        ) from error


def _write(rows: Rows, layout: Layout, copy: Path, name: str, *, ragged: bool) -> None:
    """Empty rows stay, as empty cells, so that rows keep their numbers. A header met again is one of them."""
    header, width, titles = list(layout.header), len(layout.header), set(layout.header)
    named = max(index for index, cell in enumerate(header, 1) if cell.strip())
    last: tuple[int, Sequence[str]] = 0, ()
    with copy.open("w", encoding="utf-8", errors="replace", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerow(header)
        for number, row in enumerate(rows, layout.titles + 2):
            if row == header or not any(map(str.strip, row)):
                row = ()
            elif row[0] in titles and set(row) == titles:
                raise ReviewplanError(
                    f"{name} row {number} is the header again, with its columns in another order",
                    "draw from the files that were joined, with a pattern such as `logs/*.csv`",
                )
            elif not ragged and (len(row) < named or any(map(str.strip, row[width:]))):
                raise ReviewplanError(
                    f"{name} row {number} has {plural(len(row), 'cell')}, and the header has {width}",
                    "mend or remove the row. A cell that holds the separator needs quotation marks",
                )
            writer.writerow(row if len(row) == width else [*row, *[""] * width][:width])
            last = (number, row) if row else last
    number, row = last
    cells = [cell.strip() for cell in row if cell.strip()]
    if 0 < len(cells) < named and _TOTALS.fullmatch(cells[0]):
        raise ReviewplanError(
            f"{name} ends with what looks like a line of totals, in row {number}",
            "remove it. If it is an item, move it above another row",
        )
