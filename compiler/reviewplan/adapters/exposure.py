"""What git would commit by accident, and how a path is written down without naming the machine."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from reviewplan.adapters.git import git, repository_root
from reviewplan.adapters.sources.locations import is_remote


def untracked[P: (Path, str)](paths: Sequence[P], near: Path) -> list[P]:
    """The files that the repository around `near` neither tracks nor ignores."""
    return _listed(paths, near, "--others")


def not_ignored[P: (Path, str)](paths: Sequence[P], near: Path) -> list[P]:
    return _listed(paths, near, "--others", "--cached")


def portable_source(source: str | None, folder: Path) -> str | None:
    """Relative to the folder, or only its name if it is outside the project. A URL loses its secrets."""
    if not source:
        return None
    if is_remote(source):
        return re.sub(r"(?<=//)[^/]*@|\?.*", "", source)
    path, folder = Path(source).resolve(), folder.resolve()
    if path.is_relative_to(repository_root(folder) or folder):
        return path.relative_to(folder, walk_up=True).as_posix()
    return f".../{path.name}"


def _listed[P: (Path, str)](paths: Sequence[P], near: Path, *kinds: str) -> list[P]:
    if not paths or not (root := repository_root(near)):
        return []
    real = {path: Path(path).resolve() for path in paths}
    if not (inside := [file for file in real.values() if file.is_relative_to(root)]):
        return []
    within = f":(literal){os.path.commonpath(inside)}"
    names = git("ls-files", "-z", "--exclude-standard", *kinds, "--", within, cwd=root) or ""
    listed = {root / name for name in names.split("\0")}
    return [path for path, file in real.items() if file in listed]
