"""Which returned rows become ratings, and why the others do not."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from reviewplan.base.names import name_key
from reviewplan.base.wording import listing
from reviewplan.review.model import ADJUDICATOR, Note, Rating, Run
from reviewplan.review.people import NAME_RULE, is_name, known_names
from reviewplan.review.sheet import GARBLED, BadRow, ReturnedRow

_TICKET_LENGTH = 200
_LOST_LETTER = re.compile(r"[?\ufffd]")
"""What a program saves for a letter that its encoding lacks."""

type _Place = tuple[str, str]
"""An item's id and a reviewer."""


@dataclass(frozen=True, slots=True)
class Delivery:
    """One returned file."""

    path: str
    rows: Sequence[ReturnedRow]
    is_guessed: bool
    """Whether its letters beyond ASCII may be the wrong ones."""
    is_old: bool
    """Whether it is only read because it still lies in sheets/, as it was when last collected."""


@dataclass(slots=True)
class Intake:
    ratings: list[Rating] = field(default_factory=list)
    """To be added to the ledger."""
    notes: list[Note] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    outside: list[str] = field(default_factory=list)
    """Ids that are not in the sample."""
    outdated: list[str] = field(default_factory=list)
    """Places of rows that still hold a rating which was later replaced."""
    strangers: list[str] = field(default_factory=list)
    """People who rated, and whom the run had not heard of."""
    refused: set[str] = field(default_factory=set)
    """Files with a change that waits for `--replace`."""


class _Said(NamedTuple):
    file: Delivery
    where: str
    rating: Rating


def take_in(run: Run, files: Iterable[Delivery], *, replace: bool, named: bool) -> Intake:
    """`named` says that someone chose these files, which it takes to settle a merge."""
    intake = Intake()
    said = _identify(run, files, intake)
    repeated = {(rating.id, rating.reviewer, *cell) for *_, rating in said for cell in rating.cells.items()}
    histories: defaultdict[_Place, list[Rating]] = defaultdict(list)
    for rating in run.ratings:
        histories[rating.id, rating.reviewer].append(rating)
    unsettled = set(_clashes(run.ratings)) if replace and named else set()

    for file, where, rating in said:
        place = (rating.id, rating.reviewer)
        history = histories[place]
        stored, cells = history[-1].cells if history else {}, rating.cells
        changed = [column for column, value in cells.items() if stored.get(column, value) != value]
        # Going back to a replaced rating takes a named or changed file, and none beside it with the newer.
        outdated = [
            column
            for column in changed
            if any(earlier.cells.get(column) == cells[column] for earlier in history)
            if file.is_old or (*place, column, stored[column]) in repeated
        ]
        if outdated:
            intake.outdated.append(where)
        changed = [column for column in changed if column not in outdated]
        if changed and not replace:
            intake.bad_rows.append(BadRow(where, _difference(rating, stored, changed)))
            intake.refused.add(file.path)
            continue
        replaces = bool(changed) or (place in unsettled and not outdated)
        if replaces or cells.keys() - stored.keys():
            unsettled.discard(place)
            addition = _less(rating, outdated, replaces=replaces)
            intake.ratings.append(addition)
            history.append(history[-1].then(addition) if history else addition)
    return intake


def describe_clashes(ratings: Iterable[Rating]) -> str | None:
    if not (places := _clashes(ratings)):
        return None
    examples = listing((f"{name}'s rating of {item}" for item, name in places), most=3)
    return (
        f"merged branches disagree on {examples}; the later line counts until you name a file "
        "with the right rating to `collect --replace`"
    )


def _clashes(ratings: Iterable[Rating]) -> list[_Place]:
    """Where two merged branches hold different ratings by one person, and no one has chosen since."""
    standing: dict[_Place, Rating] = {}
    clashing: dict[_Place, None] = {}
    for rating in ratings:
        place = (rating.id, rating.reviewer)
        if rating.replaces:
            clashing.pop(place, None)
        elif place in standing and not standing[place].cells.items() <= rating.cells.items():
            clashing[place] = None
        standing[place] = rating
    return list(clashing)


def _identify(run: Run, files: Iterable[Delivery], intake: Intake) -> list[_Said]:
    """Finds each row's item and reviewer, and sets its note aside."""
    ids = {item.id for item in run.sample}
    id_of_code = {item.item: item.id for item in run.sample}
    names = known_names(run)
    key_of = cache(name_key)
    said = []
    for file, row in ((one, row) for one in files for row in one.rows):
        coded = id_of_code.get(row.item.strip().upper()) if row.item else None
        # Some tools have no column but `item` to put an id in.
        item_id = coded or row.id or (row.item if row.item in ids else None)
        if problem := _problem(row, item_id, coded, ids):
            intake.bad_rows.append(BadRow(row.place, problem))
            continue
        assert item_id and row.reviewer
        if item_id not in ids:
            if file.is_guessed and not item_id.isascii():
                intake.bad_rows.append(BadRow(row.place, f"the sample has no id {item_id}; {GARBLED}"))
            else:
                intake.outside.append(item_id)
            continue
        if key_of(row.reviewer) not in names:
            # Taken for a stand-in, a garbled name could give one person both places of an item.
            if _LOST_LETTER.search(row.reviewer) or (file.is_guessed and not row.reviewer.isascii()):
                problem = f"no one in this run is called {row.reviewer}; {GARBLED}"
                intake.bad_rows.append(BadRow(row.place, problem))
                continue
            names[key_of(row.reviewer)] = row.reviewer
            intake.strangers.append(row.reviewer)
        reviewer = names[key_of(row.reviewer)]
        ticket = row.ticket if row.ticket and _is_ticket(row.ticket) else None
        notes = (row.note, None if ticket else row.ticket)
        intake.notes += (Note(item_id, reviewer, text) for text in notes if text)
        if reviewer == ADJUDICATOR:
            said.append(
                _Said(file, row.place, Rating(item_id, reviewer, row.levels, row.disposition, ticket))
            )
            continue
        said.append(_Said(file, row.place, Rating(item_id, reviewer, row.levels)))
        if row.disposition:
            problem = (
                f"only the adjudicator gives a disposition; put it in a row whose reviewer is {ADJUDICATOR}"
            )
            intake.bad_rows.append(BadRow(row.place, problem))
    return said


def _problem(row: ReturnedRow, item_id: str | None, coded: str | None, ids: set[str]) -> str | None:
    if not item_id:
        return f"no item of this run has the code {row.item}"
    if coded and row.id != coded and row.id in ids:
        return f"item {row.item} is not the one with the id {row.id}; were the columns sorted apart?"
    if not row.reviewer:
        return "it does not say whose rating it is; fill in its reviewer"
    if not is_name(row.reviewer):
        return f"its reviewer is no name: {NAME_RULE}"
    return None


def _is_ticket(text: str) -> bool:
    """A key or a link, which may be committed. Anything wordier is kept as a note."""
    return len(text) <= _TICKET_LENGTH and len(text.split()) == 1


def _difference(rating: Rating, stored: dict[str, str], columns: Sequence[str]) -> str:
    changes = listing(f"{column} from {stored[column]} to {rating.cells[column]}" for column in columns)
    return f"it changes {rating.reviewer}'s {changes}; if that is meant, collect it with --replace"


def _less(rating: Rating, columns: Sequence[str], *, replaces: bool) -> Rating:
    return Rating(
        rating.id,
        rating.reviewer,
        {name: level for name, level in rating.levels.items() if name not in columns},
        None if "disposition" in columns else rating.disposition,
        None if "ticket" in columns else rating.ticket,
        replaces,
    )
