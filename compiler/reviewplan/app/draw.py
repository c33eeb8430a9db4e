"""`reviewplan draw`: a new run, from a registered plan and its source."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from reviewplan.adapters import registration
from reviewplan.adapters.exposure import not_ignored, portable_source, untracked
from reviewplan.adapters.runs import store
from reviewplan.adapters.runs.private import DrawnText
from reviewplan.adapters.runs.workspace import locked
from reviewplan.adapters.sources.content import content_digest
from reviewplan.adapters.sources.drawing import Source, engine_name
from reviewplan.adapters.sources.model import ContentMissing, DrawnItem, Survey
from reviewplan.app.drawn import Drawn
from reviewplan.app.handout import hand_out, missing_attachments, private_folder_in, text_of
from reviewplan.app.plans import Workspace, load_design
from reviewplan.app.register import register
from reviewplan.app.revisit import revisit
from reviewplan.app.sampling import Origin, contents_of
from reviewplan.base import limits
from reviewplan.base.errors import ReviewplanError
from reviewplan.base.names import name_key
from reviewplan.base.records import json_document
from reviewplan.base.wording import listing
from reviewplan.design.config import sampling_config
from reviewplan.design.model import Design
from reviewplan.design.solve import solve
from reviewplan.plan.digest import plan_digest, rubric_digest
from reviewplan.plan.model import Plan
from reviewplan.review import deviations, seals
from reviewplan.review.assignment import assign
from reviewplan.review.model import FORMAT, Draw, DrawnStratum, Run
from reviewplan.review.people import check_reviewers
from reviewplan.rules.checking import check_drawn

_RUN_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


@dataclass(frozen=True, slots=True)
class DrawRequest:
    plan_path: Path
    origin: Origin
    run: str | None = None
    seed: str | None = None
    reviewers: tuple[str, ...] = ()
    adjudicator: str | None = None
    sheets: tuple[str, ...] = ()
    sheets_dir: Path | None = None
    unregistered: bool = False


def draw(request: DrawRequest) -> Drawn:
    """Draws the run. If it is already drawn, restores its missing sheets."""
    path = request.plan_path
    name = _default_name(path) if request.run is None else request.run
    if folder := _existing(path, name):
        return _draw_again(request, folder)

    registered = load_design(path)
    plan = registered.plan
    documents = registration.compiled_files(path, registered)
    commit = None if request.unregistered else register(path, plan, documents)
    seed = _seed(plan, request.seed)
    reviewers = request.reviewers or plan.reviewers
    adjudicator = request.adjudicator or plan.adjudicator
    check_reviewers(reviewers, adjudicator, plan.double_code)

    with request.origin.open(plan, path, name, seed) as source:
        survey = source.survey()
        design = solve(plan, survey.counts)
        items = _select(source, design, path)
        fingerprint = source.fingerprint()

    documents[store.CONFIG] = json_document(sampling_config(design))
    sample = assign(items, reviewers, plan.double_code)
    contents = contents_of(items)
    other_source, content = (
        _other_source(request, plan, name),
        portable_source(request.origin.content, path.parent),
    )
    record = Draw(
        format=FORMAT,
        plan=path.stem,
        run=name,
        sequence=0,
        seed=seed,
        plan_digest=plan_digest(plan),
        rubric_digest=rubric_digest(plan),
        population_digest=fingerprint,
        strata=_strata(design, items),
        out_of_scope=survey.out_of_scope,
        reviewers=reviewers,
        adjudicator=adjudicator,
        commit=commit,
        deviations=(
            *deviations.of_design(design, check_drawn(design)),
            *deviations.of_source(survey.unnamed, survey.unnamed_values, survey.empty_days),
            *deviations.of_origin(plan.population.source or plan.population.table, other_source, content),
            *deviations.of_removed_runs(registration.removed_runs(path)),
        ),
        sheets=request.sheets or ("html",),
        source=other_source,
        content=content,
        engine=request.origin.engine and engine_name(request.origin.engine),
        key_sum=survey.key_sum,
        content_digest=content_digest(contents),
        sample_digest=seals.sample_digest(sample),
        documents={file: seals.document_digest(file, text) for file, text in documents.items()},
    )
    run = Run(plan, seals.stamped(record), sample, ())
    text = DrawnText.of(run.draw, contents, survey.folder)
    drawn = _store(request, run, documents, text)
    notices = (*drawn.notices, *_notices(registered, design, survey, path), *_ignored_files(drawn))
    return replace(drawn, notices=notices)


def _store(request: DrawRequest, run: Run, documents: dict[str, str], text: DrawnText) -> Drawn:
    """Builds the whole run where git does not look, and then moves it into place in one step."""
    path = request.plan_path
    with locked(path) as workspace:
        if not (folder := _existing(path, run.draw.run)):
            earlier = [other.draw() for other in store.run_folders(path)]
            run = replace(run, draw=seals.placed_after(run.draw, earlier))
            staged = store.RunFolder(workspace.scratch / "run")
            private = (
                private_folder_in(request.sheets_dir, run.draw) if request.sheets_dir else staged.private
            )
            is_new = not text_of(run.draw, private) and not private.path.exists()
            folder = store.RunFolder(store.runs_path(path) / run.draw.run)
            try:
                workspace.stage(staged, run, documents)
                private.keep_text(text)
                if request.sheets_dir:
                    private.take_over(staged.path)
                sheets = hand_out(run, (), private, text, to_reviewers=True)
                workspace.publish(staged, folder)
            except BaseException:
                if is_new:
                    shutil.rmtree(private.path, ignore_errors=True)
                raise
            written = [folder.private.path / sheet.name for sheet in sheets]
            return Drawn.of("drawn", run, folder, written, missing_attachments(run, text))
    # Another command drew it while this one read the source.
    return _draw_again(request, folder)


def _draw_again(request: DrawRequest, folder: store.RunFolder) -> Drawn:
    stored = folder.draw()
    if request.seed is not None and _seed(folder.plan(), request.seed) != stored.seed:
        raise ReviewplanError(
            f"run {stored.run} was drawn with the seed {stored.seed}", "a run is drawn once; leave out --seed"
        )
    people = [name_key(name) for name in request.reviewers]
    if (people and set(people) != set(map(name_key, stored.reviewers))) or (
        request.adjudicator and name_key(request.adjudicator) != name_key(stored.adjudicator or "")
    ):
        raise ReviewplanError(
            f"run {stored.run} is already drawn, for {listing(stored.reviewers)}",
            "hand on someone's items with --reassign OLD=NEW; anyone can fill in the adjudicator's sheet",
        )
    return revisit(request.plan_path, folder, request.origin, request.sheets, request.sheets_dir)


def _default_name(plan_path: Path) -> str:
    if Workspace().draft(plan_path).plan.population.recurs:
        raise ReviewplanError(
            "this population recurs, so each run needs a name",
            "add --run with the period, such as 2027-W01, or with a release, such as v1.2",
        )
    return "main"


def _existing(plan_path: Path, name: str) -> store.RunFolder | None:
    if not _RUN_NAME.fullmatch(name):
        raise ReviewplanError(
            f"{name!r} cannot name a run",
            "use up to 100 letters, digits, dots, dashes and underscores, with a letter or digit first",
        )
    for folder in store.unordered_run_folders(plan_path):
        if folder.name == name:
            return folder
        if folder.name.lower() == name.lower():
            raise ReviewplanError(
                f"there is a run called {folder.name}, and some systems cannot tell {name} from it",
                f"use --run {folder.name}, or another name",
            )
    if any(left.is_file() for left in (store.runs_path(plan_path) / name).rglob("*")):
        raise ReviewplanError(
            f"{store.runs_path(plan_path) / name} is left from a deleted run, or one on another branch",
            "its sheets may hold ratings: switch to that branch, or move the folder away",
        )
    return None


def _seed(plan: Plan, given: str | None) -> str:
    if not plan.seed_is_announced:
        if given is not None:
            raise ReviewplanError(
                "--seed is only for an announced seed: a free choice would let anyone pick their sample",
                'leave it out, or register `seed announced "where it will be published"` first',
            )
        return plan.seed
    if not given or not given.strip():
        raise ReviewplanError(
            f"the plan's seed is announced: {plan.seed}", "give the published value with --seed"
        )
    return given.strip()


def _other_source(request: DrawRequest, plan: Plan, run: str) -> str | None:
    """`--source`, unless it is the plan's own by another path."""
    given, planned = request.origin.source, plan.population.source
    if given and planned:
        own = request.plan_path.parent / planned.replace("{run}", run)
        if Path(given.replace("{run}", run)).resolve() == own.resolve():
            return None
    return portable_source(given, request.plan_path.parent)


