from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from reviewplan.base import limits
from reviewplan.base.wording import percent, plural, points, stated_percent, stated_points
from reviewplan.cli.parameters import Count, Percentage, StratumAllocation
from reviewplan.cli.terminal import example, format_option, say, say_json, table
from reviewplan.design.cells import declared_population
from reviewplan.design.comparison import USUAL_POWER, Purchase
from reviewplan.plan.model import TIERS, Claim, Detect, Plan
from reviewplan.plan.phrases import claim_text, detect_text
lazy from reviewplan.app.size import Sizes, size

_NOTES = """\
conservative  holds whatever the rate; the default
exact         the fewest reviews whose exact interval meets the target; write `sizing exact`
approximate   the textbook normal formula, which can fall short; not allowed under a tier"""


@click.command(
    "size",
    epilog=example(
        "reviewplan size reviews/support.rplan",
        "reviewplan size --tier moderate --items 20000 --expect 5%",
        "reviewplan size --reviews 300",
        "reviewplan size --stratum 70%:150 --stratum 30%:100",
    ),
)
@click.argument("path", metavar="[PLAN]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--tier", type=click.Choice(list(TIERS), case_sensitive=False), help="Without a plan: moderate."
)
@click.option("--precision", "half_width", type=Percentage(high=50), help="The half-width, such as 3pp.")
@click.option("--confidence", type=Percentage(low=50, closed=True), help="Such as 95%.")
@click.option("--items", type=Count(), metavar="N", help="The population's size. Unlimited if not given.")
@click.option("--expect", "expected", type=Percentage(), help="The expected unacceptable rate.")
@click.option("--claim", type=Percentage(), help="A limit to show that the unacceptable rate is below.")
@click.option("--detect", type=Percentage(), nargs=2, help="Two unacceptable rates to tell apart.")
@click.option("--power", type=Percentage(low=50, closed=True), help="For --detect. 80% if not given.")
@click.option("--double-code", type=Percentage(high=101, closed=True), help="Without a plan: 10%.")
@click.option("--reviews", "review", type=Count(limits.SAMPLE), metavar="N", help="Say what this count buys.")
@click.option(
    "--stratum", "allocation", type=StratumAllocation(), multiple=True, help="One for each stratum."
)
@format_option
def command(
    path: Path | None,
    claim: Fraction | None,
    detect: tuple[Fraction, Fraction] | None,
    power: Fraction | None,
    output_format: str,
    **options: Any,
) -> None:
    """Compare the sizing methods, and say what a count buys.

    Options replace what the PLAN says, so you can try a change before you write it.
    """
    if options["tier"] and (options["half_width"] or options["confidence"]):
        raise click.UsageError("a tier sets the precision and the confidence: give it or them")
    if detect and detect[0] == detect[1]:
        raise click.UsageError("--detect needs two different rates")
    if power and not detect:
        raise click.UsageError("--power goes with --detect")
    if (options["double_code"] or 0) > 1:
        raise click.UsageError("--double-code cannot pass 100%")
    sizes = size(
        path,
        claim=Claim("unacceptable", claim) if claim else None,
        detect=Detect("unacceptable", *detect, power or USUAL_POWER) if detect else None,
        **options,
    )
    if output_format == "json":
        plan = sizes.plan
        target = {"half_width": plan.half_width, "confidence": plan.confidence, "expected": plan.expected}
        say_json(
            target | {"population": declared_population(plan), "methods": sizes.methods, "buys": sizes.bought}
        )
    else:
        say(_as_text(sizes))


def _as_text(sizes: Sizes) -> str:
    rows = [["Method", "Reviews", "Second ratings", "Ratings", "Exact interval"]]
    for row in sizes.methods:
        if row.sample_size is None:
            rows.append([row.method, f"over {limits.SAMPLE:,}", "", "", ""])
        else:
            counts = (f"{count:,}" for count in (row.sample_size, row.double_coded, row.ratings))
            rows.append([row.method, *counts, points(row.exact_half_width or 0)])
    sections = [_target(sizes.plan), table(rows), _NOTES]
    return "\n\n".join(sections + (_bought(sizes.plan, sizes.bought) if sizes.bought else []))


def _target(plan: Plan) -> str:
    assert plan.half_width and plan.confidence
    items = declared_population(plan)
    facts = [
        f"{stated_points(plan.half_width)} at {stated_percent(plan.confidence)} confidence"
        + f" (tier {plan.tier})" * bool(plan.tier),
        plural(items, "item") if items else "an unlimited population",
        f"expecting {stated_percent(plan.expected)} unacceptable" if plan.expected else "any rate",
    ]
    facts += [f"claim {claim_text(plan.claim)}"] if plan.claim else []
    facts += [f"detect {detect_text(plan.detect)}"] if plan.detect else []
    return f"Target: {'; '.join(facts)}"


def _bought(plan: Plan, bought: Purchase) -> list[str]:
    lines = [
        click.style(f"What {plural(bought.sample_size, 'review buys', 'reviews buy')}", bold=True),
        f"  An exact interval of {points(bought.exact_half_width or 0)} "
        f"(conservative {points(bought.conservative_half_width)}, "
        f"approximate {points(bought.approximate_half_width)}).",
        f"  With no failures, at most {percent(bought.bound_with_no_failures, 'up')} are unacceptable (one-sided).",
    ]
    if bought.detectable_to and bought.exact_half_width:
        change = f"{stated_percent(bought.detectable_from)} to {stated_percent(bought.detectable_to)}"
        lines.append(
            f"  Two runs show a rise from {change} unacceptable {stated_percent(USUAL_POWER)} of the time."
        )
    if plan.claim and bought.failures_to_spare is None:
        lines.append("  The claim would not be supported even with no failures.")
    elif plan.claim and not bought.failures_to_spare:
        lines.append("  The claim is supported only if there are no failures.")
    elif plan.claim:
        lines.append(
            f"  The claim is supported with up to {plural(bought.failures_to_spare or 0, 'failure')}."
        )
    if len(bought.strata) == 1:
        return ["\n".join(lines)]
    rows = [
        [
            stratum.name,
            percent(stratum.share) if stratum.share else "",
            f"{stratum.sample_size:,}",
            "" if stratum.exact_half_width is None else points(stratum.exact_half_width),
        ]
        for stratum in bought.strata
    ]
    return ["\n".join(lines), table([["Stratum", "Share", "Reviews", "Exact interval"], *rows])]
