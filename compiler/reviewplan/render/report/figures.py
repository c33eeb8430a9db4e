"""SVG figures of intervals.

Positions across are percentages, so a figure inside a page fits a phone without shrinking its text. Each
paints its own background, light or dark, and so stays legible whichever theme surrounds it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from reviewplan.base.wording import stated_percent
from reviewplan.plan.model import Plan
from reviewplan.render.environment import render
from reviewplan.render.report.axis import Axis
from reviewplan.render.report.phrases import opposite, rate, shares, span
from reviewplan.render.sheets.text import printable
from reviewplan.review.results import Results, StratumResult, Tally

OVERALL_FIGURE = "overall.svg"
STRATA_FIGURE = "strata.svg"

_ROOMY_ROWS = 12
_NAMED_ROWS = 80


class _Row(NamedTuple):
    name: str
    label: str
    estimate: float | None
    bounds: tuple[float, float] | None
    muted: bool = False


class _Marker(NamedTuple):
    rate: float
    label: str


def figures(plan: Plan, results: Results) -> dict[str, str]:
    """By file name."""
    if not plan.confidence:
        return {}
    title = f"Acceptable rate, with {stated_percent(plan.confidence)} interval"
    drawn = {OVERALL_FIGURE: _overall(plan, results, title)}
    if plan.strata:
        drawn[STRATA_FIGURE] = _strata(results, title + "s")
    return drawn


def in_reading_order(strata: Sequence[StratumResult]) -> Sequence[StratumResult]:
    """A few keep the plan's order. Among many, the lowest rates come first, where they will be seen."""
    if len(strata) <= _ROOMY_ROWS:
        return strata
    return sorted(strata, key=lambda s: (not s.sampled, s.estimate is None, s.estimate or 0, s.lower or 0))


def shortened(name: str, most: int) -> str:
    """Loses the middle, since long names tend to differ at either end."""
    name = printable(" ".join(name.split()))
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def _overall(plan: Plan, results: Results, title: str) -> str:
    rows, marker = [_row("Whole population", results.overall, shares(results.overall)["acceptable"])], None
    if plan.claim and (claim := results.claim):
        bounds = (claim.lower, claim.upper)
        if claim.side == "unacceptable":
            bounds = (opposite(claim.upper), opposite(claim.lower))
        rows.append(_Row("One-sided, for the claim", span(*bounds), None, bounds, muted=True))
        needed = 1 - plan.claim.unacceptable_limit
        marker = _Marker(float(needed), f"claimed: above {stated_percent(needed)}")
    return _intervals(title, rows, marker)


def _strata(results: Results, title: str) -> str:
    rows = [_row(s.name, s, rate(s.estimate)) for s in in_reading_order(results.strata) if s.population]
    if len(results.strata) > _ROOMY_ROWS:
        title += ", lowest first"
    overall = results.overall.estimate
    return _intervals(
        title,
        rows,
        None if overall is None else _Marker(overall, f"overall: {shares(results.overall)['acceptable']}"),
    )


def _row(name: str, tally: Tally, estimate: str) -> _Row:
    if not tally.sampled or tally.lower is None or tally.upper is None:
        return _Row(name, "not reviewed", None, None)
    label = span(tally.lower, tally.upper)
    label = f"{'incomplete' if tally.estimate is None else estimate} ({label})"
    return _Row(name, label, tally.estimate, (tally.lower, tally.upper), muted=tally.estimate is None)


def _intervals(title: str, rows: Sequence[_Row], marker: _Marker | None) -> str:
    layout = "roomy" if len(rows) <= _ROOMY_ROWS else "compact" if len(rows) <= _NAMED_ROWS else "dense"
    rates = [bound for row in rows for bound in row.bounds or ()] + ([marker.rate] if marker else [])
    return render(
        "report/intervals.svg.j2",
        title=title,
        layout=layout,
        rows=[row._replace(name=shortened(row.name, 48 if layout == "roomy" else 30)) for row in rows],
        axis=Axis.around(rates),
        marker=marker,
    )
