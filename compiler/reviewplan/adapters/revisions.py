"""Plans and rubrics as a git revision has them."""

import os
from pathlib import Path

from reviewplan.adapters.git import git, git_bytes, repository_root
from reviewplan.adapters.plans import PLAN, RUBRIC, decode
from reviewplan.base import limits
from reviewplan.base.errors import ReviewplanError
from reviewplan.syntax.tree import SourceFile

ONE_REVISION = "`diff` compares one revision with the files on disk; --merge-base does what `...` does in git"


def commit_named(revision: str, root: Path) -> str | None:
    found = git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", cwd=root)
    return found and found.strip()


class Snapshot:
    """Paths are relative to the current folder, as they are for the files on disk."""

    def __init__(self, revision: str, *, merge_base: bool = False) -> None:
        root = repository_root(Path())
        if root is None:
            raise ReviewplanError("this folder is not in a git repository", "`diff` compares with a commit")
        commit = commit_named(revision, root)
        if commit is None:
            hint = "name a branch, tag or commit. A shallow clone may have to fetch it first"
            hint = ONE_REVISION if ".." in revision else hint
            raise ReviewplanError(f"git knows no revision `{revision}`", hint)
        if merge_base and not (commit := (git("merge-base", commit, "HEAD", cwd=root) or "").strip()):
            raise ReviewplanError(
                f"`{revision}` shares no history with HEAD", "fetch more of a shallow clone"
            )
        self.draws: list[Path] = []
        """Every `draw.json`."""
        self._files: dict[Path, bytes] = {}
        blobs = {}
        for entry in (git("ls-tree", "-r", "-l", "-z", commit, cwd=root) or "").split("\0"):
            if entry.endswith((PLAN, RUBRIC, "/draw.json")) and entry.startswith("100"):
                facts, name = entry.split("\t", 1)
                path, (*_, blob, length) = Path(os.path.relpath(root / name)), facts.split()
                if path.name == "draw.json":
                    self.draws.append(path)
                elif int(length) > limits.FILE_BYTES:
                    self._files[path] = bytes(limits.FILE_BYTES + 1)
                else:
                    blobs[path] = blob, int(length)
        requests = "".join(f"{blob}\n" for blob, _ in blobs.values()).encode()
        contents = git_bytes("cat-file", "--batch=", cwd=root, stdin=requests) or b""
        start = 0
        for path, (_, size) in blobs.items():
            # Each blob comes between an empty header line and a line end.
            self._files[path] = contents[start + 1 : start + 1 + size]
            start += size + 2

    @property
    def plans(self) -> list[Path]:
        return [path for path in self._files if path.suffix == PLAN]

    def read_plan(self, path: Path) -> bytes:
        return self._files[path]

    def read_rubric(self, path: Path) -> SourceFile:
        if (data := self._files.get(Path(os.path.relpath(path)))) is None:
            raise ReviewplanError(f"the rubric {path} is not in that revision")
        return decode(path.as_posix(), data)
