"""Options and output that the commands on runs share."""

from collections.abc import Callable
from pathlib import Path

import click

from reviewplan.adapters.plans import find_plans
from reviewplan.cli.terminal import table
lazy from reviewplan.review.workload import Workload

_COLOURS = {"error": "red", "bad row": "red", "problem": "red", "warning": "yellow", "deviation": "yellow"}

plan_argument = click.argument(
    "plan",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=lambda _, __, path: find_plans([path])[0],
)

sheets_dir_option = click.option(
    "--sheets-dir",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep sheets, text and notes in DIR/PLAN/RUN. This machine remembers it.",
)


def origin_options[F: Callable[..., None]](command: F) -> F:
    options = (
        click.option("--engine", metavar="ENGINE", help="Draw where the data is: spark, or postgresql://…"),
        click.option("--content", type=click.Path(), help="A second file with the text of the drawn ids."),
        click.option("--source", type=click.Path(), help="A file or glob to read in place of the plan's."),
    )
    for option in options:
        command = option(command)
    return command


def labelled(label: str, text: str) -> str:
    return f"{click.style(label, fg=_COLOURS.get(label), bold=True)}: {text}"


def workload_table(workload: Workload) -> str:
    rows = [
        [share.reviewer, f"{share.assigned:,}", f"{share.assigned - share.owed:,}", f"{share.owed:,}"]
        for share in workload.reviewers
    ]
    rulings = {"decisions": workload.decisions_owed, "dispositions": workload.dispositions_owed}
    rows += ([f"adjudicator's {kind}", "", "", f"{owed:,}"] for kind, owed in rulings.items() if owed)
    return table([["reviewer", "items", "rated", "owed"], *rows])


def next_steps(*steps: str) -> str:
    return "\n".join([click.style("Next", bold=True), *(f"  {step}" for step in steps)])
