"""Numbers and lists as they appear in sentences."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Literal

type Rounding = Literal["nearest", "down", "up"]


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listing(words: Iterable[str], conjunction: str = "and", most: int | None = None) -> str:
    """Reads "a, b and c", or "a, b and 7 more" past `most` words."""
    shown = list(words)
    if most is not None and len(shown) > most + 1:
        shown[most:] = [f"{len(shown) - most:,} more"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {conjunction} {shown[-1]}"


def decimal(value: Fraction) -> str:
    """A number that a plan declared, with no more digits than it has."""
    return str(value) if value.denominator == 1 else f"{value:.15f}".rstrip("0").removesuffix(".")


@cache
def stated_percent(rate: Fraction) -> str:
    return f"{decimal(rate * 100)}%"


@cache
def stated_points(half_width: Fraction) -> str:
    return f"±{decimal(half_width * 100)} point{'' if half_width * 100 == 1 else 's'}"


def percent(rate: float | Fraction, rounding: Rounding = "nearest", places: int = 1) -> str:
    """A computed rate. It gains digits near either end, and reads 0% or 100% only when it is that.

    Round a lower bound down and an upper bound up, so that what is printed still holds.
    """
    # Through its shortest text, the float 0.07 is 7% and not a hair more.
    exact = Fraction(str(rate)) * 100
    if exact in {0, 100}:
        return f"{exact}%"
    distance = min(abs(exact), abs(100 - exact))
    if distance < 2:
        places = max(places, 2)
    while distance * 10**places < 1:
        places += 1
    scaled = exact * 10**places
    whole = {"down": math.floor(scaled), "up": math.ceil(scaled), "nearest": round(scaled)}[rounding]
    return f"{Fraction(whole, 10**places):.{places}f}%"


def points(half_width: float | Fraction) -> str:
    """A computed half-width, such as "±3.5 points"."""
    size = float(half_width) * 100
    if size == 0:
        return "±0 points"
    return f"±{size:.2g} points" if size < 1 else f"±{size:.1f} points"
