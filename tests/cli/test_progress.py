import os
import pty
import sys

from reviewplan.cli.progress import progress_line


def test_long_work_shows_on_a_terminal_and_is_then_cleared(monkeypatch):
    screen, terminal = pty.openpty()
    with os.fdopen(terminal, "w") as stream, os.fdopen(screen, "rb", buffering=0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        with progress_line() as progress:
            progress("Counting", 0.25)
            assert b"Counting: 25%" in shown.read(100)
        assert shown.read(100).endswith(b"\r\x1b[K")


def test_nothing_shows_elsewhere(capsys):
    with progress_line() as progress:
        assert progress is None
    assert not capsys.readouterr().err
