from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from reviewplan.base import limits
from reviewplan.stats.apportion import largest_remainder
from reviewplan.stats.interval import exact_interval
from reviewplan.stats.search import smallest
from reviewplan.stats.sizing import (
    Part,
    approximate_half_width,
    approximate_size,
    conservative_half_width,
    conservative_size,
    exact_half_width,
    exact_size,
    planning_hits,
)


def whole(sample, population=None):
    return [Part(Fraction(1), population, sample)]


@pytest.mark.parametrize(
    ("half_width", "confidence", "sizes"),
    [
        (0.1, 0.95, (185, 104, 42)),
        (0.05, 0.95, (738, 402, 124)),
        (0.05, 0.99, (1060, 680, 190)),
        (0.02, 0.99, (6623, 4193, 970)),
    ],
)
def test_sizes_of_the_tiers(half_width, confidence, sizes):
    assert conservative_size(half_width, confidence) == sizes[0]
    assert exact_size(half_width, confidence) == sizes[1]
    assert exact_size(half_width, confidence, None, 0.05) == sizes[2]
    assert exact_size(half_width, confidence, None, 0.95) == sizes[2]
    assert conservative_size(half_width, confidence, 150) == 150
    widths = [conservative_half_width(whole(n), confidence) for n in (sizes[0], sizes[0] - 1)]
    assert widths[0] <= half_width < widths[1]


def test_sizes_by_the_normal_approximation():
    assert [approximate_size(h, 0.95) for h in (0.1, 0.05, 0.03, 0.02)] == [97, 385, 1068, 2401]
    assert [approximate_size(h, 0.95, None, 0.05) for h in (0.05, 0.02, 0.01)] == [73, 457, 1825]
    populations = (2000, 20_000, 200_000, 2_000_000)
    assert [approximate_size(0.05, 0.95, size) for size in populations] == [323, 378, 384, 385]


@given(st.integers(1, 3000), st.integers(1, 30), st.sampled_from([None, 0.001, 0.05]))
def test_the_approximate_size_meets_its_own_margin(population, points, expected):
    size = approximate_size(points / 100, 0.95, population, expected)
    assert 1 <= size <= population
    assert approximate_half_width(whole(size, population), 0.95, expected) <= points / 100


def test_margins_of_the_standard():
    assert [round(100 * approximate_half_width(whole(n), 0.95, 0.05), 1) for n in (150, 100)] == [3.5, 4.3]
    assert round(100 * approximate_half_width(whole(20, 2000), 0.95)) == 22


def test_half_widths_of_an_allocation_leave_a_census_out():
    parts = [Part(Fraction(1, 2), 100, 100), Part(Fraction(1, 2), 100, 30)]
    for half_width in (conservative_half_width, approximate_half_width, exact_half_width):
        assert half_width(parts, 0.95) == pytest.approx(half_width(whole(30, 100), 0.95) / 2)


def test_an_allocation_shares_out_the_planning_outcome():
    sizes, sampled = [14000, 4000, 1600, 400], [150, 150, 100, 100]
    parts = [Part(Fraction(size, 20_000), size, n) for size, n in zip(sizes, sampled, strict=True)]
    assert exact_half_width(parts, 0.95) == exact_interval(sizes, sampled, [75, 75, 50, 50]).half_width
    assert planning_hits(500, 20_000, 0.05) == stats.hypergeom.ppf(0.9, 20_000, 1000, 500) == 31
    assert exact_half_width(parts, 0.95, 0.05) == exact_interval(sizes, sampled, [10, 9, 6, 6]).half_width


@pytest.mark.parametrize("expected", [None, 0.002, 0.03, 0.2, 0.47, 0.9])
@pytest.mark.parametrize("population", [1, 2, 7, 40, 173, 600, 5000, None])
def test_exact_size_is_the_smallest_of_all(population, expected):
    for confidence in (0.8, 0.99):
        sizes = range(1, min(population or 600, 600) + 1)
        widths = np.array([exact_half_width(whole(n, population), confidence, expected) for n in sizes])
        for target in np.geomspace(0.004, 0.49, 40).round(4).tolist():
            if (meeting := np.flatnonzero(widths <= target + 1e-14)).size:
                assert exact_size(target, confidence, population, expected) == meeting[0] + 1


def test_a_target_out_of_reach():
    assert exact_size(1e-6, 0.95) > limits.SAMPLE
    assert exact_size(1e-6, 0.95, 10**12, 0.05) > limits.SAMPLE
    assert exact_size(1e-6, 0.95, 50_000) == 50_000


def test_largest_remainder():
    assert largest_remainder(100, [1, 1, 1]) == [34, 33, 33]
    assert largest_remainder(738, [Fraction(share, 100) for share in (70, 20, 8, 2)]) == [517, 147, 59, 15]
    assert largest_remainder(0, [0, 0]) == [0, 0]


@given(st.integers(0, 10**15), st.lists(st.fractions(0, 10), min_size=1).filter(any))
def test_parts_add_up_and_stay_within_one_of_their_quota(total, weights):
    parts = largest_remainder(total, weights)
    assert sum(parts) == total
    assert all(abs(part - total * w / sum(weights)) < 1 for part, w in zip(parts, weights, strict=True))


@given(st.lists(st.booleans(), min_size=1, max_size=60), st.none() | st.integers(-5, 70))
def test_a_search_ends_just_past_a_failure(meets, guess):
    found = smallest(meets.__getitem__, 0, len(meets) - 1, guess)
    if found is None:
        assert not meets[-1]
    else:
        assert meets[found]
        assert found == 0 or not meets[found - 1]
