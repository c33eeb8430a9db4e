"""From a run's ratings to where each item stands: its verdict, what is owed, and its critical failures."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.plan.model import Criterion, Outcome
from reviewplan.review.model import ADJUDICATOR, Disposition, Rating, Run, SampledItem

type Verdict = Literal["acceptable", "unacceptable", "unknown"]
type CriticalStatus = Literal["standing", "overruled", "withdrawn"]
"""A failure is overruled by the adjudicator's decision, or withdrawn by a replaced rating."""


class Judgement(NamedTuple):
    """What a rating comes to: an outcome for each criterion in the rubric's order, or None for a blank."""

    outcomes: tuple[Outcome | None, ...]
    verdict: Verdict | None
    """None while any criterion is blank."""


class Counted(NamedTuple):
    """A finished rating that fills one of an item's places."""

    rating: Rating
    now: Judgement
    first: Judgement
    """As first submitted, before any replacement."""
    as_assigned: bool


class CriticalFailure(NamedTuple):
    criterion: str
    status: CriticalStatus


@dataclass(frozen=True, slots=True)
class ItemState:
    item: SampledItem
    places: tuple[Counted | None, ...]
    """One for each of `item.reviewers`, and None until it is filled."""
    disputed: bool
    """Whether both ratings are in and their verdicts differ."""
    decision: Counted | None
    """The adjudicator's, on a disputed item only: looking again at other items would bend the rate."""
    critical: tuple[CriticalFailure, ...]
    disposition: Disposition | None
    ticket: str | None
    uncounted: int
    """Finished ratings for which no place was left."""
    uncounted_critical: bool
    """Whether a rating that does not count is the only one to report a critical failure."""

    @property
    def counted(self) -> list[Counted]:
        return [place for place in self.places if place]

    @property
    def owed_by(self) -> list[str]:
        """The reviewers whose place is still empty."""
        return [name for name, place in zip(self.item.reviewers, self.places, strict=True) if not place]

    @property
    def verdict(self) -> Verdict | None:
        """None while the item is unrated."""
        if None in self.places:
            return None
        if self.disputed:
            return self.decision.now.verdict if self.decision else "unknown"
        return self.counted[0].now.verdict

    @property
    def outcomes(self) -> tuple[Outcome | None, ...]:
        """A rated item's outcome for each criterion, or None where its reviewers are split."""
        if self.decision:
            return self.decision.now.outcomes
        first, last = self.counted[0].now.outcomes, self.counted[-1].now.outcomes
        if first == last:
            return first
        return tuple(one if one == other else None for one, other in zip(first, last, strict=True))

    @property
    def owes_decision(self) -> bool:
        return self.disputed and not self.decision

    @property
    def failed_critically(self) -> bool:
        return any(failure.status == "standing" for failure in self.critical)

    @property
    def owes_disposition(self) -> bool:
        return self.failed_critically and not self.disposition


def item_states(run: Run) -> tuple[ItemState, ...]:
    """In the order of the sample."""
    key_of = cache(name_key)
    histories: defaultdict[str, dict[str, list[Rating]]] = defaultdict(dict)
    for rating in run.ratings:
        histories[rating.id].setdefault(key_of(rating.reviewer), []).append(rating)
    judge = _Judge(run.plan.rubric)
    return tuple(
        _state(item, [key_of(name) for name in item.reviewers], histories.get(item.id, {}), judge)
        for item in run.sample
    )


class _Judge:
    """Judges ratings by one rubric. Most ratings are alike, so each pattern is worked out once."""

    def __init__(self, rubric: Sequence[Criterion]) -> None:
        self.rubric = rubric
        self._names = [criterion.name for criterion in rubric]
        self._judged: dict[tuple[str | None, ...], Judgement] = {}

    def __call__(self, levels: Mapping[str, str]) -> Judgement:
        pattern = tuple(map(levels.get, self._names))
        if pattern not in self._judged:
            self._judged[pattern] = _judgement(tuple(map(_outcome, self.rubric, pattern, strict=True)))
        return self._judged[pattern]

    def counted(self, history: Sequence[Rating], *, as_assigned: bool) -> Counted | None:
        if not history or not (now := self(history[-1].levels)).verdict:
            return None
        first = next(judged for line in history if (judged := self(line.levels)).verdict)
        return Counted(history[-1], now, first, as_assigned)


