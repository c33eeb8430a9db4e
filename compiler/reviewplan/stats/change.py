"""Telling two runs apart: the size that it takes, and an interval for the change."""

import math
from collections.abc import Sequence

from reviewplan.stats.interval import Interval
from reviewplan.stats.levels import Rate, z_score
from reviewplan.stats.sizing import Part


def two_proportion_size(before: Rate, after: Rate, alpha: Rate, power: Rate) -> float:
    """The size of each run, before rounding up, for a two-sided test of the change to have this power."""
    first, second = float(before), float(after)
    mean = (first + second) / 2
    if_unchanged = z_score(float(alpha) / 2) * math.sqrt(2 * mean * (1 - mean))
    if_changed = z_score(float(1 - power)) * math.sqrt(first * (1 - first) + second * (1 - second))
    return (max(if_unchanged + if_changed, 0) / float(after - before)) ** 2


def effective_size(parts: Sequence[Part]) -> float:
    """The simple random sample that is as precise as the allocation: 1 / Σ(W_h² / n_h)."""
    return float(1 / sum(p.share**2 / p.sample for p in parts if p.share))


def mover(before: Interval, after: Interval) -> Interval:
    """An approximate interval for after − before, by Zou and Donner's MOVER."""
    change = after.estimate - before.estimate
    return Interval(
        change,
        change - math.hypot(after.estimate - after.lower, before.upper - before.estimate),
        change + math.hypot(after.upper - after.estimate, before.estimate - before.lower),
    )
