import itertools
import math
from dataclasses import astuple, replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, hypergeom

from reviewplan.review.analysis import analyse
from reviewplan.review.gates import against_claim, against_completeness
from reviewplan.review.model import ADJUDICATOR, Rating
from reviewplan.review.results import OtherRun
from reviewplan.review.verdicts import item_states
from reviewplan.stats.claims import bearable_failures
from reviewplan.stats.sizing import Part
from support.report_examples import design, make_run, rating, results_of


def claiming(claim):
    return design(f"tier low\ndouble_code 10%\nclaim {claim}")


def scipy_upper(size, sampled, hits, tail):
    counts = range(size + 1)
    return max(itertools.compress(counts, hypergeom.cdf(hits, size, counts, sampled) > tail)) / size


def test_unknowns_count_against_each_bound_in_turn():
    overall = results_of({"a": (900, ["pp"] * 80 + ["fp"] * 15 + ["up"] * 5)}).overall
    assert astuple(overall)[:7] == (900, 100, 80, 15, 5, 0, 0.8)
    assert overall.lower == pytest.approx(1 - scipy_upper(900, 100, 20, 0.025))
    assert overall.upper == pytest.approx(scipy_upper(900, 100, 85, 0.025))


def test_an_unfinished_review_has_wider_bounds_and_no_estimate():
    results = results_of({"a": (900, ["pp"] * 90 + ["--"] * 10)})
    assert (results.complete, results.overall.estimate, results.overall.upper) == (False, None, 1)
    assert results.overall.lower == pytest.approx(1 - scipy_upper(900, 100, 10, 0.025))


def test_strata_are_weighted_by_size_and_nothing_leaves_the_denominator():
    strata = {"big": (700, ["pp"] * 9 + ["fp"]), "small": (200, ["fp"] * 5 + ["up"] * 5), "shut": (100, [])}
    results = results_of(strata | {"empty": (0, [])})
    overall = results.overall
    assert (overall.estimate, overall.unacceptable_share, overall.unknown_share) == (0.63, 0.17, 0.2)
    assert [astuple(s)[6:9] for s in results.strata[2:]] == [(None, 0, 1), (None, None, None)]


def test_no_failures_in_300():
    results = results_of({"a": (10**9, ["pp"] * 300)}, claiming("unacceptable below 1%"))
    assert 1 - results.overall.lower == pytest.approx(1 - 0.025 ** (1 / 300), rel=1e-5)
    assert results.claim.upper == pytest.approx(1 - 0.05 ** (1 / 300), rel=1e-5)
    assert results.claim.verdict == "supported"


def test_a_census_has_no_width():
    results = results_of({"a": (3, ["pp", "fp", "fp"]), "b": (4, ["pp pp"] * 4)})
    assert results.overall.lower == results.overall.estimate == results.overall.upper == pytest.approx(5 / 7)
    assert results.score.value == 100


def test_a_small_stratum_is_bounded_by_its_own_sample():
    strata = {
        "big": (9000, ["pp"] * 500),
        "small": (400, ["pp"] * 10),
        "one": (1, ["fp"]),
        "once": (50, ["pp"]),
    }
    _, small, one, once = results_of(strata).strata
    assert small.lower == pytest.approx(1 - scipy_upper(400, 10, 0, 0.025))
    assert (one.lower, one.upper) == (0, 0)
    assert once.lower == pytest.approx(1 - scipy_upper(50, 1, 0, 0.025))


@pytest.mark.parametrize("bad", [(0, 5), (6, 0), (15, 4), (27, 8)])
def test_the_interval_covers_the_true_rate_over_every_possible_sample(bad):
    sizes, sampled, covered = (30, 8), (5, 3), 0
    truth = 1 - sum(bad) / sum(sizes)
    for failures in itertools.product(*(range(n + 1) for n in sampled)):
        if chance := math.prod(hypergeom.pmf(failures, sizes, bad, sampled)):
            parts = zip("ab", sizes, sampled, failures, strict=True)
            overall = results_of(
                {s: (size, ["fp"] * x + ["pp"] * (n - x)) for s, size, n, x in parts}
            ).overall
            covered += chance * (overall.lower - 1e-9 <= truth <= overall.upper + 1e-9)
    assert covered >= 0.95


