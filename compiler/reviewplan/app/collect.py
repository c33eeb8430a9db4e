"""`reviewplan collect`: returned files become ratings, each in the run that it belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from reviewplan.adapters.exposure import not_ignored
from reviewplan.adapters.runs import store
from reviewplan.adapters.runs.handouts import Handouts
from reviewplan.adapters.runs.lines import as_lines
from reviewplan.adapters.runs.private import PrivateFolder
from reviewplan.adapters.runs.store import RunFolder
from reviewplan.adapters.runs.workspace import RunWriter, locked
from reviewplan.adapters.sheets.reading import SUFFIXES, read_returned, read_stamp
from reviewplan.app.handout import hand_out, private_folder_in, text_of
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import listing
from reviewplan.review import ledger
from reviewplan.review.intake import Delivery, describe_clashes, take_in
from reviewplan.review.model import ADJUDICATOR, Draw, Run
from reviewplan.review.people import refuse_void
from reviewplan.review.sheet import BadRow
from reviewplan.review.verdicts import item_states
from reviewplan.review.workload import Workload, workload


@dataclass(frozen=True, slots=True)
class CollectedRun:
    run: str
    folder: str
    sheets_folder: str
    added: int
    replaced: int
    outside: tuple[str, ...]
    outdated: tuple[str, ...]
    strangers: tuple[str, ...]
    clash: str | None
    workload: Workload
    adjudicator: str | None
    adjudicators_sheets: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Unusable:
    """A file that could not be read at all."""

    message: str
    hint: str


@dataclass(slots=True)
class Collected:
    files: list[str] = field(default_factory=list)
    """Those that were read."""
    unusable: list[Unusable] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    exposed: list[str] = field(default_factory=list)
    """Files with items' text or notes that git would pick up."""
    runs: list[CollectedRun] = field(default_factory=list)


def collect(
    plan_path: Path,
    files: Sequence[Path] = (),
    name: str | None = None,
    *,
    replace: bool = False,
    sheets_dir: Path | None = None,
) -> Collected:
    """Reads the files, or else the run's own sheets. A bad row or file does not hold up the good ones."""
    chosen = store.choose_run(plan_path, name)
    collected = Collected()
    with locked(plan_path) as workspace:
        if sheets_dir:
            private_folder_in(sheets_dir, chosen.draw()).take_over(chosen.path)
        draws = {folder: folder.draw() for folder in store.run_folders(plan_path)}
        if not files:
            refuse_void(draws[chosen])
        findings = {(folder.private.path / "findings").resolve() for folder in draws}
        found = _expand(files) if files else _left_in(chosen.private)
        paths = [path for path in found if path.with_suffix("").resolve() not in findings]
        # Of two downloads that differ, the later is the change.
        paths.sort(key=lambda path: path.stat().st_mtime_ns)
        old = set() if files else set(filter(chosen.private.is_as_collected, paths))
        read = _read(paths, old, draws, chosen if name or len(draws) == 1 else None, collected)
        for folder, deliveries in (read if files and paths else {chosen: []} | read).items():
            _add(workspace, folder, deliveries, collected, replace=replace, named=bool(files))
    collected.exposed = not_ignored(collected.exposed, plan_path.parent)
    return collected


def _expand(paths: Sequence[Path]) -> list[Path]:
    files = (file for path in paths for file in (_files_in(path) if path.is_dir() else [path]))
    return list(dict.fromkeys(files))


def _left_in(folder: PrivateFolder) -> list[Path]:
    handouts = Handouts(folder)
    return [path for path in _files_in(folder.path) if not handouts.is_untouched(path.name)]


def _files_in(folder: Path) -> list[Path]:
    """Dots and tildes mark the tool's own files, and spreadsheets' locks."""
    return sorted(
        path for path in folder.glob("[!.~]*") if path.suffix.lower() in SUFFIXES and path.is_file()
    )


