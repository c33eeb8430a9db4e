"""`diff`: what has changed in plans since a git revision, in meaning and in cost."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reviewplan.adapters import plans as files
from reviewplan.adapters.revisions import ONE_REVISION, Snapshot, commit_named
from reviewplan.app.plans import Workspace
from reviewplan.base.errors import ReviewplanError
from reviewplan.design.changes import changes, cost
from reviewplan.design.phrases import workload
from reviewplan.plan.draft import Draft
from reviewplan.render.diff import PlanDiff
from reviewplan.rules.checking import Checked, check


def split_revision(words: Sequence[str]) -> tuple[str, list[Path]]:
    """As in git, the first word is the revision unless it is only a path."""
    if not words:
        return "HEAD", []
    first = Path(words[0])
    is_path = first.suffix in {files.PLAN, files.RUBRIC} or (
        first.is_dir() and not commit_named(words[0], Path())
    )
    return ("HEAD", list(map(Path, words))) if is_path else (words[0], list(map(Path, words[1:])))


def diff_plans(revision: str, paths: Sequence[Path], *, merge_base: bool = False) -> list[PlanDiff]:
    snapshot = Snapshot(revision, merge_base=merge_base)
    then, now = Workspace(snapshot.read_plan, snapshot.read_rubric), Workspace()
    wanted = [Path(os.path.abspath(path)) for path in paths or [Path()]]

    def is_wanted(path: Path) -> bool:
        return any(Path(os.path.abspath(path)).is_relative_to(place) for place in wanted)

    for path in paths:
        if not path.exists() and not any(
            plan.is_relative_to(os.path.relpath(path)) for plan in snapshot.plans
        ):
            raise ReviewplanError(f"{path} is neither here nor in `{revision}`", ONE_REVISION)
    present = [path for path in paths if path.is_file() or (path.is_dir() and _has_plans(path))]
    named = now.plans_for(present) if present or not paths else []
    current = [Path(os.path.relpath(path)) for path in named if path.suffix == files.PLAN]
    known = set(snapshot.plans)
    gone = [path for path in snapshot.plans if not path.exists()]
    diffs = []
    for path in current:
        before = path if path in known else _renamed_from(now.draft(path), gone, then)
        if before in gone:
            gone.remove(before)
        old, new = then.draft(before) if before else None, now.draft(path)
        if before == path and old and _is_unchanged(old, new):
            continue
        diffs.append(_compare(before, check(old) if old else None, path, check(new), snapshot))
    diffs += [
        _compare(path, check(then.draft(path)), None, None, snapshot) for path in gone if is_wanted(path)
    ]
    return diffs


def _has_plans(folder: Path) -> bool:
    """A folder whose last plan was removed still has a change to show."""
    return Path(f"{folder}{files.PLAN}").is_file() or bool(files.files_under(folder))


def _is_unchanged(old: Draft, new: Draft) -> bool:
    if old.problems or new.problems or old.percentages or new.percentages:
        return (old.source.text, old.plan) == (new.source.text, new.plan)
    return old.plan == new.plan


def _renamed_from(new: Draft, gone: list[Path], then: Workspace) -> Path | None:
    """The missing plan most like this one, if it has the same title or the same population."""

    def likeness(path: Path) -> tuple[bool, ...]:
        old = then.draft(path).plan
        same = replace(old, seed="") == replace(new.plan, seed="")
        return same, old.title == new.plan.title, old.population == new.plan.population

    best = max(gone, key=likeness, default=None)
    return best if best and any(likeness(best)) else None


def _compare(
    before: Path | None, old: Checked | None, after: Path | None, new: Checked | None, snapshot: Snapshot
) -> PlanDiff:
    path = after or before
    assert path
    earlier, later = (
        checked.design if checked and not checked.draft.problems else None for checked in (old, new)
    )
    problems = [
        f"{version} does not compile: line {error.span.line}, {error.message}"
        for version, checked in (("The old version", old), ("This version", new))
        if checked and (error := next((d for d in checked.diagnostics if d.severity == "error"), None))
    ]
    folders = {plan.with_suffix("") / "runs" for plan in (before, after) if plan}
    draws = [*snapshot.draws, *(draw for folder in folders for draw in folder.glob("*/draw.json"))]
    only = later or earlier
    return PlanDiff(
        file=path.as_posix(),
        status="added"
        if not before
        else "removed"
        if not after
        else "changed"
        if before == after
        else "renamed",
        renamed_from=before.as_posix() if before and after and before != after else None,
        cost=cost(earlier, later) if earlier and later else workload(only) if only else None,
        sample_size=(earlier.sample_size if earlier else None, later.sample_size if later else None),
        ratings=(earlier.ratings if earlier else None, later.ratings if later else None),
        changes=tuple(changes(earlier, later)) if earlier and later else (),
        problems=tuple(problems),
        drawn_runs=tuple(sorted({draw.parent.name for draw in draws if draw.parent.parent in folders})),
    )