@pytest.mark.parametrize("claim", ["unacceptable below 10%", "acceptable above 90%"])
@pytest.mark.parametrize("failures", [5, 12, 13, 20, 26, 27, 28, 60])
def test_the_claim_goes_by_one_sided_bounds(claim, failures):
    worst = scipy_upper(2000, 200, failures, 0.05)
    best = 1 - scipy_upper(2000, 200, 200 - failures, 0.05)
    expected = "supported" if worst < 0.1 else "refuted" if best > 0.1 - 1e-9 else "inconclusive"
    items = ["fp"] * failures + ["pp"] * (200 - failures)
    assert results_of({"a": (2000, items)}, claiming(claim)).claim.verdict == expected


@pytest.mark.parametrize("claim", ["unacceptable below 7%", "acceptable above 93%"])
def test_a_census_right_on_the_limit_refutes_the_claim(claim):
    assert results_of({"a": (100, ["fp"] * 7 + ["pp"] * 93)}, claiming(claim)).claim.verdict == "refuted"


def test_unknowns_neither_support_nor_refute_a_claim():
    found = results_of({"a": (2000, ["up"] * 60 + ["pp"] * 140)}, claiming("unacceptable below 10%"))
    assert found.claim.verdict == "inconclusive"


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["pp", "fp", "up", "pp fp", "pp pp"]), min_size=1, max_size=30), st.data())
def test_finishing_a_review_only_narrows_the_interval(items, data):
    blank = data.draw(st.sets(st.integers(0, len(items) - 1)))
    early = results_of({"a": (200, ["--" if i in blank else x for i, x in enumerate(items)])}).overall
    late = results_of({"a": (200, items)}).overall
    assert early.lower <= late.lower <= late.estimate <= late.upper <= early.upper


def test_criteria_count_items():
    items = ["pp", "fp", "uf", "fp pf", "pp fp", "pp fp", "f-"]
    right, safe = results_of({"a": (50, items)}, more=[rating("a5", ADJUDICATOR, "f-")]).criteria
    assert astuple(right) == ("right", 1, 2, 1, 2, {"pass": 4, "fail": 4, "unknown": 1})
    assert astuple(safe)[1:5] == (4, 1, 0, 1)


def test_agreement_against_a_table_worked_by_hand():
    items = ["pp pp"] * 20 + ["pp fp"] * 5 + ["fp pp"] * 10 + ["fp fp"] * 15 + ["pp", "pp --"]
    found = results_of({"a": (500, items)}).agreement
    assert (found.pairs, found.observed, found.kappa) == (50, 0.7, 0.4)
    assert found.ac1 == pytest.approx((0.7 - 0.495) / (1 - 0.495))
    assert found.alpha == pytest.approx(1 - 99 * 30 / (2 * 55 * 45))
    assert (found.lower, found.upper) == pytest.approx(beta.ppf([0.025, 0.975], [35, 36], [16, 15]), abs=2e-6)
    assert (found.criteria["safe"].observed, found.criteria["safe"].kappa) == (1, None)


def test_replacing_a_rating_moves_the_rate_but_not_the_agreement():
    replaced = [rating("a0", "bo", "pp"), rating("a1", "ana", "fp"), rating("a2", "ana", "pp")]
    results = results_of({"a": (50, ["pp fp", "pp", "fp"])}, more=replaced)
    assert (results.overall.acceptable, results.agreement.observed) == (2, 0)
    assert list(map(astuple, results.changed_verdicts)) == [
        ("acceptable", "unacceptable", 1),
        ("unacceptable", "acceptable", 2),
    ]


def test_score_parts():
    strata = {
        "a": (5000, ["pp pp"] * 3 + ["pp --"] + ["--"] + ["up"] + ["pp"] * 4),
        "b": (90, []),
        "c": (0, []),
    }
    results = results_of(strata, more=[rating("a4", "eve", "pp")], commit=None)
    width = (results.overall.upper - results.overall.lower) / 2
    assert astuple(results.score)[1:] == pytest.approx((0.8 / 2, 0.1 / width, 12 / 13 / 2, 3 / 4))
    assert results.score.value == math.floor(100 * 0.1 / width)


