import hashlib
import math
import re
from collections import Counter
from fractions import Fraction
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from reviewplan.review import assignment
from reviewplan.review.assignment import assign, item_key, sheet_order

TEAM = ("ana", "bo", "chen", "dee", "eli", "fay", "gus")


def drawn(count, run="main", strata=1):
    return [
        SimpleNamespace(id=str(n), stratum=f"s{n % strata}", key=item_key("seed", run, str(n)))
        for n in range(count)
    ]


def test_a_key_is_the_hash_of_seed_run_and_id():
    assert item_key("é", "2027-W01", "007") == hashlib.sha256(b"\xc3\xa9:2027-W01:007").hexdigest()


@given(st.integers(1, 120), st.integers(2, 7), st.integers(0, 100), st.integers(1, 5))
def test_second_ratings_are_exact_and_workloads_even(count, people, percent, strata):
    sample = assign(drawn(count, strata=strata), TEAM[:people], Fraction(percent, 100))
    assert sum(len(item.reviewers) - 1 for item in sample) == (count * percent + 99) // 100
    assert all(len(set(item.reviewers)) == len(item.reviewers) for item in sample)
    loads = Counter(name for item in sample for name in item.reviewers)
    assert max(loads.values()) - min(loads[name] for name in TEAM[:people]) <= 1


def test_the_order_of_items_and_of_reviewers_does_not_matter():
    items = drawn(90, strata=3)
    assert assign(items, TEAM, Fraction(1, 5)) == assign(items[::-1], TEAM[::-1], Fraction(1, 5))[::-1]


def test_an_assignment_never_changes_as_stored_runs_are_verified_against_it():
    assert [(item.item, item.reviewers) for item in assign(drawn(3), TEAM[:3], Fraction(1, 3))] == [
        ("JR4DJ6NT", ("bo", "chen")),
        ("XW9NW4XW", ("ana",)),
        ("TC6PX8NF", ("ana",)),
    ]


def test_each_stratum_is_spread_over_the_reviewers():
    sample = assign(drawn(300, strata=10), TEAM[:3], Fraction(0))
    assert set(Counter((item.stratum, item.reviewers) for item in sample).values()) == {10}


def test_every_pair_of_reviewers_meets_about_as_often():
    pairs = Counter(item.reviewers for item in assign(drawn(2400), TEAM[:4], Fraction(1)))
    assert len(pairs) == 12
    assert all(150 < count < 250 for count in pairs.values())


def test_neither_code_nor_place_on_a_sheet_tells_of_double_coding():
    sample = assign(drawn(4000), TEAM[:2], Fraction(1, 4))
    sheet = [item for item in sample if "ana" in item.reviewers]
    for order in (lambda item: sheet_order(item, "ana"), lambda item: item.item):
        places = [
            n / len(sheet) for n, item in enumerate(sorted(sheet, key=order)) if len(item.reviewers) == 2
        ]
        assert abs(sum(places) / len(places) - 0.5) < 3 / math.sqrt(12 * len(places))


def test_codes_are_never_numbers_dates_or_alike_and_differ_between_runs():
    first, second = ({item.item for item in assign(drawn(2000, run), TEAM, Fraction(0))} for run in "ab")
    assert len(first | second) == 4000
    assert all(re.fullmatch(r"([A-Z]{2}\d){2}[A-Z]{2}", code) for code in first)
    assert not set("".join(first)) & set("AEIOU01LBGQSZ")


def test_codes_that_collide_are_told_apart(monkeypatch):
    monkeypatch.setattr(assignment, "_CODE", ("CDF", "234"))
    assert len({item.item for item in assign(drawn(9), TEAM, Fraction(0))}) == 9
