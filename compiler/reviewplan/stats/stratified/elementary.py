"""Bounds that need no NumPy: an exact one for a sample with no hits, and a rough one for any sample."""

import math
from collections.abc import Sequence

from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.minimise import Line, lowest_point


def spotless_upper(strata: Sequence[Stratum], tail: float) -> float:
    """The most mass that the sample could miss altogether more than `tail` of the time.

    Each further hit in a stratum is harder to miss than the last, so at a price for each unit of
    ln P(no hits), every stratum takes hits for as long as they are worth it.
    """
    kinds = [(float(s.mass), s.population, s.sample) for s in strata]

    def tangent(price: float) -> Line:
        hidden, budget = 0.0, 1e-8 - math.log(tail)
        for mass, size, sample in kinds:
            if size is None:
                clean = min(1.0, price * sample / mass)
                hidden, budget = hidden + mass * (1 - clean), budget + sample * math.log(clean)
            elif (hits := math.floor(size + 1 + sample / math.expm1(-mass / size / price))) > 0:
                hits = min(hits, size - sample)
                hidden, budget = hidden + mass / size * hits, budget + _log_unseen(size, sample, hits)
        return hidden, budget

    heaviest = max(mass / sample for mass, _, sample in kinds)
    return lowest_point(tangent, heaviest, 1e-9 * heaviest)[0]


def _log_unseen(size: int, sample: int, hits: int) -> float:
    """ln P(X = 0). Where `lgamma` would lose digits, Jensen's inequality gives a close bound from above."""
    if size <= 10**5:
        ways = math.lgamma(size - hits + 1) - math.lgamma(size - hits - sample + 1)
        return ways - math.lgamma(size + 1) + math.lgamma(size - sample + 1)
    fewer, more = sorted((sample, hits))
    return fewer * math.log1p(-more / (size - (fewer - 1) / 2))


def rough_upper(strata: Sequence[Stratum], total: float, tail: float) -> float:
    """The better of two closed forms, for a total above 0.

    One is Chernoff's bound as if each hit were a Poisson event of the largest weight. The other is Markov's
    inequality for the misses, which is close when there is only one.
    """
    heaviest, whole = max(float(s.mass) / s.sample for s in strata), math.fsum(s.mass for s in strata)
    tilt = math.log1p(math.sqrt(-2 * math.log(tail) * heaviest / total))
    chernoff = (tilt * total - math.log(tail) * heaviest) / -math.expm1(-tilt)
    return min(chernoff, whole - tail * (whole - total))
