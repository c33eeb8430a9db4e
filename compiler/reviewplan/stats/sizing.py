"""How many reviews a half-width takes, and what half-width an allocation buys, by each method."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, lru_cache
from typing import NamedTuple

from reviewplan.base import limits
from reviewplan.stats.apportion import largest_remainder
from reviewplan.stats.counts import Urn
from reviewplan.stats.interval import interval_of
from reviewplan.stats.levels import Rate, as_fraction, tail_of, z_score
from reviewplan.stats.search import smallest
from reviewplan.stats.single import upper_count, upper_rate
from reviewplan.stats.strata import Stratum

PLANNING_LEVEL = 0.9
"""The share of samples whose interval is no wider than planned, if the expected rate is right."""


class Part(NamedTuple):
    """A reviewed stratum of an allocation. The shares of an allocation add up to 1."""

    share: Fraction
    population: int | None
    sample: int


def conservative_size(half_width: Rate, confidence: Rate, population: int | None = None) -> int:
    """Hoeffding's size, which holds whatever the rate."""
    size = math.ceil(-math.log(tail_of(confidence)) / (2 * float(half_width) ** 2))
    return min(size, population or size)


def approximate_size(
    half_width: Rate, confidence: Rate, population: int | None = None, expected: Rate | None = None
) -> int:
    """The normal approximation's size, with the finite-population correction."""
    size = math.ceil(z_score(tail_of(confidence)) ** 2 * _variance(expected) / float(half_width) ** 2)
    if not population:
        return size
    size = math.floor(Fraction(size * population, population + size - 1) + Fraction(1, 2))
    margin = approximate_half_width([Part(Fraction(1), population, size)], confidence, expected)
    return size + (margin > half_width)


@lru_cache(maxsize=1024)
def exact_size(
    half_width: Rate, confidence: Rate, population: int | None = None, expected: Rate | None = None
) -> int:
    """The smallest sample whose exact interval meets the half-width at the planning outcome.

    Past `limits.SAMPLE` the answer is only an estimate, and above that limit.
    """
    tail, target = tail_of(confidence), 2 * float(half_width) * (1 + 1e-12)
    most = min(population or limits.SAMPLE, limits.SAMPLE)
    outcome = cache(lambda n: planning_hits(n, population, expected))

    def upper(n: int, hits: int) -> float:
        bound = (
            upper_count(population, n, hits, tail) / population if population else upper_rate(n, hits, tail)
        )
        return max(bound, hits / n)

    def least_width(first: int, last: int) -> float:
        """No size from first to last does better, since both bounds rise with the hits and fall with n."""
        return upper(last, outcome(first)) + upper(first, max(first - outcome(last), 0)) - 1

    def within_reach(n: int) -> bool:
        """Widths fall with n but for jolts: a whole hit in the outcome, and a whole item in each bound."""
        hits = max(outcome(n) - 1, 0)
        return upper(n, hits) + upper(n, n - hits) - 1 - (2 / population if population else 0) <= target

    guess = approximate_size(half_width, confidence, population, expected)
    size, stride = smallest(within_reach, 1, most, guess) or most + 1, 1
    while size <= most:
        if least_width(size, min(size + stride - 1, most)) > target:
            size, stride = size + stride, stride * 2
        elif stride == 1:
            return size
        else:
            stride = max(stride // 4, 1)
    return max(guess, limits.SAMPLE + 1)


def conservative_half_width(parts: Sequence[Part], confidence: Rate) -> float:
    spread = sum(float(p.share) ** 2 / p.sample for p in parts if p.sample != p.population)
    return math.sqrt(-math.log(tail_of(confidence)) / 2 * spread)


def approximate_half_width(parts: Sequence[Part], confidence: Rate, expected: Rate | None = None) -> float:
    spread = sum(
        float(share) ** 2 / sample * ((population - sample) / (population - 1) if population else 1)
        for share, population, sample in parts
        if sample != population
    )
    return z_score(tail_of(confidence)) * math.sqrt(_variance(expected) * spread)


def exact_half_width(parts: Sequence[Part], confidence: Rate, expected: Rate | None = None) -> float:
    """The exact interval's half-width at the planning outcome."""
    samples = [p.sample for p in parts]
    if not any(samples):
        return 0.0 if population_of(parts) == 0 else 0.5
    hits = largest_remainder(planning_hits(sum(samples), population_of(parts), expected), samples)
    return interval_of(strata_of(parts, hits), tail_of(confidence)).half_width


def planning_hits(sample: int, population: int | None, expected: Rate | None) -> int:
    """How many of the rarer verdict a sample is planned to hold: the nearer half, the wider the interval."""
    if expected is None:
        return sample // 2
    rate = as_fraction(expected)
    return min(urn_at(min(rate, 1 - rate), population).quantile(sample, PLANNING_LEVEL), sample // 2)


def urn_at(rate: Fraction, population: int | None) -> Urn:
    """The population whose rate of hits is nearest to `rate`."""
    if population is None:
        return Urn(float(rate), float(1 - rate), False)
    hits = math.floor(rate * population + Fraction(1, 2))
    return Urn(hits, population - hits, True)


def population_of(parts: Sequence[Part]) -> int | None:
    sizes = [p.population for p in parts if p.population is not None]
    return sum(sizes) if len(sizes) == len(parts) else None


def strata_of(parts: Sequence[Part], hits: Sequence[int]) -> list[Stratum]:
    """Weighted as the report will weight them: by their sizes, where all are known."""
    counted = population_of(parts) is not None
    return [
        Stratum(population if counted and population else share, population, sample, count)
        for (share, population, sample), count in zip(parts, hits, strict=True)
        if population != 0 and (counted or share)
    ]


def _variance(expected: Rate | None) -> float:
    return 0.25 if expected is None else float(expected * (1 - expected))
