"""Hypergeometric counts, plain and tilted, for whole arrays of populations at once."""

import math
from collections.abc import Iterator

import numpy as np

type Floats = np.typing.NDArray[np.float64]
type Indices = np.typing.NDArray[np.intp]

UNLIMITED = 2.0**100
"""Stands in for an unlimited population: a sample of n from it is within n/2¹⁰⁰ of binomial."""

_BLOCK = 2**15
_SMALL_REMAINDERS = np.array([0, *(math.lgamma(c + 1) - c * math.log(c) + c for c in range(1, 65))])


def log_chance(size: Floats | float, sample: Floats | float, hits: Floats | float, count: Floats) -> Floats:
    """ln P(X = count) when `sample` are drawn from `size` items that hold `hits`.

    The leading terms of Stirling's formula are cancelled by hand, so no digits are lost at any size.
    """
    misses, unseen = size - hits, size - sample
    excess = count - sample * (hits / size)
    total = sum(map(_remainder, (hits, misses, sample, unseen))) - _remainder(size)
    with np.errstate(divide="ignore", invalid="ignore"):
        for cell, deviation, expected in (
            (count, excess, sample * hits / size),
            (sample - count, -excess, sample * misses / size),
            (hits - count, -excess, unseen * hits / size),
            (misses - (sample - count), excess, unseen * misses / size),
        ):
            term = np.where(cell > 0, cell * np.log1p(deviation / expected) + _remainder(cell), 0.0)
            total = total - np.where(cell < 0, np.inf, term)
    return np.asarray(total)


def _remainder(c: Floats | float) -> Floats:
    """ln c! − (c ln c − c)."""
    large = np.maximum(c, 64.0)
    series = np.log(math.tau * large) / 2 + (1 / 12 - 1 / (360 * large * large)) / large
    return np.where(c > 64, series, _SMALL_REMAINDERS[np.clip(c, 0, 64).astype(np.intp)])


def reach(variance: Floats) -> Floats:
    """A sum of independent trials is this far from its mode less than e⁻³² of the time (Bernstein)."""
    return np.ceil(13 + np.sqrt(114 + 64 * variance))


def tilted(size: Floats, sample: Floats, hits: Floats, odds: Floats) -> tuple[Floats, Floats, Floats]:
    """ln E[odds^X], and the mean and variance of X once each outcome is reweighted by odds^X."""
    misses = size - hits
    # The mode is where the ratio of neighbouring terms passes 1, which is a quadratic equation.
    linear = misses - sample + odds * (hits + sample + 2)
    constant = odds * (hits + 1) * (sample + 1)
    root = np.sqrt(linear**2 + 4 * (1 - odds) * constant) + np.abs(linear)
    mode = np.floor(np.where(linear >= 0, 2 * constant / root, root / np.maximum(2 - 2 * odds, 1e-100)))
    mode = np.clip(mode, np.maximum(sample - misses, 0), np.minimum(sample, hits))
    seen_misses, unseen_hits, unseen_misses = sample - mode, hits - mode, misses - (sample - mode)
    # Each of the four counts is a sum of independent trials, so the variance is at most the mean of each.
    room_above, room_below = np.minimum(seen_misses, unseen_hits), np.minimum(mode, unseen_misses)
    window = reach(np.minimum(room_above, room_below) + 2)
    above = _moments(seen_misses, unseen_hits, mode, unseen_misses, odds, np.minimum(window, room_above))
    below = _moments(mode, unseen_misses, seen_misses, unseen_hits, 1 / odds, np.minimum(window, room_below))
    mass = 1 + above[0] + below[0]
    shift = (above[1] - below[1]) / mass
    log_mean = log_chance(size, sample, hits, mode) + mode * np.log(odds) + np.log(mass)
    return log_mean, mode + shift, (above[2] + below[2]) / mass - shift**2


def _moments(a: Floats, b: Floats, c: Floats, d: Floats, odds: Floats, steps: Floats) -> Floats:
    """Σ term·k^j for j = 0, 1 and 2. Each step from the mode lowers counts a and b, and raises c and d."""
    sums = np.zeros((3, len(steps)))
    for rows, length in _blocks(steps):
        k = np.arange(1.0, length + 1)[:, None]
        ratios = (a[rows] + 1 - k) * (b[rows] + 1 - k) * odds[rows] / ((c[rows] + k) * (d[rows] + k))
        sums[:, rows] = k.T ** np.arange(3)[:, None] @ np.cumprod(np.maximum(ratios, 0), axis=0)
    return sums


def _blocks(steps: Floats) -> Iterator[tuple[Indices, int]]:
    """Rows of like length, few enough at a time to stay in the processor's cache."""
    order = np.argsort(-steps, kind="stable")
    while len(order) and (length := int(steps[order[0]])):
        rows, order = np.split(order, [_BLOCK // length + 1])
        yield rows, length
