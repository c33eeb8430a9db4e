"""Minimising in one variable. Every value tried is a valid bound, so stopping early costs only width."""

import math
from collections.abc import Callable
from functools import cache

type Line = tuple[float, float]
"""An intercept and a slope."""


def lowest_point(
    tangent: Callable[[float], Line], start: float, tolerance: float, enough: float = 0.0
) -> tuple[float, float]:
    """The least value of a convex function of s > 0, and its place, by cutting planes.

    It stops at any value of `enough` or less.
    """
    falling: Line | None = None
    rising: Line | None = None
    best, place, stride = (math.inf, start), start, 1.05
    for _ in range(60):
        intercept, slope = line = tangent(place)
        best = min(best, (intercept + slope * place, place))
        falling, rising = (line, rising) if slope < 0 else (falling, line)
        stride = min(stride**2, 100)
        if falling and rising:
            place = (falling[0] - rising[0]) / (rising[1] - falling[1])
            floor = rising[0] + rising[1] * place
        elif rising:
            place, floor = place / stride, intercept
        else:
            place, floor = place * stride, -math.inf
        if best[0] <= max(enough, floor + tolerance) or place <= 0:
            break
    return best


def valley(function: Callable[[float], float], start: float, low: float, high: float) -> float:
    """Near where a function is least from low to high: walk downhill by equal ratios, then fit parabolas."""

    def place(steps: float) -> float:
        return min(max(min(start, high) * math.pow(1.4, steps), low), high)

    height = cache(lambda steps: function(place(steps)))
    middle = 0.0
    while (best := min(middle, middle - 1, middle + 1, key=height)) != middle:
        middle = best
    tried = [middle - 1, middle, middle + 1]
    for _ in range(2):
        left, right = max(t for t in tried if t < middle), min(t for t in tried if t > middle)
        fall = (height(left) - height(middle)) / (middle - left)
        rise = (height(right) - height(middle)) / (right - middle)
        vertex = (left + middle) / 2 + (right - left) / 2 * fall / (fall + rise) if fall + rise else middle
        if abs(vertex - middle) < 0.1:
            break
        tried.append(vertex)
        middle = min(middle, vertex, key=height)
    return place(middle)
