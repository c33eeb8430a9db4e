import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from reviewplan.stats.claims import bearable_failures, claim_size, meets_claim
from reviewplan.stats.interval import exact_interval
from reviewplan.stats.search import smallest
from reviewplan.stats.sizing import Part


def parts_of(sizes, sampled):
    return [Part(Fraction(size, sum(sizes)), size, n) for size, n in zip(sizes, sampled, strict=True)]


def supports(sizes, sampled, failures, limit):
    return exact_interval(sizes, sampled, failures, side="upper").upper < limit


def test_sizes_for_a_sample_with_no_failures():
    assert claim_size(0.001, 0.95) == 2995
    assert claim_size(0.01, 0.95, 100) == 95
    assert claim_size(0.001, 0.95, 10) == 10


def test_claims_out_of_reach():
    assert claim_size(1e-6, 0.95) is None
    assert claim_size(0.05, 0.95, None, 0.05) is None
    assert claim_size(0.05, 0.95, None, 0.0499) is None
    assert claim_size(0, 0.95, 100) is None


@pytest.mark.parametrize("population", [None, 50, 200, 1000])
@pytest.mark.parametrize(
    ("limit", "expected"), [(0.1, 0.04), (0.05, 0.02), (0.5, 0.38), (0.03, 0.0), (0.9, 0.6)]
)
def test_claim_size_is_the_first_with_enough_power(population, limit, expected):
    for size in itertools.count(1):
        bears = next(k for k in itertools.count() if not supports([population], [size], [k], limit)) - 1
        if population:
            power = stats.hypergeom.cdf(bears, population, round(expected * population), size)
        else:
            power = stats.binom.cdf(bears, size, expected)
        parts = [Part(Fraction(1), population, size)]
        assert bearable_failures(parts, limit, 0.95) == (None if bears < 0 else bears)
        assert meets_claim(parts, limit, 0.95, expected) == (power >= 0.8 - 1e-12)
        if power >= 0.8 - 1e-12:
            break
    assert claim_size(limit, 0.95, population, expected) == size


@pytest.mark.parametrize(
    ("sizes", "sampled", "limit"),
    [([700, 200, 30], [60, 40, 30], 0.1), ([500, 480], [50, 50], 0.08), ([90, 800], [2, 300], 0.095)],
)
def test_bearable_failures_are_borne_wherever_they_fall(sizes, sampled, limit):
    def borne(failures):
        placings = itertools.product(*(range(min(n, failures) + 1) for n in sampled))
        return all(supports(sizes, sampled, x, limit) for x in placings if sum(x) == failures)

    most = bearable_failures(parts_of(sizes, sampled), limit, 0.95)
    assert borne(most)
    assert not borne(most + 1)


@pytest.mark.parametrize("limit", [0.01, 0.0137, 0.0138, 0.014, 0.05])
def test_without_an_expected_rate_a_clean_sample_decides(limit):
    sizes, sampled = [14000, 4000, 1600, 400], [150, 150, 100, 400]
    assert meets_claim(parts_of(sizes, sampled), limit, 0.95) == supports(sizes, sampled, [0] * 4, limit)


@pytest.mark.parametrize(
    ("sizes", "pattern", "limit", "expected"),
    [
        ([7000, 3000], [7, 3], 0.05, 0.02),
        ([9000, 1000], [1, 1], 0.1, 0.04),
        ([600, 400], [3, 7], 0.04, 0.005),
    ],
)
def test_a_stratified_size_has_the_power_and_a_little_less_would_not(sizes, pattern, limit, expected):
    def sampled(total):
        return [math.ceil(total * share / sum(pattern)) for share in pattern]

    def power(first, second):
        chances = [
            stats.hypergeom.pmf(np.arange(n + 1), size, round(expected * size), n)
            for size, n in zip(sizes, (first, second), strict=True)
        ]
        total, other = 0.0, 40
        for count, chance in enumerate(chances[0]):
            while other >= 0 and not supports(sizes, (first, second), (count, other), limit):
                other -= 1
            total += chance * chances[1][: other + 1].sum()
        return total

    total = smallest(lambda m: meets_claim(parts_of(sizes, sampled(m)), limit, 0.95, expected), 50, 560)
    assert power(*sampled(total)) >= 0.8 > power(*sampled(round(0.97 * total)))
