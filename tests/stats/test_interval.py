import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from reviewplan import Interval, exact_interval


def test_the_example_in_the_docs():
    """It also pins a stratified bound: if this one moves, METHOD must rise."""
    page = Path(__file__).parents[2] / "docs/statistics.md"
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8") == (0, 2)


def test_no_failures_is_not_a_zero_rate():
    assert exact_interval([None], [300], [0]).upper == pytest.approx(0.0122, abs=5e-5)
    assert exact_interval([None], [300], [0], side="upper").upper == pytest.approx(0.0099, abs=5e-5)


@pytest.mark.parametrize("sample", [100, 300, 1000, 3000])
def test_rule_of_three(sample):
    assert exact_interval([None], [sample], [0], side="upper").upper == pytest.approx(3 / sample, rel=0.02)


def test_a_census_has_no_width():
    assert exact_interval([185], [185], [37]) == Interval(0.2, 0.2, 0.2)
    assert exact_interval([30, 1, 69], [30, 1, 69], [3, 1, 3]) == Interval(0.07, 0.07, 0.07)


def test_a_stratum_of_one_item_or_one_review():
    assert exact_interval([1, 20], [1, 1], [0, 1]) == Interval(20 / 21, 1 / 21, 20 / 21)


def test_a_clean_small_stratum_is_bounded_by_its_own_sample():
    # Five reviews can miss about half of 1,000 items, however well the other stratum is reviewed.
    alone = exact_interval([1000], [5], [0]).upper * 1000
    assert exact_interval([1000, 9000], [5, 3000], [0, 0]).upper * 10_000 == pytest.approx(alone, abs=1)


def test_censuses_add_their_count_and_unreviewed_strata_their_range():
    # ExactCIone gives 2 to 29 for 2 hits in 20 of 100.
    assert exact_interval([100, 60, 40, 0], [20, 60, 0, 0], [2, 7, 0, 0]) == Interval(
        17 / 200, 9 / 200, 76 / 200
    )
    assert exact_interval([50], [0], [0]) == exact_interval([None], [0], [0]) == Interval(0, 0, 1)


def test_the_interval_holds_an_estimate_that_is_no_whole_count():
    assert exact_interval([100], [99], [1]) == Interval(1 / 99, 0.01, 1 / 99)


def test_one_side_takes_the_whole_tail():
    design = [900, 300], [40, 40], [3, 9]
    both = exact_interval(*design, 0.9)
    assert exact_interval(*design, 0.95, side="upper") == Interval(both.estimate, 0, both.upper)
    assert exact_interval(*design, 0.95, side="lower") == Interval(both.estimate, both.lower, 1)


@pytest.mark.parametrize("hits", [[0, 0, 0], [1, 0, 0], [6, 9, 8], [75, 70, 50]])
def test_unlimited_and_mixed_strata_are_the_limit_of_large_ones(hits):
    vast = exact_interval([7 * 10**14, 2 * 10**14, 10**14], [150, 150, 100], hits)
    for sizes in ([None] * 3, [None, 10**9, None]):
        found = exact_interval(sizes, [150, 150, 100], hits, shares=[70, 20, 10])
        assert (found.estimate, found.lower, found.upper) == pytest.approx(
            (vast.estimate, vast.lower, vast.upper), rel=1e-4
        )


def test_one_hit_rules_out_a_rate_of_zero():
    assert exact_interval([None] * 20, [50] * 20, [1] + [0] * 19, shares=range(1, 21)).lower > 0


def test_the_order_of_strata_does_not_matter():
    design = [14000, 4000, 1600, 400], [150, 150, 100, 100], [6, 9, 8, 15]
    assert exact_interval(*design) == exact_interval(*(column[::-1] for column in design))


def test_numpy_integers_do_not_overflow():
    design = [2_000_000_000, 1_500_000_000], [50_000, 9000], [20_000, 300]
    assert exact_interval(*(np.array(c, np.int32) for c in design), np.float64(0.95)) == exact_interval(
        *design
    )


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (([10, 10], [5, 11], [0, 0]), {}, r"stratum 2 \(index 1\): 11 sampled is more than its size of 10"),
        (([10, 10], [5, 5], [6, 0]), {}, r"stratum 1 \(index 0\): 6 hits is more than the 5 sampled"),
        (([10], [5], [-1]), {}, "stratum 1 .* hits must be a whole number"),
        (([10], [2.5], [1]), {}, "stratum 1 .* sampled must be a whole number"),
        (([10], [None], [1]), {}, "stratum 1 .* sampled must be a whole number"),
        ((["10"], [2], [1]), {}, "stratum 1 .* size must be a whole number"),
        (([float("inf")], [2], [1]), {}, "stratum 1 .* size must be a whole number"),
        (([10**40], [2], [1]), {}, "stratum 1 .* give None"),
        (([None], [10**12], [1]), {}, "stratum 1 .* the most"),
        (([10, None], [5, 5], [0, 0]), {}, "stratum 2 .* shares="),
        (([None, None], [5, 5], [0, 0]), {"shares": [1, float("nan")]}, "stratum 2 .* share must be"),
        (([9, 9], [5, 5], [0, 0]), {"shares": [None, 1]}, "stratum 1 .* share must be"),
        (([None, None], [5, 5], [1, 0]), {"shares": [1e-300, 1e-300]}, "stratum 1 .* share must be"),
        (([9, 9], [5, 5], [1, 0], 1e-20), {"side": "upper"}, "such as 0.95"),
        (([None, None], [5, 5], [0, 0]), {"shares": [1]}, "shares has 1"),
        (([10, 10], [5], [0, 0]), {}, "sizes has 2, sampled has 1"),
        (([], [], []), {}, "empty"),
        (([0], [0], [0]), {}, "empty"),
        (([10], [5], [1], 95), {}, "such as 0.95"),
        (([10], [5], [1]), {"side": "left"}, "side must be"),
    ],
)
def test_impossible_arguments(arguments, keywords, message):
    with pytest.raises(ValueError, match=message):
        exact_interval(*arguments, **keywords)


@pytest.mark.filterwarnings("error")
def test_a_stratum_of_next_to_no_weight_changes_next_to_nothing():
    both = exact_interval([None, None], [5, 5], [3, 4], shares=[1e-20, 1])
    assert both.upper == pytest.approx(exact_interval([None], [5], [4]).upper, abs=0.005)


def test_common_plans_need_no_numpy():
    script = """
import sys
from fractions import Fraction
from reviewplan.stats.claims import bearable_failures, claim_size, meets_claim
from reviewplan.stats.sizing import Part, exact_half_width, exact_size

exact_size(0.05, 0.95, 20_000, 0.05), claim_size(0.1, 0.95, None, 0.05)
exact_half_width([Part(Fraction(1), 20_000, 738)], 0.95)
parts = [Part(Fraction(7, 10), None, 517), Part(Fraction(3, 10), None, 221)]
assert meets_claim(parts, 0.005, 0.95) and not meets_claim(parts, 0.004, 0.95)
assert meets_claim(parts, 0.1, 0.95, 0.05) and not meets_claim(parts, 0.06, 0.95, 0.05)
assert bearable_failures(parts, 0.005, 0.95) == 0
assert not {"numpy", "scipy", "statistics"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
