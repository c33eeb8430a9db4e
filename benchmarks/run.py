"""Runs the benchmarks named, or all of them, on the reviewplan that is installed beside this Python."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = ("plans", "intervals", "draw", "runs", "review_page")

for name in sys.argv[1:] or BENCHMARKS:
    print(f"## {name}\n", flush=True)
    # Each in its own process, as a child's peak memory starts from its parent's.
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
