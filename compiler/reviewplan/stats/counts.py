"""The number of hits in a simple random sample: hypergeometric, or binomial from an unlimited population."""

import math
from typing import NamedTuple

from reviewplan.stats.levels import z_score
from reviewplan.stats.search import smallest

NEGLIGIBLE = 1e-17


class Urn(NamedTuple):
    """A population's hits and misses: counts if it is finite, and rates if it is not."""

    hits: float
    misses: float
    finite: bool

    def chances(self, sample: int, count: int) -> tuple[float, float]:
        """P(X ≤ count) and P(X = count).

        Terms are built outwards from `count` as ratios of their neighbours, which keeps full precision in a
        population of any size, where differences of `lgamma` would not.
        """
        hits, misses, taken = float(self.hits), float(self.misses), float(self.finite)
        fewest = max(0, sample - misses) if self.finite or not misses else 0
        most = min(sample, hits) if self.finite or not hits else sample
        if not fewest <= count <= most:
            return float(count > most), 0.0
        below = 1 + _terms_below(count, sample - count, hits, misses, taken)
        above = _terms_below(sample - count, count, misses, hits, taken)
        return 1 / (1 + above / below), 1 / (below + above)

    def at_most(self, sample: int, count: int) -> float:
        return self.chances(sample, count)[0]

    @property
    def rate(self) -> float:
        return self.hits / (self.hits + self.misses)

    def variance(self, sample: int) -> float:
        size = self.hits + self.misses
        unsampled = (size - sample) / max(size - 1, 1) if self.finite else 1
        return sample * self.rate * (1 - self.rate) * unsampled

    def quantile(self, sample: int, level: float) -> int:
        """The smallest count with P(X ≤ count) ≥ level."""
        guess = round(sample * self.rate - z_score(level) * math.sqrt(self.variance(sample)))
        return smallest(lambda k: self.at_most(sample, k) >= level * (1 - 1e-13), 0, sample, guess) or 0


def _terms_below(seen: float, unseen: float, hits: float, misses: float, taken: float) -> float:
    """P(X < seen) / P(X = seen), for a sample of seen + unseen. Infinite if that overflows."""
    seen, unseen = float(seen), float(unseen)
    hits_left, misses_left = hits - seen * taken, misses - unseen * taken
    term, total = 1.0, 0.0
    while seen and term > NEGLIGIBLE * total:
        unseen += 1.0
        hits_left += taken
        term *= seen * misses_left / (unseen * hits_left)
        total += term
        seen -= 1.0
        misses_left -= taken
    return total


def rejection_level(tail: float, population: int | None) -> float:
    """A total is rejected when its tail probability is at most this.

    In a small population the probability can equal `tail` (1 hit in 100, missed by a sample of 95), and
    rounding must not hide that. In a large one, rounding must err towards the wider interval.
    """
    return tail * (1 + 1e-12 if population and population <= 10**6 else 1 - 1e-14)
