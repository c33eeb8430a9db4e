"""The estimate that a share of stratified samples stay under, for planning. No interval depends on it."""

from collections.abc import Sequence

import numpy as np

from reviewplan.stats.counts import Urn
from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.hypergeometric import UNLIMITED, Floats, log_chance, reach

_BINS = 1024


def total_quantile(strata: Sequence[Stratum], urns: Sequence[Urn], level: float) -> float:
    """A t with P(T ≤ t) ≥ level, to within a fraction of a point, when each stratum is drawn from its urn.

    The strata are added one by one. Totals that lie close together are merged at their mean, and the answer
    is raised by the width of that merging.
    """
    totals, chances, width = np.zeros(1), np.ones(1), 0.0
    for stratum, (counts, own_chances) in zip(strata, _distributions(strata, urns), strict=True):
        table = np.outer(chances, own_chances)
        likely = table > 1e-12
        sums, joint = np.add.outer(totals, float(stratum.weight) * counts)[likely], table[likely]
        width = float(np.ptp(sums)) / _BINS
        bins = ((sums - sums.min()) / (width or 1)).astype(np.intp)
        merged = np.bincount(bins, joint)
        chances = merged[merged > 0]
        totals = np.bincount(bins, joint * sums)[merged > 0] / chances
    return float(totals[np.searchsorted(np.cumsum(chances), level)]) + width


def _distributions(strata: Sequence[Stratum], urns: Sequence[Urn]) -> list[Floats]:
    """Each stratum's likely counts, over their chances."""
    rows = [(s.population or UNLIMITED, s.sample, urn.rate) for s, urn in zip(strata, urns, strict=True)]
    size, sample, rate = np.array(rows, float).T
    mean, window = np.rint(sample * rate), reach(sample * rate * (1 - rate)) + 1
    ends = zip(np.maximum(mean - window, 0), np.minimum(mean + window, sample), strict=True)
    ranges = [np.arange(first, last + 1, dtype=np.float64) for first, last in ends]
    counts, lengths = np.concatenate(ranges), list(map(len, ranges))
    size, sample, hits = np.repeat([size, sample, np.rint(size * rate)], lengths, axis=1)
    table = np.array([counts, np.exp(log_chance(size, sample, hits, counts))])
    return np.split(table, np.cumsum(lengths)[:-1], axis=1)
