"""A trend as a table, a page of Markdown and a figure."""

import math
from collections.abc import Sequence
from fractions import Fraction

from reviewplan.base.wording import stated_percent
from reviewplan.render.environment import render
from reviewplan.render.report.axis import Axis
from reviewplan.render.report.figures import shortened
from reviewplan.render.report.phrases import NOTHING, rate, span
from reviewplan.review.results import stored_bounds
from reviewplan.review.trend import Change, Point

TREND_PAGE = "trend.md"
TREND_FIGURE = "trend.svg"

FOOTNOTE = (
    "Changes are in percentage points, and their intervals are approximate (MOVER). "
    "“No change shown” means that luck could explain the difference, not that nothing changed."
)

_LETTERS_ACROSS = 90


def trend_rows(points: Sequence[Point]) -> list[list[str]]:
    """Plain text, under a header."""
    levels = {point.confidence for point in points if point.confidence}
    interval = f"{_level(min(levels))} interval" if len(levels) == 1 else "Interval"
    rows = [["Run", "Sample", "Acceptable", interval, "Change (approximate)", "Reading"]]
    for point in points:
        overall = point.overall
        bounds = span(overall.lower, overall.upper)
        if point.confidence and len(levels) > 1:
            bounds += f" at {_level(point.confidence)}"
        rows.append(
            [
                point.run,
                f"{overall.sampled:,}",
                rate(overall.estimate),
                bounds,
                _moved(point.change),
                _reading(point),
            ]
        )
    return rows


def trend_files(name: str, points: Sequence[Point]) -> dict[str, str]:
    page = render(
        "report/trend.md.j2", name=name, rows=trend_rows(points), figure=TREND_FIGURE, footnote=FOOTNOTE
    )
    return {TREND_FIGURE: _figure([point for point in points if point.confidence]), TREND_PAGE: page}


def _level(confidence: float) -> str:
    return stated_percent(Fraction(str(confidence)))


def _moved(change: Change | None) -> str:
    """In points, with the bounds rounded outwards."""
    if not change:
        return NOTHING
    places = 1
    while 0 < (change.upper - change.lower) * 10**places < 0.1:
        places += 1
    lower, upper = stored_bounds(change.lower, change.upper, places + 2)
    estimate, least, most = (f"{100 * value:+z.{places}f}" for value in (change.estimate, lower, upper))
    return f"{estimate} ({least} to {most})".replace("-", "−")


def _reading(point: Point) -> str:
    if point.void is not None:
        return f"void: {point.void}"
    if not point.confidence:
        return "triage: no rate"
    notes = [f"new series: {point.breaks_series}"] if point.breaks_series else []
    if point.overall.unrated:
        notes.append(f"incomplete: {point.overall.unrated:,} unrated")
    if change := point.change:
        notes.append(
            f"{change.verdict} {'since' if change.verdict == 'no change shown' else 'than'} {change.since}"
        )
    return "; ".join(notes) or "first with a rate"


def _figure(points: Sequence[Point]) -> str:
    # An unfinished run's wide bounds would flatten the rest, so they may run off the axis.
    framed = [point for point in points if not point.overall.unrated] or points
    bounds = (bound for p in framed for bound in (p.overall.lower, p.overall.upper) if bound is not None)
    names = [shortened(point.run, 14) for point in points]
    stride = math.ceil(len(names) * (max(map(len, names), default=0) + 2) / _LETTERS_ACROSS) or 1
    labels = {index: names[index] for index in range(len(names) - 1, -1, -stride)}
    return render("report/trend.svg.j2", points=points, axis=Axis.around(bounds), labels=labels)
