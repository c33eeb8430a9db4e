"""The bounds are valid, and narrow."""

import json
import math
import statistics
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewplan.stats.interval import exact_interval
from reviewplan.stats.strata import Stratum, estimated_total
from reviewplan.stats.stratified import recursion
from reviewplan.stats.stratified.elementary import rough_upper, spotless_upper
from reviewplan.stats.stratified.recursion import recursive_upper
from reviewplan.stats.stratified.tilting import tilted_upper
from support.by_enumeration import largest_unrejected


@st.composite
def designs(draw):
    """Small enough to enumerate, with singletons, censuses, no hits, all hits and very unequal weights."""
    count = draw(st.integers(2, 4))
    rows = []
    for _ in range(count):
        size = draw(st.integers(1, {2: 700, 3: 45, 4: 16}[count]))
        sample = (
            draw(st.sampled_from([1, size]) | st.integers(1, size)) if size < 20 else draw(st.integers(1, 20))
        )
        rows.append((size, sample, draw(st.sampled_from([0, sample]) | st.integers(0, sample))))
    return [list(column) for column in zip(*rows, strict=True)]


def counts(case, confidence=None):
    found = exact_interval(case["N"], case["n"], case["x"], confidence or case["confidence"])
    return round(found.lower * sum(case["N"])), round(found.upper * sum(case["N"]))


def reference(shared, name):
    return json.loads((shared / f"reference/stratified-{name}.json").read_text())["cases"]


@settings(max_examples=150)
@given(designs(), st.sampled_from([0.5, 0.9, 0.95, 0.999]))
def test_never_narrower_than_enumeration(design, confidence):
    sizes, sampled, hits = design
    misses = [n - x for n, x in zip(sampled, hits, strict=True)]
    lower, upper = counts({"N": sizes, "n": sampled, "x": hits}, confidence)
    for bound, seen, unseen in ((upper, hits, misses), (sum(sizes) - lower, misses, hits)):
        rows = list(zip(sizes, sampled, seen, strict=True))
        known = sum(x for size, n, x in rows if n == size)
        drawn = [row for row in rows if row[1] < row[0]]
        limit = largest_unrejected(*zip(*drawn, strict=True), (1 - confidence) / 2) if drawn else 0
        assert bound >= min(known + round(limit), sum(sizes) - sum(unseen))


@settings(max_examples=200)
@given(designs(), st.sampled_from([0.0005, 0.025, 0.3, 0.6]), st.booleans(), st.data())
def test_each_bound_is_valid_alone(design, tail, with_shares, data):
    sizes = design[0]
    masses = [Fraction(data.draw(st.integers(1, 99)), 100) for _ in sizes] if with_shares else sizes
    strata = sorted(map(Stratum, masses, *design, strict=True), key=lambda s: s.weight)
    total, limit = float(estimated_total(strata)) * (1 + 1e-13), largest_unrejected(*design, tail, masses)
    if not total:
        bounds = [spotless_upper(strata, tail)]
    else:
        bounds = [rough_upper(strata, total, tail), tilted_upper(strata, total, tail)]
        bounds.append(recursive_upper(strata, total, tail, float(sum(masses))))
    assert min(bounds) >= limit * (1 - 1e-12)


@given(designs())
def test_coarse_tables_keep_the_recursion_valid(design):
    strata = sorted(map(Stratum, design[0], *design, strict=True), key=lambda s: s.weight)
    total = float(estimated_total(strata)) * (1 + 1e-13)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recursion, "MOST_THRESHOLDS", 3)
        patch.setattr(recursion, "MOST_CELLS", sum(design[0]) // 2)
        assert recursive_upper(strata, total, 0.025, sum(design[0])) >= largest_unrejected(*design, 0.025)


@given(designs())
def test_a_sample_with_no_hits_gets_the_exact_bound(design):
    sizes, sampled, _ = design
    strata = [Stratum(size, size, n, 0) for size, n in zip(sizes, sampled, strict=True)]
    exact = largest_unrejected(sizes, sampled, [0] * len(sizes), 0.0251)
    assert math.floor(spotless_upper(strata, 0.0251)) == exact


def test_contains_and_nearly_equals_the_enumerated_intervals(shared):
    ratios = []
    for case in reference(shared, "exact"):
        (lower, upper), (low, high) = counts(case), case["bounds"]
        assert lower <= low <= high <= upper
        ratios.append((upper - lower) / (high - low))
    assert statistics.median(ratios) == 1
    assert max(ratios) < 1.06


def test_contains_and_nearly_equals_the_published_bounds(shared):
    for case in reference(shared, "published"):
        assert case["wendell_schmee"] <= counts(case, 0.9)[1] <= 1.02 * case["wendell_schmee"]


def test_as_narrow_as_the_prototype(shared):
    for case in reference(shared, "width"):
        (lower, upper), (low, high) = counts(case), case["prototype"]
        assert upper - lower <= 1.005 * (high - low), case["name"]


def test_a_thousand_strata_are_little_wider_than_the_normal_interval():
    generator = np.random.default_rng(1)
    sizes, hits = generator.integers(500, 20_000, 1000), generator.binomial(100, 0.05, 1000)
    variance = np.sum(sizes * (sizes - 100) * hits / 100 * (1 - hits / 100) / 99)
    normal = 1.96 * math.sqrt(variance) / sizes.sum()
    assert normal < exact_interval(sizes, [100] * 1000, hits).half_width < 1.15 * normal


@pytest.mark.parametrize("hits", [1, 40, 5000, 50_000, 99_998])
def test_equal_unlimited_strata_come_close_to_clopper_pearson(hits):
    # Equal rates make the total binomial, so Clopper and Pearson's interval is a floor.
    floor = exact_interval([None], [100_000], [hits])
    found = exact_interval([None] * 2, [50_000] * 2, [hits // 2, hits - hits // 2], shares=[1, 1])
    assert found.lower <= floor.lower <= floor.upper <= found.upper
    assert found.half_width < 1.015 * floor.half_width
