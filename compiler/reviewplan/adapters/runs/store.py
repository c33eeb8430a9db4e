"""Finds a plan's runs, and reads their committed files."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from reviewplan.adapters.runs.lines import RESTORE, read_lines, read_record
from reviewplan.adapters.runs.private import PrivateFolder
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import closest
from reviewplan.base.wording import listing
from reviewplan.design.config import plan_of
from reviewplan.plan.model import Plan
from reviewplan.review import ledger, seals
from reviewplan.review.assignment import hand_on
from reviewplan.review.model import FORMAT, Draw, Run, SampledItem

CONFIG = "sampling.json"
SKELETON = "report-skeleton.md"
DRAW = "draw.json"
SAMPLE = "sample.jsonl"
RATINGS = "ratings.jsonl"

_FENCED_ROWS = re.compile(r"^\| *(`\{\{\w+_rows\}\}`) *\|[ |]*$", re.MULTILINE)


class _Versioned(msgspec.Struct):
    format: int


@dataclass(frozen=True)
class RunFolder:
    """A run's folder. What it returns is as reviewplan wrote it: a file that was edited raises an error."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def private(self) -> PrivateFolder:
        return PrivateFolder.of_run(self.path)

    def draw(self) -> Draw:
        path = self.path / DRAW
        if (found := read_record(path, _Versioned).format) != FORMAT:
            raise ReviewplanError(f"{path} has format {found}, not {FORMAT}", "upgrade reviewplan")
        draw = read_record(path, Draw)
        if draw != seals.sealed(draw):
            raise _edited(path)
        if draw.run != self.name:
            raise ReviewplanError(
                f"{self.path} holds the run {draw.run}",
                "rename the folder back: a run's name decides its sample",
            )
        return draw

    def document(self, name: str) -> str:
        """The run's own copy of a compiled file."""
        text = (self.path / name).read_text("utf-8", errors="replace")
        with suppress(ValueError):
            if seals.document_digest(name, text) == self._documents.get(name):
                return text
        raise _edited(self.path / name)

    def skeleton(self) -> str:
        """A formatter takes a blank for a table's rows to be one cell, which would shift their columns."""
        return _FENCED_ROWS.sub(r"\1", self.document(SKELETON))

    def plan(self) -> Plan:
        config: dict[str, Any] = msgspec.json.decode(self.document(CONFIG))
        return plan_of(config)

    def sample(self, draw: Draw) -> tuple[SampledItem, ...]:
        stored = tuple(read_lines(self.path / SAMPLE, SampledItem))
        # Handovers reach draw.json first, so a command that was killed can leave the sample behind it.
        for applied in range(len(draw.handovers), -1, -1):
            missed = draw.handovers[applied:]
            sample = hand_on(stored, missed) if missed else stored
            if seals.sample_digest(sample) == draw.sample_digest:
                return sample
        raise _edited(self.path / SAMPLE)

    def entries(self, draw: Draw) -> list[ledger.Entry]:
        entries = read_lines(self.path / RATINGS, ledger.Entry)
        if breaks := list(ledger.breaks(entries, draw.stamp)):
            raise ReviewplanError(
                f"{self.path / RATINGS} was changed by hand: {listing(breaks, most=3)}",
                f"{RESTORE}; to change a rating, use `reviewplan collect --replace`",
            )
        return entries

    @cached_property
    def _documents(self) -> dict[str, str]:
        return self.draw().documents or {}


def runs_path(plan_path: Path) -> Path:
    return plan_path.with_suffix("") / "runs"


def unordered_run_folders(plan_path: Path) -> list[RunFolder]:
    """By name, without reading any file. A folder with only sheets is what another branch left behind."""
    found = {path.parent for name in (DRAW, SAMPLE) for path in runs_path(plan_path).glob(f"*/{name}")}
    return [RunFolder(path) for path in sorted(found)]


def run_folders(plan_path: Path) -> list[RunFolder]:
    """In the order drawn. Runs that two branches gave one number go by name."""
    return sorted(unordered_run_folders(plan_path), key=lambda folder: folder.draw().sequence)


def choose_run(plan_path: Path, name: str | None) -> RunFolder:
    """The run of that name, or else the one drawn last."""
    folders = {folder.name: folder for folder in unordered_run_folders(plan_path)}
    if not folders:
        raise ReviewplanError(f"{plan_path} has no runs", f"draw one with `reviewplan draw {plan_path}`")
    if name is None:
        return run_folders(plan_path)[-1]
    if name not in folders:
        guess = closest(name, folders)
        raise ReviewplanError(
            f"{plan_path} has no run called {name}",
            f"did you mean {guess}?" if guess else f"it has {listing(folders, most=10)}",
        )
    return folders[name]


def load_run(folder: RunFolder) -> Run:
    draw = folder.draw()
    return Run(folder.plan(), draw, folder.sample(draw), ledger.ratings_of(folder.entries(draw)))


def _edited(path: Path) -> ReviewplanError:
    return ReviewplanError(f"{path} was changed after the draw", RESTORE)
