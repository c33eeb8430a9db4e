"""Each step of the proof in docs/statistics.md, checked by other means."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats

from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.hypergeometric import UNLIMITED, log_chance, tilted
from reviewplan.stats.stratified.majorant import GENTLEST, Sharpening, transform
from reviewplan.stats.stratified.options import STEEPEST, Scaled
from support.by_enumeration import chance


def tilted_by_definition(size, sample, hits, tilt):
    counts = np.arange(sample + 1)
    terms = np.array([float(chance(size, sample, hits, k)) for k in range(sample + 1)]) * np.exp(
        -tilt * counts
    )
    mean = terms @ counts / terms.sum()
    return math.log(terms.sum()), mean, terms @ (counts - mean) ** 2 / terms.sum()


@given(st.integers(1, 300) | st.integers(1, 10**15), st.integers(1, 200), st.floats(0, 1), st.floats(1e-4, 3))
def test_tilted_moments(size, sample, rate, tilt):
    sample, hits = min(sample, size), int(rate * size)
    found = tilted(*(np.array([float(value)]) for value in (size, sample, hits, math.exp(-tilt))))
    assert np.ravel(found) == pytest.approx(tilted_by_definition(size, sample, hits, tilt), abs=1e-10)


@pytest.mark.parametrize("tilt", [1e-4, 0.02, 1, STEEPEST])
def test_windows_lose_nothing_from_a_large_sample(tilt):
    rates, odds, sample = np.array([0, 1e-7, 1e-3, 0.5, 1 - 2**-20, 1]), math.exp(-tilt), 100_000
    found = tilted(np.full(6, UNLIMITED), np.full(6, float(sample)), rates * UNLIMITED, np.full(6, odds))
    each = 1 - rates + rates * odds
    seen = rates * odds / each
    expected = sample * np.array([np.log(each), seen, seen * (1 - rates) / each])
    assert np.array(found) == pytest.approx(expected, rel=1e-12, abs=1e-9)


def test_chances_match_scipy():
    hits, counts = np.arange(91.0)[:, None], np.arange(41.0)
    expected = stats.hypergeom.pmf(counts, 90, hits, 40)
    assert np.exp(log_chance(90, 40, hits, counts)) == pytest.approx(expected, rel=1e-10, abs=1e-300)


@pytest.mark.parametrize(("size", "sample"), [(9, 4), (12, 11), (30, 6)])
def test_one_more_hit_is_a_rank_one_update_of_the_trials(size, sample):
    trials = np.zeros(sample)
    for hits in range(size):
        update = np.sqrt(np.maximum(1 - trials, 0) / (size - hits))
        before, trials = trials, np.linalg.eigvalsh(np.diag(trials) + np.outer(update, update)).round(12)
        assert all(trials >= before - 1e-12)
        expected = stats.hypergeom.pmf(np.arange(sample + 1), size, hits + 1, sample)
        assert stats.poisson_binom(trials.clip(0, 1)).pmf(np.arange(sample + 1)) == pytest.approx(
            expected, abs=1e-9
        )


@given(st.integers(2, 2000), st.floats(0, 1), st.floats(0.01, 6), st.integers(3, 30))
def test_options_cover_every_count_between_the_grid_points(size, fraction, tilt, points):
    sample = max(int(fraction * min(size, 150)), 1)
    event = Scaled.of([Stratum(size, size, sample, 0)], size)
    every = event.at(np.arange(size + 1.0)[None], tilt)
    options = event.covering(event.grid(points), tilt)
    (first, last), log_mean, variance = (np.split(column[0], 2) for column in options)
    covered = set()
    for cell, ends in enumerate(zip(first.round(), last.round(), strict=True)):
        hits = np.arange(int(ends[0]), int(ends[1]) + 1)
        covered.update(hits.tolist())
        assert all(every.log_mean[0, hits] <= np.interp(hits, ends, [a[cell] for a in log_mean]) + 1e-9)
        assert all(every.variance[0, hits] >= np.interp(hits, ends, [v[cell] for v in variance]) - 1e-9)
    assert covered == set(range(size + 1))


@pytest.mark.parametrize("tilt", [0.1, 0.8, 4])
@pytest.mark.parametrize("s", [-7.3, -1, -0.4, 0, 0.2, 1, 2.6, 9.5])
def test_the_majorant_exceeds_the_exponential_by_the_stated_amount(tilt, s):
    def beta(x):
        return x / -math.expm1(-x) if x else 1

    def gap(u):
        return math.exp(-abs(s) * u) * abs(beta(tilt - math.copysign(u, s)) - beta(tilt))

    majorant = (
        2 * integrate.quad(lambda f: (transform(tilt, f) * np.exp(1j * math.tau * f * s)).real, 0, 1)[0]
    )
    excess = (math.sin(math.pi * s) / math.pi) ** 2 * integrate.quad(gap, 0, 200, points=[1, 10])[0]
    assert majorant == pytest.approx(excess + (math.exp(-tilt * s) if s >= 0 else 0), abs=1e-7)


@pytest.mark.parametrize("tilt", [GENTLEST, 0.01, 0.5, 3, STEEPEST])
def test_chords_lie_just_above_the_integral(tilt):
    def integrand(f, v):
        return 2 * abs(transform(tilt, f)) * math.exp(-2 * v * math.sin(math.pi * f) ** 2)

    sharpening = Sharpening(25_000)
    offsets, slopes = np.array(sharpening.chords(tilt)).T
    breaks = [10.0**-k for k in range(1, 7)] + [1 - 10.0**-k for k in range(1, 4)]
    for v in [0, 0.02, 0.7, 33, 25_000, *sharpening.variances[1::9]]:
        exact = math.log(
            integrate.quad(integrand, 0, 1, (v,), points=breaks, epsabs=0, epsrel=1e-11, limit=500)[0]
        )
        assert exact - 1e-9 <= max(offsets + slopes * v) <= exact + 0.005
