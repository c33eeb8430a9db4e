"""Rates, bounds and score parts as a report writes them."""

import math
from collections.abc import Iterable
from fractions import Fraction

from reviewplan.base.wording import listing, percent
from reviewplan.render.markdown import markdown_text
from reviewplan.review.results import Overall, StratumResult
from reviewplan.stats.apportion import largest_remainder

NOTHING = "–"


def rate(value: float | None) -> str:
    return NOTHING if value is None else percent(value)


def shares(overall: Overall) -> dict[str, str]:
    """Each verdict's share of the population, rounded so that they add up to 100% and none reads as 0."""
    verdicts = ("acceptable", "unacceptable", "unknown")
    if overall.estimate is None:
        return dict.fromkeys(verdicts, NOTHING)
    exact = [
        Fraction(str(s or 0)) for s in (overall.estimate, overall.unacceptable_share, overall.unknown_share)
    ]
    places = 1
    while any(0 < share * 10 ** (places + 2) < 2 for share in exact):
        places += 1
    whole = 10 ** (places + 2)
    acceptable = round(exact[0] * whole)
    units = [acceptable, *(largest_remainder(whole - acceptable, exact[1:]) if any(exact[1:]) else (0, 0))]
    return {
        verdict: f"{Fraction(100 * count, whole):.{places if 0 < count < whole else 0}f}%"
        for verdict, count in zip(verdicts, units, strict=True)
    }


def span(lower: float | None, upper: float | None) -> str:
    """An interval, rounded outwards."""
    if lower is None or upper is None:
        return NOTHING
    return "no margin" if lower == upper else f"{percent(lower, 'down')} to {percent(upper, 'up')}"


def how_fully_reviewed(overall: Overall) -> str:
    """Why an interval has no width. A sample that is all alike needs only to come near a census."""
    return f"{'every' if overall.is_census else 'nearly every'} item was reviewed"


def opposite(value: float) -> float:
    """1 − value, without the stray last digit that would show when a bound is rounded outwards."""
    return float(1 - Fraction(str(value)))


def part(value: float) -> str:
    """A part of the score, rounded down as the score is."""
    return f"{math.floor(Fraction(str(value)) * 100) / 100:.2f}"


def stratum_names(strata: Iterable[StratumResult]) -> str:
    return listing((f"“{markdown_text(stratum.name)}”" for stratum in strata), most=3)


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
