"""Changes to a plan's runs: one command at a time, and each change whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import filelock

from reviewplan.adapters.files import write_atomically
from reviewplan.adapters.runs.private import hide_from_git


@dataclass(frozen=True, slots=True)
class Workspace:
    scratch: Path
    """Beside the runs and ignored by git, so that a killed command leaves nothing that gets committed."""

    def write(self, path: Path, data: bytes) -> None:
        write_atomically(self.scratch / path.name, data)
        (self.scratch / path.name).replace(path)


@contextmanager
def locked(plan_path: Path) -> Iterator[Workspace]:
    """Waits until no other command is changing this plan's runs. Not to be nested."""
    folder = plan_path.with_suffix("") / ".work"
    hide_from_git(folder)
    scratch = folder / "scratch"
    with filelock.FileLock(folder / "lock"):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            yield Workspace(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
