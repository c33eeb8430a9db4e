"""What would raise each part of the score, and what to change in the plan. All return Markdown."""

from collections.abc import Iterator
from fractions import Fraction

from reviewplan.base.wording import listing, plural, points, stated_points
from reviewplan.render.environment import render
from reviewplan.render.report.phrases import how_fully_reviewed, sentence, stratum_names
from reviewplan.review.gates import owed_work
from reviewplan.review.results import Results, Score, Task
from reviewplan.review.score import attained


def remedies(results: Results, target: Fraction) -> dict[str, str]:
    """By part of the score."""
    steps = (_breadth(results), _precision(results, target), _integrity(results), _adherence(results))
    return {
        name: " ".join(map(sentence, todo)) or "Nothing." for name, todo in zip("BPSA", steps, strict=True)
    }


def score_summary(score: Score, remedy: dict[str, str]) -> str:
    if score.value == 100:
        return "It scores the review, not the items: the review was as thorough as planned."
    # Finishing the work comes first among equals, as it raises the other parts too.
    weakest = min("ABPS", key=lambda name: getattr(score, name))
    step = remedy[weakest]
    return f"It scores the review, not the items. To raise it, {step[0].lower()}{step[1:]}"


def precision(results: Results, target: Fraction) -> str:
    overall = results.overall
    if not overall.half_width:
        return f"There is no margin, as {how_fully_reviewed(overall)}."
    met = attained(target, overall)
    outcome = "meets" if met == 1 else "just misses" if met > 0.95 else "misses"
    return f"The interval's margin, half its width, is {points(overall.half_width)}, which {outcome} that."


def next_plan(results: Results) -> str:
    return render("report/next-plan.md.j2", results=results).strip()


def _breadth(results: Results) -> Iterator[str]:
    overall, undecided = results.overall, results.progress.decisions.owed
    if overall.unrated:
        yield f"finish rating {plural(overall.unrated, 'item')}"
    if undecided:
        yield f"have the adjudicator decide {plural(undecided, 'disputed item')}"
    if unjudged := overall.unknown - undecided:
        yield f"give reviewers what they need to judge the {plural(unjudged, 'unknown item')}"
    if results.unreviewed:
        yield f"review {stratum_names(results.unreviewed)} in the next run"


def _precision(results: Results, target: Fraction) -> Iterator[str]:
    overall = results.overall
    wide = [s for s in results.strata if s.target and attained(s.target, s) < 1]
    if attained(target, overall) == 1 and not wide:
        return
    if overall.unrated:
        yield "finish the ratings, since every unrated item widens the interval"
        return
    if attained(target, overall) < 1:
        ways = ["sample more items"] * any(0 < s.sampled < s.population for s in results.strata)
        ways += ["leave fewer unknown"] * bool(overall.unknown_share)
        yield f"{listing(ways, 'or')}, until the margin is {stated_points(target)}"
    if wide:
        yield f"sample more of {stratum_names(wide)}, or leave fewer unknown there"


def _integrity(results: Results) -> Iterator[str]:
    if not results.reviewers:
        yield "collect the first ratings"
    if count := results.progress.stand_ins:
        yield f"have the assigned reviewers give the {plural(count, 'rating')} that others gave for them"
    if not results.registered:
        yield "commit the plan before the next draw"


def _adherence(results: Results) -> Iterator[str]:
    if not results.complete:
        yield f"collect {owed_work(results.progress)}"
    if results.progress.second_ratings == Task(0, 0):
        yield "have some items rated twice, with `double_code 10%` in the plan"
