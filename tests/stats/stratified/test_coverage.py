"""Coverage by simulation, on real populations and on ones that defeat the approximate intervals."""

import bisect
import csv
import functools
from collections import Counter, defaultdict

import numpy as np
import pytest

from reviewplan.stats.interval import exact_interval

SAMPLES = 40_000


def coverage(sizes, sampled, failures):
    """Bounds rise with the estimate, so in samples sorted by it the misses are at either end."""
    sizes, failures = np.array(sizes), np.array(failures)
    hits = np.random.default_rng(0).hypergeometric(failures, sizes - failures, sampled, (SAMPLES, len(sizes)))
    hits, truth = hits[np.argsort(hits @ (sizes / sampled))], failures.sum() / sizes.sum()

    @functools.cache
    def bound(side, outcome):
        return getattr(exact_interval(sizes, sampled, outcome, 0.975, side=side), side)

    first = bisect.bisect(hits, False, key=lambda x: bound("upper", tuple(x)) >= truth)
    last = bisect.bisect(hits, False, key=lambda x: bound("lower", tuple(x)) > truth)
    return (last - first) / SAMPLES


def test_bounds_rise_with_the_estimate():
    sizes, sampled = [14_000, 4000, 1600, 400], [150, 150, 100, 100]
    outcomes = [
        [0, 0, 0, 0],
        [0, 0, 0, 1],
        [0, 1, 0, 0],
        [0, 3, 0, 0],
        [1, 0, 0, 0],
        [1, 1, 1, 1],
        [3, 0, 0, 0],
    ]
    intervals = [
        exact_interval(sizes, sampled, x) for x in [*outcomes, *([k, 9, 8, 15] for k in range(0, 30, 2))]
    ]
    for name in ("estimate", "lower", "upper"):
        values = [getattr(interval, name) for interval in intervals]
        assert values == sorted(values)


@pytest.mark.parametrize(
    ("name", "field", "each"),
    [("mmlu-redux", "subject", 13), ("wmt-mqm", "system", 30), ("veloren-ci", "job", 6)],
)
def test_real_populations(shared, name, field, each):
    def rows(file):
        return csv.DictReader((shared / "data" / name / file).read_text(encoding="utf-8").splitlines(True))

    passes = defaultdict(list)
    for row in rows("labels.csv"):
        passes[row["id"]].append(all(row[key] == "pass" for key in row.keys() - {"id", "rater"}))
    sizes = Counter(row[field] for row in rows("frame.csv"))
    failures = Counter(row[field] for row in rows("frame.csv") if np.mean(passes[row["id"]]) <= 0.5)
    sampled = [min(size, each) for size in sizes.values()]
    assert 0.95 <= coverage(list(sizes.values()), sampled, [failures[key] for key in sizes]) < 1


@pytest.mark.parametrize(
    ("sizes", "sampled", "failures"),
    [
        ([14_000, 4000, 1600, 400], [150, 150, 100, 100], [140, 40, 320, 140]),
        ([14_000, 4000, 1600, 400], [150, 150, 100, 100], [339, 0, 0, 0]),
        ([14_000, 4000, 1600, 400], [150, 150, 100, 100], [510, 0, 0, 400]),
        ([5000] + [100] * 20, [2] + [50] * 20, [3000] + [5] * 20),
        ([1000] * 30, [1] * 30, [1000] * 10 + [0] * 10 + [500] * 10),
        (list(range(200, 6000, 200)), [10] * 29, [0] * 25 + [500] * 4),
    ],
)
def test_populations_made_to_defeat_it(sizes, sampled, failures):
    assert coverage(sizes, sampled, failures) >= 0.95
