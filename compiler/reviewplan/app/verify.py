"""`reviewplan verify`: works out again all that a run's files claim, and writes nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewplan.adapters import registration
from reviewplan.adapters.plans import find_plans
from reviewplan.adapters.runs import store
from reviewplan.adapters.runs.store import RunFolder
from reviewplan.adapters.sources.model import SourceMissing
from reviewplan.app.sampling import Origin, redraw
from reviewplan.app.verify_report import check_report
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import plural
from reviewplan.review import ledger
from reviewplan.review.audit import Check, inconsistencies
from reviewplan.review.intake import describe_clashes
from reviewplan.review.model import Run


@dataclass(frozen=True, slots=True)
class Verified:
    plan: str
    run: str
    ok: bool
    checks: tuple[Check, ...]


def verify(paths: Sequence[Path], name: str | None, origin: Origin) -> list[Verified]:
    plans = find_plans(paths)
    verified = [run for plan in plans for run in _verify_plan(plan, name, origin)]
    if name and not verified:
        raise ReviewplanError(f"no plan here has a run called {name}", "leave out --run to verify every run")
    return verified


def _verify_plan(plan_path: Path, name: str | None, origin: Origin) -> Iterator[Verified]:
    for folder in store.unordered_run_folders(plan_path):
        if name in {None, folder.name}:
            checks = tuple(_checks(plan_path, folder, origin))
            ok = all(check.status != "failed" for check in checks)
            yield Verified(str(plan_path), folder.name, ok, checks)


def _checks(plan_path: Path, folder: RunFolder, origin: Origin) -> Iterator[Check]:
    subject = "files"
    try:
        run = store.load_run(folder)
        for document in run.draw.documents or ():
            folder.document(document)
        yield _sample(run)
        subject = "ratings"
        yield _ratings(plan_path, folder, run)
        yield _registration(plan_path, run)
        subject = "report"
        yield check_report(plan_path, folder, run)
        subject = "source"
        yield _source(plan_path, run, origin)
    except FileNotFoundError as error:
        yield Check(subject, "failed", f"{error.filename} is missing", "restore it from git")
    except ReviewplanError as error:
        if subject == "source" and (origin.source or origin.content or origin.engine):
            raise
        yield Check(subject, "failed", error.message, error.hint)


def _sample(run: Run) -> Check:
    if problems := list(inconsistencies(run)):
        return Check("sample", "failed", "; ".join(problems), "restore the run's files from git")
    return Check(
        "sample",
        "passed",
        f"{plural(len(run.sample), 'item')}, with the keys and reviewers that the seed gives",
    )


def _ratings(plan_path: Path, folder: RunFolder, run: Run) -> Check:
    path = folder.path / store.RATINGS
    if lost := ledger.lost_lines(
        registration.lines_ever_committed(plan_path, path), _text_lines(path), run.draw.stamp
    ):
        return Check(
            "ratings",
            "failed",
            f"{path} lacks {plural(lost, 'line')} that git's history has",
            "ratings are only ever added: restore them, and change one with `reviewplan collect --replace`",
        )
    if clash := describe_clashes(run.ratings):
        return Check("ratings", "failed", clash)
    return Check("ratings", "passed", f"{plural(len(run.ratings), 'rating')}, as collected")


def _text_lines(path: Path) -> list[str]:
    return path.read_text("utf-8").split("\n") if path.exists() else []


def _registration(plan_path: Path, run: Run) -> Check:
    commit, digest = run.draw.commit, run.draw.plan_digest
    if not commit:
        return Check("plan", "skipped", "it was drawn unregistered")
    registers = registration.commit_registers(plan_path, commit, digest)
    if registers:
        return Check("plan", "passed", f"registered in commit {commit[:12]}")
    if registers is False:
        return Check(
            "plan", "failed", f"commit {commit[:12]} does not hold the plan that draw.json says it registered"
        )
    gone = f"commit {commit[:12]} is not here, as after a squash merge or in a shallow clone"
    if others := registration.commits_changing(plan_path, digest):
        return Check("plan", "passed", f"commit {others[-1][:12]} holds it; {gone}")
    return Check("plan", "skipped", gone)


def _source(plan_path: Path, run: Run, origin: Origin) -> Check:
    try:
        difference = redraw(run, plan_path, origin).difference
    except SourceMissing:
        if origin.source or origin.content:
            raise
        return Check("source", "skipped", "it is not at hand; give --source to draw again")
    except ReviewplanError as error:
        if origin.engine:
            raise
        difference = error.message
    if not difference:
        return Check("source", "passed", "drawing again gives the same sample")
    if not origin.source and _is_superseded(plan_path, run):
        return Check("source", "skipped", f"it has moved on since this run: {difference}")
    return Check(
        "source",
        "failed",
        f"it is not what was drawn from: {difference}",
        f"give the earlier items with --run {run.draw.run} --source FILE, or draw these as a new run",
    )


def _is_superseded(plan_path: Path, run: Run) -> bool:
    """A source that every run reads, such as an eval set, need only match the latest."""
    last = store.run_folders(plan_path)[-1].draw()
    has_own_items = replace(run.plan.population, period=None).recurs
    return bool(run.draw.void) or (last.run != run.draw.run and not has_own_items)
