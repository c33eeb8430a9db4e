"""Asks git."""

import os
from collections.abc import Sequence
from pathlib import Path
lazy import shutil
lazy import subprocess


def git_bytes(*arguments: str | Path, cwd: Path, stdin: bytes = b"") -> bytes | None:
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
        input=stdin,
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


def staged_paths() -> list[Path]:
    """What the next commit adds, changes or deletes under the current folder."""
    listing = git("diff", "--cached", "--name-only", "--no-renames", "--relative", "-z", cwd=Path()) or ""
    return [Path(name) for name in listing.split("\0") if name]


def not_in_index(paths: Sequence[Path]) -> list[Path]:
    """Those of `paths` that the index of the current repository lacks, ignored or not. Outside git, none."""
    root = repository_root(Path())
    listing = (
        git("ls-files", "-z", "--", *{f"*{path.name}" for path in paths}, cwd=root)
        if root and paths
        else None
    )
    if root is None or listing is None:
        return []
    tracked = {os.path.join(root, os.path.normpath(name)) for name in listing.split("\0")}  # noqa: PTH118
    return [p for p in paths if os.path.abspath(p) not in tracked and os.path.realpath(p) not in tracked]
