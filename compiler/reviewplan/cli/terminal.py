"""What every command prints through."""

import os
import re
from pathlib import Path
from typing import Any

import click

lazy from reviewplan.base.records import as_json

# Everything that a terminal would obey, but for line ends, tabs and colour.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1a\x1c-\x1f\x7f-\x9f]|\x1b(?!\[[\d;]*m)")

format_option = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to print."
)
paths_argument = click.argument(
    "paths", nargs=-1, type=click.Path(path_type=Path, readable=False), metavar="[PATH]..."
)


def say(text: str = "", *, err: bool = False) -> None:
    click.echo(_CONTROL.sub("\ufffd", text), err=err, color=False if os.environ.get("NO_COLOR") else None)


def say_json(value: Any) -> None:
    click.echo(as_json(value, indent=2))


def table(rows: list[list[str]]) -> str:
    """Columns under a bold header, the first flush left and the rest flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]).rstrip()
        for row in rows
    ]
    return "\n".join([click.style(lines[0], bold=True), *lines[1:]])


def example(*lines: str) -> str:
    """The epilog of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in lines)
