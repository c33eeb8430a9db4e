from pathlib import Path
from typing import get_args
lazy import shlex

import click

from reviewplan.cli.terminal import example, format_option, say, say_json
from reviewplan.plan.model import TIERS, Kind
lazy from reviewplan.app.init import init
lazy from reviewplan.design.phrases import workload


@click.command(
    "init",
    epilog=example(
        "reviewplan init reviews/support.rplan --from replies.csv --by task",
        "reviewplan init reviews/suite.rplan --kind test_cases --tier low",
    ),
)
@click.argument("path", metavar="PLAN", type=click.Path(path_type=Path, dir_okay=True))
@click.option(
    "--kind", type=click.Choice(get_args(Kind.__value__)), help="By default, what the file suggests."
)
@click.option("--tier", type=click.Choice(list(TIERS)), default="moderate", show_default=True)
@click.option("--from", "source", type=click.Path(path_type=Path), help="The file of items to plan for.")
@click.option("--by", multiple=True, metavar="FIELD", help="A field to stratify by.")
@click.option("--reviewer", "reviewers", multiple=True, metavar="NAME", help="One for each reviewer.")
@format_option
def command(
    path: Path,
    kind: Kind | None,
    tier: str,
    source: Path | None,
    by: tuple[str, ...],
    reviewers: tuple[str, ...],
    output_format: str,
) -> None:
    """Write a first plan, from your own file if you give one."""
    written, design = init(path, kind, tier, source, by, reviewers)
    if output_format == "json":
        say_json({"file": written.as_posix(), "sample_size": design.sample_size, "ratings": design.ratings})
    else:
        say(f"Wrote {written}: {workload(design)}.")
        say(f"Make its rubric your own, then run: reviewplan compile {shlex.quote(str(written))}")