@pytest.mark.parametrize("known", [7, 29, 57, 58])
def test_the_score_is_computed_in_exact_fractions(known):
    loose = design("precision ±49pp at 95%\ndouble_code 10%")
    items = ["pp pp"] * known + ["up"] * (100 - known)
    assert results_of({"a": (100, items)}, loose).score.value == known


def test_a_target_just_met_scores_in_full():
    """The bounds are 10/15 and 13/15, which no decimal holds."""
    assert results_of({"a": (15, ["fp"] * 2 + ["pp pp"] * 10 + ["up"] * 3)}).score.P == 1


def test_a_stratum_that_misses_its_own_target_lowers_precision():
    run = make_run({"a": (9000, ["pp pp"] * 200), "b": (90, ["pp"] * 5)})
    big, small = run.draw.strata
    run = replace(run, draw=replace(run.draw, strata=(big, replace(small, target=0.05))))
    assert pytest.approx(0.05 / (scipy_upper(90, 5, 0, 0.025) / 2)) == analyse(run, item_states(run)).score.P


def test_adherence_pools_decisions_and_dispositions_and_needs_second_ratings():
    done = [rating("a0", ADJUDICATOR, "pp"), Rating("a2", ADJUDICATOR, {}, "fixed")]
    assert results_of({"a": (9, ["pp fp", "pp fp", "pf", "pf", "pf"])}, more=done).score.A == 0.4
    assert results_of({"a": (2, ["pp", "pp"])}).score.A == 0
    assert results_of({"a": (2, ["-- --"])}).score.S == 0


@pytest.mark.parametrize("owing", ["--", "pp --", "pp fp", "pf"])
def test_anything_owed_fails_the_gate_for_completeness(owing):
    assert against_completeness(results_of({"a": (9, ["pp pp", owing])}))
    assert not against_completeness(results_of({"a": (9, ["pp pp", "fp", "up"])}))


@pytest.mark.parametrize(
    ("agreed", "pairs", "passes"), [(21, 28, False), (22, 28, True), (18, 25, False), (9, 24, True)]
)
def test_low_agreement_over_enough_pairs_fails_the_gate_for_the_claim(agreed, pairs, passes):
    items = ["pp pp"] * agreed + ["pp fp"] * (pairs - agreed) + ["pp"] * 200
    results = results_of({"a": (5000, items)}, claiming("acceptable above 80%"))
    assert results.claim.verdict == "supported"
    assert (not against_claim(results)) == passes


@pytest.mark.parametrize(
    ("other", "passes"),
    [
        (OtherRun("x", earlier=True, same_population=True, void=None), False),
        (OtherRun("x", earlier=True, same_population=True, void="wrong file"), True),
        (OtherRun("x", earlier=False, same_population=True, void=None), True),
    ],
)
def test_only_the_first_sample_of_a_population_passes_the_gate(other, passes):
    results = results_of({"a": (5000, ["pp"] * 200)}, claiming("acceptable above 80%"), others=[other])
    assert (not against_claim(results)) == passes


def test_no_claim_passes_no_gate():
    assert against_claim(results_of({"a": (5000, ["pp"] * 200)}))


def test_the_digest_follows_the_ratings():
    digests = [results_of({"a": (9, [letters])}).inputs_digest for letters in ("pp", "pp", "fp")]
    assert digests[0] == digests[1] != digests[2]


@pytest.mark.parametrize("claim", ["unacceptable below 14.46%", "acceptable above 85.54%"])
def test_the_failures_that_the_protocol_allows_are_borne_where_the_bound_dips(claim):
    sizes, sampled = [1908, 26495, 29301, 44, 1461, 2504], [3, 43, 47, 30, 2, 4]
    failures, limit = [2, 0, 2, 0, 2, 2], Fraction("0.1446")
    parts = [Part(Fraction(size, sum(sizes)), size, n) for size, n in zip(sizes, sampled, strict=True)]
    assert bearable_failures(parts, limit, 0.95) == sum(failures)
    strata = {
        f"s{size}-": (size, ["fp"] * x + ["pp"] * (n - x))
        for size, n, x in zip(sizes, sampled, failures, strict=True)
    }
    solved = design(f"tier low\ndouble_code 10%\nclaim {claim}")
    assert results_of(strata, solved).claim.verdict == "supported"
