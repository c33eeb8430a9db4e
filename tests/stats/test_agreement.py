import json

import pytest
from scipy import stats

from reviewplan.stats.agreement import agreement


def pairs_of(table):
    return [(str(i), str(j)) for i, row in enumerate(table) for j, n in enumerate(row) for _ in range(n)]


def test_coefficients_match_other_libraries(shared):
    for case in json.loads((shared / "reference/agreement.json").read_text())["cases"]:
        found = agreement(pairs_of(case.pop("table")))
        assert {name: getattr(found, name) for name in case} == pytest.approx(case, abs=1e-12)


def test_both_reviewers_pass_everything():
    found = agreement([("pass", "pass")] * 39)
    assert (found.observed, found.kappa, found.ac1, found.alpha) == (1, None, 1, None)
    assert "every rating is the same" in found.reason


def test_no_pairs():
    found = agreement([])
    assert (found.pairs, found.observed, found.reason) == (0, None, "no item has two ratings")


def test_a_high_pass_rate_sinks_kappa_but_not_ac1():
    found = agreement(pairs_of([[95, 3], [2, 0]]), 0.99)
    assert abs(found.kappa) < 0.05
    assert found.ac1 > 0.94
    assert (found.lower, found.upper) == pytest.approx(stats.binomtest(95, 100).proportion_ci(0.99))


def test_a_third_category_counts_once_it_is_used():
    # Worked by hand: 7 of 10 agree, the raters' margins are 5, 3, 2 and 5, 4, 1, and pooled 10, 7, 3.
    found = agreement(pairs_of([[4, 1, 0], [1, 2, 0], [0, 1, 1]]))
    assert found.kappa == pytest.approx((0.7 - 0.39) / (1 - 0.39))
    assert found.ac1 == pytest.approx((0.7 - 0.3025) / (1 - 0.3025))
    assert found.alpha == pytest.approx(1 - 19 * 6 / 242)
