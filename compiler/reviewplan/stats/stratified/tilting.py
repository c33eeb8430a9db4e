"""The tilted bound: ln P(T ≤ t) ≤ λy + Σ A_h + ln ρ(Σ V_h), held against every split at once."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from reviewplan.stats.strata import Stratum
from reviewplan.stats.stratified.majorant import GENTLEST, Sharpening
from reviewplan.stats.stratified.minimise import Line, lowest_point, valley
from reviewplan.stats.stratified.options import STEEPEST, Options, Scaled

SLACK = 1e-7
"""Added to the log of the tail, to cover rounding, the quadrature and the ends of the windows."""


def tilted_upper(strata: Sequence[Stratum], total: float, tail: float) -> float:
    """No split with more mass than this has P(T ≤ total) > tail.

    Any λ gives a valid bound, so it is chosen on a coarse grid. Only the last try covers every split.
    """
    event = Scaled.of(strata, total)
    sharpening = Sharpening(event.summed(event.ratio**2 * event.sample) / 4)

    def bound(options: Options, tilt: float) -> float:
        budget = tilt * event.threshold - math.log(tail) + SLACK
        return _most_mass(event, options, budget, sharpening.chords(tilt), _likely_price(event, tilt))

    coarse, fine = event.grid(40), event.grid(512 if len(event.copies) < 30 else 256)
    tilt = valley(
        lambda trial: bound(event.at(coarse, trial), trial), _likely_tilt(event, tail), GENTLEST, STEEPEST
    )
    return bound(event.covering(fine, tilt), tilt)


def _most_mass(event: Scaled, options: Options, budget: float, chords: Sequence[Line], price: float) -> float:
    """The most mass in a split with budget + Σ A_h + c + κ·Σ V_h ≥ 0, for any of the chords (c, κ).

    Adding that inequality to the mass, at any price s > 0, leaves a sum that each stratum maximises alone.
    """
    rows, tolerance = np.arange(len(event.copies)), 1e-4 * price

    def priced(offset: float, slope: float) -> Callable[[float], Line]:
        gain = options.log_mean + slope * options.variance

        def tangent(s: float) -> Line:
            best = np.argmax(options.mass + s * gain, axis=1)
            return event.summed(options.mass[rows, best]), budget + offset + event.summed(gain[rows, best])

        return tangent

    chernoff, price = lowest_point(priced(0, 0), price, tolerance)
    ceilings = [(math.sumprod(priced(*chord)(price), (1, price)), chord) for chord in chords]
    most = 0.0
    for ceiling, chord in sorted(ceilings, reverse=True):
        if ceiling <= most or most >= chernoff:
            break
        most, price = max((most, price), lowest_point(priced(*chord), price, tolerance, enough=most))
    return min(most, chernoff)


def _likely_rate(event: Scaled) -> float:
    most = event.summed(event.ratio * event.sample)
    return min((event.threshold + 2) / (most + 3), 1 - 0.5 / (most + 1))


def _likely_tilt(event: Scaled, tail: float) -> float:
    """Where the search for λ starts: near z/σ, and steep enough to reject a population of only hits."""
    rate = _likely_rate(event)
    spread = event.summed(event.ratio**2 * event.sample * (1 - event.sample / (event.size + 1)))
    short = event.summed(event.ratio * event.sample) - event.threshold
    normal = math.asinh(math.sqrt(-1.2 * math.log(tail) / (rate * (1 - rate) * spread)))
    return max(normal, -math.log(tail) / short if short > 0 else 0)


def _likely_price(event: Scaled, tilt: float) -> float:
    """The mass that a binomial stratum gains for each unit that A_h falls."""
    return event.scale * (1 / -math.expm1(-tilt) - _likely_rate(event))