def _outcome(criterion: Criterion, rating: str | None) -> Outcome | None:
    if rating is None:
        return None
    if level := criterion.level(rating):
        return level.outcome
    raise ReviewplanError(
        f"a stored rating gives {criterion.name} the level {rating!r}, which the rubric does not have",
        "restore ratings.jsonl from git, and change ratings only with `reviewplan collect --replace`",
    )


def _judgement(outcomes: tuple[Outcome | None, ...]) -> Judgement:
    if None in outcomes:
        return Judgement(outcomes, None)
    if "fail" in outcomes:
        return Judgement(outcomes, "unacceptable")
    return Judgement(outcomes, "unknown" if "unknown" in outcomes else "acceptable")


def _state(
    item: SampledItem, assigned: list[str], histories: Mapping[str, list[Rating]], judge: _Judge
) -> ItemState:
    spare = [
        offered
        for reviewer, history in histories.items()
        if reviewer != ADJUDICATOR and reviewer not in assigned
        if (offered := judge.counted(history, as_assigned=False))
    ]
    places = tuple(
        judge.counted(histories.get(reviewer, ()), as_assigned=True) or (spare.pop(0) if spare else None)
        for reviewer in assigned
    )
    counted = [place for place in places if place]
    disputed = len(counted) == 2 and counted[0].now.verdict != counted[1].now.verdict
    rulings = histories.get(ADJUDICATOR, [])
    decision = _decision(counted[0], counted[1], rulings, judge) if disputed else None
    # An assigned reviewer's critical failure shows at once, though their rating may be unfinished.
    heard = assigned + [name_key(place.rating.reviewer) for place in counted if not place.as_assigned]
    if disputed:
        heard.append(ADJUDICATOR)
    critical = _critical_failures([histories[name] for name in heard if name in histories], decision, judge)
    unheard = [history[-1:] for name, history in histories.items() if name not in heard]
    return ItemState(
        item,
        places,
        disputed,
        decision,
        critical,
        rulings[-1].disposition if rulings else None,
        rulings[-1].ticket if rulings else None,
        len(spare),
        bool(unheard and not critical and _critical_failures(unheard, None, judge)),
    )


def _decision(first: Counted, second: Counted, rulings: Sequence[Rating], judge: _Judge) -> Counted | None:
    """The adjudicator need not repeat a criterion on which the two reviewers agree."""
    agreed = {
        criterion.name: first.rating.levels[criterion.name]
        for criterion, one, other in zip(judge.rubric, first.now.outcomes, second.now.outcomes, strict=True)
        if one == other
    }
    whole = [Rating(line.id, line.reviewer, agreed | line.levels) for line in rulings]
    return judge.counted(whole, as_assigned=True)


def _critical_failures(
    histories: Sequence[Sequence[Rating]], decision: Counted | None, judge: _Judge
) -> tuple[CriticalFailure, ...]:
    ever = [judge(line.levels).outcomes for history in histories for line in history]
    if all("fail" not in outcomes for outcomes in ever):
        return ()
    failures = []
    for index, criterion in enumerate(judge.rubric):
        if not criterion.critical or all(outcomes[index] != "fail" for outcomes in ever):
            continue
        if all(judge(history[-1].levels).outcomes[index] != "fail" for history in histories):
            failures.append(CriticalFailure(criterion.name, "withdrawn"))
        elif decision and decision.now.outcomes[index] == "pass":
            failures.append(CriticalFailure(criterion.name, "overruled"))
        else:
            failures.append(CriticalFailure(criterion.name, "standing"))
    return tuple(failures)
