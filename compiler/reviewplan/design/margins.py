"""What a design's sample buys. These cost more than the sizes do, so they are worked out on demand."""

from fractions import Fraction
from functools import lru_cache

from reviewplan.design.goals import claim_limit, method_half_width
from reviewplan.design.model import Design, SolvedStratum
from reviewplan.design.solve import stated_unreviewed_share
from reviewplan.plan.model import Plan
from reviewplan.stats.sizing import Part, exact_half_width
lazy from reviewplan.stats.claims import bearable_failures


def unreviewed_share(design: Design) -> Fraction:
    if design.provisional:
        return stated_unreviewed_share(design.plan)
    return sum((s.share for s in design.strata if s.unreviewed and s.share), Fraction(0))


def reviewed_parts(design: Design) -> tuple[Part, ...]:
    """The allocation among reviewed strata. Until the strata are known, it is one stratum."""
    if design.provisional:
        return (Part(Fraction(1), design.population, design.sample_size),)
    reviewed = 1 - unreviewed_share(design)
    return tuple(
        Part(s.share / reviewed, s.population, s.sample_size)
        for s in design.strata
        if s.share and s.sample_size
    )


def overall_half_width(design: Design) -> float | None:
    """Of the exact interval at the planning outcome. It counts the width that unreviewed strata add."""
    plan = design.plan
    if plan.confidence is None or not design.sample_size:
        return None
    return with_unreviewed(design, _exact(reviewed_parts(design), plan.confidence, plan.expected))


def with_unreviewed(design: Design, half_width: float) -> float:
    """The whole population's half-width, from that of the reviewed strata."""
    unreviewed = float(unreviewed_share(design))
    return (1 - unreviewed) * half_width + unreviewed / 2


def exact_stratum_half_width(plan: Plan, stratum: SolvedStratum) -> float | None:
    if plan.confidence is None or not stratum.sample_size:
        return None
    return _exact((_alone(stratum),), plan.confidence, plan.expected)


def stratum_half_width(plan: Plan, stratum: SolvedStratum) -> float | None:
    """The normal margin under `approximate`, and otherwise the exact interval's half-width."""
    if plan.sizing == "approximate" and plan.confidence and stratum.sample_size:
        return method_half_width(plan, [_alone(stratum)])
    return exact_stratum_half_width(plan, stratum)


def failures_to_spare(design: Design) -> int | None:
    """The most failures with which the sample still supports the claim, wherever they fall."""
    limit = claim_limit(design.plan, unreviewed_share(design))
    if limit is None or design.plan.confidence is None:
        return None
    return bearable_failures(reviewed_parts(design), limit, design.plan.confidence)


def _alone(stratum: SolvedStratum) -> Part:
    return Part(Fraction(1), stratum.population, stratum.sample_size)


@lru_cache(maxsize=4096)
def _exact(parts: tuple[Part, ...], confidence: Fraction, expected: Fraction | None) -> float:
    return exact_half_width(parts, confidence, expected)
