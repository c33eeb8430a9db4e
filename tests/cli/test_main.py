import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from reviewplan.cli.main import COMMANDS, reviewplan
from support.plans import whole_plan

COMMAND = [sys.executable, "-m", "reviewplan"]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_commands_help_has_examples_that_it_accepts(name, cli):
    examples = cli(name, "--help").output.partition("Examples:\n")[2].strip().splitlines()
    assert examples
    command = reviewplan.get_command(None, name)
    for line in examples:
        program, called, *arguments = shlex.split(line, comments=True)
        assert (program, called) == ("reviewplan", name)
        command.make_parser(click.Context(command)).parse_args(arguments)


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "'compile'" in cli("complie").stderr


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(variables, coloured, folder, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    Path("a.rplan").write_text(whole_plan("review 1%"))
    reader, terminal = pty.openpty()
    subprocess.run([*COMMAND, "check"], stdout=terminal, env=os.environ | variables, check=False)
    shown = os.read(reader, 4096)
    assert (b"percentage-policy" in shown, b"\x1b[" in shown) == (True, coloured)


def test_a_console_without_plus_minus():
    done = subprocess.run(
        [*COMMAND, "size"], env=os.environ | {"PYTHONIOENCODING": "cp866"}, capture_output=True, check=True
    )
    assert b"+/-5 points" in done.stdout


@pytest.mark.parametrize(
    ("typed", "offered"), [("co", ["compile", "collect"]), ("explain thin", ["thin-stratum"])]
)
def test_shell_completion(typed, offered):
    words = f"reviewplan {typed}"
    variables = {
        "_REVIEWPLAN_COMPLETE": "bash_complete",
        "COMP_WORDS": words,
        "COMP_CWORD": str(words.count(" ")),
    }
    done = subprocess.run(COMMAND, env=os.environ | variables, capture_output=True, text=True, check=True)
    assert done.stdout.split() == [f"plain,{word}" for word in offered]
