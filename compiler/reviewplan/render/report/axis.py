"""An axis of rates with round ticks."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Self

from reviewplan.base.wording import stated_percent

_MOST_STEPS = 5


@dataclass(frozen=True, slots=True)
class Axis:
    first: int
    last: int
    step: Fraction

    @classmethod
    def around(cls, rates: Iterable[float]) -> Self:
        shown = [Fraction(str(rate)) for rate in rates] or [Fraction(0), Fraction(1)]
        low, high = min(shown), max(shown)
        if low == high:
            low, high = max(low - Fraction(1, 20), Fraction(0)), min(high + Fraction(1, 20), Fraction(1))
        steps = (Fraction(digit * 10**power, 10**7) for power in count() for digit in (1, 2, 5))
        axes = (cls(math.floor(low / step), math.ceil(high / step), step) for step in steps)
        return next(axis for axis in axes if axis.last - axis.first <= _MOST_STEPS)

    def at(self, rate: float | Fraction) -> float:
        """How far along a rate lies, from 0 to 100."""
        return round(100 * (float(rate) / float(self.step) - self.first) / (self.last - self.first), 2) + 0.0

    @property
    def ticks(self) -> list[tuple[float, str]]:
        rates = (index * self.step for index in range(self.first, self.last + 1))
        return [(self.at(rate), stated_percent(rate)) for rate in rates]
