import json
from decimal import Decimal, localcontext
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from reviewplan.stats.counts import Urn
from reviewplan.stats.interval import exact_interval
from reviewplan.stats.levels import z_score
from reviewplan.stats.single import upper_count, upper_rate
from support.by_enumeration import at_most


def test_bounds_match_exactcione(shared):
    for case in json.loads((shared / "reference/hypergeometric.json").read_text())["cases"]:
        found = exact_interval([case["N"]], [case["n"]], [case["x"]], case["confidence"])
        assert [found.lower, found.upper] == [count / case["N"] for count in case["bounds"]]


def test_unlimited_bounds_match_r(shared):
    for case in json.loads((shared / "reference/clopper-pearson.json").read_text())["cases"]:
        found = exact_interval([None], [case["n"]], [case["x"]], case["confidence"])
        assert [found.lower, found.upper] == pytest.approx(case["bounds"], rel=1e-11)


@pytest.mark.parametrize("tail", ["0.005", "0.025", "0.05", "0.25", "0.7"])
def test_every_small_case_matches_exact_fractions(tail):
    for size in [*range(1, 13), 20, 25]:
        for sample in range(1, size + 1):
            for hits in range(sample + 1):
                kept = [m for m in range(size + 1) if at_most(size, sample, m, hits) > Fraction(tail)]
                assert upper_count(size, sample, hits, float(tail)) == max(kept)


def tail_to_forty_digits(size, sample, hits, count):
    with localcontext(prec=40, Emin=-(10**9)):
        term = Decimal(1)
        for i in range(sample):
            term = term * (size - hits - i) / (size - i)
        total = term
        for k in range(count):
            term = term * (hits - k) * (sample - k) / ((k + 1) * (size - hits - sample + k + 1))
            total += term
        return total


@pytest.mark.parametrize(
    ("sample", "hits"), [(300, 0), (738, 37), (6623, 6600), (100_000, 3), (100_000, 50_000)]
)
@pytest.mark.parametrize(("size", "spare"), [(10**9, 0), (10**12, 0), (10**15, 10)])
def test_vast_populations_are_right_to_the_item(size, spare, sample, hits):
    bound = upper_count(size, sample, hits, 0.025)
    assert tail_to_forty_digits(size, sample, bound - spare, hits) > Decimal("0.025")
    assert tail_to_forty_digits(size, sample, bound + 1, hits) <= Decimal("0.025")


@given(st.integers(1, 100_000), st.floats(0, 1), st.sampled_from([1e-12, 0.0005, 0.025, 0.4, 0.9]))
def test_unlimited_bound_matches_scipy(sample, share, tail):
    hits = min(int(share * sample), sample - 1)
    assert upper_rate(sample, hits, tail) == pytest.approx(
        stats.beta.isf(tail, hits + 1, sample - hits), rel=1e-9
    )


@given(st.integers(2, 5000), st.floats(0, 1), st.floats(0, 1), st.sampled_from([0.0123, 0.801, 0.903]))
def test_quantile_matches_scipy(size, sampled, rate, level):
    sample, hits = max(int(sampled * size), 1), int(rate * size)
    expected = stats.hypergeom.ppf(level, size, hits, sample)
    assert Urn(hits, size - hits, True).quantile(sample, level) == expected


@pytest.mark.parametrize("tail", [1e-17, 1e-6, 0.005, 0.025, 0.2, 0.5, 0.8, 0.999])
def test_z_score_matches_scipy(tail):
    assert z_score(tail) == pytest.approx(stats.norm.isf(tail), abs=1e-13)
