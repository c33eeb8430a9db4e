"""Tails and bounds from their definitions, slowly, as a check on the real code."""

import itertools
import math
from fractions import Fraction

import numpy as np


def chance(size, sample, hits, count):
    return Fraction(math.comb(hits, count) * math.comb(size - hits, sample - count), math.comb(size, sample))


def at_most(size, sample, hits, count):
    return sum(chance(size, sample, hits, k) for k in range(min(count, sample) + 1))


def tails_by_split(sizes, sampled, hits, weights=None):
    """P(T ≤ t) for every split, as an array with an axis for each stratum."""
    weights = weights or [Fraction(size, n) for size, n in zip(sizes, sampled, strict=True)]
    scale = math.lcm(*(w.denominator for w in weights))
    whole = [int(w * scale) for w in weights]
    outcomes = itertools.product(*(range(n + 1) for n in sampled))
    within = [math.sumprod(whole, outcome) <= math.sumprod(whole, hits) for outcome in outcomes]
    tails = np.array(within, float).reshape([n + 1 for n in sampled])
    for size, n in zip(sizes, sampled, strict=True):
        table = [[float(chance(size, n, m, k)) for m in range(size + 1)] for k in range(n + 1)]
        tails = np.tensordot(tails, table, axes=(0, 0))
    return tails


def largest_unrejected(sizes, sampled, hits, tail, masses=None):
    """Wendell and Schmee's bound, before any clipping."""
    masses = masses or sizes
    weights = [Fraction(mass, n) for mass, n in zip(masses, sampled, strict=True)]
    kept = np.argwhere(tails_by_split(sizes, sampled, hits, weights) > tail * (1 + 1e-9))
    return float((kept @ (np.array(masses, float) / sizes)).max())
