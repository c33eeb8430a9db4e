"""What the cells of a returned table say."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import cache, partial

from reviewplan.adapters.tables import Form, column_letters
from reviewplan.base.names import closest, name_key
from reviewplan.base.wording import listing
from reviewplan.plan.model import Criterion
from reviewplan.render.sheets.grid import from_text_cell
from reviewplan.review.columns import DISPOSITIONS, column_key, meanings
from reviewplan.review.model import Disposition
from reviewplan.review.sheet import GARBLED, ReturnedRow, Stamp

_DISPOSITION = re.compile(r"(\w+)[\s:,(-]*+(\S*?)\)?")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f]")


class CellError(Exception):
    """A row that cannot be used. The message names the cell."""


class Layout:
    """Where a header puts each thing, and so how to read the rows below it."""

    def __init__(
        self,
        header: Sequence[str],
        rubric: Sequence[Criterion],
        form: Form = "text",
        *,
        is_guessed: bool = False,
    ) -> None:
        self.header = header
        self.rubric = rubric
        self.form = form
        self.is_guessed = is_guessed
        known = meanings(rubric)
        self.own: defaultdict[str, list[int]] = defaultdict(list)
        self.criteria: list[tuple[int, Criterion, Callable[[str], str | None]]] = []
        self.others: list[int] = []
        for index, name in enumerate(header):
            match known.get(column_key(from_text_cell(name))):
                case Criterion() as criterion:
                    self.criteria.append((index, criterion, cache(partial(_level, criterion))))
                case str(meaning):
                    self.own[meaning].append(index)
                case None:
                    self.others.append(index)
        self.is_label_studio = "annotation_id" in self.own
        if self.is_label_studio or "item_id" in self.own:
            # Label Studio fills `id` with its own task number.
            self.own["id"] = self.own["item_id"]
        self._verdict_columns = set(range(len(header))) - {*self.own["note"], *self.others}
        self._stamp = cache(Stamp.parse)

    @property
    def names_items(self) -> bool:
        return bool(self.own["item"] or self.own["id"])

    @property
    def is_stamped(self) -> bool:
        return self.names_items and bool(self.own["sheet"])

    @property
    def holds_ratings(self) -> bool:
        return self.names_items and bool(self.criteria or self.own["disposition"] or self.is_label_studio)

    def holds_text(self, cells: Sequence[str]) -> bool:
        known = self._verdict_columns
        return any(cell.strip() for index, cell in enumerate(cells) if index not in known)

    def misspellings(self, number: int) -> Iterator[str]:
        """A criterion may be left out, but a column that was meant for it must not be passed over."""
        present = {criterion.name for _, criterion, _ in self.criteria}
        unread = {self.header[index]: index for index in self.others if not self.is_label_studio}
        doubtful = [index for name, index in unread.items() if self._may_be_garbled(name)]
        for name in (criterion.name for criterion in self.rubric if criterion.name not in present):
            if doubtful and not name.isascii():
                yield f"{self._cell(doubtful.pop(0), number)} names no criterion; {GARBLED}"
            elif near := closest(name, unread):
                yield f"{self._cell(unread[near], number)} names no criterion; did you mean {name}?"

    def stamp(self, cells: Sequence[str]) -> Stamp | None:
        stamps = (self._stamp(cells[index]) for index in self.own["sheet"] if index < len(cells))
        return next(filter(None, stamps), None)

    def read(self, place: str, number: int, cells: Sequence[str], stamp: Stamp | None) -> ReturnedRow | None:
        """None for a row that says nothing."""
        width = len(self.header)
        cells = [*cells, *[""] * (width - len(cells))]
        levels = self._levels(number, cells)
        disposition, ticket = self._disposition(number, cells)
        note = "\n".join(filter(None, (from_text_cell(cells[index]).strip() for index in self.own["note"])))
        if not (levels or disposition or ticket or note):
            return None
        if self.form == "text" and len(cells) > width and "".join(cells[width:]).strip():
            raise CellError(
                f"cell {column_letters(len(cells) - 1)}{number} is beyond the header's last column; "
                "put quotation marks around a cell that holds the separator"
            )
        item, source_id = self._value("item", number, cells), self._value("id", number, cells)
        if not (item or source_id):
            if not self.names_items:
                raise CellError("it has no item or item_id")
            index = (self.own["item"] or self.own["id"])[0]
            raise CellError(f"{self._cell(index, number)} is empty, so the row names no item")
        reviewer = self._value("reviewer", number, cells) or (stamp.reviewer if stamp else None)
        if not reviewer and (annotator := self._value("annotator", number, cells)):
            reviewer = f"Label Studio user {annotator}" if self.is_label_studio else annotator
        reviewer = reviewer and reviewer.replace("\N{NO-BREAK SPACE}", " ")
        return ReturnedRow(place, stamp, item, source_id, reviewer, levels, note, disposition, ticket)

    def _levels(self, number: int, cells: Sequence[str]) -> dict[str, str]:
        levels: dict[str, str] = {}
        for index, criterion, level_of in self.criteria:
            level = level_of(cells[index])
            if level is None:
                choices = listing((choice.name for choice in criterion.choices), "or")
                advice = GARBLED if self._may_be_garbled(cells[index]) else f"write {choices}"
                raise CellError(f"{self._holding(index, number, cells)}; {advice}")
            if level and levels.setdefault(criterion.name, level) != level:
                raise self._clash(index, number, cells, levels[criterion.name])
        return levels

    def _disposition(self, number: int, cells: Sequence[str]) -> tuple[Disposition | None, str | None]:
        ticket = self._value("ticket", number, cells)
        written = self._value("disposition", number, cells)
        if not written:
            return None, ticket
        parts = _DISPOSITION.fullmatch(written)
        for disposition in DISPOSITIONS:
            if parts and name_key(parts[1]) == disposition:
                return disposition, ticket or parts[2] or None
        choices = listing(DISPOSITIONS, "or")
        raise CellError(f"{self._holding(self.own['disposition'][0], number, cells)}; write {choices}")

    def _value(self, meaning: str, number: int, cells: Sequence[str]) -> str | None:
        found = None
        for index in self.own[meaning]:
            if value := cells[index].strip():
                if found and name_key(found) != name_key(value):
                    raise self._clash(index, number, cells, found)
                found = value
        return found

    def _may_be_garbled(self, text: str) -> bool:
        return self.is_guessed and not text.isascii()

    def _cell(self, index: int, number: int) -> str:
        name = self.header[index].strip()
        return name if self.form == "json" else f"cell {column_letters(index)}{number} ({name})"

    def _holding(self, index: int, number: int, cells: Sequence[str]) -> str:
        text = cells[index].strip()
        return f"{self._cell(index, number)} holds {text[:40] + '…' * (len(text) > 40)!r}"

    def _clash(self, index: int, number: int, cells: Sequence[str], earlier: str) -> CellError:
        return CellError(
            f"{self._holding(index, number, cells)}, and an earlier column of that name holds {earlier!r}"
        )


def _level(criterion: Criterion, cell: str) -> str | None:
    """The level in the rubric's spelling; empty for a blank cell, and None for one that names no level."""
    text = from_text_cell(_INVISIBLE.sub("", cell).strip())
    if not text:
        return ""
    if level := criterion.level(text):
        return level.name
    alike = [level.name for level in criterion.choices if _loosely(level.name) == _loosely(text)]
    return alike[0] if len(alike) == 1 else None


def _loosely(name: str) -> Decimal | str:
    """Spreadsheets save the level 1 as 1.0 or 1,0, and people type `wrong key` for `wrong_key`."""
    if re.fullmatch(r"[-+]?\d+(\.\d+|,\d{1,2})?([eE][-+]\d\d)?", name):
        return Decimal(name.replace(",", "."))
    return column_key(unicodedata.normalize("NFKC", name).removesuffix("."))
