"""An upper bound on the total of several sampled strata."""

import math
from collections.abc import Sequence
from fractions import Fraction

from reviewplan.stats.single import upper_rate
from reviewplan.stats.strata import Stratum, estimated_total


def stratified_upper(strata: Sequence[Stratum], tail: float) -> Fraction:
    """Hoeffding's comparison of the pooled count with a binomial one."""
    weights, sample = [s.weight for s in strata], sum(s.sample for s in strata)
    count = min(math.floor(estimated_total(strata) / min(weights)), sample)
    mean = max(sample * upper_rate(sample, count, tail), count + 1)
    return Fraction(min(Fraction(mean) * max(weights), sum(s.ceiling for s in strata)))
