"""`report`: fills a run's skeleton from its committed files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reviewplan.adapters.runs.private import PrivateFolder
from reviewplan.adapters.runs.store import RunFolder, choose_run, load_run, run_folders
from reviewplan.adapters.runs.workspace import locked
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.records import from_plain
from reviewplan.render.report.files import REPORT, committed_files
from reviewplan.review.analysis import analyse
from reviewplan.review.history import other_runs
from reviewplan.review.model import Run
from reviewplan.review.results import OtherRun, Results
from reviewplan.review.verdicts import ItemState, item_states
lazy from reviewplan.adapters.sheets.attachments import read_attachments
lazy from reviewplan.app.handout import text_of
lazy from reviewplan.render.report.findings import (
    FINDINGS_PAGE,
    FINDINGS_TABLE,
    findings_page,
    findings_table,
)
lazy from reviewplan.review.findings import findings


@dataclass(frozen=True, slots=True)
class Reported:
    results: Results
    markdown: str
    folder: Path
    findings: Path


def report(plan_path: Path, run_name: str | None = None) -> Reported:
    folder = choose_run(plan_path, run_name)
    with locked(plan_path) as workspace:
        run = load_run(folder)
        if run.draw.void is not None:
            raise ReviewplanError(
                f"the run {folder.name} is void ({run.draw.void}), so it has no report",
                "name another with --run, or draw a new one",
            )
        states = item_states(run)
        results = analyse(run, states, _others(plan_path, run))
        files = committed_files(run, folder.skeleton(), results)
        for name, text in files.items():
            workspace.write(folder.path / name, text.encode())
        return Reported(
            results, files[REPORT], folder.path, _write_findings(run, states, results, folder.private)
        )


def report_files(
    plan_path: Path, folder: RunFolder, run: Run, *, stored: Mapping[str, Any] | None = None
) -> dict[str, str]:
    """Every committed file of a run's report, by name. Nothing is written.

    Given the `stored` results, it is the report as of then: runs drawn or made void since do not show.
    """
    named = from_plain(list[OtherRun], stored["other_runs"]) if stored else None
    results = analyse(run, item_states(run), _others(plan_path, run, named))
    return committed_files(run, folder.skeleton(), results)


def _others(plan_path: Path, run: Run, named: Sequence[OtherRun] | None = None) -> list[OtherRun]:
    return other_runs(run.draw, [folder.draw() for folder in run_folders(plan_path)], named)


def _write_findings(run: Run, states: Sequence[ItemState], results: Results, private: PrivateFolder) -> Path:
    text = text_of(run.draw, private)
    found = findings(run, states, text.contents if text else {}, private.notes())
    attachments = read_attachments(
        (path for finding in found for path in finding.shown.content.attachments),
        Path(text.attachments_folder) if text and text.attachments_folder else None,
    )
    private.write(FINDINGS_TABLE, findings_table(run, found))
    return private.write(FINDINGS_PAGE, findings_page(run, results, found, attachments, text is not None))
