"""What differs between the strata of two versions of a plan."""

from collections.abc import Iterator

from reviewplan.base.names import name_key
from reviewplan.base.wording import decimal, plural, stated_percent
from reviewplan.design.cells import effort_of
from reviewplan.design.model import Design
from reviewplan.plan.conditions import condition_text
from reviewplan.plan.model import Effort, Strata, Stratum


def strata_changes(old: Design, new: Design) -> Iterator[tuple[str, bool, bool]]:
    """Each change in words, whether it weakens the plan, and whether it changes which items are reviewed."""
    before, after = _rows(old.plan.strata), _rows(new.plan.strata)
    sized, sizes = (
        {f"row {name_key(s.name)}": s.sample_size for s in design.strata} for design in (old, new)
    )
    for key in before | after:
        was, now = before.get(key), after.get(key)
        if was == now:
            continue
        then, later = effort_of(old.plan.strata, was), effort_of(new.plan.strata, now)
        text = f"stratum {_text(was)} → {_text(now)}" if was and now else ""
        text = text or f"{'added' if now else 'removed'} stratum {_text(now or was)}"
        lower = _asks_less(then, later)
        if key in sized and key in sizes:
            lower = then != later and sizes[key] < sized[key]
            text += f", so {sized[key]:,} → {plural(sizes[key], 'review')}" * (sized[key] != sizes[key])
        # The condition of an unreviewed row is a scope by another name.
        rescoped = bool(was and now and later.unreviewed and was.when != now.when)
        left_out = rescoped or bool(later.unreviewed) != bool(then.unreviewed)
        yield text, lower or (left_out and bool(later.unreviewed)), left_out
    if [key for key in before if key in after] != [key for key in after if key in before]:
        yield "strata reordered", False, False


def _rows(strata: Strata | None) -> dict[str, Stratum]:
    if strata is None:
        return {}
    return ({"each": strata.each} if strata.each else {}) | {
        f"row {name_key(r.name)}": r for r in strata.rows
    }


def _asks_less(then: Effort, later: Effort) -> bool:
    fewer = (later.exactly or later.at_least or 0) < (then.exactly or then.at_least or 0)
    return not later.census and (fewer or then.census or (later.half_width or 1) > (then.half_width or 1))


def _text(row: Stratum | None) -> str:
    """Much as the plan writes it."""
    assert row
    effort = row.effort or Effort()
    options = [
        row.name,
        row.share and f"share {stated_percent(row.share)}",
        row.items and f"items {row.items:,}",
        effort.exactly and f"review {effort.exactly:,}",
        effort.at_least and f"min {effort.at_least:,}",
        effort.half_width and f"precision ±{decimal(effort.half_width * 100)}pp",
        effort.census and "census",
        effort.unreviewed and f'unreviewed "{effort.unreviewed}"',
        row.when and f"when {condition_text(row.when)}",
    ]
    return " ".join(str(option) for option in options if option)
