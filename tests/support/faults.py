"""Runs a command in a process of its own, which dies or runs out of disk at a chosen write."""

import errno
import multiprocessing
import os
import pkgutil
import re
import resource
import signal
import sys

from click.testing import CliRunner

import reviewplan as package
from reviewplan.cli.main import reviewplan

_PROCESSES = multiprocessing.get_context("forkserver")
_MODULES = (
    module.name
    for module in pkgutil.walk_packages(package.__path__, "reviewplan.")
    if not re.search("__main__|lsp|spark|postgres", module.name)
)
# Loaded once, so that each of the many short processes starts at once.
_PROCESSES.set_forkserver_preload(
    [__name__, "duckdb", "filelock", "lark", "numpy", "scipy.special", *_MODULES]
)


def start(arguments, *, fault=None, at=0, barrier=None):
    """`fault` is "kill" or "full" from write number `at`, or "size" for files of at most `at` bytes."""
    process = _PROCESSES.Process(
        target=_run, args=(list(map(str, arguments)), dict(os.environ), fault, at, barrier)
    )
    process.start()
    return process


def run(arguments, **fault):
    process = start(arguments, **fault)
    process.join()
    return process.exitcode


def at_once(commands):
    barrier = _PROCESSES.Barrier(len(commands))
    processes = [start(arguments, barrier=barrier) for arguments in commands]
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def _run(arguments, environment, fault, at, barrier):
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = True
    if fault == "size":
        resource.setrlimit(resource.RLIMIT_FSIZE, (at, at))
    elif fault:
        sys.addaudithook(_saboteur(fault, at))
    if barrier:
        barrier.wait()
    result = CliRunner().invoke(reviewplan, arguments)
    os._exit(result.exit_code if isinstance(result.exception, SystemExit | None) else 99)


def _saboteur(fault, at):
    here, changes = os.getcwd(), 0  # noqa: PTH109

    def hook(event, details):
        nonlocal changes
        if event not in {"open", "os.mkdir", "os.rename"} or isinstance(details[0], int):
            return
        path = os.path.abspath(details[0])
        if not path.startswith(here) or (event == "open" and not details[2] & (os.O_WRONLY | os.O_RDWR)):
            return
        if event == "os.mkdir" and os.path.exists(path):  # noqa: PTH110
            return
        changes += 1
        if changes >= at:
            if fault == "kill":
                os.kill(os.getpid(), signal.SIGKILL)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    return hook
