"""From a run to its results."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from fractions import Fraction

import msgspec

from reviewplan.base.records import digest
from reviewplan.plan.model import Criterion, Plan
from reviewplan.review.model import Run
from reviewplan.review.next_plan import next_plan
from reviewplan.review.rates import claim_result, overall_result, stratum_counts, stratum_result
from reviewplan.review.results import (
    FORMAT,
    METHOD,
    Agreed,
    AgreementResult,
    ChangedVerdicts,
    CriterionResult,
    CriticalItem,
    OtherRun,
    Progress,
    Results,
    Task,
    stored,
    stored_bounds,
)
from reviewplan.review.score import score
from reviewplan.review.verdicts import Counted, ItemState
from reviewplan.stats.agreement import agreement


def analyse(run: Run, states: Sequence[ItemState], others: Sequence[OtherRun] = ()) -> Results:
    plan, draw = run.plan, run.draw
    counts = stratum_counts(run, states)
    overall = overall_result(counts, plan.confidence)
    strata = tuple(stratum_result(*pair, plan.confidence) for pair in zip(draw.strata, counts, strict=True))
    counted = [place for state in states for place in state.counted]
    progress, registered = _progress(states, counted), draw.commit is not None
    return Results(
        format=FORMAT,
        method=METHOD,
        inputs_digest=_inputs_digest(run),
        plan=draw.plan,
        run=draw.run,
        purpose=plan.purpose,
        plan_digest=draw.plan_digest,
        rubric_digest=draw.rubric_digest,
        confidence=float(plan.confidence) if plan.confidence else None,
        complete=not any(task.owed for task in progress.tasks.values()),
        overall=overall,
        claim=claim_result(plan.claim, counts, plan.confidence) if plan.claim and plan.confidence else None,
        score=score(plan.half_width, overall, strata, progress, registered) if plan.half_width else None,
        critical_failures=tuple(_critical_item(state) for state in states if state.critical),
        uncounted_critical=tuple(state.item.id for state in states if state.uncounted_critical),
        strata=strata,
        criteria=_criteria(plan.rubric, states, counted),
        agreement=_agreement(plan, states),
        progress=progress,
        reviewers=dict(sorted(Counter(place.rating.reviewer for place in counted).items())),
        changed_verdicts=_changes([*counted, *(state.decision for state in states if state.decision)]),
        registered=registered,
        deviations=draw.deviations,
        waivers=dict(map(astuple, plan.waivers)),
        other_runs=tuple(others),
        next_plan=None if progress.decisions.owed else next_plan(plan, overall, strata),
    )


def _inputs_digest(run: Run) -> str:
    """Of the plan, the draw, the sample and the ratings: their meaning, and not their files' bytes."""
    inputs = (
        digest((run.plan, run.draw)),
        [(item.id, item.item, item.stratum, item.key, item.reviewers) for item in run.sample],
        [(line.id, line.reviewer, line.levels, line.disposition, line.ticket) for line in run.ratings],
    )
    return hashlib.sha256(msgspec.json.encode(inputs, order="deterministic")).hexdigest()


def _progress(states: Sequence[ItemState], counted: Sequence[Counted]) -> Progress:
    return Progress(
        first_ratings=_task(state.places[0] for state in states),
        second_ratings=_task(place for state in states for place in state.places[1:]),
        decisions=_task(state.decision for state in states if state.disputed),
        dispositions=_task(s.disposition for s in states if s.critical and s.failed_critically),
        stand_ins=sum(not place.as_assigned for place in counted),
        uncounted=sum(state.uncounted for state in states),
    )


def _task(answers: Iterable[object]) -> Task:
    given = Counter(answer is not None for answer in answers)
    return Task(done=given[True], owed=given[False])


def _critical_item(state: ItemState) -> CriticalItem:
    item = state.item
    return CriticalItem(
        item.id, item.stratum, dict(state.critical), state.failed_critically, state.disposition, state.ticket
    )


def _criteria(
    rubric: Sequence[Criterion], states: Sequence[ItemState], counted: Sequence[Counted]
) -> tuple[CriterionResult, ...]:
    rated = [state.outcomes for state in states if state.verdict]
    results = []
    for index, criterion in enumerate(rubric):
        items = Counter(outcomes[index] for outcomes in rated)
        given = Counter(place.rating.levels[criterion.name] for place in counted)
        levels = {level.name: 0 for level in criterion.choices} | dict(sorted(given.items()))
        results.append(
            CriterionResult(
                criterion.name, items["pass"], items["fail"], items["unknown"], items[None], levels
            )
        )
    return tuple(results)


def _agreement(plan: Plan, states: Sequence[ItemState]) -> AgreementResult:
    pairs = [(both[0].first, both[1].first) for state in states if len(both := state.counted) == 2]
    on_verdict = _agreed([(one.verdict, other.verdict) for one, other in pairs], plan.confidence)
    criteria = {
        criterion.name: _agreed(
            [(one.outcomes[i], other.outcomes[i]) for one, other in pairs], plan.confidence
        )
        for i, criterion in enumerate(plan.rubric)
    }
    return AgreementResult(**asdict(on_verdict), criteria=criteria)


def _agreed(pairs: Sequence[tuple[str | None, str | None]], confidence: Fraction | None) -> Agreed:
    """Triage has no confidence, and gets no interval."""
    found = agreement([(str(one), str(other)) for one, other in pairs], confidence or 0.95)
    lower = upper = None
    if confidence and found.lower is not None and found.upper is not None:
        lower, upper = stored_bounds(found.lower, found.upper, places=6)
    observed, kappa, ac1, alpha = (
        None if figure is None else stored(figure)
        for figure in (found.observed, found.kappa, found.ac1, found.alpha)
    )
    agreed = sum(one == other for one, other in pairs)
    return Agreed(found.pairs, agreed, observed, lower, upper, kappa, ac1, alpha, found.reason)


def _changes(counted: Iterable[Counted]) -> tuple[ChangedVerdicts, ...]:
    moves = Counter(
        (before, after)
        for place in counted
        if (before := place.first.verdict) and (after := place.now.verdict) and before != after
    )
    return tuple(ChangedVerdicts(*move, count) for move, count in sorted(moves.items()))
