"""Works a run's sample out again from its seed and plan, and says where the stored one differs.

A seal shows a careless edit. These checks also hold against someone who works out new seals.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reviewplan.base.wording import listing
from reviewplan.plan.digest import plan_digest, rubric_digest
from reviewplan.review.assignment import assign, hand_on, item_key
from reviewplan.review.model import Run


@dataclass(frozen=True, slots=True)
class Check:
    subject: str
    status: Literal["passed", "failed", "skipped"]
    message: str
    hint: str = ""


def inconsistencies(run: Run) -> Iterator[str]:
    draw, plan = run.draw, run.plan
    if (plan_digest(plan), rubric_digest(plan)) != (draw.plan_digest, draw.rubric_digest):
        yield "sampling.json holds another plan than the one that draw.json names"
    if not plan.seed_is_announced and draw.seed != plan.seed:
        yield f"draw.json has the seed {draw.seed}, and the plan has {plan.seed}"
    if forged := [item.id for item in run.sample if item.key != item_key(draw.seed, draw.run, item.id)]:
        yield f"sample.jsonl has keys that the seed does not give, for {listing(forged, most=3)}"
    if Counter(item.stratum for item in run.sample) != Counter(
        {one.name: one.sample_size for one in draw.strata}
    ):
        yield "sample.jsonl has other counts for its strata than draw.json"
    if hand_on(assign(run.sample, draw.reviewers, plan.double_code), draw.handovers) != run.sample:
        yield "sample.jsonl has codes or reviewers that its keys do not give"
