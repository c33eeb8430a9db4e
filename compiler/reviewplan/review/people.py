"""Who a run's reviewers are, and how their items are handed on."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.base.wording import listing
from reviewplan.review import deviations, seals
from reviewplan.review.assignment import hand_on
from reviewplan.review.model import ADJUDICATOR, Draw, Handover, Run
from reviewplan.review.verdicts import item_states

NAME_RULE = "a name stands on one line, and has 1 to 80 characters"
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def is_name(text: str) -> bool:
    """Names get committed, so a stray note must not pass for one."""
    return 0 < len(text) <= 80 and not _UNWRITABLE.search(text)


def known_names(run: Run) -> dict[str, str]:
    """The spelling on record for each `name_key`. An adjudicator who also reviews is a reviewer by name."""
    names = {name_key(name): name for name in {rating.reviewer: None for rating in run.ratings}}
    names |= {name_key(name): ADJUDICATOR for name in (ADJUDICATOR, run.draw.adjudicator) if name}
    return names | {name_key(name): name for name in run.draw.everyone}


def check_reviewers(reviewers: Sequence[str], adjudicator: str | None, double_code: Fraction) -> None:
    for name in reviewers:
        _check_reviewer(name)
    if adjudicator and not is_name(adjudicator):
        raise ReviewplanError(f"{adjudicator[:100]!r} cannot name the adjudicator", NAME_RULE)
    if len(set(map(name_key, reviewers))) < len(reviewers):
        raise ReviewplanError(f"someone is named twice among {listing(reviewers)}", "name each reviewer once")
    if len(reviewers) < (2 if double_code else 1):
        raise ReviewplanError(
            "double-coding needs two reviewers" if reviewers else "the draw needs reviewers",
            "add `--reviewer NAME` for each, or a line such as `reviewers ana, bo` to the plan",
        )


def reassign(run: Run, old: str, new: str) -> tuple[Run, int]:
    """Hands on what `old` still owes. Also counts what stays, because `new` has the item's other rating."""
    _check_reviewer(new)
    reviewers = {name_key(name): name for name in run.draw.everyone}
    if name_key(old) not in reviewers:
        raise ReviewplanError(
            f"{old} is not a reviewer of run {run.draw.run}",
            f"its reviewers are {listing(reviewers.values())}",
        )
    if name_key(old) == name_key(new):
        raise ReviewplanError(f"{old} and {new} are one person", "name someone else after the =")
    old, on_record = reviewers[name_key(old)], known_names(run).get(name_key(new), new)
    new = new if on_record == ADJUDICATOR else on_record
    owed = [state for state in item_states(run) if old in state.owed_by]
    free = tuple(
        state.item.item
        for state in owed
        if new not in state.item.reviewers and all(place.rating.reviewer != new for place in state.counted)
    )
    if not free:
        return run, len(owed)
    handover = Handover(old, new, free)
    sample = hand_on(run.sample, [handover])
    draw = replace(
        run.draw,
        handovers=(*run.draw.handovers, handover),
        deviations=(*run.draw.deviations, deviations.of_handover(handover)),
        sample_digest=seals.sample_digest(sample),
    )
    return replace(run, draw=seals.sealed(draw), sample=sample), len(owed) - len(free)


def refuse_void(draw: Draw) -> None:
    if draw.void:
        raise ReviewplanError(f"run {draw.run} was set aside: {draw.void}", "name another run with --run")


def _check_reviewer(name: str) -> None:
    if not is_name(name):
        raise ReviewplanError(f"{name[:100]!r} cannot name a reviewer", NAME_RULE)
    if name_key(name) == ADJUDICATOR:
        raise ReviewplanError(
            f"a reviewer cannot be called {name}",
            "rows under that name are the adjudicator's; use the person's own",
        )
