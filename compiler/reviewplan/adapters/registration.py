"""Ties a run to the commit that fixed its plan.

Commit ids do not outlive squash merges, rebases or shallow clones, so what counts is the plan's digest.
"""

import json
import re
from pathlib import Path, PurePosixPath

from reviewplan.adapters.git import file_at, git, repository_root
from reviewplan.adapters.runs.store import CONFIG, DRAW, SKELETON, runs_path
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.records import to_plain
from reviewplan.base.wording import listing
from reviewplan.design.config import sampling_config
from reviewplan.design.model import Design

_COMPILED = (CONFIG, "protocol.md", SKELETON)
_OR_UNREGISTERED = "or add --unregistered, which the report will mention"


def compiled_files(plan_path: Path, design: Design) -> dict[str, str]:
    """The three files, if they are of this design. Their wording may be an earlier release's."""
    paths = [plan_path.with_suffix("") / name for name in _COMPILED]
    hint = f"run `reviewplan compile {plan_path}`, and commit what it writes"
    if missing := [path.name for path in paths if path.is_symlink() or not path.is_file()]:
        raise ReviewplanError(f"{plan_path} is not compiled: it has no {listing(missing, 'or')}", hint)
    texts = {path.name: path.read_text("utf-8-sig", errors="replace") for path in paths}
    try:
        is_fresh = json.loads(texts[CONFIG]) == to_plain(sampling_config(design))
    except ValueError:
        is_fresh = False
    if not is_fresh:
        raise ReviewplanError(f"{paths[0]} is stale: it is not what {plan_path} solves to", hint)
    return texts


def uncommitted(what: str) -> ReviewplanError:
    return ReviewplanError(
        f"the plan is not registered, as git's last commit does not hold {what}",
        f"commit first, so that the plan is fixed before anyone sees the sample; {_OR_UNREGISTERED}",
    )


def registering_commit(plan_path: Path, documents: dict[str, str], digest: str) -> str:
    """The commit that brought in these compiled files, which the last commit must still hold."""
    folder = plan_path.with_suffix("")
    if not (root := repository_root(folder)):
        raise ReviewplanError(
            f"{plan_path} is not in a git repository, so it cannot be registered",
            f"commit it to one, so that the plan is fixed before anyone sees the sample; {_OR_UNREGISTERED}",
        )
    changed = [
        str(folder / name)
        for name, text in documents.items()
        if _lines(file_at(root, "HEAD", folder.resolve() / name)) != text.splitlines()
    ]
    if changed or not (commits := commits_changing(plan_path, digest)):
        raise uncommitted(f"the current {listing(changed or [CONFIG])}")
    return commits[0]


def commits_changing(plan_path: Path, digest: str) -> list[str]:
    """Where this branch took in the plan or dropped it, latest first. A pull request counts as its merge."""
    search = ("--format=%H", "--first-parent", "--no-patch", f"-S{digest}", "--", CONFIG)
    return (_log(plan_path, *search) or "").split()


def commit_registers(plan_path: Path, commit: str, digest: str) -> bool | None:
    """Whether a commit has the plan under any name. None if this clone does not have the commit."""
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit) or _git(plan_path, "cat-file", "-t", commit) != "commit":
        return None
    everywhere = f":(top,glob)**/{CONFIG}"
    return bool(_git(plan_path, "grep", "-l", "-F", "-e", digest, commit, "--", everywhere))


def removed_runs(plan_path: Path) -> list[str]:
    """Runs that this branch once had, and has no more."""
    added = _log(plan_path, "--format=", "--name-only", "--diff-filter=AR", "--", f"runs/*/{DRAW}")
    names = {PurePosixPath(path.strip('"')).parent.name for path in (added or "").splitlines() if path}
    return sorted(name for name in names if not (runs_path(plan_path) / name / DRAW).exists())


def lines_ever_committed(plan_path: Path, file: Path) -> list[str]:
    """Every line that a commit on this branch has added to a file."""
    options = ("--format=", "--patch", "--unified=0", "--text", "--full-history")
    patches = _log(plan_path, *options, "--", f":(literal){file.resolve()}") or ""
    return [line[1:] for line in patches.split("\n") if line.startswith("+{")]


def _log(plan_path: Path, *arguments: str) -> str | None:
    """The same whatever the user's own settings for git."""
    plain = ("--root", "--no-show-signature", "--no-color", "--no-ext-diff", "--no-textconv", "--no-follow")
    return _git(plan_path, "log", *plain, *arguments)


def _git(plan_path: Path, *arguments: str) -> str | None:
    output = git(*arguments, cwd=plan_path.with_suffix(""))
    return output and output.strip()


def _lines(data: bytes | None) -> list[str] | None:
    return None if data is None else data.decode("utf-8-sig", errors="replace").splitlines()
