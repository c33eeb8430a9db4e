import importlib.util

import click

from reviewplan.base.errors import ReviewplanError
from reviewplan.cli.terminal import example
lazy from reviewplan.lsp.server import serve


@click.command("lsp", epilog=example("reviewplan lsp"))
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted because editors pass it.")
def command() -> None:
    """Serve an editor, over standard input and output."""
    if importlib.util.find_spec("pygls") is None:
        raise ReviewplanError("the language server needs pygls", "install reviewplan with its `lsp` extra")
    serve()
