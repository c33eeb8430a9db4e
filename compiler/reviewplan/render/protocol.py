"""The protocol: what reviewers do, and why."""

from reviewplan.base.wording import stated_percent
from reviewplan.design import margins
from reviewplan.design.cells import effort_of
from reviewplan.design.goals import method_half_width
from reviewplan.design.model import Design
from reviewplan.plan.conditions import condition_text
from reviewplan.plan.digest import plan_digest
from reviewplan.plan.model import Kind
from reviewplan.plan.phrases import effort_text
from reviewplan.render.environment import render

QUESTIONS: dict[Kind, str] = {
    "eval_questions": "Is this question valid and answerable, with the right key and the right category?",
    "eval_results": "Is the model's output correct and grounded?",
    "test_cases": "Does this test check the right behaviour, and can its verdict be trusted?",
    "test_results": "Do the logs, screenshots and environment bear out the recorded outcome?",
    "production_output": "Is this output acceptable by the rubric?",
}

GUIDANCE: dict[Kind, str] = {
    "eval_questions": "Judge the question and its key. How any model answered it does not matter here.",
    "eval_results": "Judge the output, and not the question that it answers or the score that a grader gave it. "
    "An output that errored or was cut off is rated like any other.",
    "test_cases": "Judge the test itself. Whether it passed last time does not matter here.",
    "test_results": "Judge the record, and not the code under test: a real failure, rightly recorded, is acceptable.",
    "production_output": "Judge what the user received. An output that errored or was cut off is rated like any other.",
}

_KINDS: dict[Kind, str] = {
    "eval_questions": "eval questions",
    "eval_results": "eval results",
    "test_cases": "test cases",
    "test_results": "test results",
    "production_output": "production output",
}


def protocol(design: Design) -> str:
    plan = design.plan
    kind = plan.population.kind
    normal = plan.sizing == "approximate" and not plan.is_triage
    parts = margins.reviewed_parts(design)
    # The exact interval over several strata loads NumPy, and the default method's own bound holds without it.
    bounded = plan.sizing == "conservative" and len(parts) > 1 and not plan.is_triage
    return render(
        f"protocol/{plan.purpose}.md.j2",
        design=design,
        plan=plan,
        population=plan.population,
        kind=_KINDS[kind],
        question=QUESTIONS[kind],
        guidance=GUIDANCE[kind],
        confidence=plan.confidence and stated_percent(plan.confidence),
        bounded=bounded,
        half_width=margins.with_unreviewed(design, method_half_width(plan, parts))
        if bounded
        else margins.overall_half_width(design),
        normal_margin=method_half_width(plan, parts) if normal else None,
        unreviewed=margins.unreviewed_share(design),
        spare=margins.failures_to_spare(design),
        rows={row.name: row for row in plan.strata.rows} if plan.strata else {},
        digest=plan_digest(plan),
        margins=margins,
        effort=lambda row=None: effort_text(effort_of(plan.strata, row)),
        condition_text=condition_text,
    )
