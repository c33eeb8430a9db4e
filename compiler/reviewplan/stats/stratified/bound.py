"""An upper bound on the total of several sampled strata.

A split says how many hits each stratum holds, and is rejected if P(T ≤ t) is at most the tail. Every bound
here is at least the total of any split that is not rejected, so the least of them is too.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from reviewplan.stats.strata import Stratum, counts_items
from reviewplan.stats.stratified.elementary import rough_upper, spotless_upper
lazy from reviewplan.stats.stratified.recursion import recursive_upper
lazy from reviewplan.stats.stratified.tilting import tilted_upper


def stratified_upper(strata: Sequence[Stratum], total: Fraction, tail: float) -> Fraction:
    """The bound when the estimate T came out as `total`. It does not depend on the order of the strata."""
    design = sorted(
        (s._replace(hits=0) for s in strata), key=lambda s: (s.weight, s.sample, s.population or 0)
    )
    whole = sum(s.mass for s in design)
    if total >= whole:
        return Fraction(whole)
    if total < design[0].weight:
        bound = spotless_upper(design, tail)
    else:
        bound = _searched_upper(tuple(design), float(total), tail)
    bound *= 1 + 1e-14
    return Fraction(min(math.floor(bound) if counts_items(design) else bound, whole))


@lru_cache(maxsize=256)
def _searched_upper(design: tuple[Stratum, ...], total: float, tail: float) -> float:
    # Rounding must not leave out an outcome whose estimate equals the total.
    total *= 1 + 1e-13
    bound = min(rough_upper(design, total, tail), tilted_upper(design, total, tail))
    return min(bound, recursive_upper(design, total, tail, bound))
