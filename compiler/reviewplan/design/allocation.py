"""Shares a total among the strata that are reviewed."""

import math
from collections.abc import Sequence

from reviewplan.design.cells import Cell, unreviewed_share
from reviewplan.design.goals import allocation_meets, one_stratum_sizes, precision_size
from reviewplan.design.model import Goal
from reviewplan.plan.model import Effort, Plan
from reviewplan.stats.apportion import largest_remainder
from reviewplan.stats.sizing import Part


def least_reviews(plan: Plan, effort: Effort, population: int | None) -> int:
    """A stratum's fixed count or its floor, which is never under 1 or above a census."""
    if effort.unreviewed:
        return 0
    if effort.census:
        return population or 1
    least = effort.exactly or effort.at_least or 1
    if effort.half_width and plan.confidence:
        least = precision_size(plan, effort.half_width, population)
    return min(least, population or least)


class Allocator:
    """Allocations are lists with an entry for each of `cells`, which leaves out unreviewed and empty strata."""

    def __init__(self, plan: Plan, cells: Sequence[Cell]) -> None:
        self.plan = plan
        self.unreviewed = unreviewed_share(cells)
        self.cells = [cell for cell in cells if cell.share and not cell.effort.unreviewed]
        denominator = math.lcm(*(cell.share.denominator for cell in self.cells))
        self.weights = [c.share.numerator * (denominator // c.share.denominator) for c in self.cells]
        self.floors = [least_reviews(plan, cell.effort, cell.population) for cell in self.cells]
        self.caps = [
            floor if cell.effort.exactly else cell.population or math.inf
            for cell, floor in zip(self.cells, self.floors, strict=True)
        ]
        self.population = sum(cell.population or 0 for cell in self.cells) or None
        self.needs = one_stratum_sizes(plan, self.population, self.unreviewed) if self.cells else {}
        self._verdicts: dict[tuple[Goal, tuple[int, ...]], bool] = {}

    def proportional(self, total: int) -> list[int]:
        """Each stratum's part of `total`, raised to its floor: floors add to the total, and take from no one."""
        parts = largest_remainder(total, self.weights) if self.cells else []
        return [
            int(min(max(part, floor), cap))
            for part, floor, cap in zip(parts, self.floors, self.caps, strict=True)
        ]

    def within(self, total: int) -> list[int]:
        """Shares out exactly `total`, unless the floors pass it or a census falls short of it."""
        samples: dict[int, int] = {}
        free = list(range(len(self.cells)))
        while free:
            left, weight = total - sum(samples.values()), sum(self.weights[i] for i in free)
            # Quotas are scaled by the free weight, which keeps them whole.
            quotas = {i: left * self.weights[i] for i in free}
            under = {i: gap for i in free if (gap := self.floors[i] * weight - quotas[i]) > 0}
            over = {i: excess for i in free if (excess := quotas[i] - self.caps[i] * weight) > 0}
            if not under and not over:
                samples |= zip(free, largest_remainder(left, [self.weights[i] for i in free]), strict=True)
            # Pinning one side moves the other quotas. Only the side that is further out is sure to stay out.
            elif sum(under.values()) >= sum(over.values()):
                samples |= {i: self.floors[i] for i in under}
            else:
                samples |= {i: int(self.caps[i]) for i in over}
            free = [i for i in free if i not in samples]
        return [samples[i] for i in range(len(self.cells))]

    def saturating_total(self, most: int) -> int:
        """The total whose proportional parts take every free stratum to a census, or all of them past `most`."""
        whole = sum(self.weights)
        free = [
            (w, cap)
            for w, floor, cap in zip(self.weights, self.floors, self.caps, strict=True)
            if cap > floor
        ]
        if not free:
            return 1
        census = max(min(cap, most) * whole / weight for weight, cap in free)
        return math.ceil(min(census, (most + len(free)) * whole / sum(weight for weight, _ in free))) + 1

    def parts(self, samples: Sequence[int]) -> list[Part]:
        reviewed = 1 - self.unreviewed
        return [Part(c.share / reviewed, c.population, n) for c, n in zip(self.cells, samples, strict=True)]

    def meets(self, goal: Goal, samples: Sequence[int]) -> bool:
        # Exact widths and power do not improve steadily with n, so in one stratum any larger count will do.
        if len(samples) == 1:
            return samples[0] >= self.needs[goal]
        if goal == "precision" and self.plan.sizing != "exact":
            shares = largest_remainder(self.needs[goal], self.weights)
            if all(n >= share for n, share in zip(samples, shares, strict=True)):
                return True
        key = goal, tuple(samples)
        if key not in self._verdicts:
            self._verdicts[key] = allocation_meets(self.plan, goal, self.parts(samples), self.unreviewed)
        return self._verdicts[key]

    def first_unmet(self, samples: Sequence[int]) -> Goal | None:
        by_cost: tuple[Goal, ...] = ("detect", "precision", "claim")
        return next((goal for goal in by_cost if goal in self.needs and not self.meets(goal, samples)), None)

    def unmet(self, samples: Sequence[int]) -> tuple[Goal, ...]:
        return tuple(goal for goal in self.needs if not self.meets(goal, samples))
