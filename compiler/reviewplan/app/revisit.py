"""`reviewplan draw` on a run that exists: restoring its sheets, handing on items, or setting it aside."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reviewplan.adapters.runs.private import DrawnText, PrivateFolder
from reviewplan.adapters.runs.store import RunFolder, choose_run, load_run
from reviewplan.adapters.runs.workspace import locked
from reviewplan.adapters.sources.model import SourceMissing
from reviewplan.app.drawn import Drawn
from reviewplan.app.handout import hand_out, private_folder_in, text_of
from reviewplan.app.plans import Workspace
from reviewplan.app.sampling import Origin, redraw
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.wording import plural
from reviewplan.review import people, seals
from reviewplan.review.model import Run
from reviewplan.review.verdicts import item_states


def revisit(
    plan_path: Path,
    folder: RunFolder,
    origin: Origin,
    kinds: Sequence[str] = (),
    sheets_dir: Path | None = None,
    handovers: Sequence[tuple[str, str]] = (),
) -> Drawn:
    """Hands on items from each old reviewer to the new one, and writes every sheet that is missing."""
    run = load_run(folder)
    people.refuse_void(run.draw)
    private = private_folder_in(sheets_dir, run.draw) if sheets_dir else folder.private
    notices = list(_plan_changes(plan_path, run))
    kept = text_of(run.draw, private) or text_of(run.draw, folder.private)
    try:
        text = kept if kept and handovers else _text_from_source(run, plan_path, origin)
    except SourceMissing:
        if not kept or origin.source or origin.content:
            raise
        text = kept
        notices.append("The source is not at hand, so the sheets come from the text that the draw kept.")

    with locked(plan_path) as workspace:
        run = stored = load_run(folder)
        for old, new in handovers:
            before = run
            run, staying = people.reassign(run, old, new)
            notices += _handover_notices(before, run, old, new, staying)
        workspace.amend(folder, run)
        if text != private.text():
            private.keep_text(text)
        if private.path.resolve() != folder.private.path.resolve():
            notices += _move(folder, private)
        sheets = hand_out(run, item_states(run), private, text, to_reviewers=True, more_kinds=kinds)
    return Drawn.of("restored" if run is stored else "reassigned", run, folder, sheets, notices)


def void(plan_path: Path, name: str | None, reason: str) -> Drawn:
    if not (reason := " ".join(reason.encode(errors="replace").decode().split())):
        raise ReviewplanError("--void needs a reason", 'such as --void "the export was cut short"')
    folder = choose_run(plan_path, name)
    with locked(plan_path) as workspace:
        run = load_run(folder)
        if run.draw.void != reason:
            people.refuse_void(run.draw)
        if run.ratings:
            raise ReviewplanError(
                f"run {folder.name} has {plural(len(run.ratings), 'rating')}, so it cannot be set aside",
                "report it as it stands, and draw another with --run if you need one",
            )
        run = replace(run, draw=seals.sealed(replace(run.draw, void=reason)))
        workspace.amend(folder, run)
    return Drawn.of("voided", run, folder)


def _text_from_source(run: Run, plan_path: Path, origin: Origin) -> DrawnText:
    again = redraw(run, plan_path, origin)
    if again.difference:
        raise ReviewplanError(
            f"this source is not run {run.draw.run}'s population: {again.difference}",
            "draw these items as a new run with --run NAME, or give the earlier ones with --source",
        )
    return DrawnText.of(run.draw, again.contents, again.survey.folder)


def _plan_changes(plan_path: Path, run: Run) -> Iterator[str]:
    if Workspace().draft(plan_path).plan != run.plan:
        yield "The plan has changed since, and this run keeps its own. To draw by the new one, add --run NAME."


def _handover_notices(before: Run, after: Run, old: str, new: str, staying: int) -> Iterator[str]:
    if after is not before:
        yield after.draw.deviations[-1]
    elif not staying:
        yield f"{old} owes no ratings, so there is nothing to hand on."
    if staying:
        yield (
            f"{old} keeps {plural(staying, 'item')} whose other rating is {new}'s. "
            f"Hand those to a third person with --reassign {old}=NAME."
        )


def _move(folder: RunFolder, private: PrivateFolder) -> Iterator[str]:
    earlier = folder.private
    if earlier.text():
        yield f"Sheets now go to {private.path}. The earlier ones and their text are still in {earlier.path}."
    private.take_over(folder.path)
