"""Rules on waivers. They run last, as they need to know what else has fired."""

from collections.abc import Iterator

from reviewplan.base.names import closest
from reviewplan.base.wording import listing
from reviewplan.rules.case import Case
from reviewplan.rules.registry import RULES, Finding, rule


@rule("error", clause=2)
def invalid_waiver(case: Case) -> Iterator[Finding]:
    """`waive` names no rule, names one that cannot be waived, or gives no reason.

    Warnings can be waived, and so can two errors that sometimes have a good excuse. Waiving any other would
    leave a report that cannot mean what it says.

    Refused:
        waive over-budget "We will find the time."
    Accepted:
        double_code 5%
        waive low-double-coding "Agreement was 96% over the last eight runs."
    """
    waivable = [name for name, known in RULES.items() if known.waivable]
    for waiver in case.plan.waivers:
        topic = f"waive {waiver.rule}"
        if waiver.rule not in RULES:
            guess = closest(waiver.rule, waivable)
            hint = f"did you mean `{guess}`?" if guess else f"these can be waived: {listing(waivable)}"
            yield Finding(case.at(topic), f"there is no rule called `{waiver.rule}`", hint)
        elif waiver.rule not in waivable:
            hint = f"remove this line; `reviewplan explain {waiver.rule}` says how to meet the rule"
            yield Finding(
                case.at(topic), f"`{waiver.rule}` cannot be waived", hint, fix=case.rewrite(topic, "")
            )
        elif not waiver.reason.strip():
            yield Finding(case.at(topic), "this waiver gives no reason", "say why: the report will print it")


@rule("warning", clause=2)
def unused_waiver(case: Case) -> Iterator[Finding]:
    """`waive` names a rule that does not fire.

    The report prints every waiver, and a stale one would hide the problem if it came back.

    Warned of:
        double_code 10%
        waive low-double-coding "We were short of people."
    Accepted:
        double_code 10%
    """
    if case.draft.damaged or case.design is None or case.design.unmet:
        return
    for waiver in case.plan.waivers:
        known = RULES.get(waiver.rule)
        if not known or not known.waivable or waiver.rule in case.fired | {"unused-waiver"}:
            continue
        if not (known.at_draw and case.design.provisional):
            topic = f"waive {waiver.rule}"
            message = f"`{waiver.rule}` does not fire, so there is nothing to waive"
            yield Finding(case.at(topic), message, "remove this line", fix=case.rewrite(topic, ""))
