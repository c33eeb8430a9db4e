"""What goes out to a reviewer, and what comes back."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from reviewplan.plan.model import Plan
from reviewplan.review.model import ADJUDICATOR, Disposition

GARBLED = 'the file\'s encoding may have garbled it, so save the file as "CSV UTF-8" or .xlsx'


@dataclass(frozen=True, slots=True)
class Stamp:
    """Says whose sheet a file is, wherever it has been and whatever it is called."""

    plan: str
    run: str
    reviewer: str
    draw: str
    """A short digest of the sample, which tells apart two draws under one name."""

    def __str__(self) -> str:
        """One ASCII word, which no spreadsheet or change of encoding alters."""
        parts = (self.plan, self.run, self.reviewer, self.draw)
        return "reviewplan:" + "/".join(quote(part, safe="") for part in parts)

    @staticmethod
    def parse(text: str) -> Stamp | None:
        match = re.fullmatch(r"reviewplan:([^/]+)/([^/]+)/([^/]+)/([^/]*)", text.strip())
        return Stamp(*map(unquote, match.groups())) if match else None


@dataclass(frozen=True, slots=True)
class Content:
    """What reviewers see of an item. It is never committed."""

    fields: dict[str, Any]
    """The shown fields in the plan's order, as JSON values."""
    attachments: tuple[str, ...] = ()
    """Paths of evidence as the source gives them, relative to the source's folder."""


@dataclass(frozen=True, slots=True)
class Attachment:
    """A file of evidence, as a page holds it."""

    path: str
    body: str | bytes = b""
    """Text for a log and the like, and bytes for anything else."""
    media_type: str = "application/octet-stream"
    left_out: str | None = None
    """Why the page does not hold it."""


@dataclass(frozen=True, slots=True)
class Opinion:
    """One person's rating with their note, as the adjudicator and the findings show it."""

    reviewer: str
    levels: dict[str, str]
    note: str = ""


@dataclass(frozen=True, slots=True)
class SheetItem:
    item: str
    content: Content
    opinions: tuple[Opinion, ...] = ()
    """Only on the adjudicator's sheet, as are the two flags."""
    needs_decision: bool = False
    needs_disposition: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    stamp: Stamp
    plan: Plan
    items: tuple[SheetItem, ...]

    @property
    def is_adjudication(self) -> bool:
        return self.stamp.reviewer == ADJUDICATOR

    @property
    def attachments(self) -> list[str]:
        return [path for item in self.items for path in item.content.attachments]


@dataclass(frozen=True, slots=True)
class ReturnedRow:
    """A well-formed row of a returned file. It has `item` or `id`, and may have both."""

    place: str
    """Where a person finds it, such as "ana.xlsx, row 7"."""
    stamp: Stamp | None
    item: str | None
    id: str | None
    reviewer: str | None
    """From the row's own column or else the stamp. None if the file does not say."""
    levels: dict[str, str]
    """Criterion to level, in the rubric's spelling. Blank criteria are absent."""
    note: str = ""
    disposition: Disposition | None = None
    ticket: str | None = None


@dataclass(frozen=True, slots=True)
class BadRow:
    place: str
    problem: str


@dataclass(frozen=True, slots=True)
class Returned:
    rows: tuple[ReturnedRow, ...]
    """Rows that say nothing are left out."""
    bad_rows: tuple[BadRow, ...]
    holds_text: bool
    """Whether the file has items' text or notes, and so must stay out of git."""
    is_guessed: bool
    """Whether it is in a code page, so that its letters beyond ASCII may be the wrong ones."""
