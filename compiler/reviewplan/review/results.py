"""`results.json`. It holds ids, names and numbers, and no item's text or note. Rates are fractions."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from reviewplan.plan.model import Side
from reviewplan.review.model import Disposition
from reviewplan.review.verdicts import CriticalStatus, Verdict
from reviewplan.stats import interval

FORMAT = 1

_REVISIONS = 0
METHOD = interval.METHOD + _REVISIONS
"""Raise `_REVISIONS` with any change to what a report says of the same ratings, so that `verify` knows."""

LOW_AGREEMENT = Fraction(3, 4)

type ClaimVerdict = Literal["supported", "refuted", "inconclusive"]


def stored_bounds(lower: float, upper: float, places: int = 12) -> tuple[float, float]:
    """Rounded outwards, short of the digits in which machines differ. A census keeps its lack of width."""
    if lower == upper:
        return round(lower, places), round(upper, places)
    scale = 10**places
    return math.floor(Fraction(str(lower)) * scale) / scale, math.ceil(Fraction(str(upper)) * scale) / scale


def stored(number: float | Fraction) -> float:
    return round(float(number), 12)


@dataclass(frozen=True, slots=True)
class Tally:
    """Counts of items, and the acceptable rate. Triage and an empty stratum have no rate or bounds."""

    population: int
    sampled: int
    acceptable: int
    unacceptable: int
    unknown: int
    unrated: int
    estimate: float | None
    """None while any item is unrated."""
    lower: float | None
    upper: float | None

    @property
    def half_width(self) -> float:
        return 0.0 if self.lower is None or self.upper is None else (self.upper - self.lower) / 2

    @property
    def is_census(self) -> bool:
        return self.sampled == self.population


@dataclass(frozen=True, slots=True)
class Overall(Tally):
    unacceptable_share: float | None
    unknown_share: float | None
    """Unreviewed strata included, so that the two shares and the estimate add up to 1."""


@dataclass(frozen=True, slots=True)
class StratumResult(Tally):
    name: str
    unreviewed: str | None
    target: float | None


@dataclass(frozen=True, slots=True)
class CriterionResult:
    """Rated items by their outcome, and counted ratings by their level."""

    name: str
    passed: int
    failed: int
    unknown: int
    split: int
    levels: dict[str, int]


@dataclass(frozen=True, slots=True)
class Agreed:
    pairs: int
    agreed: int
    observed: float | None
    lower: float | None
    upper: float | None
    kappa: float | None
    ac1: float | None
    alpha: float | None
    undefined_because: str | None

    @property
    def is_low(self) -> bool:
        return self.pairs > 0 and self.agreed <= LOW_AGREEMENT * self.pairs


@dataclass(frozen=True, slots=True)
class AgreementResult(Agreed):
    """On the verdict, and then on each criterion."""

    criteria: dict[str, Agreed]


@dataclass(frozen=True, slots=True)
class CriticalItem:
    id: str
    stratum: str
    criteria: dict[str, CriticalStatus]
    standing: bool
    disposition: Disposition | None
    ticket: str | None


@dataclass(frozen=True, slots=True)
class ClaimResult:
    verdict: ClaimVerdict
    side: Side
    limit: float
    lower: float
    upper: float
    """Each bound is one-sided, on the rate that `side` names."""


@dataclass(frozen=True, slots=True)
class Task:
    done: int
    owed: int


@dataclass(frozen=True, slots=True)
class Progress:
    first_ratings: Task
    second_ratings: Task
    decisions: Task
    dispositions: Task
    stand_ins: int
    """Counted ratings by someone other than the reviewer assigned."""
    uncounted: int

    @property
    def tasks(self) -> dict[str, Task]:
        return {
            "first rating": self.first_ratings,
            "second rating": self.second_ratings,
            "decision": self.decisions,
            "disposition": self.dispositions,
        }


@dataclass(frozen=True, slots=True)
class Score:
    value: int
    B: float
    P: float
    S: float
    A: float


@dataclass(frozen=True, slots=True)
class ChangedVerdicts:
    """How many ratings were replaced by one with another verdict."""

    before: Verdict
    after: Verdict
    count: int


@dataclass(frozen=True, slots=True)
class OtherRun:
    run: str
    earlier: bool
    same_population: bool
    void: str | None


@dataclass(frozen=True, slots=True)
class NextPlan:
    """An edit to the plan that takes the measured rate into account."""

    remove: tuple[str, ...]
    add: tuple[str, ...]
    sample_size: int
    provisional: bool
    """True if the strata's floors and true sizes may yet raise `sample_size`."""
    errors: tuple[str, ...]
    warnings: tuple[str, ...]
    """The rules that the edited plan would break."""


@dataclass(frozen=True, slots=True)
class Results:
    format: int
    method: int
    inputs_digest: str
    plan: str
    run: str
    purpose: Literal["measurement", "triage"]
    plan_digest: str
    rubric_digest: str
    confidence: float | None
    complete: bool
    overall: Overall
    claim: ClaimResult | None
    score: Score | None
    critical_failures: tuple[CriticalItem, ...]
    uncounted_critical: tuple[str, ...]
    """Ids of items that failed a critical criterion only in a rating that does not count."""
    strata: tuple[StratumResult, ...]
    criteria: tuple[CriterionResult, ...]
    agreement: AgreementResult
    progress: Progress
    reviewers: dict[str, int]
    """Counted ratings, by who gave them."""
    changed_verdicts: tuple[ChangedVerdicts, ...]
    registered: bool
    deviations: tuple[str, ...]
    waivers: dict[str, str]
    other_runs: tuple[OtherRun, ...]
    next_plan: NextPlan | None

    @property
    def unreviewed(self) -> list[StratumResult]:
        return [stratum for stratum in self.strata if stratum.population and not stratum.sampled]

    @property
    def earlier_tries(self) -> list[str]:
        """Runs that drew from the same population before this one, and were not set aside."""
        return [o.run for o in self.other_runs if o.earlier and o.same_population and o.void is None]