def _read(
    paths: Sequence[Path],
    old: set[Path],
    draws: Mapping[RunFolder, Draw],
    default: RunFolder | None,
    collected: Collected,
) -> dict[RunFolder, list[Delivery]]:
    read: dict[RunFolder, list[Delivery]] = {}
    plan_of = cache(RunFolder.plan)
    for path in paths:
        try:
            folder = _run_of(path, draws, default)
            refuse_void(draws[folder])
            returned = read_returned(path, plan_of(folder).rubric)
            if returned.rows and not any(row.reviewer for row in returned.rows):
                raise ReviewplanError(
                    f"{path} does not say whose ratings it holds", "add a column called reviewer"
                )
        except ReviewplanError as error:
            collected.unusable.append(Unusable(error.message, error.hint))
            continue
        collected.files.append(str(path))
        collected.bad_rows += returned.bad_rows
        collected.exposed += [str(path)] if returned.holds_text else []
        kept, stamp = [], draws[folder].stamp
        for row in returned.rows:
            if row.stamp and row.stamp.draw != stamp:
                problem = f"it is from a sheet of another run, {row.stamp.run}, which needs a file of its own"
                collected.bad_rows.append(BadRow(row.place, problem))
            else:
                kept.append(row)
        read.setdefault(folder, []).append(Delivery(str(path), kept, returned.is_guessed, path in old))
    return read


def _run_of(path: Path, draws: Mapping[RunFolder, Draw], default: RunFolder | None) -> RunFolder:
    if stamp := read_stamp(path):
        for folder, draw in draws.items():
            if draw.stamp == stamp.draw:
                return folder
        if any((draw.plan, draw.run) == (stamp.plan, stamp.run) for draw in draws.values()):
            raise ReviewplanError(
                f"{path} is a sheet of another draw that was also called {stamp.run}",
                "collect it on the branch that has that draw",
            )
        raise ReviewplanError(
            f"{path} is a sheet of run {stamp.run} of the plan {stamp.plan}, which is not here",
            "name that plan, or pull the commit that holds the run",
        )
    for folder in draws:
        if folder.private.holds(path):
            return folder
    if default:
        return default
    raise ReviewplanError(
        f"{path} does not show which run it is for",
        f"add --run with {listing([one.name for one in reversed(list(draws))], 'or', most=5)}",
    )


def _add(
    workspace: RunWriter,
    folder: RunFolder,
    files: Sequence[Delivery],
    collected: Collected,
    *,
    replace: bool,
    named: bool,
) -> None:
    draw, private = folder.draw(), folder.private
    entries = folder.entries(draw)
    run = Run(folder.plan(), draw, folder.sample(draw), ledger.ratings_of(entries))
    text = text_of(draw, private)
    intake = take_in(run, files, replace=replace, named=named)
    # Notes go first: once the ratings are in, someone may well delete the file that they came from.
    private.add_notes(intake.notes)
    if intake.ratings:
        entries += ledger.entries_for(intake.ratings, entries, draw.stamp)
        workspace.write(folder.path / store.RATINGS, as_lines(entries))
        run = Run(run.plan, draw, run.sample, ledger.ratings_of(entries))
    private.mark_collected(Path(file.path) for file in files if file.path not in intake.refused)
    states = item_states(run)
    if text:
        hand_out(run, states, private, text, to_reviewers=False)
    replaced = sum(rating.replaces for rating in intake.ratings)
    collected.bad_rows += intake.bad_rows
    collected.runs.append(
        CollectedRun(
            run=draw.run,
            folder=str(folder.path),
            sheets_folder=str(private.path),
            added=len(intake.ratings) - replaced,
            replaced=replaced,
            outside=tuple(dict.fromkeys(intake.outside)),
            outdated=tuple(intake.outdated),
            strangers=tuple(intake.strangers),
            clash=describe_clashes(run.ratings),
            workload=workload(run, states),
            adjudicator=draw.adjudicator,
            adjudicators_sheets=tuple(map(str, Handouts(private).files_of(ADJUDICATOR))) if text else (),
        )
    )
