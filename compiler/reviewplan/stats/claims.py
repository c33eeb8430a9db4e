"""Sizing for a claim that the unacceptable rate is below a limit.

A sample supports the claim when its one-sided upper bound is below the limit.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from reviewplan.base import limits
from reviewplan.stats.counts import Urn, rejection_level
from reviewplan.stats.interval import upper_total
from reviewplan.stats.levels import Rate, as_fraction, tail_of
from reviewplan.stats.search import smallest
from reviewplan.stats.sizing import Part, population_of, strata_of, urn_at

POWER = 0.8
"""The share of samples that must support a claim, if the expected rate is right."""


@lru_cache(maxsize=1024)
def claim_size(
    limit: Rate, confidence: Rate, population: int | None = None, expected: Rate | None = None
) -> int | None:
    """The smallest sample of one stratum that meets the claim, or None if none up to `limits.SAMPLE` does.

    It must support the claim when it holds no failures or, with an expected rate, in 80% of samples.
    """
    limit, most = as_fraction(limit), min(population or limits.SAMPLE, limits.SAMPLE)
    if limit <= 0 or (expected is not None and as_fraction(expected) >= limit):
        return None
    level = rejection_level(tail_of(confidence, 1), population)
    false, hoped = _at_limit(limit, population), _hoped(limit, population, expected)

    def could_have_power(n: int) -> bool:
        """The power of the best test, which may toss a coin. Unlike ours, it never falls as n rises."""
        edge = false.quantile(n, level)
        chance, last_term = false.chances(n, edge)
        power, last_power = hoped.chances(n, edge)
        return power - last_power * (chance - level) / (last_term or 1) >= POWER - 1e-9

    def size_to_bear(failures: int, least: int) -> int | None:
        return smallest(lambda n: failures < limit * n and false.at_most(n, failures) <= level, least, most)

    size = smallest(could_have_power, 1, most)
    # No smaller sample can bear as many failures as this one must, and no larger one needs to bear fewer.
    while size and (needed := size_to_bear(hoped.quantile(size, POWER), size)) != size:
        size = needed
    return size


def meets_claim(parts: Sequence[Part], limit: Rate, confidence: Rate, expected: Rate | None = None) -> bool:
    """Whether an allocation supports the claim with no failures or, given `expected`, in 80% of samples."""
    hoped = _hoped(as_fraction(limit), population_of(parts), expected)
    failures = hoped.quantile(sum(p.sample for p in parts), POWER)
    return _supports(parts, _worst_placed(parts, failures), limit, confidence)


def bearable_failures(parts: Sequence[Part], limit: Rate, confidence: Rate) -> int | None:
    """The most failures that support the claim wherever they fall, or None if even 0 do not."""
    total = sum(p.sample for p in parts)
    too_many = smallest(lambda k: not _supports(parts, _worst_placed(parts, k), limit, confidence), 0, total)
    return total if too_many is None else too_many - 1 if too_many else None


def _supports(parts: Sequence[Part], failures: Sequence[int], limit: Rate, confidence: Rate) -> bool:
    strata = strata_of(parts, failures)
    return upper_total(strata, tail_of(confidence, 1)) < as_fraction(limit) * sum(s.mass for s in strata)


def _worst_placed(parts: Sequence[Part], failures: int) -> list[int]:
    """Failures in the strata where each one stands for the most items."""
    placed = [0] * len(parts)
    for index in sorted(range(len(parts)), key=lambda i: parts[i].sample / (parts[i].share or 1)):
        placed[index] = min(failures, parts[index].sample)
        failures -= placed[index]
    return placed


def _at_limit(limit: Fraction, population: int | None) -> Urn:
    """The population with the fewest failures of which the claim is false."""
    return urn_at(Fraction(math.ceil(limit * population), population) if population else limit, population)


def _hoped(limit: Fraction, population: int | None, expected: Rate | None) -> Urn:
    """The population that the plan expects. Rounding to whole items must not make a true claim false."""
    rate = as_fraction(expected or 0)
    if population and rate < limit:
        rate = min(rate, Fraction(math.ceil(limit * population) - 1, population))
    return urn_at(rate, population)
