"""Sizing for a claim that the unacceptable rate is below a limit.

A sample supports the claim when its one-sided upper bound is below the limit.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from reviewplan.base import limits
from reviewplan.stats.apportion import largest_remainder
from reviewplan.stats.counts import Urn, rejection_level
from reviewplan.stats.interval import upper_total
from reviewplan.stats.levels import Rate, as_fraction, tail_of
from reviewplan.stats.search import smallest
from reviewplan.stats.sizing import Part, population_of, strata_of, urn_at
from reviewplan.stats.strata import Stratum, counts_items, estimated_total
lazy from reviewplan.stats.stratified.bound import stratified_upper
lazy from reviewplan.stats.stratified.elementary import rough_upper
lazy from reviewplan.stats.stratified.planning import total_quantile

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
    at_limit, hoped = _at_limit(limit, population), _hoped(limit, population, expected)

    def could_have_power(n: int) -> bool:
        """The power of the best test, which may toss a coin. Unlike ours, it never falls as n rises."""
        edge = at_limit.quantile(n, level)
        chance, last_term = at_limit.chances(n, edge)
        power, last_power = hoped.chances(n, edge)
        return power - last_power * (chance - level) / (last_term or 1) >= POWER - 1e-9

    def size_to_bear(failures: int, least: int) -> int | None:
        return smallest(
            lambda n: failures < limit * n and at_limit.at_most(n, failures) <= level, least, most
        )

    size = smallest(could_have_power, 1, most)
    # No smaller sample can bear as many failures as this one must, and no larger one needs to bear fewer.
    while size and (needed := size_to_bear(hoped.quantile(size, POWER), size)) != size:
        size = needed
    return size


def meets_claim(parts: Sequence[Part], limit: Rate, confidence: Rate, expected: Rate | None = None) -> bool:
    """Whether an allocation supports the claim with no failures or, given `expected`, in 80% of samples.

    Every stratum is taken to fail at the expected rate, as nearly as whole items allow. The bound rises with
    the estimate, so it is enough that the estimate at the 80th percentile supports the claim.
    """
    limit, tail = as_fraction(limit), tail_of(confidence, 1)
    strata = strata_of(parts, [0] * len(parts))
    if expected is None:
        return _supports(strata, limit, tail)
    urns = _hoped_urns(strata, limit, expected)
    typical = [s._replace(hits=urn.quantile(s.sample, POWER)) for s, urn in zip(strata, urns, strict=True)]
    drawn = [(s, urn) for s, urn in zip(strata, urns, strict=True) if not s.is_census]
    if len(drawn) < 2 or math.prod(urn.at_most(s.sample, 0) for s, urn in drawn) >= POWER:
        return _supports(typical, limit, tail)

    sampled, room = [s for s, _ in drawn], _room(typical, limit)
    mean = sum(float(s.mass) * urn.rate for s, urn in drawn)
    variance = sum(float(s.weight) ** 2 * urn.variance(s.sample) for s, urn in drawn)
    # Cantelli's inequality: at least 80% of any distribution lies under its mean plus two deviations.
    if rough_upper(sampled, mean + 2 * math.sqrt(variance), tail) < room:
        return True
    unstratified = claim_size(limit, confidence, population_of(parts), expected)
    if unstratified is None or sum(s.sample for s in strata) < unstratified:
        return False
    total = Fraction(total_quantile(sampled, [urn for _, urn in drawn], POWER))
    return total < room and stratified_upper(sampled, total, tail) < room


def bearable_failures(parts: Sequence[Part], limit: Rate, confidence: Rate) -> int | None:
    """The most failures that support the claim wherever they fall, or None if even 0 do not."""
    limit, tail, sample = as_fraction(limit), tail_of(confidence, 1), sum(p.sample for p in parts)

    def too_many(failures: int) -> bool:
        return not _supports(strata_of(parts, worst_placed(parts, failures)), limit, tail)

    # Start from the answer for a population sampled throughout as thinly as its thinnest stratum.
    thinnest = math.ceil(min((p.sample / p.share for p in parts if p.share), default=0))
    guess = urn_at(min(max(limit, Fraction(0)), Fraction(1)), None).quantile(thinnest, tail)
    first = smallest(too_many, 0, sample, guess)
    if first is None:
        return sample
    return first - 1 if first else None


def _supports(strata: Sequence[Stratum], limit: Fraction, tail: float) -> bool:
    """Whether this outcome supports the claim. Clear cases are settled without NumPy."""
    sampled = [s for s in strata if not s.is_census]
    total, room = estimated_total(sampled), _room(strata, limit)
    if total and len(sampled) > 1:
        if total < room and rough_upper(sampled, float(total), tail) * (1 + 1e-9) < room:
            return True
        if upper_total([_pooled(sampled)], tail) >= room:
            return False
    return upper_total(sampled, tail) < room


def _room(strata: Sequence[Stratum], limit: Fraction) -> Fraction:
    """What the limit leaves for the sampled strata, once the censuses' failures are counted."""
    return limit * sum(s.mass for s in strata) - estimated_total(s for s in strata if s.is_census)


def _pooled(strata: Sequence[Stratum]) -> Stratum:
    """The strata as one, which is never harder on a claim when the failures fall in the heaviest strata.

    Failures scattered at random give a simple random sample's count, so some split does at least as badly.
    """
    population = sum(s.population or 0 for s in strata) if counts_items(strata) else None
    return Stratum(
        sum(s.mass for s in strata), population, sum(s.sample for s in strata), sum(s.hits for s in strata)
    )


def worst_placed(parts: Sequence[Part], failures: int) -> list[int]:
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


def _hoped_urns(strata: Sequence[Stratum], limit: Fraction, expected: Rate) -> list[Urn]:
    if not counts_items(strata):
        return [urn_at(as_fraction(expected), s.population) for s in strata]
    sizes = [int(s.mass) for s in strata]
    failures = largest_remainder(int(_hoped(limit, sum(sizes), expected).hits), sizes)
    return [Urn(hits, size - hits, True) for hits, size in zip(failures, sizes, strict=True)]
