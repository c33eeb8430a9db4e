"""A run as it is stored: its draw, its sample and its ratings. None of these holds an item's text."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from reviewplan.plan.model import Plan

ADJUDICATOR = "adjudicator"
FORMAT = 1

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
class Handover:
    """Unrated items that went from one reviewer to another."""

    old: str
    new: str
    items: tuple[str, ...]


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
    """As at the draw. Anyone who took over later is in `handovers`."""
    adjudicator: str | None
    commit: str | None
    """The commit that registered the plan. None for an unregistered draw."""
    deviations: tuple[str, ...] = ()
    """Whole sentences of plain text, which the report lists."""
    void: str | None = None
    """Why the run was set aside."""
    handovers: tuple[Handover, ...] = ()
    earlier_tries: tuple[str, ...] = ()
    """Runs that stood on the same population at the draw, so that deleting one does not hide it."""
    sheets: tuple[str, ...] = ()
    """The kinds of sheet that were written."""
    source: str | None = None
    """What `--source` read in place of the plan's own, relative to the plan."""
    content: str | None = None
    """What `--content` read, likewise."""
    engine: str | None = None
    key_sum: str = ""
    content_digest: str = ""
    """Of the drawn items' text."""
    sample_digest: str = ""
    documents: dict[str, str] | None = None
    """A digest of each of the run's copies of the compiled files."""
    stamp: str = ""
    """Marks this draw's sheets and ratings. It stays the same through handovers."""
    seal: str = ""
    """A digest of all the above."""

    @property
    def everyone(self) -> tuple[str, ...]:
        """All who have had items to rate."""
        return tuple(dict.fromkeys([*self.reviewers, *(handover.new for handover in self.handovers)]))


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
    """All that one person had said of one item, as of one line of `ratings.jsonl`.

    Lines are only ever added. A later line for the same item and reviewer completes or replaces the earlier.
    """

    id: str
    reviewer: str
    """`ADJUDICATOR` for the adjudicator's rows, whatever their name."""
    levels: dict[str, str]
    """Criterion to level, in the rubric's spelling. A criterion not yet rated is absent."""
    disposition: Disposition | None = None
    ticket: str | None = None
    replaces: bool = False
    """Whether it was collected in order to change an earlier one."""

    @property
    def cells(self) -> dict[str, str]:
        """Everything that is filled in, by its column."""
        own = {"disposition": self.disposition, "ticket": self.ticket}
        return self.levels | {column: value for column, value in own.items() if value}

    def then(self, later: Rating) -> Rating:
        """What stands once `later` is added. Its blanks erase nothing."""
        return Rating(
            self.id,
            self.reviewer,
            self.levels | later.levels,
            later.disposition or self.disposition,
            later.ticket or self.ticket,
            later.replaces,
        )


class Note(NamedTuple):
    """A reviewer's own words, which are stored apart from the run and never committed."""

    id: str
    reviewer: str
    text: str


@dataclass(frozen=True, slots=True)
class Run:
    plan: Plan
    """As it was drawn, not as it is now."""
    draw: Draw
    sample: tuple[SampledItem, ...]
    ratings: tuple[Rating, ...]
