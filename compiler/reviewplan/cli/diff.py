import click

from reviewplan.cli.terminal import example, say, say_json
lazy from reviewplan.app.diff import diff_plans, split_revision
lazy from reviewplan.render.diff import diff_as_markdown, diff_as_text


@click.command(
    "diff", epilog=example("reviewplan diff", "reviewplan diff origin/main --merge-base --format markdown")
)
@click.argument("words", nargs=-1, metavar="[REV] [PATH]...", type=click.Path(readable=False))
@click.option(
    "--merge-base", is_flag=True, help="Compare with where this branch left REV, as a pull request does."
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    help="How to print.",
)
def command(words: tuple[str, ...], merge_base: bool, output_format: str) -> None:
    """Show what has changed in plans, in meaning and in cost.

    Compares the files on disk with the git revision REV, or with HEAD.
    """
    diffs = diff_plans(*split_revision(words), merge_base=merge_base)
    if output_format == "json":
        say_json(diffs)
    elif output_format == "markdown":
        say(diff_as_markdown(diffs))
    else:
        say(diff_as_text(diffs, lambda text: click.style(text, bold=True)))
