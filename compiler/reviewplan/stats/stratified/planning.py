"""The estimate that a share of stratified samples stay under, for planning. No interval depends on it."""

from collections.abc import Sequence

import numpy as np

from reviewplan.stats.counts import Urn
from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.hypergeometric import UNLIMITED, log_chance, reach

_BINS = 1024


def total_quantile(strata: Sequence[Stratum], urns: Sequence[Urn], level: float) -> float:
    """A t with P(T ≤ t) ≥ level, to within a fraction of a point, when each stratum is drawn from its urn.

    The strata are added one by one. Totals that lie close together are merged at their mean, and the answer
    is raised by the width of that merging.
    """
    totals, chances, width = np.zeros(1), np.ones(1), 0.0
    for stratum, urn in zip(strata, urns, strict=True):
        size, hits = (urn.hits + urn.misses, urn.hits) if urn.finite else (UNLIMITED, urn.hits * UNLIMITED)
        mean = round(stratum.sample * hits / size)
        window = float(reach(urn.variance(stratum.sample))) + 1
        counts = np.arange(max(mean - window, 0.0), min(mean + window, stratum.sample) + 1)
        table = np.outer(chances, np.exp(log_chance(float(size), stratum.sample, float(hits), counts)))
        likely = table > 1e-12
        sums, joint = np.add.outer(totals, float(stratum.weight) * counts)[likely], table[likely]
        width = float(np.ptp(sums)) / _BINS
        bins = ((sums - sums.min()) / (width or 1)).astype(np.intp)
        merged = np.bincount(bins, joint)
        chances = merged[merged > 0]
        totals = np.bincount(bins, joint * sums)[merged > 0] / chances
    return float(totals[np.searchsorted(np.cumsum(chances), level)]) + width
