"""Runs side by side, with an interval for each change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from reviewplan.review.model import Run
from reviewplan.review.rates import Counts, overall_result, stratum_counts
from reviewplan.review.results import Overall, stored, stored_bounds
from reviewplan.review.verdicts import item_states
from reviewplan.stats.change import mover
from reviewplan.stats.interval import Interval


@dataclass(frozen=True, slots=True)
class Change:
    """In the acceptable rate, since the last run of the series that has an estimate."""

    since: str
    estimate: float
    lower: float
    upper: float
    verdict: Literal["better", "worse", "no change shown"]
    method: str


@dataclass(frozen=True, slots=True)
class Point:
    run: str
    series: int
    """Runs can be compared only within a series."""
    breaks_series: str | None
    """What changed, on the first run of any series but the first."""
    void: str | None
    confidence: float | None
    overall: Overall
    change: Change | None


class _Baseline(NamedTuple):
    run: str
    counts: Sequence[Counts]
    confidence: Fraction
    interval: Interval


def trend(runs: Iterable[Run]) -> list[Point]:
    """Takes the runs in the order drawn, one at a time, so that a long series need not fit in memory."""
    points: list[Point] = []
    series, last_measured, baseline = 1, None, None
    for run in runs:
        counts = stratum_counts(run, item_states(run))
        confidence = run.plan.confidence if run.draw.void is None else None
        overall, cause, change = overall_result(counts, confidence), None, None
        if confidence:
            if last_measured and (cause := _what_changed(last_measured, run)):
                series, baseline = series + 1, None
            last_measured = run
            if interval := _interval(overall):
                change = _change(baseline, interval, confidence) if baseline else None
                baseline = _Baseline(run.draw.run, counts, confidence, interval)
        level = float(confidence) if confidence else None
        points.append(Point(run.draw.run, series, cause, run.draw.void, level, overall, change))
    return points


def _what_changed(before: Run, after: Run) -> str | None:
    if before.draw.rubric_digest != after.draw.rubric_digest:
        return "rubric changed"
    if before.plan.population.kind != after.plan.population.kind:
        return "kind of population changed"
    return None


def _interval(overall: Overall) -> Interval | None:
    if overall.estimate is None or overall.lower is None or overall.upper is None:
        return None
    return Interval(overall.estimate, overall.lower, overall.upper)


def _change(baseline: _Baseline, after: Interval, confidence: Fraction) -> Change:
    # MOVER combines two intervals of one level.
    before = baseline.interval
    if confidence != baseline.confidence:
        before = _interval(overall_result(baseline.counts, confidence)) or before
    moved = mover(before, after)
    lower, upper = stored_bounds(moved.lower, moved.upper)
    return Change(
        baseline.run,
        stored(moved.estimate),
        lower,
        upper,
        "better" if lower > 0 else "worse" if upper < 0 else "no change shown",
        method="MOVER, approximate",
    )
