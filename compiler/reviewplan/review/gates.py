"""Why a run should not pass a release gate. No reason means that it passes."""

from reviewplan.base.wording import listing, plural
from reviewplan.review.results import Progress, Results

PAIRS_TO_JUDGE = 25
"""With fewer pairs, low agreement may be luck, so it is reported but stops nothing."""


def owed_work(progress: Progress) -> str:
    """Such as "3 first ratings and 1 decision"."""
    return listing(plural(task.owed, name) for name, task in progress.tasks.items() if task.owed)


def against_completeness(results: Results) -> list[str]:
    return [] if results.complete else [f"the review still lacks {owed_work(results.progress)}"]


def against_claim(results: Results) -> list[str]:
    reasons = []
    if not results.claim:
        reasons.append("the plan made no claim when this run was drawn")
    elif results.claim.verdict != "supported":
        reasons.append(f"the claim is {results.claim.verdict}")
    agreement = results.agreement
    if agreement.is_low and agreement.pairs >= PAIRS_TO_JUDGE:
        reasons.append(
            f"reviewers agreed on only {agreement.agreed:,} of {agreement.pairs:,} pairs: 75% or less"
        )
    if tries := results.earlier_tries:
        reasons.append(f"run {tries[0]} drew from the same population first, and only that run can pass")
    return reasons
