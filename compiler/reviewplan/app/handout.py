"""Brings a run's private folder up to date: where it is, the items' text, and the sheets."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from reviewplan.adapters.runs.handouts import Handouts
from reviewplan.adapters.runs.private import DrawnText, PrivateFolder
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing, plural
from reviewplan.review.model import Draw, Run
from reviewplan.review.verdicts import ItemState
from reviewplan.review.workload import adjudicators_sheet, reviewers_sheets
lazy from reviewplan.adapters.sheets.attachments import locate_attachments


def private_folder_in(sheets_dir: Path, draw: Draw) -> PrivateFolder:
    """One `--sheets-dir` can serve every plan and run."""
    return PrivateFolder(sheets_dir / draw.plan / draw.run)


def text_of(draw: Draw, folder: PrivateFolder) -> DrawnText | None:
    text = folder.text()
    if text and text.stamp != draw.stamp:
        raise ReviewplanError(
            f"{folder.path} holds the sheets of another draw called {draw.run}",
            "it may hold someone's ratings, so move it away rather than delete it, and try again",
        )
    return text


def hand_out(
    run: Run,
    states: Sequence[ItemState],
    folder: PrivateFolder,
    text: DrawnText,
    *,
    to_reviewers: bool,
    more_kinds: Iterable[str] = (),
) -> list[Path]:
    """Writes the sheets that are missing, and returns their files."""
    sheets = reviewers_sheets(run, text.contents) if to_reviewers else []
    sheets.append(adjudicators_sheet(run, states, text.contents, folder.notes()))
    handouts = Handouts(folder)
    kinds = list(dict.fromkeys([*run.draw.sheets, *handouts.kinds, *more_kinds]))
    return handouts.write(sheets, kinds, _attachments_folder(text))


def missing_attachments(run: Run, text: DrawnText) -> Iterator[str]:
    """Says which evidence the reviewers will not see."""
    if not any(content.attachments for content in text.contents.values()):
        return
    reasons: dict[str, str] = {}
    for sheet in reviewers_sheets(run, text.contents):
        located = locate_attachments(sheet.attachments, _attachments_folder(text))
        reasons |= {path: reason for path, reason in located.items() if isinstance(reason, str)}
    if reasons:
        examples = listing((f"{path} ({reason})" for path, reason in reasons.items()), most=2)
        yield f"The review pages lack {plural(len(reasons), 'attachment')}: {examples}."


def _attachments_folder(text: DrawnText) -> Path | None:
    return Path(text.attachments_folder) if text.attachments_folder else None
