"""The `reviewplan` command: finds each subcommand on demand, and turns errors into exit codes."""

import importlib
import io
import sys
from typing import Any, override

import click

from reviewplan.base.errors import PlanError, ReviewplanError
from reviewplan.cli.terminal import say
lazy from reviewplan.cli.diagnostics import diagnostics_as_text

# In the order of the work. Each is the function `command` of the module of that name.
COMMANDS = (
    "init",
    "check",
    "compile",
    "size",
    "fmt",
    "explain",
    "diff",
    "draw",
    "collect",
    "report",
    "verify",
    "trend",
    "lsp",
)


class _Commands(click.Group):
    @override
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    @override
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"reviewplan.cli.{cmd_name}").command
        return command

    @override
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PlanError as error:
            say(diagnostics_as_text(error.diagnostics, error.texts), err=True)
            ctx.exit(1)
        except ReviewplanError as error:
            _complain(error.message, error.hint)
        except BrokenPipeError:
            raise
        except OSError as error:
            _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        raise click.exceptions.Exit(2)


def _complain(message: str, hint: str = "") -> None:
    say(f"{click.style('error', fg='red', bold=True)}: {message}", err=True)
    if hint:
        say(f"  {click.style('help', bold=True)}: {hint}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="reviewplan")
def reviewplan() -> None:
    """Plan a human review before anyone looks at data, then draw, collect and report it."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Some consoles cannot print ±.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    reviewplan(prog_name="reviewplan")
