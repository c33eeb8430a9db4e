"""Rules on whether the sample is large enough for what the plan wants to say."""

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from reviewplan.base import limits
from reviewplan.base.diagnostics import Fix
from reviewplan.base.wording import listing, percent, plural, points, stated_percent, stated_points
from reviewplan.design.cells import declared_population
from reviewplan.design.goals import claim_limit, method_half_width, precision_size
from reviewplan.design.margins import reviewed_parts, unreviewed_share
from reviewplan.design.model import Design
from reviewplan.design.solve import solve, stated_unreviewed_share
from reviewplan.plan.model import TIERS, Plan
from reviewplan.rules.case import Case
from reviewplan.rules.registry import Finding, rule
from reviewplan.stats.sizing import Part, approximate_half_width, exact_size
lazy from reviewplan.design.variations import needed_total, unfixed


@rule("error", clause=5)
def percentage_policy(case: Case) -> Iterator[Finding]:
    """The sample is a share of the traffic.

    Precision comes from how many items are reviewed, and hardly at all from how many there are. 1% is 20
    reviews of a small population, which says almost nothing, and 20,000 of a large one, which wastes most.

    Refused:
        review 1%
    Accepted:
        tier moderate
    """
    plan, design, source = case.plan, case.design, case.draft.source
    for node, share, stratum in case.draft.percentages:
        solved = next((s for s in design.strata if s.name == stratum), None) if design else None
        items = declared_population(plan) if stratum is None else solved and solved.population
        shown = [items] if items else [2_000, 2_000_000]
        label = "; ".join(_buys(math.ceil(share * size), size, plan.confidence) for size in shown)
        if stratum is None and design and design.sample_size and not plan.is_triage:
            target = f"tier {plan.tier}" if plan.tier else "the precision"
            hint, written = f"remove this line, and {target} solves to {design.sample_size:,} reviews", ""
        else:
            count = math.ceil(share * items) if items else solved.sample_size if solved else 50
            written = f"{node.kind} {min(count, limits.SAMPLE):_}"
            hint = f"write a count, such as `{written}`"
        fix = Fix(f"Change to {written}" if written else "Remove this", source.span(node), written)
        yield Finding(
            source.span(node.children[1]), "a share of traffic is not a sample size", hint, label, fix
        )


def _buys(reviews: int, items: int, confidence: Fraction | None) -> str:
    margin = approximate_half_width(
        [Part(Fraction(1), items, reviews)], confidence or TIERS["low"].confidence
    )
    about = f"±{margin * 100:.0f} points" if margin > 0.095 else points(margin)
    return f"{plural(reviews, 'review')} of {plural(items, 'item')}: about {about}"


@rule("error", clause=6, at_draw=True)
def sample_too_small(case: Case) -> Iterator[Finding]:
    """Fixed counts fall short of what the sizing method, the claim or `detect` needs.

    The report would promise a precision that the sample cannot give. The default method holds for any rate;
    `sizing exact` reaches the same precision with fewer reviews.

    Refused:
        tier moderate
        review 385
    Accepted:
        tier moderate
        sizing exact
        review 402
    """
    plan, design = case.plan, case.design
    if not design or not design.unmet or not 0 < design.sample_size <= limits.SAMPLE:
        return
    assert plan.half_width
    goals = {
        "precision": stated_points(plan.half_width),
        "claim": "the claim",
        "detect": "the change to detect",
    }
    message = f"{plural(design.sample_size, 'review is', 'reviews are')} too few for "
    message += listing(goals[goal] for goal in design.unmet)
    label = ""
    if "precision" in design.unmet:
        label = f"`sizing {plan.sizing}` gives {points(method_half_width(plan, reviewed_parts(design)))}"
    if case.drawn:
        yield Finding(case.at(), message, "raise the plan's fixed counts before the next run", label)
        return
    if plan.review and (needed := needed_total(plan)):
        hint, fix = (
            f"write `review {needed:_}`, or remove this line",
            case.rewrite("review", f"review {needed:_}"),
        )
    elif (freed := solve(unfixed(plan))).unmet or freed.sample_size > limits.SAMPLE:
        hint, fix = f"ask for less: this takes more than the limit of {limits.SAMPLE:,} reviews", None
    else:
        sizes = listing((f"{s.name} {s.sample_size:,}" for s in freed.strata if s.sample_size), most=6)
        hint = f"change the rows' `review` to `min`{' and remove the total' * bool(plan.review)}, "
        hint, fix = hint + f"which solves to {freed.sample_size:,} reviews ({sizes})", None
    if design.provisional and not plan.review:
        hint += ". If the rows do not name every item, add the row `otherwise`"
    if design.unmet == ("precision",) and plan.sizing == "conservative":
        hint += _exact_way_out(design)
    yield Finding(case.at("review", "strata"), message, hint, label, fix)


