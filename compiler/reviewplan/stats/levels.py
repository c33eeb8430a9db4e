"""Confidence levels, and the normal quantiles that go with them."""

import math
from fractions import Fraction
from functools import cache

type Rate = float | Fraction


def as_fraction(rate: Rate) -> Fraction:
    """Through its shortest text, the float 0.07 is 7/100 and not a hair more."""
    return rate if isinstance(rate, Fraction) else Fraction(str(rate))


@cache
def tail_of(confidence: Rate, sides: int = 2) -> float:
    """How often each bound may miss."""
    return float((1 - as_fraction(confidence)) / sides)


@cache
def z_score(tail: float) -> float:
    """The point that a standard normal variable exceeds with probability `tail`.

    Newton's method on the log of the tail takes less time than importing `statistics`.
    """
    if tail > 0.5:
        return -z_score(1 - tail)
    z = math.sqrt(-2 * math.log(tail))
    for _ in range(8):
        beyond = math.erfc(z / math.sqrt(2)) / 2
        density = math.exp(-z * z / 2) / math.sqrt(math.tau)
        z += math.log(beyond / tail) * beyond / density
    return z
