import json
import math
from fractions import Fraction

import numpy as np
import pytest

from reviewplan.stats.change import effective_size, mover, two_proportion_size
from reviewplan.stats.interval import Interval, exact_interval
from reviewplan.stats.sizing import Part


def test_sizes_match_r(shared):
    for case in json.loads((shared / "reference/two-proportion.json").read_text())["cases"]:
        size = two_proportion_size(case["p1"], case["p2"], case["alpha"], case["power"])
        assert size == pytest.approx(case["n"], abs=1e-4)


def test_a_fall_takes_as_many_as_a_rise():
    assert math.ceil(two_proportion_size(Fraction(7, 100), Fraction(5, 100), 0.05, Fraction(4, 5))) == 2213


def test_effective_size():
    assert effective_size([Part(Fraction(7, 10), None, 70), Part(Fraction(3, 10), None, 30)]) == 100
    assert effective_size([Part(Fraction(1, 2), None, 10), Part(Fraction(1, 2), None, 40)]) == 32


def test_mover_pairs_each_bound_with_the_opposite_one():
    change = mover(Interval(0.5, 0.45, 0.53), Interval(0.7, 0.66, 0.82))
    assert (change.estimate, change.lower, change.upper) == pytest.approx((0.2, 0.15, 0.33))


def test_the_planned_size_shows_the_change_about_as_often_as_planned():
    counts = np.random.default_rng(0).binomial(2213, [0.05, 0.07], (2000, 2))
    changes = [mover(*(exact_interval([None], [2213], [x]) for x in pair)) for pair in counts]
    assert np.mean([c.lower > 0 for c in changes]) == pytest.approx(0.79, abs=0.03)
    assert np.mean([c.lower <= 0.02 <= c.upper for c in changes]) > 0.94
