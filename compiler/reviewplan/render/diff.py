"""Changes to plans, as text for a terminal or Markdown for a pull request."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from reviewplan.base.wording import listing
from reviewplan.design.changes import Change
from reviewplan.render.markdown import markdown_text

_MOST_CHANGES = 50


@dataclass(frozen=True, slots=True)
class PlanDiff:
    file: str
    status: Literal["added", "removed", "renamed", "changed"]
    renamed_from: str | None
    cost: str | None
    sample_size: tuple[int | None, int | None]
    """Before and after, as are the ratings."""
    ratings: tuple[int | None, int | None]
    changes: tuple[Change, ...]
    problems: tuple[str, ...]
    drawn_runs: tuple[str, ...]


def diff_as_text(diffs: Sequence[PlanDiff], strong: Callable[[str], str]) -> str:
    blocks = (
        [strong(diff.file) + _status(diff), *(f"  {line}" for line in _lines(diff, _one_line, strong))]
        for diff in diffs
    )
    return "\n\n".join("\n".join(block) for block in blocks) or "No plan has changed in meaning."


def diff_as_markdown(diffs: Sequence[PlanDiff]) -> str:
    blocks = [
        f"### {markdown_text(diff.file + _status(diff))}\n\n"
        + "\n".join(f"- {line}" for line in _lines(diff, markdown_text, "**{}**".format))
        for diff in diffs
    ]
    return "\n\n".join(["## Review plans", *(blocks or ["No plan has changed in meaning."])])


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _status(diff: PlanDiff) -> str:
    return {"changed": "", "renamed": f" (renamed from {diff.renamed_from})"}.get(
        diff.status, f" ({diff.status})"
    )


def _lines(diff: PlanDiff, escape: Callable[[str], str], strong: Callable[[str], str]) -> Iterator[str]:
    # What needs a second look comes first, so that a long list cannot hide it.
    changes = sorted(diff.changes, key=lambda change: (not change.weakens, not change.breaks_comparison))
    alone = len(changes) == 1
    if diff.cost and not alone:
        yield diff.cost
    for change in changes[:_MOST_CHANGES]:
        flags = ["Weakens the plan."] * change.weakens
        flags += ["Breaks comparison with earlier runs."] * change.breaks_comparison
        line = escape(change.text) + f": {diff.cost}" * alone
        yield f"{line}. {strong(' '.join(flags))}" if flags else line
    if len(changes) > _MOST_CHANGES:
        yield f"and {len(changes) - _MOST_CHANGES:,} more changes, which `--format json` lists"
    yield from map(escape, diff.problems)
    if diff.renamed_from and not diff.drawn_runs:
        yield "Its compiled files go in a folder of the new name, so remove the old one."
    if diff.drawn_runs and diff.status != "added":
        runs = escape(listing(diff.drawn_runs, most=3))
        effect = {
            "changed": "A run keeps the plan that it was drawn with, so this edit applies only to later draws.",
            "renamed": "Move the plan's folder with it, or its runs are left behind.",
            "removed": "Its runs need the plan's file to be reported or verified.",
        }[diff.status]
        yield f"{strong(f'Already drawn: {runs}.')} {effect}"
