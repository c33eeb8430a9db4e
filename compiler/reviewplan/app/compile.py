"""`compile`: validates plans, solves them and writes their three files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from reviewplan.adapters.compiled import compiled_folder, stale_files, write_files
from reviewplan.adapters.git import not_in_index
from reviewplan.adapters.plans import COMPILED
from reviewplan.app.check import check_plans
from reviewplan.app.plans import load_design
from reviewplan.design.model import Design
from reviewplan.rules.checking import Checked
lazy from reviewplan.render.documents import documents


class Compilation(NamedTuple):
    plans: dict[Path, Checked]
    changed: list[Path]
    """Written or, with `write` off, in need of it."""
    untracked: list[Path]


def compile_plans(
    paths: Sequence[Path], *, write: bool = True, hook: bool = False, staged: bool = False
) -> Compilation:
    """A plan with an error keeps the files that it has. If any file is in the way, nothing is written."""
    plans = check_plans(paths, staged=staged)
    stale: dict[Path, bytes] = {}
    folders = []
    for path, checked in plans.items():
        if checked.design and not checked.has_errors:
            folders.append(compiled_folder(path))
            stale |= stale_files(folders[-1], documents(checked.design))
    if write:
        write_files(stale)
    missing = not_in_index([folder / name for folder in folders for name in COMPILED]) if hook else []
    return Compilation(plans, list(stale), missing)


def compile_plan(path: str | os.PathLike[str], *, write: bool = False) -> Design:
    """The solved design of the plan at `path`. With `write`, its three files are brought up to date too.

    Raises `PlanError`, which holds the diagnostics, if the plan has errors.
    """
    design = load_design(Path(path))
    if write:
        write_files(stale_files(compiled_folder(Path(path)), documents(design)))
    return design
