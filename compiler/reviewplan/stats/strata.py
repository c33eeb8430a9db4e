"""A stratum and its sample, as the bounds see it."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, Self


class Stratum(NamedTuple):
    mass: int | Fraction
    """What the stratum adds to the total if all of it is hits: its size, or its share if shares are given."""
    population: int | None
    sample: int
    hits: int

    @property
    def weight(self) -> Fraction:
        """The mass that each sampled item stands for."""
        return Fraction(self.mass, self.sample)

    @property
    def is_census(self) -> bool:
        return self.sample == self.population

    @property
    def ceiling(self) -> int | Fraction:
        """The most mass that its hits can have, given the misses that the sample saw."""
        if self.population is None:
            return self.mass
        return Fraction(self.mass * (self.population - self.sample + self.hits), self.population)

    def mirrored(self) -> Self:
        return self._replace(hits=self.sample - self.hits)


def estimated_total(strata: Iterable[Stratum]) -> Fraction:
    """T = Σ w_h·x_h."""
    return sum((Fraction(s.mass * s.hits, s.sample) for s in strata if s.hits), Fraction(0))


def counts_items(strata: Iterable[Stratum]) -> bool:
    """Whether masses are counts of items, so that a total is a whole number."""
    return all(s.mass == s.population for s in strata)
