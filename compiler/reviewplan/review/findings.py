"""The items that a team should look at: those that failed or could not be judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reviewplan.plan.model import Outcome
from reviewplan.review.model import Run
from reviewplan.review.sheet import Content, SheetItem
from reviewplan.review.verdicts import ItemState
from reviewplan.review.workload import opinions_of

_GRAVEST_FIRST = ("unacceptable", None, "unknown", "acceptable")


@dataclass(frozen=True, slots=True)
class Finding:
    state: ItemState
    shown: SheetItem
    failed: tuple[str, ...]
    unknown: tuple[str, ...]
    """The criteria that the decision, or else either reviewer, rated so."""


def findings(
    run: Run,
    states: Sequence[ItemState],
    contents: Mapping[str, Content],
    notes: Mapping[tuple[str, str], str],
) -> list[Finding]:
    """The gravest first. An item that awaits its second rating is one already if its first did not pass."""
    chosen = sorted(
        filter(_is_finding, states),
        key=lambda state: (not state.failed_critically, _GRAVEST_FIRST.index(state.verdict)),
    )
    opinions = opinions_of(run, {state.item.id for state in chosen}, notes)

    def criteria(state: ItemState, outcome: Outcome) -> tuple[str, ...]:
        judged = [place.now.outcomes for place in ([state.decision] if state.decision else state.counted)]
        return tuple(c.name for i, c in enumerate(run.plan.rubric) if any(o[i] == outcome for o in judged))

    return [
        Finding(
            state,
            SheetItem(state.item.item, contents.get(state.item.id, Content({})), opinions[state.item.id]),
            criteria(state, "fail"),
            criteria(state, "unknown"),
        )
        for state in chosen
    ]


def _is_finding(state: ItemState) -> bool:
    if state.critical or state.uncounted_critical:
        return True
    if verdict := state.verdict:
        return verdict != "acceptable"
    return any(place.now.verdict != "acceptable" for place in state.counted)
