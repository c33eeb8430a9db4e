from fractions import Fraction

import pytest
from hypothesis import given, strategies

from reviewplan.base.wording import listing, percent, stated_percent


@pytest.mark.parametrize(
    ("rate", "rounding", "text"),
    [
        (0.9996, "up", "99.96%"),
        (0.999996, "up", "99.9996%"),
        (0.0122209, "up", "1.23%"),
        (0.07, "up", "7.0%"),
        (0.93567, "down", "93.5%"),
        (1e-7, "nearest", "0.00001%"),
        (0.0, "down", "0%"),
        (1, "up", "100%"),
    ],
)
def test_percent(rate, rounding, text):
    assert percent(rate, rounding) == text


@given(strategies.fractions(0, 1, max_denominator=10**9))
def test_printed_bounds_hold_the_rate_and_reach_an_end_only_if_it_does(rate):
    low, high = (Fraction(percent(rate, way)[:-1]) / 100 for way in ("down", "up"))
    assert low <= rate <= high
    assert (low == 0, high == 1) == (rate == 0, rate == 1)


def test_a_stated_number_keeps_its_own_digits():
    assert [stated_percent(Fraction(n)) for n in ("0.1", "0.001", "1", "0")] == ["10%", "0.1%", "100%", "0%"]


def test_a_long_list_is_cut():
    assert listing("abcdef", most=2) == "a, b and 4 more"
    assert listing("abc", most=2) == "a, b and c"
