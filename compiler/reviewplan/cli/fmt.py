from pathlib import Path

import click

from reviewplan.app.fmt import format_files
from reviewplan.base.wording import plural
from reviewplan.cli.terminal import example, format_option, paths_argument, say, say_json
lazy from reviewplan.cli.diagnostics import diagnostics_as_text


@click.command("fmt", epilog=example("reviewplan fmt", "reviewplan fmt --check reviews/"))
@paths_argument
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file would change.")
@format_option
def command(paths: tuple[Path, ...], check: bool, output_format: str) -> None:
    """Lay out plans and rubrics, keeping every comment.

    A file that does not parse is left alone. With no PATH, every plan and rubric under the current folder is
    formatted.
    """
    done = format_files(paths, write=not check)
    unparsed = list(dict.fromkeys(problem.span.file for problem in done.problems))
    if output_format == "json":
        say_json({"changed": [path.as_posix() for path in done.changed], "unparsed": unparsed})
    else:
        if done.problems:
            say(diagnostics_as_text(done.problems, done.texts) + "\n")
        for path in done.changed:
            say(f"{'would format' if check else 'formatted'} {path}")
        left = f", {len(unparsed):,} left alone for errors" * bool(unparsed)
        say(
            f"{plural(len(done.files), 'file')}, {len(done.changed):,} {'to change' if check else 'changed'}{left}."
        )
    if done.problems or (check and done.changed):
        raise click.exceptions.Exit(1)
