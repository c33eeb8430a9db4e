"""The edit that sizes a plan for the rate that a run measured."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.base.wording import stated_percent
from reviewplan.design.cells import declared_population, effort_of
from reviewplan.design.goals import claim_limit
from reviewplan.design.model import Design
from reviewplan.design.solve import solve, stated_unreviewed_share
from reviewplan.plan.draft import unwritten
from reviewplan.plan.model import Plan
from reviewplan.review.results import NextPlan, Overall, Tally
from reviewplan.rules.checking import check

_STRATA_TO_SOLVE = 12
_NEGLIGIBLE_SAMPLE = 20
"""A population this many times its sample needs about as many reviews as an unlimited one."""


def next_plan(plan: Plan, overall: Overall, strata: Sequence[Tally]) -> NextPlan | None:
    """None until there is a rate. The edited plan is solved and checked by the rules that `compile` applies."""
    if not (expected := _expected(overall, strata)):
        return None
    sizing = "exact" if plan.sizing == "conservative" else plan.sizing
    edited = replace(plan, sizing=sizing, expected=expected, review=None)
    checked = check(unwritten(_quick_to_solve(edited)))
    assert checked.design
    design = _as_drawn(checked.design, overall.population)
    before, after = _lines(plan), _lines(edited)
    return NextPlan(
        remove=_without(before, after),
        add=_without(after, before),
        sample_size=min(design.sample_size, overall.population),
        provisional=design.provisional,
        errors=tuple(dict.fromkeys(d.rule for d in checked.diagnostics if d.severity == "error")),
        warnings=tuple(dict.fromkeys(d.rule for d in checked.diagnostics if d.severity == "warning")),
    )


def _quick_to_solve(plan: Plan) -> Plan:
    """An exact size over many strata takes seconds. Without their sizes, the plan gets a provisional one.

    That will do unless a rule could refuse the plan over the difference.
    """
    if not plan.strata or len(plan.strata.rows) <= _STRATA_TO_SOLVE:
        return plan
    unreviewed, whole = stated_unreviewed_share(plan), declared_population(plan)
    if plan.claim and not claim_limit(plan, unreviewed):
        # It is refused whatever its size, so the quickest method will do.
        return replace(plan, sizing="conservative")
    rows = tuple(replace(row, share=None, items=None) for row in plan.strata.rows)
    each = plan.strata.each and replace(plan.strata.each, share=None, items=None)
    population = replace(plan.population, items=whole and max(round(whole * (1 - unreviewed)), 1))
    unsized = replace(plan, population=population, strata=replace(plan.strata, rows=rows, each=each))
    efforts = [effort_of(plan.strata, row) for row in plan.strata.rows]
    constrained = plan.budget or any(effort.exactly or effort.unreviewed for effort in efforts)
    if not constrained and solve(unsized).sample_size <= limits.SAMPLE // 2:
        return unsized
    if check(unwritten(unsized)).has_errors:
        return unsized
    # One try at the largest sample allowed shows that the search would end within it.
    affordable = math.floor(plan.budget / (1 + plan.double_code)) if plan.budget else limits.SAMPLE
    largest = solve(replace(plan, review=min(affordable, limits.SAMPLE)))
    return plan if largest.unmet or largest.sample_size > affordable else unsized


def _as_drawn(design: Design, found: int) -> Design:
    """A plan that gives no size is compiled as unlimited, and the draw then takes fewer of a small population."""
    plan = design.plan
    if design.population or found > _NEGLIGIBLE_SAMPLE * design.sample_size:
        return design
    return solve(_quick_to_solve(replace(plan, population=replace(plan.population, items=found))))


def _expected(overall: Overall, strata: Sequence[Tally]) -> Fraction | None:
    """The rate in the reviewed strata, kept one review clear of either end, and rounded up to two digits.

    It takes in unknown verdicts, since they count against a claim as failures do.
    """
    if overall.estimate is None or overall.unknown == overall.sampled:
        return None
    reviewed = [s for s in strata if s.sampled]
    failing = sum(Fraction(s.population * (s.sampled - s.acceptable), s.sampled) for s in reviewed)
    one_review = Fraction(1, max(overall.sampled, 2))
    rate = min(max(Fraction(failing, sum(s.population for s in reviewed)), one_review), 1 - one_review)
    unit = Fraction(1, 100)
    while min(rate, 1 - rate) < 10 * unit:
        unit /= 10
    return math.ceil(rate / unit) * unit


def _lines(plan: Plan) -> list[str]:
    lines = [f"review {plan.review}"] if plan.review else []
    if plan.sizing != "conservative":
        lines.append(f"sizing {plan.sizing}")
    if plan.expected:
        lines.append(f"expect {stated_percent(plan.expected)} unacceptable")
    return lines


def _without(lines: Sequence[str], others: Sequence[str]) -> tuple[str, ...]:
    return tuple(line for line in lines if line not in others)
