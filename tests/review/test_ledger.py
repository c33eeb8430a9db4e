import itertools

import msgspec

from reviewplan.review.ledger import breaks, entries_for, ratings_of
from reviewplan.review.model import Rating

STAMP = "0123456789ab"


def added(ledger, *ids, **levels):
    ratings = [Rating(item, "ana", levels or {"correct": "pass"}) for item in ids]
    return entries_for(ratings, ledger, STAMP)


def is_whole(ledger, stamp=STAMP):
    return not list(breaks(ledger, stamp))


def test_only_the_ledger_after_some_collect_is_whole():
    first = added([], "a", "b", "c")
    ledger = first + added(first, "d", "e")
    arrangements = (list(lines) for size in range(6) for lines in itertools.permutations(ledger, size))
    assert [lines for lines in arrangements if is_whole(lines)] == [[], first, ledger]


def test_an_edit_is_named():
    ledger = added([], "a", "b", "c")
    ledger[1] = msgspec.structs.replace(ledger[1], levels={"correct": "fail"})
    assert list(breaks(ledger, STAMP)) == ["ana's rating of b was edited"]


def test_another_draws_ratings_do_not_fit():
    assert not is_whole(added([], "a"), "ba9876543210")


def test_two_branches_merge_and_the_next_line_holds_both_in_place():
    base = added([], "a")
    ours, theirs = added(base, "b", correct="pass"), added(base, "b", safe="fail")
    merged = base + ours + theirs
    assert is_whole(merged)
    assert ratings_of(merged)[-1].levels == {"correct": "pass", "safe": "fail"}
    later = added(merged, "c")
    assert is_whole(merged + later)
    assert not is_whole(base + theirs + later)


def test_a_repeated_line_does_not_bring_back_a_replaced_rating():
    first = added([], "a", correct="fail")
    ledger = first + added(first, "a", correct="pass") + first
    assert [rating.levels["correct"] for rating in ratings_of(ledger)] == ["fail", "pass"]
