"""ρ(v): the factor that sharpens Chernoff's bound when the tilted total has variance v."""

import math

import numpy as np

from reviewplan.stats.stratified.hypergeometric import Floats
from reviewplan.stats.stratified.minimise import Line

GENTLEST = 1e-4
"""The least λ whose peak the quadrature resolves."""

_SPACING = 1.2


def transform(tilt: float, frequency: Floats) -> np.typing.NDArray[np.complex128]:
    """G(ξ) for 0 < ξ ≤ 1: the Fourier transform of Graham and Vaaler's majorant of exp(−λs), s ≥ 0."""
    a = -1 / np.expm1(-tilt - 1j * math.tau * frequency)
    return np.asarray((1 - frequency) * a + tilt * (-1 / math.expm1(-tilt) - a) / (1j * math.tau))


def _quadrature() -> tuple[Floats, Floats]:
    """Gauss panels on [0, 1] that halve in length towards each end, where the integrand peaks."""
    nodes, weights = np.polynomial.legendre.leggauss(8)
    halves = 0.5 ** np.arange(24, 1, -1)
    edges = np.concatenate([[0], halves, [0.375, 0.5, 0.625], 1 - halves[::-1], [1]])
    radii = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + radii * (1 + nodes)).ravel(), (radii * weights).ravel()


_FREQUENCIES, _WEIGHTS = _quadrature()


class Sharpening:
    """ρ(v) = 2 ∫₀¹ |G(ξ)|·exp(−v(1 − cos 2πξ)) dξ, on a grid of variances from 0 to past `largest`."""

    def __init__(self, largest: float) -> None:
        steps = max(math.ceil(math.log(largest / 0.1, _SPACING)), 0)
        self.variances = np.concatenate([[0, 0.05], 0.1 * _SPACING ** np.arange(steps + 1)])
        self._kernel = 2 * _WEIGHTS * np.exp(-2 * np.outer(self.variances, np.sin(np.pi * _FREQUENCIES) ** 2))

    def log_factors(self, tilt: float) -> Floats:
        return np.asarray(np.log(self._kernel @ np.abs(transform(tilt, _FREQUENCIES))))

    def chords(self, tilt: float) -> list[Line]:
        """Intercepts c and slopes κ. ln ρ is convex, so it lies below the largest of c + κv."""
        heights = self.log_factors(tilt)
        slopes = np.diff(heights) / np.diff(self.variances)
        offsets = heights[:-1] - slopes * self.variances[:-1]
        return list(zip(offsets.tolist(), slopes.tolist(), strict=True))
