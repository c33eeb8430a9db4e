"""What the rules look at."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from reviewplan.base.diagnostics import Fix, Span
from reviewplan.design.cells import sized_rows, stated_shares
from reviewplan.design.model import Design
from reviewplan.design.solve import solve
from reviewplan.plan.draft import Draft
from reviewplan.plan.model import Plan

_SIZES_REST_ON = frozenset(
    {
        "purpose",
        "population",
        "items",
        "target",
        "sizing",
        "expect",
        "claim",
        "detect",
        "review",
        "strata",
        "select",
    }
)


class Neighbour(NamedTuple):
    """Another plan of the same source and the other purpose."""

    file: str
    plan: Plan


type Neighbours = Callable[[Plan], Iterable[Neighbour]]


class Case:
    def __init__(self, draft: Draft, neighbours: Neighbours, drawn: Design | None = None) -> None:
        self.draft = draft
        self.plan = draft.plan
        self.neighbours = neighbours
        self.drawn = drawn
        self.fired: set[str] = set()

    @cached_property
    def design(self) -> Design | None:
        """None if the plan is too broken to size."""
        if self.drawn:
            return self.drawn
        if self.draft.damaged & _SIZES_REST_ON or self.share_gap:
            return None
        return solve(self.plan)

    @cached_property
    def share_gap(self) -> Fraction:
        """How far the strata pass the whole population, or fall short of it, if rounding cannot explain it."""
        shares = stated_shares(self.plan)
        if not self.plan.strata or not any(shares):
            return Fraction(0)
        rows = sized_rows(self.plan.strata)
        gap = sum((share for share in shares if share), Fraction(-1))
        if None in shares and gap < 0:
            return Fraction(0)
        return (
            gap if gap and abs(gap) > sum(_rounding(row.share) for row in rows if row.share) else Fraction(0)
        )

    def at(self, *topics: str) -> Span:
        """The first of these that is written, or else the top of the plan."""
        places = self.draft.places
        written = next((topic for topic in (*topics, "plan") if topic in places), None)
        return (
            self.draft.source.span(places[written].first_line()) if written else Span(self.draft.source.name)
        )

    def rewrite(self, topic: str, statement: str) -> Fix | None:
        """A fix that puts `statement` in the place of the one written. An empty one removes it."""
        if topic not in self.draft.places:
            return None
        return Fix(f"Change to {statement}" if statement else "Remove this", self.at(topic), statement)

    def waives(self, rule: str) -> bool:
        return any(waiver.rule == rule for waiver in self.plan.waivers)


def _rounding(share: Fraction) -> Fraction:
    """Half a unit in the last place of a share's percentage."""
    scale = 100
    while scale % share.denominator:
        scale *= 10
    return Fraction(1, 2 * scale)
