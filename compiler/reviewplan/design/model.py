"""A plan with its sizes solved."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from reviewplan.plan.model import Plan

WHOLE = "all"
"""The name of the one stratum of a plan that has none, or whose strata are not known until the draw."""

type Goal = Literal["precision", "claim", "detect"]
type Driver = Goal | Literal["fixed", "census"]


@dataclass(frozen=True, slots=True)
class SolvedStratum:
    name: str
    share: Fraction | None
    """Of the whole population, unreviewed strata included. None until the draw if the plan does not say."""
    population: int | None
    sample_size: int
    unreviewed: str | None = None
    target: Fraction | None = None
    """The stratum's own `precision`."""

    @property
    def is_census(self) -> bool:
        return self.sample_size == self.population


@dataclass(frozen=True, slots=True)
class Design:
    plan: Plan
    strata: tuple[SolvedStratum, ...]
    population: int | None
    sample_size: int
    driver: Driver
    """What set the size."""
    provisional: bool = False
    """True when the strata's sizes are not known until the draw, which may then raise the total."""
    unmet: tuple[Goal, ...] = ()
    """What fixed counts, or the limit on a sample, keep this design from reaching."""

    @property
    def double_coded(self) -> int:
        return math.ceil(self.plan.double_code * self.sample_size)

    @property
    def ratings(self) -> int:
        return self.sample_size + self.double_coded
