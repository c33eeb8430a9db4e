"""Finds plans and rubrics, and reads them. Both arrive in pull requests, so neither is trusted."""

import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from reviewplan.adapters.git import git, repository_root
from reviewplan.base import limits
from reviewplan.base.diagnostics import Diagnostic, Span
from reviewplan.base.errors import ReviewplanError, TooLargeError
from reviewplan.syntax.tables import Start
from reviewplan.syntax.tree import SourceFile

PLAN, RUBRIC = ".rplan", ".rubric"
COMPILED = ("protocol.md", "sampling.json", "report-skeleton.md")


def files_under(folder: Path, suffixes: tuple[str, ...] = (PLAN,), *, tracked: bool = False) -> list[Path]:
    """Every such file that git does not ignore. Outside git, hidden folders are passed over."""
    listing = None
    if repository_root(folder):
        patterns = [f"*{suffix}" for suffix in suffixes]
        others = [] if tracked else ["--others", "--exclude-standard"]
        listing = git("ls-files", "-z", "--cached", *others, "--", *patterns, cwd=folder)
    if listing is not None:
        # The index still lists a file that has been deleted.
        return sorted(
            path for name in set(listing.split("\0")) if name and os.path.lexists(path := folder / name)
        )
    found = []
    for parent, folders, names in folder.walk():
        folders[:] = [name for name in folders if not name.startswith(".") and name != "node_modules"]
        found += [parent / name for name in names if name.endswith(suffixes)]
    return sorted(found)


def find_plans(paths: Sequence[Path], suffixes: tuple[str, ...] = (PLAN,)) -> list[Path]:
    """The files named, and those in the folders named. With no path, those under the current folder."""
    found: list[Path] = []
    for path in paths or [Path()]:
        if path.suffix in suffixes and path.is_file():
            found.append(path)
        elif (beside := Path(f"{os.path.normpath(path)}{PLAN}")).is_file() and paths:
            # A plan's folder, or its bare name, which is where a shell's completion stops.
            found += [beside, *(files_under(path, suffixes) if path.is_dir() else [])]
        elif path.is_dir():
            inside = files_under(path, suffixes)
            if not inside and os.path.abspath(path) != os.path.abspath(os.curdir):
                raise ReviewplanError(f"there is no plan in {path}", "a plan that git ignores must be named")
            found += inside
        elif path.exists():
            raise ReviewplanError(f"{path} is not a plan", f"a plan is a file whose name ends in {PLAN}")
        else:
            raise ReviewplanError(f"{path} does not exist", "`reviewplan init` writes a new plan")
    return list(dict.fromkeys(found))


def start_symbol(name: str) -> Start:
    return "rubric_file" if name.endswith(RUBRIC) else "plan_file"


def read_bytes(path: Path) -> bytes:
    """No more than it takes to see that a file passes the limit."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise ReviewplanError(f"{path} is not a regular file")
    with path.open("rb", buffering=0) as file:
        return file.read(min(status.st_size, limits.FILE_BYTES + 1))


def decode(name: str, data: bytes) -> SourceFile:
    if len(data) > limits.FILE_BYTES:
        raise TooLargeError(
            f"{name} passes the limit of 1 MiB", "a plan says where its data is, and holds none"
        )
    try:
        return SourceFile(name, data.decode())
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ReviewplanError(
            f"{name} is not UTF-8 text, at line {line}", "save it again as UTF-8"
        ) from error


def undecodable(name: str, error: ReviewplanError) -> Diagnostic:
    rule = "out-of-range" if isinstance(error, TooLargeError) else "syntax"
    return Diagnostic(rule, error.message, Span(name), error.hint)


def rubric_path(plan: Path, written: str) -> Path:
    """Where `rubric from` points, if a rubric may come from there."""
    path = Path(os.path.normpath(plan.parent / written))
    if path.suffix != RUBRIC:
        raise ReviewplanError(f"`{written}` is not a rubric", f"name a file that ends in {RUBRIC}")
    root = repository_root(plan.parent)
    homes = [root] if root else [plan.parent.resolve(), Path.cwd()]
    real = Path(os.path.realpath(path))
    if not any(real.is_relative_to(home) for home in homes):
        place = "the plan's repository" if root else "the plan's folder and the current one"
        raise ReviewplanError(
            f"`{written}` is outside {place}", "copy the rubric in, so that it is reviewed too"
        )
    if path.is_symlink():
        raise ReviewplanError(f"`{written}` is a link", "name the rubric's own file")
    return path


def read_rubric(path: Path, read: Callable[[Path], bytes] = read_bytes) -> SourceFile:
    try:
        return decode(path.as_posix(), read(path))
    except OSError as error:
        hint = "the path is relative to the plan"
        raise ReviewplanError(f"the rubric {path} cannot be read: {error.strerror}", hint) from error