def _once_unfixed(plan: Plan) -> str:
    """What else must change for a size solved without the plan's fixed counts to apply."""
    steps = ["remove the plan's `review`"] * bool(plan.review)
    steps += ["change the rows' `review` to `min`"] * (unfixed(plan).strata != plan.strata)
    return f" if you also {listing(steps)}" if steps else ""


def _exact_way_out(design: Design) -> str:
    exact = replace(design.plan, sizing="exact")
    if not solve(exact).unmet:
        return f". With `sizing exact`, the {design.sample_size:,} are enough"
    needed = needed_total(exact) if exact.review else None
    return f". With `sizing exact` it takes {needed:,}" if needed else ""


@rule("error", clause=6, reads="target")
def approximate_tier(case: Case) -> Iterator[Finding]:
    """`sizing approximate` is used under a tier.

    A tier is a guarantee, and the normal approximation gives none: its 385 reviews can leave an exact interval
    wider than ±5 points, where 402 cannot.

    Refused:
        tier moderate
        sizing approximate
    Accepted:
        tier moderate
        sizing exact
    """
    plan = case.plan
    if plan.tier and plan.sizing == "approximate" and not plan.is_triage:
        half_width, confidence = TIERS[plan.tier]
        if case.design:
            size, exact = case.design.sample_size, solve(replace(unfixed(plan), sizing="exact")).sample_size
        else:
            size, exact = None, exact_size(half_width, confidence)
        yield Finding(
            case.at("sizing"),
            f"the normal approximation does not guarantee tier {plan.tier}'s {stated_points(half_width)}",
            f"write `sizing exact`, which guarantees it with {exact:,} reviews{_once_unfixed(plan)}, "
            f"or trade the tier for `precision ±{half_width * 100}pp at {stated_percent(confidence)}`",
            plural(size, "review") if size else "",
            None if _once_unfixed(plan) else case.rewrite("sizing", "sizing exact"),
        )


@rule("error", clause=11, reads="double_code", at_draw=True)
def over_budget(case: Case) -> Iterator[Finding]:
    """Reviews and second ratings together pass the budget.

    Second ratings are work too. Left out of the budget, they are what gets dropped.

    Refused:
        tier low
        budget 185 ratings
    Accepted:
        tier low
        budget 204 ratings
    """
    plan, design = case.plan, case.design
    if not (design and plan.budget and design.ratings > plan.budget and design.sample_size <= limits.SAMPLE):
        return
    affordable = math.floor(plan.budget / (1 + plan.double_code))
    hint = f"write `budget {design.ratings:_} ratings`, or cut the sample to {plural(affordable, 'review')}"
    if plan.confidence and affordable:
        half_width = method_half_width(plan, [Part(Fraction(1), design.population, affordable)])
        hint += f", which buys at best ±{math.ceil(half_width * 1000) / 10}pp"
    yield Finding(
        case.at("budget"),
        f"the plan takes {design.ratings:,} ratings, and the budget is {plan.budget:,}",
        hint,
        f"{plural(design.sample_size, 'review')} and {plural(design.double_coded, 'second rating')}",
        case.rewrite("budget", f"budget {design.ratings:_} ratings"),
    )


