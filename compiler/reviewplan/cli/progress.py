"""One line that shows work going on: on a terminal only, and once the work proves long."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from reviewplan.adapters.sources.model import Progress

_CLEAR = "\r\x1b[K"


@contextmanager
def progress_line() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    began, done, doing = time.monotonic(), threading.Event(), "Working"

    def report(label: str, share: float | None) -> None:
        nonlocal doing
        doing = label if share is None else f"{label}: {share:.0%}"

    def show() -> None:
        while not done.wait(0.5):
            click.echo(f"{_CLEAR}{doing} ({time.monotonic() - began:.0f} s)", nl=False, err=True)
        click.echo(_CLEAR, nl=False, err=True)

    painter = threading.Thread(target=show)
    painter.start()
    try:
        yield report
    finally:
        done.set()
        painter.join()
