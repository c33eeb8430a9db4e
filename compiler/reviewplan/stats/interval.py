"""The exact interval for a rate, from any mix of sampled, census and unreviewed strata."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from reviewplan.stats.levels import Rate, as_fraction, tail_of
from reviewplan.stats.single import upper_count, upper_rate
from reviewplan.stats.strata import Stratum, estimated_total
lazy from reviewplan.stats.stratified.bound import stratified_upper

METHOD = 1
"""Raise this with any change that moves a bound, so that stored results can say which method made them."""
LARGEST_SIZE = 10**18
LARGEST_SAMPLE = 10**7
LARGEST_SHARE = 10**30
"""Far beyond this, or its inverse, products of weights would leave the range of a float."""

type Side = Literal["both", "lower", "upper"]


@dataclass(frozen=True, slots=True)
class Interval:
    estimate: float
    lower: float
    upper: float

    @property
    def half_width(self) -> float:
        return (self.upper - self.lower) / 2


def exact_interval(
    sizes: Sequence[int | None],
    sampled: Sequence[int],
    hits: Sequence[int],
    confidence: Rate = 0.95,
    *,
    shares: Sequence[Rate] | None = None,
    side: Side = "both",
) -> Interval:
    """Bounds that hold the population's rate of hits at least `confidence` of the time, whatever it is.

    Each sequence has an entry for each stratum: its size (None if unlimited), how many of its items were
    drawn at random, and how many of those were hits. A stratum with nothing sampled widens the bounds by its
    whole share and adds nothing to the estimate. `shares` weights the strata in place of their sizes, and is
    needed if one of several is unlimited. `side="upper"` gives a one-sided upper bound with a lower bound of
    0, and `side="lower"` the reverse. Impossible arguments raise a ValueError.
    """
    if not 0 < 1 - float(confidence) < 1:
        raise ValueError(f"confidence must lie between 0 and 1, such as 0.95, and is {confidence}")
    if side not in {"both", "lower", "upper"}:
        raise ValueError(f"side must be 'both', 'lower' or 'upper', and is {side!r}")
    strata = _checked_strata(sizes, sampled, hits, shares)
    return interval_of(strata, tail_of(confidence, 2 if side == "both" else 1), side)


def interval_of(strata: Sequence[Stratum], tail: float, side: Side = "both") -> Interval:
    """The interval whose bounds each miss at most `tail` of the time."""
    whole = sum(s.mass for s in strata)
    upper = whole if side == "lower" else upper_total(strata, tail)
    lower = 0 if side == "upper" else whole - upper_total([s.mirrored() for s in strata], tail)
    return Interval(float(estimated_total(strata) / whole), float(lower / whole), float(upper / whole))


def upper_total(strata: Sequence[Stratum], tail: float) -> Fraction:
    """An upper bound on the mass of the hits, never below its estimate."""
    unreviewed = sum(s.mass for s in strata if not s.sample)
    known = estimated_total(s for s in strata if s.is_census)
    sampled = [s for s in strata if s.sample and not s.is_census]
    estimate = estimated_total(sampled)
    match sampled:
        case []:
            bound = Fraction(0)
        case [Stratum(mass, None, sample, hits)]:
            bound = mass * Fraction(upper_rate(sample, hits, tail))
        case [Stratum(mass, int(population), sample, hits)]:
            bound = Fraction(mass * upper_count(population, sample, hits, tail), population)
        case _:
            bound = min(stratified_upper(sampled, estimate, tail), Fraction(sum(s.ceiling for s in sampled)))
    return max(bound, estimate) + known + unreviewed


def _checked_strata(
    sizes: Sequence[int | None], sampled: Sequence[int], hits: Sequence[int], shares: Sequence[Rate] | None
) -> list[Stratum]:
    lengths = {"sizes": len(sizes), "sampled": len(sampled), "hits": len(hits)}
    if shares is not None:
        lengths["shares"] = len(shares)
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"each sequence needs one entry for each stratum, but {found}")
    strata = []
    weights = [None] * len(sizes) if shares is None else [math.nan if s is None else s for s in shares]
    for index, entries in enumerate(zip(sizes, sampled, hits, weights, strict=True)):
        try:
            strata.append(_checked_stratum(*entries, alone=len(sizes) == 1))
        except ValueError as error:
            raise ValueError(f"stratum {index + 1} (index {index}): {error}") from None
    if not any(s.mass for s in strata):
        raise ValueError("the population is empty: no stratum has a size and a share above 0")
    return [s for s in strata if s.mass]


def _checked_stratum(size: int | None, sampled: int, hits: int, share: Rate | None, alone: bool) -> Stratum:
    population = None if size is None else _count(size, "its size")
    sampled, hits = _count(sampled, "sampled"), _count(hits, "hits")
    if population is not None and sampled > population:
        raise ValueError(f"{sampled:,} sampled is more than its size of {population:,}")
    if population is not None and population > LARGEST_SIZE:
        raise ValueError(f"its size is above {LARGEST_SIZE:.0e}: give None, for an unlimited stratum")
    if sampled > LARGEST_SAMPLE and sampled != population:
        raise ValueError(f"{sampled:,} sampled is above {LARGEST_SAMPLE:,}, the most short of a census")
    if hits > sampled:
        raise ValueError(f"{hits:,} hits is more than the {sampled:,} sampled")
    if share is None:
        if population is None and not alone:
            raise ValueError("it is unlimited, so give every stratum's share with shares=[...]")
        return Stratum(1 if population is None else population, population, sampled, hits)
    if share != 0 and not 1 / LARGEST_SHARE <= share <= LARGEST_SHARE:
        raise ValueError(
            f"its share must be 0, or from {1 / LARGEST_SHARE:.0e} to {LARGEST_SHARE:.0e}, and is {share}"
        )
    return Stratum(0 if population == 0 else as_fraction(share), population, sampled, hits)


def _count(value: int, name: str) -> int:
    """Python's own integer, since NumPy's would overflow in the arithmetic to come."""
    try:
        if int(value) == value >= 0:
            return int(value)
    except TypeError, ValueError, OverflowError:
        pass
    raise ValueError(f"{name} must be a whole number, 0 or more, and is {value!r}")
