"""`reviewplan verify`."""

from collections.abc import Iterator
from pathlib import Path

import click

from reviewplan.app.sampling import Origin
from reviewplan.app.verify import Verified, verify
from reviewplan.base.wording import plural
from reviewplan.cli import runs
from reviewplan.cli.progress import progress_line
from reviewplan.cli.terminal import example, format_option, say, say_json

_COLOURS = {"passed": "green", "failed": "red", "skipped": "yellow"}


@click.command(
    epilog=example(
        "reviewplan verify", "reviewplan verify reviews/support.rplan --run 2027-W01 --source week1.csv"
    )
)
@click.argument("plans", nargs=-1, metavar="[PLAN]...", type=click.Path(exists=True, path_type=Path))
@click.option("--run", metavar="NAME", help="Verify only the run of this name.")
@runs.origin_options
@format_option
def command(
    plans: tuple[Path, ...],
    run: str | None,
    source: str | None,
    content: str | None,
    engine: str | None,
    output_format: str,
) -> None:
    """Recompute every stored result, and draw again where the source is at hand.

    With no PLAN, it takes every plan under the current folder. It writes nothing.
    """
    with progress_line() as progress:
        verified = verify(plans, run, Origin(source, content, engine, progress))
    failed = sum(not one.ok for one in verified)
    if output_format == "json":
        say_json(verified)
    elif not verified:
        say("There are no runs to verify.")
    else:
        total = plural(len(verified), "run")
        summary = f"{failed:,} of {total} failed." if failed else f"{total} verified."
        say("\n\n".join([*("\n".join(_lines(one)) for one in verified), summary]))
    if failed:
        raise click.exceptions.Exit(1)


def _lines(verified: Verified) -> Iterator[str]:
    yield click.style(f"{verified.plan}, run {verified.run}", bold=True)
    for check in verified.checks:
        status = click.style(check.status.ljust(7), fg=_COLOURS[check.status])
        yield f"  {status}  {check.subject}: {check.message}"
        if check.hint:
            yield f"           {runs.labelled('help', check.hint)}"
