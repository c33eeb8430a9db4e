"""Asks git."""

import os
from pathlib import Path

lazy import shutil
lazy import subprocess


def git_bytes(*arguments: str | Path, cwd: Path) -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    program = shutil.which("git")
    if program is None:
        return None
    # Hooks are given these relative to the top of the work tree, which `cwd` need not be.
    places = {name: os.environ[name] for name in ("GIT_DIR", "GIT_INDEX_FILE") if name in os.environ}
    environment = os.environ | {name: str(Path(place).absolute()) for name, place in places.items()}
    if "GIT_DIR" in places and (root := repository_root(cwd)):
        environment.setdefault("GIT_WORK_TREE", str(root))
    done = subprocess.run(
        [program, *arguments],
        cwd=cwd,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    return done.stdout if done.returncode == 0 else None


def git(*arguments: str | Path, cwd: Path) -> str | None:
    output = git_bytes(*arguments, cwd=cwd)
    return None if output is None else os.fsdecode(output)


def repository_root(path: Path) -> Path | None:
    """The top of the work tree that holds `path`, found without the cost of starting git."""
    place = path.resolve()
    return next((folder for folder in (place, *place.parents) if (folder / ".git").exists()), None)


def file_at(root: Path, revision: str, path: Path) -> bytes | None:
    """A file as `revision` has it. `path` is absolute, or relative to the current folder."""
    name = (path.parent.resolve() / path.name).relative_to(root).as_posix()
    return git_bytes("cat-file", "blob", "--end-of-options", f"{revision}:{name}", cwd=root)
