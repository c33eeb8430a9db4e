"""What goes in each of a skeleton's blanks, as Markdown. None is ever empty."""

from collections.abc import Iterable

from reviewplan.base.wording import listing, plural
from reviewplan.plan.model import Plan
from reviewplan.render.markdown import markdown_text
from reviewplan.render.report import advice, summary
from reviewplan.render.report.agreement import agreement_blanks
from reviewplan.render.report.figures import OVERALL_FIGURE, STRATA_FIGURE, in_reading_order
from reviewplan.render.report.phrases import NOTHING, part, rate, shares, span
from reviewplan.review.gates import against_claim
from reviewplan.review.model import Draw
from reviewplan.review.results import CriticalItem, Results, StratumResult


def blanks(plan: Plan, draw: Draw, results: Results) -> dict[str, str]:
    return (
        _opening(plan, results)
        | _counts(results)
        | _criteria(plan, results)
        | agreement_blanks(results)
        | _record(draw, results)
        | _measurement(plan, results)
    )


def _opening(plan: Plan, results: Results) -> dict[str, str]:
    cautions = list(summary.cautions(results))
    return {
        "headline": summary.headline(results),
        "critical_count": summary.critical_count(results),
        "critical_summary": summary.critical_summary(plan, results),
        "caution_count": plural(len(cautions), "caution") if cautions else "No cautions",
        "cautions": " ".join(cautions) or "The review is complete, and kept to its registered plan.",
    }


def _counts(results: Results) -> dict[str, str]:
    overall = results.overall
    counts = ("sampled", "acceptable", "unacceptable", "unknown", "unrated")
    strata = (
        _stratum_row(s, with_rate=results.purpose == "measurement") for s in in_reading_order(results.strata)
    )
    failures = sorted(results.critical_failures, key=lambda f: (not f.standing, bool(f.disposition), f.id))
    return {name: f"{getattr(overall, name):,}" for name in counts} | {
        "population": plural(overall.population, "item"),
        "strata_rows": _rows(strata),
        "critical_rows": _rows(list(map(_critical_row, failures)) or [["None", *[NOTHING] * 3]]),
    }


def _stratum_row(stratum: StratumResult, *, with_rate: bool) -> list[str]:
    name = markdown_text(stratum.name)
    if stratum.unreviewed is not None:
        name += f" (not reviewed: {markdown_text(stratum.unreviewed)})"
    counts = (stratum.population, stratum.sampled, stratum.unacceptable, stratum.unknown, stratum.unrated)
    rates = [rate(stratum.estimate), span(stratum.lower, stratum.upper)] if with_rate else []
    return [name, *rates, *(f"{count:,}" for count in counts)]


def _critical_row(failure: CriticalItem) -> list[str]:
    criteria = (
        markdown_text(name) + (f" ({status})" if failure.standing and status != "standing" else "")
        for name, status in failure.criteria.items()
    )
    fate = summary.fate(failure).capitalize()
    if failure.standing and not failure.disposition:
        fate = f"**{fate}**"
    if failure.ticket:
        fate += f": {markdown_text(failure.ticket)}"
    return [markdown_text(failure.id), markdown_text(failure.stratum), ", ".join(criteria), fate]


def _criteria(plan: Plan, results: Results) -> dict[str, str]:
    counts: dict[str, str] = {}
    for number, (criterion, found) in enumerate(zip(plan.rubric, results.criteria, strict=True), 1):
        items = {"pass": found.passed, "fail": found.failed, "unknown": found.unknown, "split": found.split}
        counts |= {f"{name}_{number}": f"{count:,}" for name, count in items.items()}
        for index, level in enumerate(criterion.choices, 1):
            counts[f"level_{number}_{index}"] = f"{found.levels[level.name]:,}"
    return counts


def _record(draw: Draw, results: Results) -> dict[str, str]:
    reviewers = (f"{markdown_text(name)} ({count:,})" for name, count in results.reviewers.items())
    return {
        "deviations": "\n".join(f"- {line}" for line in summary.deviations(results)) or "None.",
        "run": markdown_text(draw.run),
        "registration": f"in commit {markdown_text(draw.commit[:12])}" if draw.commit else "no",
        "plan_digest": draw.plan_digest[:12],
        "seed": markdown_text(draw.seed) or NOTHING,
        "out_of_scope": f"{draw.out_of_scope:,}",
        "reviewers": listing(reviewers) or "no one yet",
    }


def _measurement(plan: Plan, results: Results) -> dict[str, str]:
    overall, score = results.overall, results.score
    if not (score and plan.half_width and plan.confidence):
        return {}
    remedies = advice.remedies(results, plan.half_width)
    filled = {
        "bounds": summary.bounds(overall),
        **{f"{verdict}_share": share for verdict, share in shares(overall).items()},
        "precision": advice.precision(results, plan.half_width),
        "overall_figure": f"![The acceptable rate with its interval]({OVERALL_FIGURE})",
        "strata_figure": f"![Each stratum's acceptable rate with its interval]({STRATA_FIGURE})",
        "score": str(score.value),
        "score_summary": advice.score_summary(score, remedies),
        "next_plan": advice.next_plan(results),
    }
    for name, remedy in remedies.items():
        filled |= {name: part(getattr(score, name)), f"raise_{name}": remedy}
    if claim := results.claim:
        filled["claim_verdict"] = claim.verdict
        filled["claim_sentence"] = summary.claim_sentence(plan, claim)
        filled["claim_bound"] = summary.claim_bound(claim, overall, plan.confidence)
        if claim.verdict == "supported" and against_claim(results):
            filled["claim_bound"] += " **Do not rely on this: see the cautions.**"
    return filled


def _rows(rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)
