"""The sizing methods side by side, and what a design's sample buys."""

from dataclasses import dataclass, replace
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.design import margins
from reviewplan.design.goals import method_half_width
from reviewplan.design.model import Design, Driver
from reviewplan.design.solve import solve
from reviewplan.design.variations import unfixed
from reviewplan.plan.model import Plan, Sizing
from reviewplan.stats.change import effective_size, two_proportion_size
from reviewplan.stats.interval import exact_interval
from reviewplan.stats.search import smallest

METHODS: tuple[Sizing, ...] = ("conservative", "exact", "approximate")
USUAL_POWER = Fraction(8, 10)


@dataclass(frozen=True, slots=True)
class MethodSize:
    """The counts are None where the method takes more than the limit."""

    method: Sizing
    sample_size: int | None
    double_coded: int | None
    ratings: int | None
    exact_half_width: float | None
    driver: Driver


@dataclass(frozen=True, slots=True)
class StratumSize:
    name: str
    share: Fraction | None
    sample_size: int
    exact_half_width: float | None


@dataclass(frozen=True, slots=True)
class Purchase:
    sample_size: int
    exact_half_width: float | None
    conservative_half_width: float
    approximate_half_width: float
    bound_with_no_failures: float
    """One-sided, on the unacceptable rate."""
    detectable_from: Fraction
    detectable_to: Fraction | None
    """The nearest higher unacceptable rate that a second run would tell apart, with the usual power."""
    failures_to_spare: int | None
    strata: tuple[StratumSize, ...]


def compare_methods(plan: Plan) -> list[MethodSize]:
    """What each method would take, with the plan's fixed counts as floors."""
    rows = []
    for method in METHODS:
        design = solve(replace(unfixed(plan), sizing=method))
        if design.sample_size > limits.SAMPLE or design.unmet:
            rows.append(MethodSize(method, None, None, None, None, design.driver))
        else:
            counts = design.sample_size, design.double_coded, design.ratings
            rows.append(MethodSize(method, *counts, margins.overall_half_width(design), design.driver))
    return rows


def purchase(design: Design) -> Purchase:
    plan, parts = design.plan, margins.reviewed_parts(design)
    assert plan.confidence
    shares, sizes, samples = zip(*parts, strict=True)
    clean = exact_interval(
        sizes, samples, [0] * len(parts), plan.confidence, shares=None if all(sizes) else shares, side="upper"
    )
    unreviewed = float(margins.unreviewed_share(design))
    before = plan.expected or Fraction(1, 20)
    effective, alpha = effective_size(parts), 1 - plan.confidence
    step = Fraction(1, 1000)
    steps = smallest(
        lambda k: two_proportion_size(before, before + k * step, alpha, USUAL_POWER) <= effective,
        1,
        int((1 - before) / step),
    )
    return Purchase(
        design.sample_size,
        margins.overall_half_width(design),
        method_half_width(replace(plan, sizing="conservative"), parts),
        method_half_width(replace(plan, sizing="approximate"), parts),
        unreviewed + (1 - unreviewed) * clean.upper,
        before,
        before + steps * step if steps else None,
        margins.failures_to_spare(design),
        tuple(
            StratumSize(s.name, s.share, s.sample_size, margins.exact_stratum_half_width(plan, s))
            for s in design.strata
        ),
    )