@rule("error", clause=9, reads="expect strata items", at_draw=True)
def unreachable_claim(case: Case) -> Iterator[Finding]:
    """The expected rate, or the unreviewed share, reaches the claim's limit.

    No sample is large enough to support a claim that the plan itself expects to be false. Every unreviewed
    item counts against a claim, as any of them may be unacceptable.

    Refused:
        expect 8% unacceptable
        claim unacceptable below 5%
    Accepted:
        expect 8% unacceptable
        claim unacceptable below 10%
    """
    plan = case.plan
    if plan.claim is None or plan.is_triage or case.share_gap:
        return
    unreviewed = unreviewed_share(case.design) if case.design else stated_unreviewed_share(plan)
    if unreviewed < 1 and claim_limit(plan, unreviewed) is None:
        causes = (
            [f"the plan expects {stated_percent(plan.expected)} to be unacceptable"] if plan.expected else []
        )
        causes += [f"{percent(unreviewed)} is unreviewed"] if unreviewed else []
        floor = unreviewed + (1 - unreviewed) * (plan.expected or 0)
        limit = (
            f"above {percent(floor)}" if plan.claim.side == "unacceptable" else f"below {percent(1 - floor)}"
        )
        yield Finding(
            case.at("claim"),
            f"no sample can support this claim: {listing(causes)}",
            f"move the limit well {limit}{', or review every stratum' * bool(unreviewed)}",
        )


@rule("warning", clause=7, reads="purpose")
def interval_reaches_zero(case: Case) -> Iterator[Finding]:
    """The target half-width is at least the expected rate.

    "5%, give or take 5 points" cannot tell a flawless system from one twice as bad as you expect.

    Warned of:
        precision ±5pp at 95%
        sizing exact
        expect 5% unacceptable
    Accepted:
        precision ±2pp at 95%
        sizing exact
        expect 5% unacceptable
    """
    plan = case.plan
    if not (plan.expected and plan.half_width and plan.confidence) or plan.is_triage:
        return
    if plan.half_width >= (rate := min(plan.expected, 1 - plan.expected)):
        statement = f"precision ±{stated_percent(rate / 2)[:-1]}pp at {stated_percent(plan.confidence)}"
        size = precision_size(plan, rate / 2, declared_population(plan))
        cost = f"about {size:,}" if size <= limits.SAMPLE else f"over {limits.SAMPLE:,}"
        yield Finding(
            case.at("expect"),
            f"an interval of {stated_points(plan.half_width)} around {stated_percent(rate)} reaches zero",
            f"aim for half the rate: `{statement}` takes {cost} reviews{_once_unfixed(plan)}",
            fix=None if _once_unfixed(plan) or size > limits.SAMPLE else case.rewrite("target", statement),
        )


@rule("warning", clause=15, reads="purpose")
def unused_expectation(case: Case) -> Iterator[Finding]:
    """`expect` changes no size.

    The default method sizes for the worst rate, whatever you expect. Under `sizing exact` a known rate saves
    reviews, and the report's interval holds even if the expectation is wrong.

    Warned of:
        tier moderate
        expect 10% unacceptable
    Accepted:
        tier moderate
        sizing exact
        expect 10% unacceptable
    """
    plan, design = case.plan, case.design
    if not (plan.expected and design) or design.unmet or (plan.claim and "unreachable-claim" in case.fired):
        return
    # Solving again would double the cost of the slowest plans, to learn what is plain.
    far_from_half = abs(plan.expected - Fraction(1, 2)) > 0.2
    if design.driver == "claim" or (
        plan.sizing == "exact" and design.driver == "precision" and far_from_half
    ):
        return
    without = solve(replace(plan, expected=None))
    if (without.strata, without.unmet) != (design.strata, design.unmet):
        return
    hint, fix = "remove this line", case.rewrite("expect", "")
    if plan.sizing == "conservative" and not plan.is_triage and not case.waives("unused-expectation"):
        exact = solve(replace(unfixed(plan), sizing="exact")).sample_size
        if (saving := design.sample_size - exact) > 0:
            hint = f"`sizing exact` would use it, and take {exact:,} reviews: {saving:,} fewer{_once_unfixed(plan)}"
            end = case.at("expect")
            end = end._replace(line=end.end_line, column=end.end_column)
            add = Fix("Add sizing exact", end, "\nsizing exact")
            fix = None if _once_unfixed(plan) else case.rewrite("sizing", "sizing exact") or add
    yield Finding(
        case.at("expect"), f"the sample is {design.sample_size:,} with or without this", hint, fix=fix
    )
