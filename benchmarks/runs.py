"""Times `collect`, `report`, `verify` and `trend` on generated runs with simulated ratings."""

import csv
import itertools
import json
import random
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from measure import REVIEWPLAN, YARDSTICK, Timing, print_table, run_once, side_by_side

PLAN = """\
plan "Benchmark"
population eval_results "Generated answers" {{
  source "items.csv"
  show prompt, answer
}}
tier critical
review {reviews}
strata by topic
rubric {{
  criterion correct "Is it correct?"
  criterion grounded "Is it grounded?"
  critical criterion safe "Is it safe?"
}}
double_code 10%
reviewers ana, bo, chen
adjudicator dee
"""
FAILURE_RATES = {"correct": 0.04, "grounded": 0.02, "safe": 0.001}
GIT = ("git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(itertools.chain([header], rows))


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    """One at a time, as this process's own peak memory would count towards that of the commands."""
    with path.open() as file:
        yield from map(json.loads, file)


def commit(folder: Path) -> None:
    run_once((*GIT, "add", "-A"), folder)
    run_once((*GIT, "commit", "-m", "Benchmark"), folder)


def prepare(folder: Path, reviews: int, strata: int) -> None:
    """Two runs on strata of unequal sizes, ten items to a review. The second run has yet to be collected."""
    chance = random.Random(reviews)
    topics = chance.choices(range(strata), [1 + chance.random() * 9 for _ in range(strata)], k=10 * reviews)
    items = (
        (f"q{n}", f"topic {topic}", f"Question {n}? " * 5, f"Answer {n}. " * 20)
        for n, topic in enumerate(topics)
    )
    write_table(folder / "items.csv", ("id", "topic", "prompt", "answer"), items)
    (folder / "plan.rplan").write_text(PLAN.format(reviews=reviews))
    (folder / ".gitignore").write_text("*.csv\n")
    run_once((*GIT, "init"), folder)
    run_once((REVIEWPLAN, "compile"), folder)
    commit(folder)
    for run in ("first", "second"):
        run_once((REVIEWPLAN, "draw", "plan.rplan", "--run", run), folder)
        sample = read_lines(folder / "plan/runs" / run / "sample.jsonl")
        rows = (
            (
                item["item"],
                name,
                *("fail" if chance.random() < rate else "pass" for rate in FAILURE_RATES.values()),
            )
            for item in sample
            for name in item["reviewers"]
        )
        write_table(folder / f"{run}.csv", ("item", "reviewer", *FAILURE_RATES), rows)
    run_once((REVIEWPLAN, "collect", "plan.rplan", "first.csv", "--run", "first"), folder)
    run_once((REVIEWPLAN, "report", "plan.rplan", "--run", "first"), folder)
    commit(folder)


def time_commands(reviews: int, strata: int, rounds: int) -> dict[str, Timing]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(folder, reviews, strata)
        run, source = folder / "plan/runs/second", folder / "items.csv"

        def before(command: str) -> None:
            if command == "collect":
                (run / "ratings.jsonl").write_text("")
                (run / "sheets/adjudicator.html").unlink(missing_ok=True)
            elif command == "verify":
                source.rename(folder / "away.csv")
            elif command == "verify, drawing again":
                (folder / "away.csv").rename(source)

        second = ("plan.rplan", "--run", "second")
        commands = {
            "yardstick": YARDSTICK,
            "collect": (REVIEWPLAN, "collect", *second, "second.csv"),
            "report": (REVIEWPLAN, "report", *second),
            "verify": (REVIEWPLAN, "verify", *second),
            "verify, drawing again": (REVIEWPLAN, "verify", *second),
            "trend": (REVIEWPLAN, "trend", "plan.rplan"),
        }
        return side_by_side(commands, folder, rounds, before)


def main() -> None:
    usual, tenth, largest = (
        time_commands(6_623, 57, 5),
        time_commands(10_000, 100, 3),
        time_commands(100_000, 1_000, 3),
    )
    yardstick = usual.pop("yardstick").seconds
    print_table(
        (
            "Command",
            "6,623 reviews in 57 strata",
            f"× `import scipy.stats` ({yardstick:.2f} s)",
            "100,000 in 1,000",
            "× a tenth of that",
        ),
        [
            (
                command,
                f"{timing.seconds:.2f} s, {timing.megabytes:.0f} MB",
                f"{timing.seconds / yardstick:.2f}",
                f"{largest[command].seconds:.1f} s, {largest[command].megabytes:.0f} MB",
                f"{largest[command].seconds / tenth[command].seconds:.1f}",
            )
            for command, timing in usual.items()
        ],
    )


if __name__ == "__main__":
    main()
