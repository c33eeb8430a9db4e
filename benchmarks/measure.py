"""Times whole processes side by side, and prints the result as Markdown."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

type Command = Sequence[str | Path]

BIN = Path(sys.executable).parent
REVIEWPLAN = BIN / "reviewplan"
YARDSTICK = (sys.executable, "-c", "import scipy.stats")


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    megabytes: float


def run_once(command: Command, cwd: Path | None = None, statuses: Sequence[int] = (0,)) -> Timing:
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            output.seek(0)
            raise SystemExit(f"{command[:4]} exited {process.returncode}:\n{output.read().decode()[-2000:]}")
    return Timing(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def side_by_side(
    commands: Mapping[str, Command],
    cwd: Path | None = None,
    rounds: int = 5,
    prepare: Callable[[str], object] = lambda name: None,
    statuses: Sequence[int] = (0,),
) -> dict[str, Timing]:
    """Median times and peak memory. Commands take turns, so that a busy spell slows them all alike.

    `prepare` is called, untimed, with a command's name before each run of it.
    """
    runs: dict[str, list[Timing]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            prepare(name)
            runs[name].append(run_once(command, cwd, statuses))
    return {
        name: Timing(
            statistics.median(timing.seconds for timing in timings),
            statistics.median(timing.cpu_seconds for timing in timings),
            max(timing.megabytes for timing in timings),
        )
        for name, timings in runs.items()
    }


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)
