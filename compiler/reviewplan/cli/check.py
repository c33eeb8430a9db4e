from pathlib import Path

import click

from reviewplan.app.check import check_plans
from reviewplan.cli.findings import (
    all_diagnostics,
    as_json,
    say_findings,
    staged_option,
    tally,
)
from reviewplan.cli.terminal import example, paths_argument, say, say_json
lazy from reviewplan.cli import ci_formats


@click.command(
    "check",
    epilog=example("reviewplan check", "reviewplan check reviews/support.rplan --strict --format json"),
)
@paths_argument
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "json", "github", "sarif", "gitlab"]),
    default="text",
    help="How to print.",
)
@staged_option
def command(paths: tuple[Path, ...], strict: bool, output_format: str, staged: bool) -> None:
    """Check plans against the review standard.

    A PATH is a plan, a folder, or a rubric, which stands for the plans that use it. With none, every plan
    under the current folder that git does not ignore is checked.
    """
    plans = check_plans(paths, staged=staged)
    diagnostics = all_diagnostics(plans)
    match output_format:
        case "json":
            say_json([as_json(found) for found in diagnostics])
        case "github":
            say("\n".join([*ci_formats.github(diagnostics), f"Checked {tally(plans)}"]))
        case "sarif":
            say_json(ci_formats.sarif(diagnostics))
        case "gitlab":
            say_json(ci_formats.gitlab(diagnostics))
        case _ if plans or not staged:
            say_findings(plans)
            say(f"Checked {tally(plans)}" if plans else "No plans here. `reviewplan init` writes one.")
    if any(strict or found.severity == "error" for found in diagnostics):
        raise click.exceptions.Exit(1)
