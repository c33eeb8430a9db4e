"""`reviewplan trend`."""

import textwrap
from pathlib import Path

import click

from reviewplan.cli.runs import plan_argument
from reviewplan.cli.terminal import example, format_option, say, say_json, table
lazy from reviewplan.app.trend import write_trend
lazy from reviewplan.render.report.trend import FOOTNOTE, TREND_FIGURE, trend_rows


@click.command(epilog=example("reviewplan trend reviews/support.rplan"))
@plan_argument
@format_option
def command(plan: Path, output_format: str) -> None:
    """Compare a plan's runs, and draw the figure."""
    found = write_trend(plan)
    if output_format == "json":
        say_json(found.points)
        return
    rows = trend_rows(found.points)
    for line, row in zip(table([row[:-1] for row in rows]).splitlines(), rows, strict=True):
        say(f"{line}  {row[-1]}")
    say(f"\n{textwrap.fill(FOOTNOTE, 100)}\n\nWrote {found.page}, and {TREND_FIGURE} beside it")
