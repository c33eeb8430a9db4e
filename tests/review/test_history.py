from dataclasses import replace

from reviewplan.review.history import other_runs
from support.report_examples import make_run


def draws(*changes):
    usual = make_run({}).draw
    return [replace(usual, run=f"r{i}", sequence=i, **change) for i, change in enumerate(changes)]


def names(others):
    return [other.run for other in others]


ELSEWHERE = {"population_digest": "other items"}
VOID = {"void": "wrong file"}


def test_names_runs_on_the_same_population_and_earlier_void_ones():
    found = draws({}, ELSEWHERE, ELSEWHERE | VOID, {}, {}, ELSEWHERE | VOID)
    others = other_runs(found[3], found)
    assert [(other.run, other.earlier) for other in others] == [("r0", True), ("r2", True), ("r4", False)]


def test_later_draws_and_voids_leave_a_stored_report_as_it_was():
    then = draws({}, ELSEWHERE, {}, {})
    now = draws(VOID, ELSEWHERE | VOID, {}, VOID, {})
    named = other_runs(then[2], then)
    assert other_runs(now[2], now, named) == named
    assert other_runs(now[2], now) != named


def test_a_stored_report_cannot_hide_an_earlier_try_or_call_it_void():
    found, forged = draws({}, {}), draws(VOID, {})
    assert names(other_runs(found[1], found, named=[])) == ["r0"]
    assert other_runs(found[1], found, other_runs(forged[1], forged))[0].void is None


def test_a_deleted_try_is_still_named():
    _, second = draws({}, {"earlier_tries": ("r0",)})
    assert names(other_runs(second, [second])) == ["r0"]
