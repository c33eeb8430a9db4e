"""Changes to a plan's runs: one command at a time, and each change whole or not at all."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from reviewplan.adapters.files import write_atomically
from reviewplan.adapters.runs.lines import as_lines
from reviewplan.adapters.runs.private import hide_from_git
from reviewplan.adapters.runs.store import DRAW, RATINGS, SAMPLE, RunFolder
from reviewplan.base.records import json_document
from reviewplan.review.model import Run

_ATTRIBUTES = f"# Ratings that two branches added are both kept.\n{RATINGS} merge=union\n".encode()


@dataclass(frozen=True, slots=True)
class RunWriter:
    scratch: Path
    """Beside the runs and ignored by git, so that a killed command leaves nothing that gets committed."""

    def write(self, path: Path, data: bytes) -> None:
        write_atomically(self.scratch / path.name, data)
        (self.scratch / path.name).replace(path)

    def leave(self, name: str, data: bytes) -> Path:
        """Writes a file for the user that belongs to no run, and that git ignores."""
        self.write(self.scratch.parent / name, data)
        return self.scratch.parent / name

    def stage(self, folder: RunFolder, run: Run, documents: Mapping[str, str]) -> None:
        """Writes a new run's committed files into a folder within the scratch folder."""
        files = {name: text.encode() for name, text in documents.items()} | _own_files(run)
        folder.path.mkdir()
        for name, data in (files | {RATINGS: b"", ".gitattributes": _ATTRIBUTES}).items():
            write_atomically(folder.path / name, data)

    def publish(self, staged: RunFolder, folder: RunFolder) -> None:
        folder.path.parent.mkdir(exist_ok=True)
        staged.path.rename(folder.path)

    def amend(self, folder: RunFolder, run: Run) -> None:
        """Stores a handover, or that the run is void."""
        for name, data in _own_files(run).items():
            if (folder.path / name).read_bytes().splitlines() != data.splitlines():
                self.write(folder.path / name, data)


def _own_files(run: Run) -> dict[str, bytes]:
    """In the order in which they must be written."""
    return {DRAW: json_document(run.draw).encode(), SAMPLE: as_lines(run.sample)}


@contextmanager
def locked(plan_path: Path) -> Iterator[RunWriter]:
    """Waits until no other command is changing this plan's runs. Not to be nested."""
    folder = plan_path.with_suffix("") / ".work"
    hide_from_git(folder)
    scratch = folder / "scratch"
    with filelock.FileLock(folder / "lock"):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield RunWriter(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
