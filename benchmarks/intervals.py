"""Times `exact_interval`, and `check` with exact sizing over strata, against `import scipy.stats`."""

import bisect
import json
import random
import statistics
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

from measure import REVIEWPLAN, YARDSTICK, print_table, run_once, side_by_side

type Design = tuple[list[int], list[int], list[int]]

# A fresh process makes each call, so that no cache is warm. NumPy is imported before the clock starts.
FIRST_CALL = """
import json, pathlib, sys, time, numpy
from reviewplan import exact_interval
design = json.loads(pathlib.Path("design.json").read_text())
started = time.perf_counter()
exact_interval(*design)
with open("seconds", "a") as file:
    print(time.perf_counter() - started, file=file)
"""
PLAN = """\
plan "Benchmark"
population production_output "Generated conversations" {
  items 20000
}
tier moderate
sizing exact
strata by topic {
  billing share 70%
  delivery share 20%
  returns share 8% review 100
  legal share 2% review 100
}
rubric {
  criterion correct "Is it correct?"
}
double_code 10%
"""
SINGLE = [
    (100, 20, 2),
    (500, 185, 0),
    (1000, 185, 9),
    (2000, 323, 16),
    (10_000, 6623, 66),
    (10**6, 1060, 53),
    (10**7, 738, 369),
]


def generated(strata: int, sample: int) -> Design:
    """Strata of unequal sizes, with 5% hits."""
    chance = random.Random(strata)
    sizes = [chance.randrange(5 * sample, 50 * sample) for _ in range(strata)]
    return sizes, [sample] * strata, [chance.binomialvariate(sample, 0.05) for _ in sizes]


def several_strata(folder: Path, yardstick: float) -> list[list[str]]:
    cases = [
        ("4 strata, 500 reviews", ([14_000, 4000, 1600, 400], [150, 150, 100, 100], [6, 9, 8, 15]), "0.15"),
        ("4 strata, 100,000 reviews", generated(4, 25_000), ""),
        ("57 strata, 741 reviews", generated(57, 13), "0.3"),
        ("1,000 strata, 100,000 reviews", generated(1000, 100), "5, under 500 MB"),
    ]
    rows = []
    for name, design, goal in cases:
        (folder / "design.json").write_text(json.dumps(design))
        (folder / "seconds").write_text("")
        megabytes = max(run_once((sys.executable, "-c", FIRST_CALL), folder).megabytes for _ in range(5))
        seconds = statistics.median(map(float, (folder / "seconds").read_text().split()))
        rows.append(row(f"`exact_interval`, {name}", seconds, yardstick, megabytes, goal))
    return rows


def row(name: str, seconds: float, yardstick: float, megabytes: float, goal: str) -> list[str]:
    return [name, f"{seconds * 1000:,.0f} ms", f"{megabytes:.0f} MB", f"{seconds / yardstick:.2f}", goal]


def one_stratum() -> list[str]:
    """Median times with nothing cached, beside bisecting SciPy's tails for the same bounds."""
    # Imported last: a child's peak memory counts that of the process that started it.
    from scipy.stats import hypergeom

    from reviewplan import exact_interval
    from reviewplan.stats.single import upper_count

    def by_scipy(size: int, sample: int, hits: int) -> tuple[float, float]:
        totals = range(size + 1)
        lower = bisect.bisect(totals, False, key=lambda m: hypergeom.sf(hits - 1, size, m, sample) > 0.025)
        upper = bisect.bisect(totals, False, key=lambda m: hypergeom.cdf(hits, size, m, sample) <= 0.025)
        return lower / size, (upper - 1) / size

    def by_reviewplan(size: int, sample: int, hits: int) -> tuple[float, float]:
        upper_count.cache_clear()
        interval = exact_interval([size], [sample], [hits])
        return interval.lower, interval.upper

    assert all(by_reviewplan(*case) == by_scipy(*case) for case in SINGLE)
    ours, theirs = (
        [min(timeit.repeat(partial(method, *case), number=1, repeat=9)) for case in SINGLE]
        for method in (by_reviewplan, by_scipy)
    )
    speed = statistics.median(slow / fast for slow, fast in zip(theirs, ours, strict=True))
    return [
        *(f"{statistics.median(times) * 1000:.2f} ms" for times in (ours, theirs)),
        f"{speed:.0f}×",
        "10×",
    ]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "plan.rplan").write_text(PLAN)
        timings = side_by_side({"yardstick": YARDSTICK, "check": (REVIEWPLAN, "check", "plan.rplan")}, folder)
        yardstick, check = timings["yardstick"].seconds, timings["check"]
        rows = several_strata(folder, yardstick)
    rows.append(row("`check`, 4 strata, `sizing exact`", check.seconds, yardstick, check.megabytes, "3"))
    print_table(["Work", "Time", "Peak memory", f"× `import scipy.stats` ({yardstick:.2f} s)", "Goal"], rows)
    print_table(["One stratum", "Bisecting `hypergeom`", "Speed", "Goal"], [one_stratum()])


if __name__ == "__main__":
    main()
