import numpy as np
import pytest

from reviewplan.stats.counts import Urn
from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.planning import total_quantile


@pytest.mark.parametrize(("count", "sample"), [(2, 5000), (57, 13), (1000, 3)])
def test_quantile_matches_simulation(count, sample):
    generator = np.random.default_rng(count)
    sizes = generator.integers(10 * sample, 200 * sample, count)
    failures = sizes // 20
    strata = [Stratum(size, size, sample, 0) for size in sizes.tolist()]
    urns = [
        Urn(hits, size - hits, True) for hits, size in zip(failures.tolist(), sizes.tolist(), strict=True)
    ]
    totals = generator.hypergeometric(failures, sizes - failures, sample, (10_000, count)) @ sizes / sample
    assert np.mean(totals <= total_quantile(strata, urns, 0.8)) == pytest.approx(0.803, abs=0.012)


def test_equal_unlimited_strata_give_the_binomial_quantile():
    urn = Urn(0.05, 0.95, False)
    total = total_quantile([Stratum(1, None, 100, 0)] * 3, [urn] * 3, 0.8)
    assert total * 100 == pytest.approx(urn.quantile(300, 0.8), abs=0.1)
