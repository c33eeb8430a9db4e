"""A run as it is stored: its draw, its sample and its ratings. None of it holds an item's text or a note."""

from dataclasses import dataclass
from typing import Literal

from reviewplan.plan.model import Plan

ADJUDICATOR = "adjudicator"

type Disposition = Literal["fixed", "tracked", "accepted"]


@dataclass(frozen=True, slots=True)
class DrawnStratum:
    name: str
    population: int
    sample_size: int
    unreviewed: str | None = None
    target: float | None = None
    """The stratum's own target half-width."""


@dataclass(frozen=True, slots=True)
class Draw:
    """`draw.json`."""

    format: int
    plan: str
    """The plan's name."""
    run: str
    sequence: int
    seed: str
    plan_digest: str
    rubric_digest: str
    population_digest: str
    """Equal for two draws from the same items, whatever their seeds and run names."""
    strata: tuple[DrawnStratum, ...]
    out_of_scope: int
    reviewers: tuple[str, ...]
    adjudicator: str | None
    commit: str | None
    """The commit that registered the plan. None for an unregistered draw."""
    deviations: tuple[str, ...] = ()
    """Whole sentences of plain text, which the report lists."""
    void: str | None = None
    """Why the run was set aside."""


@dataclass(frozen=True, slots=True)
class SampledItem:
    """A line of `sample.jsonl`."""

    id: str
    item: str
    stratum: str
    key: str
    reviewers: tuple[str, ...]
    """The first reviewer, then the second if the item is double-coded."""


@dataclass(frozen=True, slots=True)
class Rating:
    """A line of `ratings.jsonl`: all that one person had said of one item at that point.

    Lines are only ever added. A later line for the same item and reviewer completes or replaces the earlier.
    """

    id: str
    reviewer: str
    """`ADJUDICATOR` for the adjudicator's rows, whatever their name."""
    levels: dict[str, str]
    """Criterion to level, in the rubric's spelling. A criterion not yet rated is absent."""
    disposition: Disposition | None = None
    ticket: str | None = None


@dataclass(frozen=True, slots=True)
class Run:
    plan: Plan
    """As it was drawn, not as it is now."""
    draw: Draw
    sample: tuple[SampledItem, ...]
    ratings: tuple[Rating, ...]
