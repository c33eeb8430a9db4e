"""From the spellings found in a source to named strata."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from reviewplan.adapters.sources.sql.frame import MISSING
from reviewplan.base.names import name_key
from reviewplan.design.model import WHOLE
from reviewplan.plan.model import Strata


@dataclass(frozen=True, slots=True)
class Placement:
    """Which stratum each item is in. Strata are numbered by their place in `counts`."""

    counts: dict[str, int]
    spellings: dict[str, int]
    """The stratum of each value of the strata's field, as the source writes it."""
    rest: int = 0
    """The stratum of every other value."""
    unnamed: int = 0


def row_names(strata: Strata | None) -> list[str] | None:
    """The names that values are matched against, or None if each value is a stratum."""
    if not strata or not strata.rows:
        return None
    return [row.name for row in strata.rows if not row.when and not row.takes_rest]


def name_values(counts: Mapping[str, int]) -> tuple[dict[str, str], Counter[str]]:
    """Each spelling's name, the first by code point of those that read the same, and each name's count."""
    first: dict[str, str] = {}
    for spelling in sorted(map(_trimmed, counts)):
        first.setdefault(name_key(spelling), spelling)
    names = {spelling: first[name_key(_trimmed(spelling))] for spelling in counts}
    totals: Counter[str] = Counter()
    for spelling, count in counts.items():
        totals[names[spelling]] += count
    return names, totals


def commonest(counts: Mapping[str, int]) -> dict[str, int]:
    """Counts by spelling as counts by name, the largest first."""
    return dict(sorted(name_values(counts)[1].items(), key=lambda pair: (-pair[1], pair[0])))


def place(strata: Strata | None, groups: Iterable[tuple[int, str | None, int]]) -> Placement:
    """Groups are a frame's state, spelling and count. A spelling of None is any that no row names."""
    if not strata:
        return Placement({WHOLE: sum(count for _, _, count in groups)}, {})
    if not strata.rows:
        names, totals = name_values({spelling or "": count for _, spelling, count in groups})
        numbers = {name: number for number, name in enumerate(sorted(totals))}
        return Placement({name: totals[name] for name in numbers}, {s: numbers[n] for s, n in names.items()})
    rows = strata.rows
    named = {name_key(r.name): n for n, r in enumerate(rows) if not r.when and not r.takes_rest}
    rest = next((number for number, row in enumerate(rows) if row.takes_rest), len(rows))
    spellings: dict[str, int] = {}
    sizes: Counter[int] = Counter()
    for state, spelling, count in groups:
        if state or spelling is None:
            sizes[state - 1 if state else rest] += count
        else:
            spellings[spelling] = named.get(name_key(_trimmed(spelling)), rest)
            sizes[spellings[spelling]] += count
    counts = {strata.rest_name if row.takes_rest else row.name: sizes[n] for n, row in enumerate(rows)}
    if unnamed := sizes[len(rows)]:
        counts[strata.rest_name] = unnamed
    return Placement(counts, spellings, rest, unnamed)


def _trimmed(spelling: str) -> str:
    return unicodedata.normalize("NFC", spelling.strip()) or MISSING
