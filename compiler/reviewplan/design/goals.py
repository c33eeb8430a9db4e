"""What a plan asks of its sample, as sizes for one stratum and as tests of an allocation."""

import math
from collections.abc import Sequence
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.design.model import Goal
from reviewplan.plan.model import Plan
from reviewplan.stats.sizing import (
    Part,
    approximate_half_width,
    approximate_size,
    conservative_half_width,
    conservative_size,
    exact_half_width,
    exact_size,
)
lazy from reviewplan.stats.change import effective_size, two_proportion_size
lazy from reviewplan.stats.claims import claim_size, meets_claim


def precision_size(plan: Plan, half_width: Fraction, population: int | None) -> int:
    """One stratum's size for a half-width, by the plan's method."""
    assert plan.confidence
    if plan.sizing == "conservative":
        return conservative_size(half_width, plan.confidence, population)
    solver = exact_size if plan.sizing == "exact" else approximate_size
    return solver(half_width, plan.confidence, population, plan.expected)


def method_half_width(plan: Plan, parts: Sequence[Part]) -> float:
    """An allocation's half-width, by the plan's method."""
    assert plan.confidence
    if plan.sizing == "conservative":
        return min(conservative_half_width(parts, plan.confidence), 0.5)
    measure = exact_half_width if plan.sizing == "exact" else approximate_half_width
    return measure(parts, plan.confidence, plan.expected)


def claim_limit(plan: Plan, unreviewed: Fraction) -> Fraction | None:
    """The rate that the reviewed strata must stay below, since every unreviewed item counts against a claim.

    None without a claim, or with one that the plan itself expects to be false.
    """
    if plan.claim is None or unreviewed == 1:
        return None
    limit = (plan.claim.unacceptable_limit - unreviewed) / (1 - unreviewed)
    return limit if limit > (plan.expected or 0) else None


def one_stratum_sizes(plan: Plan, population: int | None, unreviewed: Fraction) -> dict[Goal, int]:
    """What each goal takes of a simple random sample. A size past the limit means only that it is too large."""
    if not (plan.half_width and plan.confidence) or plan.is_triage:
        return {}
    sizes: dict[Goal, int] = {"precision": precision_size(plan, plan.half_width, population)}
    if limit := claim_limit(plan, unreviewed):
        sizes["claim"] = claim_size(limit, plan.confidence, population, plan.expected) or limits.SAMPLE + 1
    if plan.detect:
        size = math.ceil(_effective_size_to_detect(plan))
        sizes["detect"] = min(size, population or size)
    return sizes


def allocation_meets(plan: Plan, goal: Goal, parts: Sequence[Part], unreviewed: Fraction) -> bool:
    assert plan.half_width and plan.confidence
    if all(part.sample == part.population for part in parts):
        return True
    if goal == "precision":
        return method_half_width(plan, parts) <= plan.half_width
    if goal == "detect":
        return effective_size(parts) >= _effective_size_to_detect(plan)
    limit = claim_limit(plan, unreviewed)
    return limit is not None and meets_claim(parts, limit, plan.confidence, plan.expected)


def _effective_size_to_detect(plan: Plan) -> float:
    assert plan.detect and plan.confidence
    return two_proportion_size(plan.detect.before, plan.detect.after, 1 - plan.confidence, plan.detect.power)
