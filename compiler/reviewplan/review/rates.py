"""The acceptable rate of each stratum and of the whole, and the verdict on the claim."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from reviewplan.plan.model import Claim
from reviewplan.review.model import DrawnStratum, Run
from reviewplan.review.results import ClaimResult, ClaimVerdict, Overall, StratumResult, stored, stored_bounds
from reviewplan.review.verdicts import ItemState, Verdict
from reviewplan.stats.claims import worst_placed
from reviewplan.stats.interval import exact_interval
from reviewplan.stats.sizing import Part


class Counts(NamedTuple):
    population: int
    sampled: int
    acceptable: int
    unacceptable: int
    unknown: int
    unrated: int


def stratum_counts(run: Run, states: Sequence[ItemState]) -> list[Counts]:
    verdicts: defaultdict[str, Counter[Verdict | None]] = defaultdict(Counter)
    for state in states:
        verdicts[state.item.stratum][state.verdict] += 1
    return [
        Counts(s.population, n.total(), n["acceptable"], n["unacceptable"], n["unknown"], n[None])
        for s in run.draw.strata
        for n in [verdicts[s.name]]
    ]


def stratum_result(stratum: DrawnStratum, counts: Counts, confidence: Fraction | None) -> StratumResult:
    estimate = lower = upper = None
    if confidence and counts.population:
        lower, upper = _two_sided((counts,), confidence)
        if counts.sampled and not counts.unrated:
            estimate = stored(counts.acceptable / counts.sampled)
    return StratumResult(*counts, estimate, lower, upper, stratum.name, stratum.unreviewed, stratum.target)


def overall_result(counts: Sequence[Counts], confidence: Fraction | None) -> Overall:
    """Triage has no confidence, and gets counts alone."""
    total = Counts(*map(sum, zip(*counts, strict=True)))
    if not confidence:
        return Overall(*total, None, None, None, None, None)
    bounds = _two_sided(tuple(counts), confidence)
    if total.unrated:
        return Overall(*total, None, *bounds, None, None)
    weighted = [(Fraction(c.population, c.sampled * total.population), c) for c in counts if c.sampled]
    acceptable = sum(weight * c.acceptable for weight, c in weighted)
    unacceptable = sum(weight * c.unacceptable for weight, c in weighted)
    unknown = 1 - acceptable - unacceptable
    return Overall(*total, stored(acceptable), *bounds, stored(unacceptable), stored(unknown))


def claim_result(claim: Claim, counts: Sequence[Counts], confidence: Fraction) -> ClaimResult:
    lower, upper = _bounds(counts, confidence, claim.side)
    if _verdict(claim, lower, upper) == "inconclusive":
        # The protocol's promise rests on the bound for the worst placement. That holds here too, and
        # now and then its search ends a little tighter.
        least, most = _bounds(_placed_worst(counts), confidence, claim.side)
        lower, upper = (max(lower, least), upper) if claim.side == "acceptable" else (lower, min(upper, most))
    verdict = _verdict(claim, lower, upper)
    return ClaimResult(verdict, claim.side, float(claim.limit), *stored_bounds(lower, upper))


def _verdict(claim: Claim, lower: float, upper: float) -> ClaimVerdict:
    # A bound is a ratio of whole numbers rounded once, so it equals the limit's float when it is the limit.
    limit = float(claim.limit)
    holds, fails = (
        (lower > limit, upper <= limit) if claim.side == "acceptable" else (upper < limit, lower >= limit)
    )
    return "supported" if holds else "refuted" if fails else "inconclusive"


def _placed_worst(counts: Sequence[Counts]) -> list[Counts]:
    """As many items that are not known to be acceptable, in the sampled strata where each weighs most."""
    sampled = [c for c in counts if 0 < c.sampled < c.population]
    parts = [Part(Fraction(c.population), c.population, c.sampled) for c in sampled]
    placed = worst_placed(parts, sum(c.sampled - c.acceptable for c in sampled))
    return [c for c in counts if c.sampled in {0, c.population}] + [
        Counts(c.population, c.sampled, c.sampled - failures, failures, 0, 0)
        for c, failures in zip(sampled, placed, strict=True)
    ]


@lru_cache(maxsize=1024)
def _two_sided(counts: tuple[Counts, ...], confidence: Fraction) -> tuple[float, float]:
    return stored_bounds(*_bounds(counts, (1 + confidence) / 2, "acceptable"))


def _bounds(counts: Sequence[Counts], confidence: Fraction, verdict: Verdict) -> tuple[float, float]:
    """One-sided bounds on a verdict's rate. An unknown or unrated item counts against each in turn."""
    sizes, sampled = [c.population for c in counts], [c.sampled for c in counts]
    certain = [getattr(c, verdict) for c in counts]
    possible = [hits + c.unknown + c.unrated for hits, c in zip(certain, counts, strict=True)]
    return (
        exact_interval(sizes, sampled, certain, confidence, side="lower").lower,
        exact_interval(sizes, sampled, possible, confidence, side="upper").upper,
    )