def _select(source: Source, design: Design, plan_path: Path) -> list[DrawnItem]:
    if design.sample_size > limits.SAMPLE:
        raise ReviewplanError(
            f"on the counts found the sample is {design.sample_size:,}, and the limit is {limits.SAMPLE:,}",
            "lower the strata's floors, or sample a stratum that is now a census",
        )
    try:
        return source.select({stratum.name: stratum.sample_size for stratum in design.strata})
    except ContentMissing as error:
        with locked(plan_path) as workspace:
            listed = workspace.leave("drawn-ids.txt", "".join(f"{item}\n" for item in error.ids).encode())
        hint = f"export the text of the ids in {listed}, and draw again: the sample will be the same"
        raise ReviewplanError(error.message, hint) from error


def _strata(design: Design, items: Sequence[DrawnItem]) -> tuple[DrawnStratum, ...]:
    taken = Counter(item.stratum for item in items)
    return tuple(
        DrawnStratum(
            stratum.name,
            stratum.population or 0,
            taken[stratum.name],
            stratum.unreviewed,
            float(stratum.target) if stratum.target else None,
        )
        for stratum in design.strata
    )


def _ignored_files(drawn: Drawn) -> Iterator[str]:
    """Many repositories ignore `runs/` or `*.jsonl`, and `git add` then drops the ratings without a word."""
    folder = Path(drawn.folder)
    files = [folder / name for name in (store.DRAW, store.SAMPLE, store.RATINGS)]
    if drawn.draw.commit and (ignored := sorted(set(files).difference(not_ignored(files, folder)))):
        yield (
            f"Git ignores {listing(file.name for file in ignored)} in {folder}, so the run would not be "
            f"committed. `git check-ignore -v {ignored[0]}` shows the rule to change."
        )


def _notices(registered: Design, design: Design, survey: Survey, plan_path: Path) -> Iterator[str]:
    if design.sample_size != registered.sample_size:
        yield (
            f"Solved again on the counts found, the sample is {design.sample_size:,}, "
            f"where the plan had {registered.sample_size:,}."
        )
    if design.plan.population.kind == "production_output" and (
        loose := untracked(survey.files, plan_path.parent)
    ):
        yield (
            f"Git neither tracks nor ignores {listing(map(str, loose), most=3)}, so `git add -A` would "
            "commit production output. Add it to .gitignore."
        )
