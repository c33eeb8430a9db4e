"""`reviewplan draw`."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from reviewplan.adapters.runs.store import choose_run
from reviewplan.adapters.sheets.writing import KINDS
from reviewplan.app.draw import DrawRequest, draw
from reviewplan.app.drawn import Drawn
from reviewplan.app.revisit import revisit, void
from reviewplan.app.sampling import Origin
from reviewplan.base.wording import listing, plural
from reviewplan.cli import runs
from reviewplan.cli.progress import progress_line
from reviewplan.cli.terminal import example, format_option, say, say_json, table

_STRATA_SHOWN = 12


def _kinds(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> tuple[str, ...]:
    choice = click.Choice(KINDS, case_sensitive=False)
    return tuple(dict.fromkeys(choice(kind.strip()) for text in texts for kind in text.split(",")))


def _pairs(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> list[tuple[str, str]]:
    pairs = [(old.strip(), new.strip()) for old, _, new in (text.partition("=") for text in texts)]
    if not all(old and new for old, new in pairs):
        raise click.BadParameter("write OLD=NEW, such as ana=eli")
    return pairs


@click.command(
    epilog=example(
        "reviewplan draw reviews/support.rplan --run 2027-W01",
        "reviewplan draw reviews/evals.rplan --sheets xlsx,csv",
        "reviewplan draw reviews/evals.rplan --reassign ana=eli",
    )
)
@runs.plan_argument
@click.option("--run", metavar="NAME", help="The run's name: main, unless the population recurs.")
@runs.origin_options
@click.option("--seed", metavar="TEXT", help="The published value of an announced seed.")
@click.option(
    "--reviewer", "reviewers", metavar="NAME", multiple=True, help="Once for each; replaces the plan's."
)
@click.option("--adjudicator", metavar="NAME", help="Who settles disagreements; replaces the plan's.")
@click.option(
    "--sheets",
    metavar="KIND,…",
    multiple=True,
    callback=_kinds,
    help=f"{listing(KINDS, 'or')}. [default: html]",
)
@runs.sheets_dir_option
@click.option("--unregistered", is_flag=True, help="Draw a plan that is not committed. The report says so.")
@click.option(
    "--reassign",
    metavar="OLD=NEW",
    multiple=True,
    callback=_pairs,
    help="Hand on a reviewer's unrated items.",
)
@click.option("--void", "reason", metavar="REASON", help="Set aside a run that has no ratings.")
@format_option
def command(
    plan: Path,
    run: str | None,
    source: str | None,
    content: str | None,
    engine: str | None,
    seed: str | None,
    reviewers: tuple[str, ...],
    adjudicator: str | None,
    sheets: tuple[str, ...],
    sheets_dir: Path | None,
    unregistered: bool,
    reassign: list[tuple[str, str]],
    reason: str | None,
    output_format: str,
) -> None:
    """Draw the sample, and write a sheet for each reviewer.

    On a run that is already drawn, it restores missing sheets and changes nothing else.
    """
    changes = bool(reassign) + (reason is not None)
    if changes + bool(seed or reviewers or adjudicator) > 1:
        raise click.UsageError("--reassign and --void each go alone: they change a run that is already drawn")
    with progress_line() as progress:
        origin = Origin(source, content, engine, progress)
        if reason is not None:
            drawn = void(plan, run, reason)
        elif reassign:
            drawn = revisit(plan, choose_run(plan, run), origin, sheets, sheets_dir, reassign)
        else:
            names = tuple(name.strip() for name in reviewers)
            judge = adjudicator and adjudicator.strip()
            drawn = draw(DrawRequest(plan, origin, run, seed, names, judge, sheets, sheets_dir, unregistered))
    if output_format == "json":
        say_json(drawn)
    else:
        say("\n\n".join(_paragraphs(drawn, shlex.quote(str(plan)))))


def _paragraphs(drawn: Drawn, plan: str) -> Iterator[str]:
    name, commit = drawn.draw.run, f"Commit {drawn.folder}"
    if drawn.action == "voided":
        yield f"Run {name} is set aside. Later reports will give the reason: {drawn.draw.void}"
        yield runs.next_steps(f"{commit}.", f"Draw another: reviewplan draw {plan} --run NAME")
        return
    if drawn.action == "drawn":
        yield from _the_draw(drawn)
    elif drawn.action == "restored":
        yield f"Run {name} is already drawn, and stays as it is." + (
            "" if drawn.sheets else " No sheet is missing."
        )
    if drawn.notices:
        yield "\n".join(runs.labelled("note", notice) for notice in drawn.notices)
    yield runs.workload_table(drawn.workload)
    if drawn.sheets:
        names = listing((Path(sheet).name for sheet in drawn.sheets), most=20)
        yield f"Wrote {names} in {Path(drawn.sheets[0]).parent}, which git ignores."
    if drawn.action != "restored":
        yield runs.next_steps(
            f"{commit}. What git sees there holds no item's text.",
            *(["Send each of those sheets to its reviewer."] if drawn.sheets else []),
            f"Collect what comes back: reviewplan collect {plan} FILE…",
        )


def _the_draw(drawn: Drawn) -> Iterator[str]:
    record = drawn.draw
    population = sum(stratum.population for stratum in record.strata)
    yield "\n".join(
        [
            click.style(
                f"Drew {drawn.sample_size:,} of {plural(population, 'item')} as run {record.run}.", bold=True
            ),
            *([f"Second ratings: {drawn.double_coded:,}."] if drawn.double_coded else []),
            *(
                [f"Left out by the plan's scope: {plural(record.out_of_scope, 'row')}."]
                if record.out_of_scope
                else []
            ),
            f"The plan was registered in commit {record.commit[:12]}."
            if record.commit
            else "The plan is not registered, and the report will say so.",
        ]
    )
    if len(record.strata) > 1:
        rows = [[one.name, f"{one.population:,}", f"{one.sample_size:,}"] for one in record.strata]
        if len(rows) > _STRATA_SHOWN + 1:
            rest = record.strata[_STRATA_SHOWN:]
            totals = (sum(one.population for one in rest), sum(one.sample_size for one in rest))
            rows[_STRATA_SHOWN:] = [[f"{len(rest):,} more", *(f"{total:,}" for total in totals)]]
        yield table([["stratum", "items", "drawn"], *rows])
    if record.deviations:
        yield "\n".join(runs.labelled("deviation", sentence) for sentence in record.deviations)
