"""The strata that sizes are solved on: as the plan declares them, or as a draw counts them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from reviewplan.design.model import WHOLE
from reviewplan.plan.model import Effort, Plan, Strata, Stratum
from reviewplan.stats.apportion import largest_remainder

PROPORTIONAL = Effort()


class Cell(NamedTuple):
    name: str
    share: Fraction
    population: int | None
    effort: Effort


def effort_of(strata: Strata | None, row: Stratum | None = None) -> Effort:
    default = strata.each.effort if strata and strata.each else None
    return (row.effort if row else None) or default or PROPORTIONAL


def sized_rows(strata: Strata) -> list[Stratum]:
    """The rows, with the size from `each` in those that give none."""
    each = strata.each
    return [
        Stratum(row.name, each.share, each.items) if each and not (row.share or row.items) else row
        for row in strata.rows
    ]


def stated_shares(plan: Plan) -> list[Fraction | None]:
    """Each row's share as far as the plan says, before any rescaling."""
    rows = sized_rows(plan.strata) if plan.strata else []
    whole = declared_population(plan)
    return [row.share or (Fraction(row.items, whole) if row.items and whole else None) for row in rows]


def declared_population(plan: Plan) -> int | None:
    if plan.population.items or not plan.strata:
        return plan.population.items
    counts = [row.items or 0 for row in sized_rows(plan.strata)]
    return sum(counts) if counts and all(counts) else None


def declared_cells(plan: Plan) -> list[Cell] | None:
    """None if the plan says too little of its strata, so that only the draw can size them."""
    whole, strata = declared_population(plan), plan.strata
    if strata is None:
        return [Cell(WHOLE, Fraction(1), whole, PROPORTIONAL)]
    stated, efforts = stated_shares(plan), [effort_of(strata, row) for row in strata.rows]
    counted = whole or not any(row.items for row in sized_rows(strata))
    if (
        not any(stated)
        or stated.count(None) > 1
        or not counted
        or (not whole and any(e.census for e in efforts))
    ):
        return None
    # A single row without a size has what the others leave.
    rest = max(1 - sum(share for share in stated if share), Fraction(0))
    shares = [share or Fraction(rest) for share in stated]
    names = [row.name for row in strata.rows]
    if whole:
        return _counted(names, largest_remainder(whole, shares), efforts)
    total = sum(shares)
    return [
        Cell(*cell)
        for cell in zip(names, (s / total for s in shares), [None] * len(names), efforts, strict=True)
    ]


def counted_cells(plan: Plan, counts: Mapping[str, int]) -> list[Cell]:
    declared = {row.name: row for row in plan.strata.rows} if plan.strata else {}
    names = [*declared, *sorted(counts.keys() - declared.keys())]
    efforts = [effort_of(plan.strata, declared.get(name)) for name in names]
    return _counted(names, [counts.get(name, 0) for name in names], efforts)


def _counted(names: Sequence[str], counts: Sequence[int], efforts: Sequence[Effort]) -> list[Cell]:
    whole = sum(counts) or 1
    return [
        Cell(name, Fraction(count, whole), count, effort)
        for name, count, effort in zip(names, counts, efforts, strict=True)
    ]


def unreviewed_share(cells: Sequence[Cell]) -> Fraction:
    return sum((cell.share for cell in cells if cell.effort.unreviewed), Fraction(0))
