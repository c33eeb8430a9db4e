"""Numbers on the command line, spelt as in a plan."""

import re
from fractions import Fraction
from typing import Any, override

import click

from reviewplan.base import limits

_NUMBER = rf"[0-9]{{1,{limits.DIGITS}}}(?:\.[0-9]{{1,{limits.DIGITS}}})?"


class Percentage(click.ParamType[Fraction]):
    """`5%`, `5`, or for a half-width `5pp` or `±5pp`. It is above `low` (or at it, if `closed`) and below `high`."""

    name = "percent"

    def __init__(self, low: int = 0, high: int = 100, *, closed: bool = False) -> None:
        self.low, self.high, self.closed = low, high, closed

    @override
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Fraction:
        match = re.fullmatch(rf"(?:±|\+/-)?({_NUMBER}) ?(%|pp)?", str(value).strip())
        if not match:
            self.fail(f"{value} is not a percentage, such as 5%", param, ctx)
        percent = Fraction(match[1])
        if not match[2] and 0 < percent < 1:
            if not self.low:
                self.fail(
                    f"write {float(percent * 100):g}% or {match[1]}%, whichever {value} means", param, ctx
                )
            percent *= 100
        if not (self.low < percent < self.high or (self.closed and percent == self.low)):
            self.fail(f"{value} is not between {self.low}% and {self.high}%", param, ctx)
        return percent / 100


class Count(click.IntRange):
    """A whole number, which may be grouped as 200_000 or 200,000."""

    name = "whole number"

    def __init__(self, most: int = 10**limits.DIGITS - 1) -> None:
        super().__init__(1, most)

    @override
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        ungrouped: Any = re.sub(r",(?=\d{3}\b)", "", str(value))
        return super().convert(ungrouped, param, ctx)


class StratumAllocation(click.ParamType[tuple[Fraction | int, int]]):
    name = "size:reviews"

    @override
    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> tuple[Fraction | int, int]:
        size, colon, reviews = str(value).partition(":")
        if not colon:
            self.fail(f"{value} is not a size and a count, such as 70%:150 or 14000:150", param, ctx)
        kind = Percentage(high=101) if size.endswith("%") else Count()
        items, count = kind.convert(size, param, ctx), Count(limits.SAMPLE).convert(reviews, param, ctx)
        if isinstance(items, int) and count > items:
            self.fail(f"{value} has more reviews than items: the size comes first", param, ctx)
        return items, count
