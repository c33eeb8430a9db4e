"""From a path or glob to the files on this machine that it names."""

import glob
import itertools
import os
import re
from dataclasses import dataclass
from pathlib import Path

from reviewplan.adapters.sources.model import SourceMissing
from reviewplan.adapters.sources.periods import Placeholders
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import plural


@dataclass(frozen=True, slots=True)
class Files:
    paths: tuple[Path, ...]
    """Absolute, and in order."""
    folder: Path
    """The deepest folder that the pattern names outright."""
    absent_days: tuple[str, ...] = ()
    format: str | None = None
    encoding: str | None = None
    is_untidy: bool = False

    @property
    def name(self) -> str:
        first, others = display(self.paths[0]), len(self.paths) - 1
        return f"{first} (with {plural(others, 'more file')})" if others else first


def is_remote(source: str) -> bool:
    """Whether it is a URL or a Windows share."""
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+://|[\\/]{2}", source))


def display(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def find_files(source: str, folder: Path, run: str) -> Files:
    if is_remote(source):
        raise SourceMissing(
            "the source is on another machine, and a draw reads only local files",
            "copy it here and pass --source FILE, or pass its address as --source with --engine spark",
        )
    patterns = Placeholders(run).patterns(source)
    found = {day: _matches(pattern, folder) for day, pattern in patterns.items()}
    paths = sorted({path for paths in found.values() for path in paths})
    wanted = [_absolute(folder / pattern) for pattern in patterns.values()]
    if not paths:
        raise SourceMissing(
            f"no file matches {display(wanted[0])}{' or a later day' * (len(wanted) > 1)}",
            "a plan's `source` is relative to the plan, and --source FILE to the current folder",
        )
    named = (next(place for place in (path, *path.parents) if place.is_dir()) for path in wanted)
    absent = tuple(day for day, paths in found.items() if day and not paths)
    return Files(tuple(paths), Path(os.path.commonpath(list(named))), absent)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _matches(pattern: str, folder: Path) -> list[Path]:
    try:
        # A name that exists is taken as it is, brackets and all.
        is_name = (folder / pattern).exists()
        names = [pattern] if is_name else glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    except ValueError as error:
        raise ReviewplanError(f"the source is not a path: {error}") from error
    paths = itertools.chain.from_iterable(_files_of(_absolute(folder / name)) for name in names)
    return [path for path in paths if path.is_file() and path.name != "_SUCCESS"]


def _files_of(path: Path) -> list[Path]:
    """A folder stands for its files, less the markers and checksums that writers of data sets leave."""
    if not path.is_dir():
        return [path]
    inside = (file.relative_to(path) for file in path.rglob("*"))
    return [path / file for file in inside if not any(part.startswith(("_", ".")) for part in file.parts)]
