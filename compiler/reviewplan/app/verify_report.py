"""Compares a run's stored report with the one that its files give."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from reviewplan.adapters.runs.lines import read_record
from reviewplan.adapters.runs.store import RunFolder
from reviewplan.app.report import report_files
from reviewplan.base.wording import listing, percent
from reviewplan.render.report.files import PAGE, REPORT, RESULTS
from reviewplan.review.audit import Check
from reviewplan.review.model import Run
from reviewplan.review.results import METHOD, OtherRun, Tally
from reviewplan.review.seals import sealed, wording


@dataclass(frozen=True, slots=True)
class _Stored:
    """What `results.json` has under every method."""

    method: int
    inputs_digest: str
    complete: bool
    overall: Tally
    strata: tuple[Tally, ...]
    other_runs: tuple[OtherRun, ...]

    @property
    def counts(self) -> list[tuple[int, ...]]:
        return [
            (one.population, one.sampled, one.acceptable, one.unacceptable, one.unknown, one.unrated)
            for one in (self.overall, *self.strata)
        ]


def check_report(plan_path: Path, folder: RunFolder, run: Run) -> Check:
    again = f"write it again with `reviewplan report {plan_path} --run {folder.name}`"
    if not any((folder.path / name).exists() for name in (RESULTS, REPORT, PAGE)):
        return Check("report", "skipped", "there is none yet")
    if not (folder.path / RESULTS).exists():
        return Check("report", "failed", f"{folder.path / RESULTS} is missing", again)
    stored = read_record(folder.path / RESULTS, _Stored)
    document = read_record(folder.path / RESULTS, dict[str, Any])
    # A void run gets no new report, so this one is from before.
    as_reported = replace(run, draw=sealed(replace(run.draw, void=None)))
    files = report_files(plan_path, folder, as_reported, stored=document)
    fresh = msgspec.json.decode(files[RESULTS], type=_Stored)

    if stored.inputs_digest != fresh.inputs_digest:
        return Check("report", "failed", "it is out of date: the run has changed since it was written", again)
    if stored.method > METHOD:
        message = f"it is by method {stored.method}, and this reviewplan has only method {METHOD}"
        return Check("report", "failed", message, "upgrade reviewplan")
    if stored.method < METHOD:
        if (stored.counts, stored.complete) != (fresh.counts, fresh.complete):
            return Check("report", "failed", f"{RESULTS} has other counts than the ratings give", again)
        return Check(
            "report",
            "skipped",
            f"its counts are right, and the rest is by an older method. Method {stored.method} gave "
            f"{_interval(stored.overall)}, and method {METHOD} gives {_interval(fresh.overall)}",
        )
    keys = _differing(document, json.loads(files.pop(RESULTS)))
    wrong = [f"{RESULTS} at {key}" for key in keys] + list(_edited(folder.path, files))
    if wrong:
        hint = f"{again}, and let no formatter rewrite its page or figures"
        return Check("report", "failed", f"the ratings do not give {listing(wrong, most=5)}", hint)
    return Check("report", "passed", "every result and page is what the ratings give")


def _differing(stored: dict[str, Any], fresh: dict[str, Any]) -> list[str]:
    return [key for key in fresh | stored if stored.get(key, ...) != fresh.get(key, ...)]


def _edited(folder: Path, files: dict[str, str]) -> Iterator[str]:
    for name, text in files.items():
        path = folder / name
        if not path.exists():
            yield f"{name}, which is missing"
            continue
        found = path.read_text("utf-8", errors="replace")
        if found != text and (name != REPORT or wording(found) != wording(text)):
            yield name


def _interval(tally: Tally) -> str:
    if tally.lower is None or tally.upper is None:
        return "no interval"
    return f"{percent(tally.lower, 'down')} to {percent(tally.upper, 'up')}"
