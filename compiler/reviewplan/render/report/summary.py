"""The sentences that open a report, and its list of deviations. All return Markdown."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from reviewplan.base.wording import Rounding, listing, percent, plural, stated_percent
from reviewplan.plan.model import Plan
from reviewplan.render.environment import render
from reviewplan.render.markdown import markdown_text
from reviewplan.render.report.phrases import how_fully_reviewed, shares, stratum_names
from reviewplan.review.gates import PAIRS_TO_JUDGE, owed_work
from reviewplan.review.results import ClaimResult, CriticalItem, Overall, Results


def headline(results: Results) -> str:
    overall = results.overall
    if overall.unrated:
        return f"Incomplete: {overall.unrated:,} unrated"
    if overall.estimate is None:
        return f"{overall.unacceptable:,} of {plural(overall.sampled, 'chosen item')} failed"
    known = shares(overall).items()
    return ", ".join(f"{share} {name}" for name, share in known if name != "unknown" or overall.unknown_share)


def bounds(overall: Overall) -> str:
    lower, upper = overall.lower or 0, overall.upper or 0
    if lower == upper:
        return f"{shares(overall)['acceptable']}, with no margin, as {how_fully_reviewed(overall)}"
    return f"between {percent(lower, 'down')} and {percent(upper, 'up')}"


def claim_sentence(plan: Plan, claim: ClaimResult) -> str:
    return render("report/claim-sentence.md.j2", claim=plan.claim, verdict=claim.verdict).strip()


def claim_bound(claim: ClaimResult, overall: Overall, confidence: Fraction) -> str:
    if overall.is_census and claim.lower == claim.upper:
        return "Every item was reviewed, so the rate is known."
    least, most = _beside(claim.limit, claim.lower, "down"), _beside(claim.limit, claim.upper, "up")
    worst, best = (most, least) if claim.side == "unacceptable" else (least, most)
    level = stated_percent(confidence)
    return f"At worst {worst} are {claim.side}, and at best {best} (one-sided {level} bounds)."


def _beside(limit: float, bound: float, rounding: Rounding) -> str:
    """A bound with enough digits that rounding does not take it to the limit, or past it."""
    exact_limit, exact_bound = Fraction(str(limit)), Fraction(str(bound))
    for places in range(1, 11):
        text = percent(bound, rounding, places)
        if (Fraction(text[:-1]) / 100 - exact_limit) * (exact_bound - exact_limit) > 0 or bound == limit:
            break
    return text


def fate(failure: CriticalItem) -> str:
    """What became of a critical failure, in a word or two."""
    if failure.standing:
        return failure.disposition or "still open"
    return "overruled" if "overruled" in failure.criteria.values() else "withdrawn"


def critical_count(results: Results) -> str:
    count = len(results.critical_failures)
    if count:
        return plural(count, "critical failure")
    if results.uncounted_critical:
        return "No counted critical failures"
    return "No critical failures so far" if results.overall.unrated else "No critical failures"


def unjudged_critical(plan: Plan, results: Results) -> str:
    return listing(
        f"“{markdown_text(found.name)}” on {plural(found.unknown, 'item')}"
        for criterion, found in zip(plan.rubric, results.criteria, strict=True)
        if criterion.critical and found.unknown
    )


def critical_summary(plan: Plan, results: Results) -> str:
    unjudged = unjudged_critical(plan, results)
    return _critical_status(results) + (f" Reviewers could not judge {unjudged}." if unjudged else "")


def _critical_status(results: Results) -> str:
    fates = Counter(map(fate, results.critical_failures))
    partial = not results.overall.is_census
    if not fates:
        return "That does not rule them out beyond the sample." if partial else "Every item is in the sample."
    order = ("still open", "fixed", "tracked", "accepted", "overruled", "withdrawn")
    counts = listing(f"{fates[name]:,} {name}" for name in order if fates[name])
    return f"[Status](#critical-failures): {counts}.{' There may be more beyond the sample.' * partial}"


def cautions(results: Results) -> Iterator[str]:
    """What a reader must know before relying on the headline, the gravest first."""
    agreement = results.agreement
    if agreement.is_low:
        share = "" if results.purpose == "triage" else f" ({percent(agreement.observed or 0)})"
        reading = (
            "so the rubric needs work" if agreement.pairs >= PAIRS_TO_JUDGE else "though the pairs are few"
        )
        yield (
            f"Agreement is low: reviewers gave the same verdict on only {agreement.agreed:,} of "
            f"{plural(agreement.pairs, 'pair')} of ratings{share}, {reading}."
        )
    if ids := results.uncounted_critical:
        yield (
            "A rating that does not count reports a critical failure: look at "
            f"{listing(map(markdown_text, ids), most=5)} in the findings."
        )
    if tries := results.earlier_tries:
        yield f"This is not the first sample of these items: run {markdown_text(tries[0])} came before it."
    if not results.registered:
        yield "The draw is unregistered, so nothing shows that the plan came before the data."
    if not results.complete:
        yield f"The review still lacks {owed_work(results.progress)}."
    if results.purpose == "measurement" and (unreviewed := results.unreviewed):
        count = sum(stratum.population for stratum in unreviewed)
        yield (
            f"No one reviewed {stratum_names(unreviewed)}, so {percent(count / results.overall.population)} "
            f"of the population ({plural(count, 'item')}) counts as unknown."
        )
    if count := len(deviations(results)):
        yield f"The report lists [{plural(count, 'deviation')} from the plan](#deviations-from-the-plan)."
    if results.waivers:
        yield f"The plan [waives {plural(len(results.waivers), 'rule')}](#waivers) of the review standard."


def deviations(results: Results) -> list[str]:
    return [*map(markdown_text, results.deviations), *_of_other_runs(results), *_of_ratings(results)]


def _of_other_runs(results: Results) -> Iterator[str]:
    if not results.registered:
        yield "The draw was unregistered: no commit held the plan when the sample was drawn."
    for other in results.other_runs:
        name, when = markdown_text(other.run), "before" if other.earlier else "after"
        drew = f"drew from the same population {when} this one" if other.same_population else "came earlier"
        if other.void is None:
            yield f"Run {name} {drew}."
        else:
            yield f"Run {name} {drew}, and was declared void (“{markdown_text(other.void)}”)."


def _of_ratings(results: Results) -> Iterator[str]:
    if count := results.progress.stand_ins:
        yield f"Someone other than the assigned reviewer gave {plural(count, 'counted rating')}."
    if count := results.progress.uncounted:
        yield f"Kept on record and not counted: {plural(count, 'rating')} beyond those planned."
    for change in results.changed_verdicts:
        yield (
            f"Replaced ratings changed {plural(change.count, 'verdict')} from {change.before} to "
            f"{change.after}. Agreement uses the ratings as first given."
        )
