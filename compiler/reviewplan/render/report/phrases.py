"""Rates, bounds and score parts as a report writes them."""

import math
from fractions import Fraction

from reviewplan.base.wording import percent

NOTHING = "–"


def rate(value: float | None) -> str:
    return NOTHING if value is None else percent(value)


def span(lower: float | None, upper: float | None) -> str:
    """An interval, rounded outwards."""
    if lower is None or upper is None:
        return NOTHING
    return "exact" if lower == upper else f"{percent(lower, 'down')} to {percent(upper, 'up')}"


def opposite(value: float) -> float:
    """1 − value, without the stray last digit that would show when a bound is rounded outwards."""
    return float(1 - Fraction(str(value)))


def part(value: float) -> str:
    """A part of the score, rounded down as the score is."""
    return f"{math.floor(Fraction(str(value)) * 100) / 100:.2f}"


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
