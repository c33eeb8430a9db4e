"""`reviewplan report`."""

import shutil
import textwrap
from pathlib import Path

import click

from reviewplan.cli.runs import plan_argument
from reviewplan.cli.terminal import example, format_option, say, say_json
lazy from reviewplan.app.report import Reported, report
lazy from reviewplan.render.report.files import PAGE, REPORT
lazy from reviewplan.render.report.page import opening_lines
lazy from reviewplan.review.gates import against_claim, against_completeness


@click.command(
    epilog=example(
        "reviewplan report reviews/support.rplan",
        "reviewplan report reviews/support.rplan --run 2027-W01 --require-complete --require-claim",
    )
)
@plan_argument
@click.option("--run", "run_name", metavar="NAME", help="The run to report.  [default: the one drawn last]")
@click.option(
    "--require-complete", is_flag=True, help="Exit 1 if any rating, decision or disposition is owed."
)
@click.option(
    "--require-claim",
    is_flag=True,
    help="Exit 1 unless the claim is supported, by a first sample and with sound agreement.",
)
@format_option
def command(
    plan: Path, run_name: str | None, require_complete: bool, require_claim: bool, output_format: str
) -> None:
    """Fill in a run's report from its ratings."""
    reported = report(plan, run_name)
    if output_format == "json":
        say_json(reported.results)
    else:
        _print_summary(reported)
    gates = (
        ("--require-complete", require_complete, against_completeness),
        ("--require-claim", require_claim, against_claim),
    )
    failures = [(flag, reason) for flag, asked, gate in gates if asked for reason in gate(reported.results)]
    for flag, reason in failures:
        say(f"{click.style(f'{flag} fails', fg='red', bold=True)}: {reason}", err=True)
    if failures:
        raise click.exceptions.Exit(1)


def _print_summary(reported: Reported) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    say(click.style(f"{reported.results.plan}, run {reported.results.run}", bold=True))
    for line in opening_lines(reported.markdown):
        say(
            textwrap.fill(
                line, width, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False
            )
        )
    say(f"\nReport:   {reported.folder / REPORT}, and {PAGE} beside it")
    say(f"Findings: {reported.findings} (not for committing)")
