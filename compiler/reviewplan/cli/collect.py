"""`reviewplan collect`."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from reviewplan.app.collect import Collected, CollectedRun, collect
from reviewplan.base.wording import listing, plural
from reviewplan.cli import runs
from reviewplan.cli.runs import labelled
from reviewplan.cli.terminal import example, format_option, say, say_json


@click.command(
    epilog=example(
        "reviewplan collect reviews/support.rplan",
        "reviewplan collect reviews/support.rplan ~/Downloads/support-*.csv",
        "reviewplan collect reviews/support.rplan corrected.xlsx --replace",
    )
)
@runs.plan_argument
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--run", metavar="NAME", help="The run of files that do not show theirs. [default: the last drawn]"
)
@click.option("--replace", is_flag=True, help="Let a rating change a stored one, which stays on record.")
@runs.sheets_dir_option
@format_option
def command(
    plan: Path,
    files: tuple[Path, ...],
    run: str | None,
    replace: bool,
    sheets_dir: Path | None,
    output_format: str,
) -> None:
    """Store returned ratings, and show who owes what.

    Reads the files and folders given, or else the run's sheets folder. Good rows are kept even if others
    are bad, and collecting a file twice changes nothing.
    """
    collected = collect(plan, files, run, replace=replace, sheets_dir=sheets_dir)
    if output_format == "json":
        say_json(collected)
    else:
        say("\n\n".join(_paragraphs(collected, shlex.quote(str(plan)))))
    if collected.unusable and not collected.files:
        raise click.exceptions.Exit(2)
    if collected.unusable or collected.bad_rows:
        raise click.exceptions.Exit(1)


def _paragraphs(collected: Collected, plan: str) -> Iterator[str]:
    problems = [labelled("bad row", f"{row.place}: {row.problem}") for row in collected.bad_rows]
    for file in collected.unusable:
        problems += [
            labelled("error", file.message),
            *([f"  {labelled('help', file.hint)}"] if file.hint else []),
        ]
    if collected.exposed:
        names = listing(collected.exposed)
        problems.append(
            labelled("warning", f"git would commit items' text or notes in {names}; move or ignore it")
        )
    if problems:
        yield "\n".join(problems)
    for run in collected.runs:
        yield "\n".join([click.style(_headline(run, collected), bold=True), *_remarks(run)])
        yield runs.workload_table(run.workload)
        yield runs.next_steps(*_steps(run, collected, plan))


def _headline(run: CollectedRun, collected: Collected) -> str:
    if not collected.files:
        return (
            f"Run {run.run}: no filled sheet was found. Name the files, or put them in {run.sheets_folder}."
        )
    counts = [plural(run.added, "new rating") if run.added else "no new ratings"]
    counts += [f"{run.replaced:,} replaced"] if run.replaced else []
    counts += (
        [plural(len(collected.bad_rows), "bad row")]
        if collected.bad_rows and len(collected.runs) == 1
        else []
    )
    return f"Run {run.run}: {listing(counts)}."


def _remarks(run: CollectedRun) -> Iterator[str]:
    if run.outside:
        yield labelled("warning", f"not in the sample, and so not counted: {listing(run.outside, most=10)}")
    if run.strangers:
        names = listing(run.strangers, most=10)
        yield labelled("warning", f"no items were assigned to {names}, whose ratings only fill empty places")
    if run.clash:
        yield labelled("warning", run.clash)
    if run.outdated:
        yield labelled(
            "note",
            f"passed over {plural(len(run.outdated), 'row')} whose rating was since replaced, such as "
            f"{run.outdated[0]}; to go back to it, name that file alone with --replace",
        )
    if run.workload.uncounted:
        yield labelled(
            "note", f"kept but not counted, for want of a place: {plural(run.workload.uncounted, 'rating')}"
        )


def _steps(run: CollectedRun, collected: Collected, plan: str) -> Iterator[str]:
    work = run.workload
    if collected.bad_rows:
        yield "Mend the bad rows and collect again. The good ones are stored."
    if run.added or run.replaced:
        yield f"Commit {run.folder}."
    if late := [share.reviewer for share in work.reviewers if share.owed]:
        yield f"Collect the ratings of {listing(late, most=5)}: reviewplan collect {plan} FILE…"
    if work.decisions_owed or work.dispositions_owed:
        if run.adjudicators_sheets:
            yield f"Send {listing(run.adjudicators_sheets, 'or')} to {run.adjudicator or 'an adjudicator'}."
        else:
            yield f"The adjudicator's sheet needs the items' text: reviewplan draw {plan} --run {run.run}"
    if work.complete:
        yield f"Nothing is owed. Write the report: reviewplan report {plan} --run {run.run}"
