"""What each stratum can put into the tilted bound, as its count of hits M runs from 0 to N."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.hypergeometric import UNLIMITED, Floats, tilted

STEEPEST = 15.0
"""The most that one hit is tilted by: any steeper, and the untilted terms would be lost in rounding."""


class Options(NamedTuple):
    """A row for each kind of stratum: a mass of hits, with at most this A_h and at least this V_h."""

    mass: Floats
    log_mean: Floats
    variance: Floats


class Scaled(NamedTuple):
    """The event Σ r_h·X_h ≤ y, with a row for each kind of stratum."""

    copies: Floats
    mass: Floats
    size: Floats
    sample: Floats
    ratio: Floats
    """r_h, or 0 for a barred stratum."""
    barred: np.typing.NDArray[np.bool]
    """One hit here outweighs the total, so the stratum is tilted as steeply as can be and sets no scale."""
    scale: float
    threshold: float

    @classmethod
    def of(cls, strata: Sequence[Stratum], total: float) -> Self:
        kinds = Counter((float(s.mass), float(s.population or UNLIMITED), s.sample) for s in strata)
        mass, size, sample = np.array(list(kinds)).T[:, :, None]
        barred = mass / sample > total
        weight = np.where(barred, 0, mass / sample)
        scale = float(weight.max())
        copies = np.array(list(kinds.values()), float)
        return cls(copies, mass, size, sample, weight / scale, barred, scale, total / scale)

    def summed(self, column: Floats) -> float:
        return float(self.copies @ column.ravel())

    def grid(self, points: int) -> Floats:
        """Counts of hits from 0 to N_h for each stratum, closest together towards either end."""
        end = math.asinh(math.log(self.summed(self.sample)) + 5)
        rates = 1 / (1 + np.exp(-np.sinh(np.linspace(-end, end, points))))
        return np.asarray(np.rint(self.size * np.concatenate([[0], rates, [1]])))

    def at(self, grid: Floats, tilt: float) -> Options:
        """The grid's own points: good for choosing λ, but blind to the counts between them."""
        log_mean, _, variance = self._tilted(grid, tilt)
        return Options(grid * (self.mass / self.size), log_mean, self.ratio**2 * variance)

    def covering(self, grid: Floats, tilt: float) -> Options:
        """Options that between them do at least as well as every count of hits.

        From each point to the next, the lemmas hold A under one line and V over another. What is then
        maximised is linear, so the two ends stand for all the counts between.
        """
        log_mean, mean, variance = self._tilted(grid, tilt)
        following = np.minimum(np.arange(grid.shape[1]) + 1, grid.shape[1] - 1)
        last = np.maximum(grid[:, following] - 1, grid)
        # The tilted chance that a given hit, or a given miss, is sampled. Both rise with M.
        hit_seen = mean / np.maximum(grid, 1)
        miss_seen = np.clip((self.sample - mean) / np.maximum(self.size - grid, 1), 0, 1)
        slope = np.log1p(np.expm1(-self._tilts(tilt)) * miss_seen)
        mostly_misses = (mean < self.sample / 2) & (last > grid)

        def end(hits: Floats) -> Options:
            by_hits = hits * hit_seen - (mean - variance)[:, following]
            by_misses = variance - (hits - grid) * miss_seen
            return Options(
                hits * (self.mass / self.size),
                log_mean + (hits - grid) * slope,
                self.ratio**2 * np.where(mostly_misses, by_hits, by_misses),
            )

        return Options(*map(np.hstack, zip(end(grid), end(last), strict=True)))

    def _tilts(self, tilt: float) -> Floats:
        return np.where(self.barred, STEEPEST, tilt * self.ratio)

    def _tilted(self, grid: Floats, tilt: float) -> list[Floats]:
        """A_h, and the tilted mean and variance of X_h. A small stratum's repeated points are done once."""
        new = np.diff(grid, prepend=-1) > 0
        columns = np.broadcast_arrays(self.size, self.sample, grid, np.exp(-self._tilts(tilt)))
        place = np.cumsum(new).reshape(grid.shape) - 1
        return [values[place] for values in tilted(*(column[new] for column in columns))]
