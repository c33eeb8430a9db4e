"""`size`: compares the sizing methods, and says what a count buys."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from reviewplan.app.plans import check_one
from reviewplan.base import limits
from reviewplan.base.errors import PlanError, ReviewplanError
from reviewplan.design.comparison import MethodSize, Purchase, compare_methods, purchase
from reviewplan.design.goals import claim_limit
from reviewplan.design.solve import solve, stated_unreviewed_share
from reviewplan.design.variations import unfixed
from reviewplan.plan.model import TIERS, Effort, Plan, Population, Strata, Stratum

_BLANK = Plan(
    "",
    Population("eval_results", ""),
    (),
    "",
    tier="moderate",
    double_code=Fraction(1, 10),
    half_width=TIERS["moderate"].half_width,
    confidence=TIERS["moderate"].confidence,
)


class Sizes(NamedTuple):
    plan: Plan
    methods: list[MethodSize]
    bought: Purchase | None
    """Of the plan's own sample or the count asked about, if there is either."""


def size(
    path: Path | None,
    *,
    tier: str | None = None,
    items: int | None = None,
    allocation: Sequence[tuple[Fraction | int, int]] = (),
    **changes: Any,
) -> Sizes:
    """`changes` are fields of a plan, and replace those of the plan at `path`.

    `allocation` gives each stratum's share or number of items, and its reviews.
    """
    plan = _read(path) if path else _BLANK
    changes = {name: value for name, value in changes.items() if value is not None}
    if tier:
        plan = replace(plan, tier=tier, half_width=TIERS[tier].half_width, confidence=TIERS[tier].confidence)
    if changes.keys() & {"half_width", "confidence"}:
        changes["tier"] = None
    if "review" in changes:
        plan = unfixed(plan)
    plan = replace(plan, **changes)
    if items:
        plan = replace(plan, population=replace(plan.population, items=items))
    if allocation:
        plan = _with_allocation(plan, allocation)
    if plan.claim and claim_limit(plan, stated_unreviewed_share(plan)) is None:
        message = (
            "no sample can support this claim: the expected rate or the unreviewed share reaches its limit"
        )
        raise ReviewplanError(message, "raise the limit")
    design = solve(plan) if path or plan.review or allocation else None
    if design and "review" in changes and design.sample_size > changes["review"]:
        message = f"the strata's own counts and floors come to {design.sample_size:,} reviews"
        raise ReviewplanError(message, "ask about that many or more")
    sized = design and 0 < design.sample_size <= limits.SAMPLE
    return Sizes(plan, compare_methods(plan), purchase(design) if design and sized else None)


def _read(path: Path) -> Plan:
    """A plan that the rules refuse can still be sized: that is when its author needs this most."""
    checked = check_one(path)
    if checked.design is None:
        raise PlanError(checked.diagnostics, checked.texts)
    if checked.design.plan.is_triage:
        raise ReviewplanError(
            f"{path} is a triage plan", "it has no precision to size for: `review` sets its count"
        )
    return checked.design.plan


def _with_allocation(plan: Plan, allocation: Sequence[tuple[Fraction | int, int]]) -> Plan:
    sizes = [size for size, _ in allocation]
    counted = all(isinstance(size, int) for size in sizes)
    if not counted and (
        any(isinstance(size, int) for size in sizes) or abs(float(sum(sizes)) - 1) > len(sizes) / 200
    ):
        hint = "give every stratum a number of items, or shares that add up to 100%"
        raise ReviewplanError("the strata do not make up one population", hint)
    rows = tuple(
        Stratum(
            str(number), None if counted else Fraction(size), int(size) if counted else None, Effort(reviews)
        )
        for number, (size, reviews) in enumerate(allocation, 1)
    )
    population = replace(plan.population, items=None) if counted else plan.population
    return replace(plan, review=None, population=population, strata=Strata((), rows))
