"""Parts of a plan in words."""

from reviewplan.base.wording import plural, stated_percent, stated_points
from reviewplan.plan.model import Claim, Detect, Effort


def effort_text(effort: Effort) -> str:
    if effort.exactly:
        return f"exactly {plural(effort.exactly, 'review')}"
    if effort.at_least:
        return f"at least {plural(effort.at_least, 'review')}"
    if effort.half_width:
        return f"at least enough for {stated_points(effort.half_width)}"
    if effort.unreviewed:
        return f"not reviewed ({effort.unreviewed})"
    return "every item" if effort.census else "in proportion to its size"


def claim_text(claim: Claim) -> str:
    return (
        f"{claim.side} {'below' if claim.side == 'unacceptable' else 'above'} {stated_percent(claim.limit)}"
    )


def detect_text(detect: Detect) -> str:
    before, after, power = map(stated_percent, (detect.before, detect.after, detect.power))
    return f"{before} to {after} {detect.side} at {power} power"
