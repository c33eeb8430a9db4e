"""The `reviewplan` command: finds each subcommand on demand, and turns errors into exit codes."""

import codecs
import gc
import importlib
import io
import re
import signal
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
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            raise click.NoSuchCommand(error.command_name, possibilities=COMMANDS, ctx=ctx) from None

    @override
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except PlanError as error:
            say(diagnostics_as_text(error.diagnostics, error.texts), err=True)
            ctx.exit(1)
        except ReviewplanError as error:
            _complain(error.message, error.hint)
        except click.UsageError as error:
            # click repeats a stray argument, which may be a database's address with its password.
            if "://" in error.message:
                raise click.UsageError(
                    re.sub(r"://\S*@", "://…@", error.format_message()), error.ctx
                ) from None
            raise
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


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """For consoles that cannot print every character."""
    assert isinstance(error, UnicodeEncodeError)
    return {"±": "+/-", "→": "->", "…": "..."}.get(error.object[error.start], "?"), error.start + 1


def main() -> None:
    codecs.register_error("spell-out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell-out")
    # So that temporary files, which may hold items' text, are removed on the way out.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # What a command builds lives until it exits, so collecting often would only cost time.
    gc.set_threshold(200_000)
    reviewplan(prog_name="reviewplan")
