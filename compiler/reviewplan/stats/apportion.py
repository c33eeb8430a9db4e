"""Sharing out a whole number."""

import math
from collections.abc import Sequence
from fractions import Fraction


def largest_remainder(total: int, weights: Sequence[Fraction | int]) -> list[int]:
    """Whole parts of `total` in proportion to the weights. Ties go to the earlier weight."""
    denominator = math.lcm(*(weight.denominator for weight in weights))
    whole = [weight.numerator * (denominator // weight.denominator) for weight in weights]
    divisor = sum(whole)
    if not divisor:
        if total:
            raise ValueError(f"cannot share out {total} when no weight is above 0")
        return whole
    quotas = [divmod(total * weight, divisor) for weight in whole]
    parts = [part for part, _ in quotas]
    for index in sorted(range(len(parts)), key=lambda i: -quotas[i][1])[: total - sum(parts)]:
        parts[index] += 1
    return parts
