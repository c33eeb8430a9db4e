"""The exact upper bound for one stratum, by inverting its tail probability.

ln P(X ≤ x) is concave in the population's hits, so Newton's method closes in on the bound from above.
"""

import math
from functools import lru_cache

from reviewplan.stats.counts import Urn, rejection_level
from reviewplan.stats.levels import z_score


@lru_cache(maxsize=4096)
def upper_count(population: int, sample: int, hits: int, tail: float) -> int:
    """The largest M with P(X ≤ hits | M) > tail."""
    if hits == sample:
        return population
    level = rejection_level(tail, population)
    kept, rejected = hits, population - (sample - hits) + 1
    trial = population * _score_bound(sample, hits, tail, 1 - sample / population)
    while rejected - kept > 1:
        total = min(max(int(trial), kept), rejected - 1)
        chance, last_term = Urn(total, population - total, True).chances(sample, hits)
        # One more hit takes the sample past `hits` only if it replaces one of the sample's misses.
        fall = last_term * (sample - hits) / (population - total)
        if chance > level or total == kept:
            kept, rejected = (total + 1, rejected) if chance - fall > level else (total, total + 1)
        else:
            rejected = total
        if 1e-200 < fall < chance:
            trial = total + math.log(level / chance) / math.log1p(-fall / chance)
        else:
            trial = (kept + rejected) / 2
    return kept


@lru_cache(maxsize=4096)
def upper_rate(sample: int, hits: int, tail: float) -> float:
    """The Clopper–Pearson bound: the p with P(X ≤ hits | p) = tail."""
    if hits == sample:
        return 1.0
    if hits == 0:
        return -math.expm1(math.log(tail) / sample)
    low, high = 0.0, 1.0
    rate = _score_bound(sample, hits, tail, 1.0)
    while high - low > 1e-15 * high:
        if not low < rate < high:
            rate = (low + high) / 2
        chance, last_term = Urn(rate, 1 - rate, False).chances(sample, hits)
        low, high = (rate, high) if chance > tail else (low, rate)
        if last_term > 1e-200:
            excess = math.log(chance / tail)
            rate += excess * chance * (1 - rate) / (last_term * (sample - hits))
            if abs(excess) < 1e-7:
                return min(rate, 1.0)
    return high


def _score_bound(sample: int, hits: int, tail: float, unsampled: float) -> float:
    """Wilson's bound with a continuity correction: where the search starts."""
    z = z_score(tail) * math.sqrt(unsampled)
    seen = min(hits + 0.5, sample)
    return (seen + z * z / 2 + z * math.sqrt(seen * (1 - seen / sample) + z * z / 4)) / (sample + z * z)
