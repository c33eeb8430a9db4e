"""The sentences in which a draw records how it departed from its plan."""

from collections.abc import Iterable, Iterator, Sequence

from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.wording import listing, plural
from reviewplan.design.model import Design
from reviewplan.review.model import Handover


def of_design(design: Design, fired: Iterable[Diagnostic]) -> Iterator[str]:
    for diagnostic in fired:
        yield f"On the counts found, the rule {diagnostic.rule} fires: {diagnostic.message.rstrip('.')}."
    rows = design.plan.strata.rows if design.plan.strata else ()
    declared = {row.name for row in rows if not row.takes_rest}
    if empty := [one.name for one in design.strata if one.name in declared and not one.population]:
        noun = "stratum" if len(empty) == 1 else "strata"
        yield f"The source has no items in the {noun} {listing(empty, most=20)}."


def of_source(unnamed: int, values: Sequence[str], empty_days: Sequence[str]) -> Iterator[str]:
    if unnamed:
        examples = f", such as {listing(values, 'or', most=5)}" if values else ""
        yield f"The stratum otherwise took {plural(unnamed, 'item')} that no other row names{examples}."
    if empty_days:
        yield f"The source has no items on {listing(empty_days, 'or', most=10)}."


def of_origin(planned: str | None, source: str | None, content: str | None) -> Iterator[str]:
    if source:
        yield f"The items were drawn from {source}, " + (
            f"not from the plan's source, {planned}." if planned else "and the plan names no source."
        )
    if content:
        yield f"The items' text was taken from {content}."


def of_removed_runs(names: Sequence[str]) -> Iterator[str]:
    if names:
        yield f"Git's history has runs of this plan that were later deleted: {listing(names, most=10)}."


def of_handover(handover: Handover) -> str:
    return f"{plural(len(handover.items), 'unrated item')} went from {handover.old} to {handover.new}."
