from dataclasses import replace

import pytest

from reviewplan.base.errors import ReviewplanError
from reviewplan.review.model import ADJUDICATOR, Rating
from reviewplan.review.verdicts import item_states
from support.report_examples import design, make_run, rating


def state(letters, *more):
    """The one item's state, after further ratings given as (reviewer, letters)."""
    (only,) = item_states(make_run({"a": (9, [letters])}, more=[rating("a0", *line) for line in more]))
    return only


@pytest.mark.parametrize(
    ("letters", "verdict"),
    [
        ("pp", "acceptable"),
        ("fp", "unacceptable"),
        ("fu", "unacceptable"),
        ("up", "unknown"),
        ("--", None),
        ("f-", None),
        ("pp --", None),
        ("pp pp", "acceptable"),
        ("fp pf", "unacceptable"),
        ("pp fp", "unknown"),
        ("pp up", "unknown"),
    ],
)
def test_verdict(letters, verdict):
    assert state(letters).verdict == verdict


def test_says_who_owes_a_rating():
    assert state("pp p-").owed_by == ["bo"]
    assert state("-- --").owed_by == ["ana", "bo"]


def test_only_different_verdicts_need_a_decision():
    assert state("pp fp").owes_decision
    assert not state("up pu").owes_decision


@pytest.mark.parametrize(
    ("ruling", "verdict"), [("pp", "acceptable"), ("f-", "unacceptable"), ("u-", "unknown")]
)
def test_the_adjudicator_decides_a_dispute(ruling, verdict):
    decided = state("pp fp", (ADJUDICATOR, ruling))
    assert (decided.verdict, decided.owes_decision) == (verdict, False)


def test_a_row_that_skips_the_disputed_criterion_decides_nothing():
    assert state("pp fp", (ADJUDICATOR, "-p")).owes_decision


@pytest.mark.parametrize("letters", ["pf", "pf pf"])
def test_the_adjudicator_cannot_overturn_an_undisputed_failure(letters):
    looked_at = state(letters, (ADJUDICATOR, "pp"))
    assert (looked_at.verdict, looked_at.owes_disposition) == ("unacceptable", True)


def test_a_disposition_changes_no_verdict():
    settled = Rating("a0", ADJUDICATOR, {}, "fixed", "T-1")
    (only,) = item_states(make_run({"a": (9, ["pf"])}, more=[settled]))
    assert (only.verdict, only.owes_disposition, only.ticket) == ("unacceptable", False, "T-1")


@pytest.mark.parametrize(
    ("letters", "more", "status"),
    [
        ("pf", [], "standing"),
        ("-f", [], "standing"),
        ("pp pf", [], "standing"),
        ("pp pf", [(ADJUDICATOR, "pf")], "standing"),
        ("pp pf", [(ADJUDICATOR, "pu")], "standing"),
        ("pp fp", [(ADJUDICATOR, "pf")], "standing"),
        ("pp pf", [(ADJUDICATOR, "pp")], "overruled"),
        ("pf", [("ana", "pp")], "withdrawn"),
    ],
)
def test_a_critical_failure_stays_listed(letters, more, status):
    found = state(letters, *more)
    assert found.critical == (("safe", status),)
    assert found.owes_disposition == (status == "standing")


def test_an_ordinary_failure_is_not_critical():
    assert state("fp").critical == ()


def test_a_stand_in_fills_an_empty_place_until_the_assigned_reviewer_rates():
    assert state("--", ("eve", "fp")).verdict == "unacceptable"
    later = state("--", ("eve", "fp"), ("ANA", "pp"))
    assert (later.verdict, later.uncounted) == ("acceptable", 1)


def test_one_person_never_fills_both_places():
    assert state("pp --", ("ana", "pp")).verdict is None
    assert state("-- --", ("eve", "pp"), ("Eve", "pp")).verdict is None


def test_the_first_finished_rating_stays_on_record():
    (counted,) = state("f-", ("ana", "fp"), ("ana", "pp")).counted
    assert (counted.first.verdict, counted.now.verdict) == ("unacceptable", "acceptable")


def test_levels_count_as_their_outcomes():
    scale = design(rubric='rubric {\ncriterion clear "Clear?" {\npass 0 "Yes"\nfail 2 "Vague"\n}\n}')
    run = make_run({"a": (9, ["--"] * 3)}, scale)
    given = [Rating(f"a{i}", "ana", {"clear": level}) for i, level in enumerate(["0", "2", "pass"])]
    verdicts = [found.verdict for found in item_states(replace(run, ratings=tuple(given)))]
    assert verdicts == ["acceptable", "unacceptable", "acceptable"]
    with pytest.raises(ReviewplanError, match="'7'"):
        item_states(replace(run, ratings=(Rating("a0", "ana", {"clear": "7"}),)))
