"""The folder of a plan's compiled files. Nothing here follows a link or overwrites another's file."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path

from reviewplan.adapters.files import write_atomically
from reviewplan.adapters.plans import PLAN
from reviewplan.base.errors import ReviewplanError

_SIGNATURES = {".md": b"<!-- Written by reviewplan ", ".json": b'"plan_digest":'}


def compiled_folder(plan: Path) -> Path:
    if plan.name.startswith("."):
        raise ReviewplanError(f"{plan} has a name that begins with a dot", "rename it")
    folder = plan.with_suffix("")
    for path in (plan, folder):
        if path.is_symlink():
            raise ReviewplanError(
                f"{path} is a link", "replace it with the real thing: compile follows no link"
            )
    if "runs" in os.path.abspath(folder).split(os.sep):  # noqa: PTH206
        for parent in (real := folder.resolve(), *real.parents):
            if parent.name == "runs" and Path(f"{parent.parent}{PLAN}").exists():
                raise ReviewplanError(f"{plan} would write among another plan's runs", "move or rename it")
    return folder


def stale_files(folder: Path, documents: Mapping[str, str]) -> dict[Path, bytes]:
    """The files that differ from `documents` in more than line ends, with what they should hold."""
    stale = {}
    for name, text in documents.items():
        path, wanted = folder / name, text.encode()
        try:
            if not stat.S_ISREG(path.lstat().st_mode):
                raise ReviewplanError(f"{path} is a link or a folder", "move it out of the way")
            present = path.read_bytes()
        except FileNotFoundError:
            present = b""
        except NotADirectoryError:
            raise ReviewplanError(f"{folder} is a file, where the plan's folder goes", "rename one") from None
        if present and _SIGNATURES[path.suffix] not in present[:500]:
            raise ReviewplanError(f"{path} was not written by reviewplan", "move it away, or rename the plan")
        if present.replace(b"\r\n", b"\n") != wanted:
            stale[path] = wanted
    return stale


def write_files(files: Mapping[Path, bytes]) -> None:
    for folder in {path.parent for path in files}:
        folder.mkdir(exist_ok=True)
    for path, data in files.items():
        write_atomically(path, data, durable=False)
