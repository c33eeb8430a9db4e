"""Rules on who rates, and how often twice."""

import math
from collections.abc import Iterator
from fractions import Fraction

from reviewplan.base.names import name_key
from reviewplan.base.wording import listing, plural, stated_percent
from reviewplan.plan.model import Plan
from reviewplan.rules.case import Case
from reviewplan.rules.registry import Finding, rule

USUAL_DOUBLE_CODING = Fraction(1, 10)


@rule("error", clause=11, reads="reviewers")
def too_few_reviewers(case: Case) -> Iterator[Finding]:
    """Items are double-coded, and one reviewer is named.

    Rating an item twice yourself shows only that you remember it.

    Refused:
        reviewers ana
    Accepted:
        reviewers ana, bo
    """
    if case.plan.double_code and len(case.plan.reviewers) == 1:
        yield Finding(
            case.at("reviewers"),
            f"{case.plan.reviewers[0]} cannot give both ratings of a double-coded item",
            "name a second reviewer, or remove this line and name them at the draw",
        )


@rule("waivable error", clause=11, reads="purpose double_code")
def no_double_coding(case: Case) -> Iterator[Finding]:
    """A measurement has `double_code 0%`.

    Without second ratings, nobody can tell whether the rate describes the items or the reviewer. If you waive
    this, the Review Confidence score is 0.

    Refused:
        double_code 0%
    Accepted:
        double_code 10%
    """
    if not case.plan.double_code and not case.plan.is_triage:
        yield _more_double_coding(case, "no item is rated twice, so agreement cannot be measured")


@rule("warning", clause=11, reads="purpose")
def low_double_coding(case: Case) -> Iterator[Finding]:
    """Fewer than 10% of the items are double-coded.

    A handful of pairs cannot show that a rubric is unclear.

    Warned of:
        double_code 2%
    Accepted:
        double_code 10%
    """
    if 0 < case.plan.double_code < USUAL_DOUBLE_CODING and not case.plan.is_triage:
        pairs = f" ({plural(case.design.double_coded, 'pair')})" if case.design else ""
        yield _more_double_coding(case, f"only {stated_percent(case.plan.double_code)} is rated twice{pairs}")


def _more_double_coding(case: Case, message: str) -> Finding:
    statement = f"double_code {stated_percent(USUAL_DOUBLE_CODING)}"
    hint = f"write `{statement}`"
    if design := case.design:
        more = math.ceil(USUAL_DOUBLE_CODING * design.sample_size) - design.double_coded
        hint += f", which takes {plural(more, 'more rating')}"
    return Finding(case.at("double_code"), message, hint, fix=case.rewrite("double_code", statement))


@rule("warning", clause=3, reads="purpose")
def shared_reviewers(case: Case) -> Iterator[Finding]:
    """One person is on a triage plan and a measurement plan of the same source, anywhere in the repository.

    Someone who spends the day on the worst items comes to judge ordinary ones differently.

    Warned of:
        population production_output "Replies" { source "replies.csv" }
        reviewers ana, bo
        # In another plan:
        purpose triage
        population production_output "Replies" { source "replies.csv" }
        review 50
        reviewers ana
    Accepted:
        population production_output "Replies" { source "replies.csv" }
        reviewers ana, bo
        # In another plan:
        purpose triage
        population production_output "Replies" { source "replies.csv" }
        review 50
        reviewers eli
    """
    if not (people := _people(case.plan)):
        return
    for file, other in case.neighbours(case.plan):
        if both := [name for key, name in people.items() if key in _people(other)]:
            yield Finding(
                case.at("reviewers", "adjudicator"),
                f"{listing(both)} also {'rates' if len(both) == 1 else 'rate'} this source "
                f"for {other.purpose}, in {file}",
                "give the two plans different people",
            )


def _people(plan: Plan) -> dict[str, str]:
    return {name_key(name): name for name in (*plan.reviewers, plan.adjudicator) if name}
