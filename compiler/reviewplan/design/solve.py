"""Solves a plan's sample sizes."""

import bisect
from collections.abc import Mapping, Sequence
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.design.allocation import Allocator, least_reviews
from reviewplan.design.cells import (
    PROPORTIONAL,
    Cell,
    counted_cells,
    declared_cells,
    declared_population,
    effort_of,
    sized_rows,
    stated_shares,
)
from reviewplan.design.model import WHOLE, Design, Driver, Goal, SolvedStratum
from reviewplan.plan.model import Plan


def solve(plan: Plan, counts: Mapping[str, int] | None = None) -> Design:
    """On the sizes that the plan declares, or on the `counts` that a draw found in each stratum.

    A plan that breaks the standard still gets a design, from which the rules say what is wrong.
    """
    cells = declared_cells(plan) if counts is None else counted_cells(plan, counts)
    if cells is None:
        return _provisional(plan)
    allocator = Allocator(plan, cells)
    samples, driver = _allocate(allocator)
    sizes = {cell.name: sample for cell, sample in zip(allocator.cells, samples, strict=True)}
    strata = tuple(
        SolvedStratum(name, share, population, sizes.get(name, 0), effort.unreviewed, effort.half_width)
        for name, share, population, effort in cells
    )
    population = declared_population(plan) if counts is None else sum(counts.values())
    return Design(plan, strata, population, sum(samples), driver, unmet=allocator.unmet(samples))


def fixed_total(plan: Plan) -> int | None:
    return len(plan.selection.ids) if plan.selection and plan.selection.ids else plan.review


def stated_unreviewed_share(plan: Plan) -> Fraction:
    rows = plan.strata.rows if plan.strata else ()
    shares = zip(rows, stated_shares(plan), strict=True)
    return sum((s for row, s in shares if s and effort_of(plan.strata, row).unreviewed), Fraction(0))


def row_floors(plan: Plan) -> list[int]:
    """The least that each written row takes, when the sizes of the strata are not all known."""
    assert plan.strata
    return [
        least_reviews(plan, effort_of(plan.strata, row), sized.items)
        for row, sized in zip(plan.strata.rows, sized_rows(plan.strata), strict=True)
    ]


def _allocate(allocator: Allocator) -> tuple[list[int], Driver]:
    needs = allocator.needs
    driver: Driver = "fixed"
    if total := fixed_total(allocator.plan):
        samples = allocator.within(total)
    elif not needs or allocator.floors == allocator.caps:
        samples = allocator.floors
    else:
        total, driver = _least_total(allocator)
        samples = allocator.proportional(total)
    return samples, "census" if _is_census(allocator.cells, samples) else driver


def _least_total(allocator: Allocator) -> tuple[int, Driver]:
    """Raises the one-stratum size for each goal in turn. If no total will do, it stays where it began."""
    driver = max(allocator.needs, key=lambda goal: allocator.needs[goal])
    total = start = allocator.needs[driver]
    while start <= limits.SAMPLE and (goal := allocator.first_unmet(allocator.proportional(total))):
        raised = _raise(allocator, goal, total)
        if raised is None:
            return start, goal
        total, driver = raised, goal
    return total, driver


def _raise(allocator: Allocator, goal: Goal, failing: int) -> int | None:
    """A total that meets the goal while one fewer does not. Tries can be costly, so the strides start long."""

    def meets(total: int) -> bool:
        return allocator.meets(goal, allocator.proportional(total))

    most, stride = allocator.saturating_total(limits.SAMPLE), failing // 32 + 1
    while failing < most:
        if meets(meeting := min(failing + stride, most)):
            return failing + 1 + bisect.bisect_left(range(failing + 1, meeting), True, key=meets)
        failing, stride = meeting, stride * 4
    return None


def _is_census(cells: Sequence[Cell], samples: Sequence[int]) -> bool:
    return all(cell.population == sample for cell, sample in zip(cells, samples, strict=True))


def _provisional(plan: Plan) -> Design:
    """The one-stratum size, or what the rows' own counts already come to."""
    assert plan.strata
    rows, population = plan.strata.rows, declared_population(plan)
    unreviewed = min(stated_unreviewed_share(plan), Fraction(1))
    reviewed = population and max(round(population * (1 - unreviewed)), 1)
    cells = [Cell(WHOLE, 1 - unreviewed, reviewed, PROPORTIONAL)]
    cells += [
        Cell(row.name, unreviewed, None, e) for row in rows if (e := effort_of(plan.strata, row)).unreviewed
    ][:1]
    allocator = Allocator(plan, cells)
    samples, driver = _allocate(allocator)
    floors, efforts = row_floors(plan), [effort_of(plan.strata, row) for row in rows]
    total = min(max(sum(samples), sum(floors)), population or limits.SAMPLE * limits.STRATA)
    strata = (SolvedStratum(WHOLE, Fraction(1), population, total),)
    # One row alone leaves most items to the unwritten `otherwise`. Several are taken to name them all.
    is_fixed = any(e.exactly for e in efforts) and all(e.exactly or e.unreviewed for e in efforts)
    if is_fixed and len(rows) > 1 and not fixed_total(plan):
        return Design(
            plan,
            tuple(
                SolvedStratum(row.name, None, None, floor, effort.unreviewed)
                for row, floor, effort in zip(rows, floors, efforts, strict=True)
            ),
            population,
            sum(floors),
            "fixed",
            provisional=True,
            unmet=allocator.unmet([sum(floors)]),
        )
    return Design(plan, strata, population, total, driver, provisional=True, unmet=allocator.unmet([total]))
