"""Brings a run's private folder up to date: where it is, the items' text, and the sheets."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from reviewplan.adapters.runs.handouts import Handouts
from reviewplan.adapters.runs.private import DrawnText, PrivateFolder
from reviewplan.base.errors import ReviewplanError
from reviewplan.review.model import Draw, Run
from reviewplan.review.verdicts import ItemState
from reviewplan.review.workload import adjudicators_sheet, reviewers_sheets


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
    return handouts.write(sheets, kinds, Path(text.attachments_folder) if text.attachments_folder else None)
