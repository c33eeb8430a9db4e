"""Times `draw` on generated logs beside pandas, Polars and one DuckDB scan that hashes every id.

python benchmarks/draw.py [--scale 0.1] [--rounds 3] [--skip-large]

At scale 1 the data takes 8 GB, and 16 GB more for the 100 million rows. It is kept in a cache folder.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import REVIEWPLAN, Command, Timing, print_table, run_once, side_by_side
lazy import duckdb
lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.compute as pc
lazy import pyarrow.parquet as pq

ROWS = 10_000_000
BATCH = 1_000_000
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "reviewplan", "benchmarks")
TASKS = {"summarisation": 0.7, "extraction": 0.2, "open chat": 0.08, "translation": 0.02}

PLAN = """\
plan "Replies"
population production_output "Every reply" {
  source "replies.parquet"
  id request_id
  show prompt, response
}
tier moderate
strata by task { each min 100 }
rubric { criterion grounded "Is every claim supported?" }
double_code 10%
reviewers ana, bo
"""
PANDAS = {
    "parquet": "pd.read_parquet(path)",
    "csv": "pd.read_csv(path)",
    # Read at once, ten million lines take more memory than most machines have.
    "jsonl": "pd.concat(pd.read_json(path, lines=True, chunksize=500_000))",
}
POLARS = {"parquet": "read_parquet", "csv": "read_csv", "jsonl": "read_ndjson"}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--scale", type=float, default=1, help="a share of the 10 and 100 million rows")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--skip-large", action="store_true", help="leave out the 100 million rows")
    parser.add_argument("--formats", nargs="*", choices=list(PANDAS), default=list(PANDAS))
    parser.add_argument("--cache", type=Path, default=CACHE)
    options = parser.parse_args(arguments)
    rows = int(ROWS * options.scale)
    data = options.cache.absolute() / f"replies-{rows}"
    # In a process of its own, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(generate, data, rows, 1 if options.skip_large else 10).result()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "replies.rplan").write_text(PLAN)
        run_once([REVIEWPLAN, "compile", "replies.rplan"], folder)

        def timed(commands: dict[str, Command]) -> dict[str, Timing]:
            def forget(_: str) -> None:
                shutil.rmtree(folder / "replies" / "runs", ignore_errors=True)

            return side_by_side(commands, folder, options.rounds, forget)

        table = []
        for kind in options.formats:
            ours, *peers = timed({"draw": draw(data / f"0.{kind}"), **peers_of(data / f"0.{kind}")}).values()
            pandas, polars, scan = (peer.seconds for peer in peers)
            ratios = (pandas / ours.seconds, polars / ours.seconds, ours.seconds / scan)
            table.append([kind, *map(cell, (ours, *peers)), *(f"{ratio:.2f}×" for ratio in ratios)])
        ratio_names = ["pandas ÷ draw", "Polars ÷ draw", "draw ÷ scan"]
        if table:
            print_table([f"{rows:,} rows", "draw", "pandas", "Polars", "DuckDB scan", *ratio_names], table)

        if not options.skip_large:
            small, large = timed(
                {"small": draw(data / "0.parquet"), "large": draw(data / "*.parquet")}
            ).values()
            print_table(
                ["Parquet", f"{rows:,} rows", f"{10 * rows:,} rows", "Ratio"],
                [["draw", cell(small), cell(large), f"{large.seconds / small.seconds:.1f}×"]],
            )


def cell(timing: Timing) -> str:
    return f"{timing.seconds:.1f} s ({timing.cpu_seconds:.1f} s CPU), {timing.megabytes:,.0f} MB"


def draw(source: Path) -> Command:
    return [REVIEWPLAN, "draw", "replies.rplan", "--unregistered", "--source", source]


def peers_of(path: Path) -> dict[str, Command]:
    kind = path.suffix[1:]
    programs = {
        "pandas": f"import pandas as pd; {PANDAS[kind]}.groupby('task').sample(200)",
        "polars": f"import polars as pl; pl.{POLARS[kind]}(path)"
        ".filter(pl.int_range(pl.len()).shuffle().over('task') < 200)",
        "scan": "import duckdb; "
        """duckdb.sql(f"SELECT min(sha256('replies:main:' || request_id)) FROM '{path}'").fetchall()""",
    }
    prelude = "import sys; path = sys.argv[1]; "
    return {name: [sys.executable, "-c", prelude + program, path] for name, program in programs.items()}


def generate(folder: Path, rows: int, parts: int) -> None:
    """Parquet as pandas writes it, and the first part also as CSV and JSONL. A row has about 280 bytes."""
    folder.mkdir(parents=True, exist_ok=True)
    unfinished = folder / "unfinished"
    for part in range(parts):
        if not (path := folder / f"{part}.parquet").exists():
            with pq.ParquetWriter(unfinished, batch(0, 1).schema) as writer:
                for first in range(0, rows, BATCH):
                    writer.write_table(batch(part * rows + first, min(BATCH, rows - first)))
            unfinished.rename(path)
    for kind, form in {"csv": "csv", "jsonl": "json"}.items():
        if not (path := folder / f"0.{kind}").exists():
            copy = f"COPY (FROM read_parquet($source)) TO $copy (FORMAT {form})"
            duckdb.execute("SET enable_progress_bar = false")
            duckdb.execute(copy, {"source": str(folder / "0.parquet"), "copy": str(unfinished)})
            unfinished.rename(path)


def batch(first: int, count: int) -> pa.Table:
    chance = np.random.default_rng(first)
    words = ["".join(chance.choice(list("etaoinshrdlucmfwyp"), chance.integers(2, 9))) for _ in range(2000)]
    phrases = pa.array(
        [" ".join(words[n] for n in picked) for picked in chance.integers(2000, size=(5000, 6))]
    )

    def prose(length: int) -> pa.Array:
        parts = (phrases.take(chance.integers(len(phrases), size=count)) for _ in range(length))
        return pc.binary_join_element_wise(*parts, ", ")

    # Multiplying by an odd number scatters the ids and keeps them distinct.
    numbers = np.arange(first, first + count, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return pa.table(
        {
            "request_id": pc.binary_join_element_wise("req", pa.array(numbers).cast(pa.string()), "-"),
            "task": pa.array(list(TASKS)).take(chance.choice(len(TASKS), count, p=list(TASKS.values()))),
            "latency": chance.integers(50, 5000, count),
            "prompt": prose(2),
            "response": prose(4),
        }
    )


if __name__ == "__main__":
    main()
