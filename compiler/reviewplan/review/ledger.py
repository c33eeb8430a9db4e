"""`ratings.jsonl` as a chain: each line is sealed, and names the lines that it was written after.

So a line that is edited, removed or moved shows, and two branches' lines can still be merged into one file.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from reviewplan.base.names import name_key
from reviewplan.review.model import Disposition, Rating
from reviewplan.review.seals import digest_of


class Entry(
    msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, kw_only=True, gc=False
):
    """A line of `ratings.jsonl`: what one row said."""

    id: str
    reviewer: str
    levels: dict[str, str]
    disposition: Disposition | None = None
    ticket: str | None = None
    replaces: bool = False
    last: bool = False
    """True on the last line that a `collect` wrote, so that lines cut from the end show too."""
    after: tuple[str, ...]
    seal: str


def seal_of(entry: Entry, stamp: str) -> str:
    return digest_of((stamp, msgspec.structs.replace(entry, seal="")))[:16]


def entries_for(ratings: Sequence[Rating], ledger: Sequence[Entry], stamp: str) -> list[Entry]:
    """The lines that add `ratings` to the ledger of the draw that has this stamp."""
    after = tuple(entry.seal for entry in _ends(ledger))
    entries = []
    for number, rating in enumerate(ratings, 1):
        entry = Entry(
            id=rating.id,
            reviewer=rating.reviewer,
            levels=dict(sorted(rating.levels.items())),
            disposition=rating.disposition,
            ticket=rating.ticket,
            replaces=rating.replaces,
            last=number == len(ratings),
            after=after,
            seal="",
        )
        after = (seal_of(entry, stamp),)
        entries.append(msgspec.structs.replace(entry, seal=after[0]))
    return entries


def breaks(ledger: Sequence[Entry], stamp: str) -> Iterator[str]:
    """Each place at which the ledger is not as `collect` left it."""
    seen: set[str] = set()
    for entry in ledger:
        if entry.seal != seal_of(entry, stamp):
            yield f"{_name(entry)} was edited"
        elif not seen.issuperset(entry.after):
            yield f"a line before {_name(entry)} was removed or moved"
        seen.add(entry.seal)
    yield from (f"a line after {_name(entry)} was removed" for entry in _ends(ledger) if not entry.last)


def lost_lines(earlier: Iterable[str], present: Iterable[str], stamp: str) -> int:
    """Counts this draw's lines that a ledger once had, and has no more."""

    def seals(lines: Iterable[str]) -> Iterator[str]:
        for line in lines:
            with suppress(ValueError):
                entry = msgspec.json.decode(line, type=Entry)
                if entry.seal == seal_of(entry, stamp):
                    yield entry.seal

    kept = set(present)
    gone = set(seals(set(earlier) - kept))
    # The same line may be there with other spacing or line ends.
    return len(gone and gone.difference(seals(kept)))


def ratings_of(ledger: Iterable[Entry]) -> tuple[Rating, ...]:
    """What stood after each line. A line that a merge repeats counts once."""
    standing: dict[tuple[str, str], Rating] = {}
    ratings = []
    for entry in {entry.seal: entry for entry in ledger}.values():
        rating = Rating(
            entry.id, entry.reviewer, entry.levels, entry.disposition, entry.ticket, entry.replaces
        )
        place = (entry.id, name_key(entry.reviewer))
        standing[place] = standing[place].then(rating) if place in standing else rating
        ratings.append(standing[place])
    return tuple(ratings)


def _ends(ledger: Sequence[Entry]) -> list[Entry]:
    """The lines that no other follows: one, or several after a merge."""
    followed = {seal for entry in ledger for seal in entry.after}
    return [entry for entry in ledger if entry.seal not in followed]


def _name(entry: Entry) -> str:
    return f"{entry.reviewer}'s rating of {entry.id}"
