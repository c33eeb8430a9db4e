"""Who has what to do, as counts and as sheets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from reviewplan.base.names import name_key
from reviewplan.review.assignment import sheet_order
from reviewplan.review.model import ADJUDICATOR, Run, SampledItem
from reviewplan.review.sheet import Content, Opinion, Sheet, SheetItem, Stamp
from reviewplan.review.verdicts import ItemState


@dataclass(frozen=True, slots=True)
class Share:
    reviewer: str
    assigned: int
    owed: int


@dataclass(frozen=True, slots=True)
class Workload:
    reviewers: tuple[Share, ...]
    decisions_owed: int
    dispositions_owed: int
    uncounted: int
    """Ratings that are kept, and for which the item had no place left."""
    complete: bool


def workload(run: Run, states: Sequence[ItemState]) -> Workload:
    assigned = Counter(name for item in run.sample for name in item.reviewers)
    owed = Counter(name for state in states for name in state.owed_by)
    decisions = sum(state.owes_decision for state in states)
    dispositions = sum(state.owes_disposition for state in states)
    return Workload(
        tuple(Share(name, assigned[name], owed[name]) for name in run.draw.everyone),
        decisions,
        dispositions,
        sum(state.uncounted for state in states),
        complete=not (owed or decisions or dispositions),
    )


def reviewers_sheets(run: Run, contents: Mapping[str, Content]) -> list[Sheet]:
    assigned: defaultdict[str, list[SampledItem]] = defaultdict(list)
    for item in run.sample:
        for name in item.reviewers:
            assigned[name].append(item)
    sheets = []
    for name in run.draw.everyone:
        items = sorted(assigned[name], key=partial(sheet_order, reviewer=name))
        sheets.append(stamped_sheet(run, name, [SheetItem(item.item, contents[item.id]) for item in items]))
    return sheets


def adjudicators_sheet(
    run: Run,
    states: Sequence[ItemState],
    contents: Mapping[str, Content],
    notes: Mapping[tuple[str, str], str],
) -> Sheet:
    """The items that wait for a decision or a disposition, with what has been said of each."""
    waiting = {state.item.id: state for state in states if state.owes_decision or state.owes_disposition}
    opinions = opinions_of(run, waiting.keys(), notes)
    items = [
        SheetItem(
            state.item.item,
            contents[state.item.id],
            _for_ruling(state, opinions[state.item.id]),
            state.owes_decision,
            state.owes_disposition,
        )
        for state in sorted(waiting.values(), key=lambda state: sheet_order(state.item, ADJUDICATOR))
    ]
    return stamped_sheet(run, ADJUDICATOR, items)


def _for_ruling(state: ItemState, opinions: tuple[Opinion, ...]) -> tuple[Opinion, ...]:
    """A decision is between the two ratings that count, and no others."""
    parties = {place.rating.reviewer for place in state.counted}
    return tuple(opinion for opinion in opinions if opinion.reviewer in parties or not state.owes_decision)


def opinions_of(
    run: Run, ids: Iterable[str], notes: Mapping[tuple[str, str], str]
) -> dict[str, tuple[Opinion, ...]]:
    """For each of the items, the last that each person said of it."""
    opinions: dict[str, dict[str, Opinion]] = {item_id: {} for item_id in ids}
    for rating in run.ratings:
        if rating.id in opinions:
            note = notes.get((rating.id, name_key(rating.reviewer)), "")
            opinions[rating.id][rating.reviewer] = Opinion(rating.reviewer, rating.levels, note)
    return {item_id: tuple(said.values()) for item_id, said in opinions.items()}


def stamped_sheet(run: Run, reviewer: str, items: Sequence[SheetItem]) -> Sheet:
    return Sheet(Stamp(run.draw.plan, run.draw.run, reviewer, run.draw.stamp), run.plan, tuple(items))
